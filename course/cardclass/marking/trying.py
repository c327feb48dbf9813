"""One try of one check: whether it passes, and if not, whose fault that is."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from traceback import walk_tb

from cardclass.checking.declare import Check
from cardclass.checking.student import Student
from cardclass.diagnosis.errors import is_authors, is_students, message_of
from cardclass.diagnosis.slips import find_slip
from cardclass.results import Failure, Finding


@dataclass(frozen=True)
class Broken:
    """The check's own code raised an error that nothing shows to be the student's."""

    cause: str
    #: Whether no code of a student's could have brought it about.
    is_certain: bool


def try_check(
    check: Check, student: Student, prepare: Callable[[], None] = lambda: None
) -> Failure | Broken | None:
    """None if it passes. What `prepare` swaps in is taken out afterwards."""

    def run() -> None:
        prepare()
        check.function(student)

    # Chance is fixed, so that the same code gets the same marks every time.
    with student.isolated(seed=0):
        error = student.call(run).error
        if error is None:
            return None
        if is_certain := is_authors(cause := error.__cause__ or error, student):
            error = cause
        elif is_students(error, student):
            return student.failure(error)
        message = message_of(error, student)
    if isinstance(error, AssertionError):
        return Failure(Finding(message or "This is not so."))
    return Broken(f"{type(error).__name__}: {message} ({_place(error, check)}).", is_certain)


def add_advice(failure: Failure, check: Check, student: Student) -> None:
    """The most exact that there is, for the try that has just failed."""
    finding, ran = failure.finding, student.guard.ran.values()
    # Advice that is missing, or only a guess from what a program printed, yields to a slip.
    is_open = not finding.hint or (finding.difference is not None and not finding.lines)
    if is_open and not check.veto and (slip := find_slip(ran, student.names)):
        finding.hint = ""
        finding.advise(slip[1]).lines = [slip[0]]
    finding.hint = student.assignment.with_step_numbers(failure.advised().advise(check.hint).hint)


def _place(error: BaseException, check: Check) -> str:
    """The last line that ran in the check's own file."""
    code = check.function.__code__
    frames = walk_tb(error.__traceback__)
    lines = [number for frame, number in frames if frame.f_code.co_filename == code.co_filename]
    return f"{Path(code.co_filename).name}, line {lines[-1] if lines else code.co_firstlineno}"
