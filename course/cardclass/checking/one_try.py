"""One try of one check: whether it passes, and if not, whose fault that is."""

import inspect
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from traceback import walk_tb

from cardclass.checking.declare import Check, StandIns
from cardclass.checking.student import Student
from cardclass.feedback.errors import is_authors, is_students, message_of
from cardclass.results import Failure, Finding


@dataclass(frozen=True)
class Broken:
    """The check's own code raised an error that nothing shows to be the student's."""

    cause: str
    #: Whether it is the check's fault beyond doubt, as a misspelt name in the check is.
    is_certain: bool


def try_check(
    check: Check, student: Student, stand_ins: StandIns | None = None
) -> Failure | Broken | None:
    """None if it passes. The stand-ins are taken out afterwards."""

    def run() -> None:
        if stand_ins is not None:
            _put_in(stand_ins, check, student)
        check.function(student)

    # Seeded, so that the same code gets the same marks every time.
    with student.isolated(seed=0):
        error = student.call(run).error
        if error is None:
            return None
        cause = error.__cause__ or error
        if is_certain := isinstance(cause, NameError) and student.examine(is_authors, cause):
            error = cause
        elif isinstance(error, Failure) or student.examine(is_students, error):
            return student.failure(error)
        message = student.examine(message_of, error)
    # `pytest.raises` fails with an error of its own.
    if isinstance(error, AssertionError) or type(error).__name__ == "Failed":
        return Failure(Finding(message or "This is not so."))
    return Broken(f"{type(error).__name__}: {message} ({_place(error, check)}).", is_certain)


def _put_in(stand_ins: StandIns, check: Check, student: Student) -> None:
    owners = {name.partition(".")[0] for name in check.subject}
    for owner in sorted(owners):
        student[owner]  # No stand-in makes up for a subject that is not written.
    if isinstance(stand_ins, Mapping):
        kept = (name for name in stand_ins if not (name in owners or check.is_about(name)))
        student.stand_in({name: stand_ins[name] for name in kept})
    else:
        stand_ins(student)


def _place(error: BaseException, check: Check) -> str:
    """The last line that ran in the check's own file."""
    code = inspect.unwrap(check.function).__code__
    frames = walk_tb(error.__traceback__)
    lines = [number for frame, number in frames if frame.f_code.co_filename == code.co_filename]
    return f"{Path(code.co_filename).name}, line {lines[-1] if lines else code.co_firstlineno}"
