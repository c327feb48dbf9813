"""Finds a line that is spelt well but printed where it does not belong."""

from collections.abc import Iterable

from cardclass.checking.programs import expect_run, play
from cardclass.checking.student import Student
from cardclass.checking.transcripts.editions import course_run
from cardclass.checking.transcripts.runs import Run
from cardclass.results import Mistake

_OUT_OF_PLACE = Mistake(
    "Printed an extra line",
    "Without this line the conversation is right. When should it be printed, if at all?",
)


def expect_no_extra_lines(student: Student, runs: Iterable[Run]) -> None:
    """Fail a program that says all that a run does, and more. Any other difference passes.

    Checks that read only the lines they are `about` cannot see this, nor can `expect_wording`.
    """
    for run in sorted(map(course_run, runs), key=lambda run: len(run.lines)):
        said = play(student, run)
        extra, rest = len(said.lines) - len(run.lines), iter(said.lines)
        asks_alike = sum(line.asked for line in said.lines) == sum(line.asked for line in run.lines)
        if extra > 0 and asks_alike and not said.error and all(line in rest for line in run.lines):
            expect_run(student, run, hint=_OUT_OF_PLACE)
