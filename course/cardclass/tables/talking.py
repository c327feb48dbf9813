"""Runs a console program on the answers so far, up to its next question."""

from collections.abc import Sequence
from dataclasses import dataclass

from cardclass.assignment import Setup
from cardclass.checking.student import Student
from cardclass.results import Finding
from cardclass.runtime.console import Line
from cardclass.tables.game import Game


@dataclass
class Talk:
    lines: list[Line]
    fault: Finding | None
    #: The prompt at which the program waits, if it does.
    waiting: Line | None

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
    game: Game, student: Student, setup: Setup, classes: Sequence[str], answers: Sequence[str]
) -> Talk:
    """Run the game's program on `answers`, once `classes` are written."""

    def start() -> None:
        game.require(student, classes)
        game.program.start(student, setup)

    outcome = student.call(start, answers)
    lines = outcome.console.lines()
    if outcome.waiting:
        # A bare `except:` may print and ask again before the program is stopped for good.
        last = next(at for at, line in enumerate(lines) if line.asked and line.answer is None)
        return Talk(lines[: last + 1], None, lines[last])
    if outcome.error is None or isinstance(outcome.error, SystemExit):
        return Talk(lines, None, None)
    return Talk(lines, game.fault(student, outcome.error), None)
