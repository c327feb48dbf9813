"""Tables for console programs: they run one on the answers so far, up to its next question."""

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
from cardclass.tables.game import Control, Field, Game, Move, Screen


@dataclass
class Talk:
    """A conversation: `said.lines[-1].text`, or `said.waiting` for the open question."""

    lines: list[Line]
    fault: Finding | None = None
    #: The prompt at which the program waits, if it does.
    waiting: Line | None = None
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

    console = _TracingConsole(answers, student.names)
    with ExitStack() as undo:
        # Or a program that keeps a file would add to it on every replay.
        for path in setup.files.values():
            undo.callback(file_restorer(path))
        outcome = student.call(run, console)
    said = Talk(console.lines(), printed_by=console.printed_by)
    if outcome.waiting:
        # A bare `except:` may print and ask again before the program is stopped for good.
        said.waiting = next(line for line in said.prompts if line.answer is None)
        del said.lines[said.lines.index(said.waiting) + 1 :]
    elif outcome.error and not isinstance(outcome.error, SystemExit):
        said.fault = game.fault(student, outcome.error)
    return said


class _TracingConsole(Console):
    """Notes which function prints each line, so that a table can tell a debugging line."""

    def __init__(self, answers: Iterable[str], names: dict[str, Any]) -> None:
        super().__init__(answers)
        self.printed_by: dict[str, str] = {}
        self._names, self._open_line = names, ""

    def write(self, text: str) -> None:
        super().write(text)
        ended, _, self._open_line = (self._open_line + text).rpartition("\n")
        for line in tidy_lines(ended):
            if line not in self.printed_by:
                self.printed_by[line] = self._caller()

    def _caller(self) -> str:
        for frame, _ in walk_stack(sys._getframe()):
            if is_own(frame.f_globals, self._names):
                return frame.f_code.co_qualname.partition(".<")[0]
        return ""

    def answer(self) -> str | None:
        self._open_line = ""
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


class ConsoleGame(Game):
    """The table of a program that has none of its own: its conversation, and a field to type in."""

    controls = (Control("answer", "OK", [Field("Your answer")]),)
    has_cards = False
    restart = "Start again"

    def play(self, student: Student, setup: Setup, moves: Sequence[Move]) -> Screen:
        said = talk(self, student, setup, (), [move.typed[0] for move in moves])
        has_ended = not (said.waiting or said.fault)
        return Screen(
            self.draw("console", title=self.assignment.title, lines=said.lines, ended=has_ended),
            offered=("answer",) if said.waiting else (),
            question=said.waiting.text if said.waiting else "",
            conversation=said.lines,
            fault=said.fault,
        )
