"""Fixes chance, so that the same code gets the same marks every time.

Seeding is not enough: `random.seed()`, `random.Random()`, `secrets` and numpy all ask the system
for fresh chance. While chance is fixed, that comes from the seed as well.
"""

import os
import random
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from cardclass.runtime.stdio import swapped

# Held here, since a spare cell of a running notebook may overwrite any member of `random`.
_SHARED: Any = vars(random)["_inst"]
_REAL_SEED = random.Random.seed
_REAL_URANDOM = os.urandom
#: A seed that is worked out from one of these is meant to be new each time.
_CHANGING = frozenset(
    {"time", "time_ns", "perf_counter", "perf_counter_ns", "monotonic", "monotonic_ns"}
    | {"now", "utcnow", "today", "getpid"}
)

#: Has a `source` in a thread for which chance is fixed.
_thread = threading.local()


@dataclass
class _Source:
    """Stands in for the system's chance. Few programs ask for it, and seeding is slow."""

    seed: int

    @cached_property
    def chance(self) -> random.Random:
        return random.Random(self.seed)


@contextmanager
def fixed_chance(seed: int | None) -> Iterator[None]:
    """Without a seed it is left to the system.

    After the outermost of these, chance goes on from where it was. That is slow, so one around
    many others saves time.
    """
    outer = getattr(_thread, "source", None)
    state = None if outer else _SHARED.getstate()
    seed_before = random.Random.seed
    restart(seed)
    _thread.source = None if seed is None else _Source(seed + 1)
    random.Random.seed = _seed  # type: ignore[method-assign]
    swaps: list[tuple[dict[str, Any], str, object]] = [
        (vars(random), "seed", _seed.__get__(_SHARED)),
        (vars(random), "_urandom", _urandom),
        (vars(os), "urandom", _urandom),
    ]
    try:
        with swapped(swaps):
            yield
    finally:
        random.Random.seed = seed_before  # type: ignore[method-assign]
        _thread.source = outer
        if state:
            _SHARED.setstate(state)


def restart(seed: int | None) -> None:
    """As `random.seed`."""
    _REAL_SEED(_SHARED, seed)


def _seed(self: random.Random, a: Any = None, version: int = 2) -> None:
    source = getattr(_thread, "source", None)
    if source and (a is None or _is_from_the_clock(a)):
        a = source.chance.getrandbits(64)
    _REAL_SEED(self, a, version)


def _is_from_the_clock(seed: object) -> bool:
    frame = sys._getframe(2)
    if frame.f_globals is vars(random) and frame.f_back:  # by way of Random(seed)
        frame = frame.f_back
    return not _CHANGING.isdisjoint(frame.f_code.co_names) and seed not in frame.f_code.co_consts


def _urandom(size: int, /) -> bytes:
    source: _Source | None = getattr(_thread, "source", None)
    return source.chance.randbytes(size) if source else _REAL_URANDOM(size)
