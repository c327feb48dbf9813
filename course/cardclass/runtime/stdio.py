"""Standard input and output for guarded code, and stand-ins for `sleep` and `exit`."""

import builtins
import io
import os
import sys
import threading
import time
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from cardclass.runtime.namespaces import globals_of

_ABSENT = object()
_REAL_SLEEP = time.sleep
_IPYTHON = ("IPython.core", "IPython.terminal")


class Streams(io.TextIOBase):
    """Standard input and output, for the guarded call that is under way."""

    encoding = "utf-8"

    def __init__(self, write: Callable[[str], int], ask: Callable[..., str]) -> None:
        self.write, self.ask = write, ask  # type: ignore[method-assign]
        self._bystanders: list[threading.Thread] = []

    def set_threads_aside(self) -> None:
        """The other threads that are there by now, such as a spare cell's timer, take no part."""
        caller = threading.current_thread()
        self._bystanders = [thread for thread in threading.enumerate() if thread is not caller]

    def is_bystander(self) -> bool:
        """Whether this is one of those threads."""
        return bool(self._bystanders) and threading.current_thread() in self._bystanders

    def is_aside(self) -> bool:
        """Whether what writes or asks is no part of the conversation, like a kernel's `display`."""
        if "IPython" in sys.modules and sys._getframe(2).f_globals.get("__package__") in _IPYTHON:
            return True
        return bool(self._bystanders) and self.is_bystander()

    def sleep(self, seconds: float) -> None:
        if self.is_bystander():
            _REAL_SLEEP(seconds)

    def readline(self, size: int = -1) -> str:  # type: ignore[override]
        return self.ask() + "\n"

    def read(self, size: int | None = -1) -> str:
        return self.readline()

    def fileno(self) -> int:
        """Programs ask for this to learn whether they may use colours."""
        return 1

    @property
    def buffer(self) -> SimpleNamespace:
        def write(data: bytes) -> int:
            return self.write(data.decode(errors="replace"))

        return SimpleNamespace(write=write, flush=do_nothing)

    def reconfigure(self, **settings: object) -> None:
        """Scripts call this to set an encoding, which text in memory does not need."""

    def close(self) -> None:
        """Stays open: the next guarded call needs it."""


def redirected(namespace: dict[str, Any], streams: Streams) -> "swapped":
    """Replace all that would wait for a person, or end the process."""
    swaps: list[tuple[dict[str, Any], str, object]] = [
        (vars(sys), "stdin", streams),
        (vars(sys), "stdout", streams),
        (vars(sys), "stderr", io.StringIO()),
        (vars(time), "sleep", streams.sleep),
        (vars(os), "_exit", sys.exit),
    ]
    parts = globals_of(namespace)
    helpers = {"input": streams.ask, "exit": sys.exit, "quit": sys.exit}
    for name, stand_in in {**helpers, "breakpoint": do_nothing}.items():
        swaps.append((vars(builtins), name, stand_in))
        # IPython keeps some of its own among the student's names; its exit ends the kernel.
        if name in parts[0] and _belongs_to_ipython(parts[0][name]):
            swaps.append((parts[0], name, stand_in))
    swaps += [(part, "sleep", streams.sleep) for part in parts if part.get("sleep") is _REAL_SLEEP]
    streams.set_threads_aside()
    return swapped(swaps + _kernel_swaps(streams))


def _kernel_swaps(streams: Streams) -> list[tuple[dict[str, Any], str, object]]:
    """A cell may have kept the kernel's console, by `read=input` or `from sys import stdout`."""
    ipython = sys.modules.get("IPython")
    kernel = getattr(ipython and ipython.get_ipython(), "kernel", None)
    if kernel is None or isinstance(sys.stdout, Streams):
        return []
    screen = getattr(sys.stdout, "__wrapped__", sys.stdout)
    return [
        (getattr(screen, "__dict__", {}), "write", streams.write),
        (getattr(sys.stdin, "__dict__", {}), "readline", streams.readline),
        (getattr(kernel, "_trait_values", {}), "_allow_stdin", True),
        (vars(kernel), "_input_request", lambda prompt, *_, **__: streams.ask(prompt)),
    ]


class swapped:
    """Sets each (mapping, key, value) for a while. A generator would slow down every check."""

    def __init__(self, swaps: list[tuple[dict[str, Any], str, object]]) -> None:
        self._swaps = swaps

    def __enter__(self) -> None:
        self._before = [(names, key, names.get(key, _ABSENT)) for names, key, _ in self._swaps]
        for names, key, value in self._swaps:
            names[key] = value

    def __exit__(self, *error: object) -> None:
        # A key that is taken out and put back would undo Python's caches of the module's names.
        for names, key, value in self._before:
            if value is _ABSENT:
                names.pop(key, None)
            else:
                names[key] = value


def do_nothing(*arguments: object, **options: object) -> None:
    pass


def _belongs_to_ipython(value: object) -> bool:
    owner = type(getattr(value, "__self__", value))
    return owner.__module__.startswith(("IPython", "ipykernel"))
