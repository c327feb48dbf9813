"""Keeps a loop that prints without end, in the student's own cell, from freezing the page.

What is printed in one burst is shown up to a limit. Beyond it the code runs on unheard, since it
may yet end, and it is stopped only at a hundred times as much.
"""

import sys
import time
from typing import Any

from cardclass.limits import Limits
from cardclass.runtime.stdio import Streams

_MOST_LINES, _TIMES_AS_MUCH = 1000, 100
#: After such a pause, as when a person types an answer, a new burst begins.
_PAUSE_SECONDS = 1
_HIDDEN = "\n… This cell prints too much to show. If it never ends, interrupt or restart.\n"


class KeptPrinting(BaseException):
    """Not an Exception, so that `except Exception` lets it out."""

    def _render_traceback_(self) -> list[str]:
        return ["This cell kept printing, so it was stopped. Look for a loop that never ends."]


class LimitedStream:
    def __init__(self, stream: Any) -> None:
        self.__wrapped__, self._is_stdout = stream, stream is sys.stdout
        self.begin_burst()

    def begin_burst(self, *event: object) -> None:
        self._used, self._last_write = 0.0, time.monotonic()

    def write(self, text: str) -> int:
        # A check is under way, and the student's code has kept this stream or this method.
        if self._is_stdout and isinstance(sys.stdout, Streams):
            return sys.stdout.write(text)
        if time.monotonic() - self._last_write > _PAUSE_SECONDS:
            self.begin_burst()
        self._last_write, before = time.monotonic(), self._used
        if before < 1:
            self.__wrapped__.write(text[: Limits.output_kb * 1000])
        self._used += max(text.count("\n") / _MOST_LINES, len(text) / (Limits.output_kb * 1000))
        if before < 1 <= self._used:
            self.__wrapped__.write(_HIDDEN)
        if before > _TIMES_AS_MUCH:
            raise KeptPrinting
        return len(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.__wrapped__, name)


def limit_output(shell: Any) -> None:
    for name in ("stdout", "stderr"):
        setattr(sys, name, stream := LimitedStream(getattr(sys, name)))
        shell.events.register("pre_run_cell", stream.begin_burst)
