"""The journal: which task a checker and its runner are at, and why a task had to be stopped.

It is JSON, a line an entry, in a file that survives them. Python's fault handler writes its stack
dumps there too. So could a student's code, so the reader trusts nothing about it.
"""

import json
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path

from cardclass.limits import Limits
from cardclass.results import Finding, Mistake
from cardclass.runtime import source

#: A file name, a line number and a function's name.
Frame = tuple[str, int, str]

_STUDENTS_FRAME = re.compile(rb'  File "(<your .*>)", line (\d{1,9}) in (.*)')
_MOST_FLAGS = 5
_LINES_SHOWN = 3


class JournalWriter:
    """Appends entries, each in one write, so that the two processes can share the file."""

    def __init__(self, path: Path) -> None:
        self.descriptor = os.open(path, os.O_WRONLY | os.O_APPEND)
        # Held here, since a student's code may rebind anything in `os` and `json`.
        self._write = os.write
        self._encode = json.JSONEncoder().encode
        self._flags: set[str] = set()

    def write(self, **entry: object) -> None:
        self._write(self.descriptor, self._encode(entry).encode() + b"\n")

    def flag(self, reason: str) -> None:
        if reason not in self._flags and len(self._flags) < _MOST_FLAGS:
            self._flags.add(reason)
            self.write(flag=reason)


@dataclass
class Journal:
    """What has been read so far."""

    path: Path
    #: The statements and checks that were begun, in order.
    tasks: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    #: The student's part of the current task's stack as it was last dumped, innermost first.
    stack: list[Frame] = field(default_factory=list)
    #: How many stack dumps have begun.
    dumps: int = 0
    is_out_of_memory: bool = False
    _position: int = 0

    def catch_up(self) -> None:
        whole_lines = newline = b""
        with suppress(OSError), self.path.open("rb") as file:
            file.seek(self._position)
            whole_lines, newline, _ = file.read().rpartition(b"\n")
        self._position += len(whole_lines + newline)
        for line in whole_lines.splitlines():
            # Not "Current thread's C stack trace", which follows from Python 3.14 on.
            if line.startswith((b"Stack (", b"Current thread 0x")):
                self.stack = []
                self.dumps += 1
            elif frame := _STUDENTS_FRAME.fullmatch(line):
                file_name, function = (frame[group].decode("ascii", "replace") for group in (1, 3))
                self.stack.append((file_name, int(frame[2]), function))
            elif line.startswith(b"{"):
                self._take(line)

    def _take(self, line: bytes) -> None:
        try:
            entry = json.loads(line)
        except (ValueError, RecursionError):
            return
        match entry:
            case {"task": str(task)}:
                self.tasks.append(task)
                self.stack = []
            case {"flag": str(reason)}:
                self.flags = [*self.flags, reason][:_MOST_FLAGS]
            case {"out_of_memory": True}:
                self.is_out_of_memory = True


class StopReason(Enum):
    """Why a task was killed. The value completes a sentence that starts with "Your code"."""

    TIME = "was still running after {limits.check_seconds:g} seconds"
    WAITING = "was waiting for something that never came"
    MEMORY = "used more than {limits.memory_mb} MB of memory"
    DISK = "wrote more than {limits.file_mb} MB of files"
    CRASH = "ended or crashed Python itself"
    GARBLED = "gave the grader a reply that is too large or cannot be read"
    TOTAL_TIME = "had used all of its {limits.submission_seconds:g} seconds"

    def words(self, limits: Limits) -> str:
        return self.value.format(limits=limits)


_MISTAKES = {
    StopReason.TIME: Mistake(
        "A calculation without end",
        "Look for a huge number, or for a sum or a search over something that has no end.",
    ),
    StopReason.WAITING: Mistake(
        "Waiting for ever", "Nothing here needs a lock or a queue. Read answers with input()."
    ),
    StopReason.MEMORY: Mistake(
        "Using up the memory", "Look for a list or a text that is huge, or that keeps growing."
    ),
}


@dataclass
class Stop:
    """A task that was killed, and is left out when the file is marked again."""

    reason: StopReason
    stack: list[Frame] = field(default_factory=list)


def finding_for(stops: Mapping[str, Stop], limits: Limits, task: str) -> Finding | None:
    """A stop is worded when it is asked for, since only then are the student's lines loaded."""
    if (stop := stops.get(task)) is None:
        return None
    what = stop.reason.words(limits)
    if not task.startswith("check:"):
        return Finding(f"it {what}")
    if stop.reason is StopReason.TOTAL_TIME:
        return Finding(f"This was not tried, because your code {what}.")
    finding = Finding(f"Your code {what}, so this check was stopped.")
    frames = list(dict.fromkeys(stop.stack))[:_LINES_SHOWN]
    finding.lines = [source.line_in(*frame) for frame in reversed(frames)]
    return finding.advise(_MISTAKES.get(stop.reason))
