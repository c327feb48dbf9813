"""Seeds all randomness, so that the same code gets the same marks every time.

`random.seed(0)` is not enough: `random.seed()`, `random.Random()`, `secrets` and numpy all ask the
system for fresh bytes. Within `seeded`, those come from the seed as well.
"""

import os
import random
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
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

#: In a seeded thread, `source()` gives the generator that stands in for the system's bytes.
_thread = threading.local()


@contextmanager
def seeded(seed: int | None) -> Iterator[None]:
    """For a while, all randomness comes from `seed`. With None it is left to the system.

    After the outermost of these, `random` goes on from where it was. Saving that state is slow, so
    one around many others saves time.
    """
    outer = getattr(_thread, "source", None)
    state = None if outer else _SHARED.getstate()
    seed_before = random.Random.seed
    restart(seed)
    # Made only if it is asked for: few programs do, and seeding is slow.
    _thread.source = None if seed is None else cache(lambda: random.Random(seed + 1))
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
        a = source().getrandbits(64)
    _REAL_SEED(self, a, version)


def _is_from_the_clock(seed: object) -> bool:
    frame = sys._getframe(2)
    if frame.f_globals is vars(random) and frame.f_back:  # by way of Random(seed)
        frame = frame.f_back
    return not _CHANGING.isdisjoint(frame.f_code.co_names) and seed not in frame.f_code.co_consts


def _urandom(size: int, /) -> bytes:
    source = getattr(_thread, "source", None)
    return source().randbytes(size) if source else _REAL_URANDOM(size)
