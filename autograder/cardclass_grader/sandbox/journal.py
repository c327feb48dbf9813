"""What a checker and its runner are at: JSON, a line an entry, in a file that survives them.

Python's fault handler writes its stack dumps to the same file. A student's code could write
there too, so the reader trusts nothing about it.
"""

import json
import os
import re
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

#: A file name, a line number and a function's name.
Frame = tuple[str, int, str]

_STUDENTS_FRAME = re.compile(rb'  File "(<your .*>)", line (\d{1,9}) in (.*)')
_MOST_FLAGS = 5


class JournalWriter:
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
