"""Runs a console program on the answers so far, up to its next question."""

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from traceback import walk_stack
from typing import Any

from cardclass.assignment import Setup
from cardclass.checking.student import Student
from cardclass.results import Finding
from cardclass.runtime.console import Console, Line, tidy_lines
from cardclass.runtime.namespaces import is_own
from cardclass.tables.game import Game


@dataclass
class Talk:
    """A conversation: `said.lines[-1].text`, or `said.waiting` for the open question."""

    lines: list[Line]
    fault: Finding | None
    #: The prompt at which the program waits, if it does.
    waiting: Line | None
    #: The student's function that printed a line, such as "Player.draw_a_card", by its text.
    printed_by: Mapping[str, str] = field(default_factory=dict)

    @property
    def prompts(self) -> list[Line]:
        return [line for line in self.lines if line.asked]

    def replies(self) -> list[list[str]]:
        """What was printed at the start, and then after each answer, without the prompts."""
        replies: list[list[str]] = [[]]
        for line in self.lines:
            if not line.asked:
                replies[-1].append(line.text)
            elif line.answer is not None:
                replies.append([])
        return replies


def talk(
    game: Game,
    student: Student,
    setup: Setup,
    classes: Sequence[str],
    answers: Sequence[str],
    *,
    start: Callable[[], object] | None = None,
) -> Talk:
    """Run the game's program, or `start`, on `answers`, once `classes` are written.

    talk(self, student, setup, ["Account"], [move.typed[0] for move in moves])
    """

    def run() -> None:
        game.require(student, classes)
        if start:
            start()
        else:
            game.program.start(student, setup)

    console = _Listening(answers, student.names)
    with ExitStack() as undo:
        # Or a program that keeps a file would add to it on every replay.
        for path in setup.files.values():
            undo.callback(file_restorer(path))
        outcome = student.call(run, console)
    said = Talk(console.lines(), None, None, console.printed_by)
    if outcome.waiting:
        # A bare `except:` may print and ask again before the program is stopped for good.
        unanswered = (
            at for at, line in enumerate(said.lines) if line.asked and line.answer is None
        )
        del said.lines[next(unanswered) + 1 :]
        said.waiting = said.lines[-1]
    elif outcome.error and not isinstance(outcome.error, SystemExit):
        said.fault = game.fault(student, outcome.error)
    return said


class _Listening(Console):
    """Notes which function prints each line, so that a table can tell a debugging line."""

    def __init__(self, answers: Iterable[str], names: dict[str, Any]) -> None:
        super().__init__(answers)
        self.printed_by: dict[str, str] = {}
        self._names, self._begun = names, ""

    def write(self, text: str) -> None:
        super().write(text)
        ended, newline, self._begun = (self._begun + text).rpartition("\n")
        if newline and (lines := [n for n in tidy_lines(ended) if n not in self.printed_by]):
            frames = (frame for frame, _ in walk_stack(sys._getframe()))
            own = (f.f_code.co_qualname for f in frames if is_own(f.f_globals, self._names))
            self.printed_by.update(dict.fromkeys(lines, next(own, "").partition(".<")[0]))

    def answer(self) -> str | None:
        self._begun = ""
        return super().answer()


def file_restorer(path: Path) -> Callable[[], None]:
    """A function that makes the file again what it is now, or removes it if there is none."""
    try:
        content = path.read_bytes() if path.exists() else None
    except OSError:  # The student's code meets this too, and its own error is shown.
        return lambda: None

    def restore() -> None:
        if content is None:
            if path.is_file():
                path.unlink()
        elif not path.is_file() or path.read_bytes() != content:
            path.write_bytes(content)

    return restore
