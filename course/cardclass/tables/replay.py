"""Runs a student's code so that the same moves always lead to the same place."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from cardclass.assignment import Assignment, Setup
from cardclass.checking.student import Student
from cardclass.limits import Limits
from cardclass.runtime.namespaces import is_defined_in

_STEPS_A_MOVE = 2_000
_OUTPUT_KB_A_MOVE = 2


class CodeVersion:
    """Equal to an earlier one as long as no global and no member of a class has been set since.

    IPython adds a global for each cell that is run, so in a notebook any cell makes a new version.
    """

    def __init__(self, names: dict[str, Any]) -> None:
        classes = (value for value in list(names.values()) if isinstance(value, type))
        scopes = [names, *(vars(kind) for kind in classes if is_defined_in(kind, names))]
        # The values are kept, so that no other object can get one of their ids.
        self._values = [value for scope in scopes for value in list(scope.values())]
        self._ids = sorted(map(id, self._values))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, CodeVersion) and self._ids == other._ids


@contextmanager
def replaying(
    assignment: Assignment, names: dict[str, Any], setup: Setup, moves: int
) -> Iterator[Student]:
    """The student's code, for one run through `moves` moves that leaves no trace for the next."""
    # The limits grow with the game, or a long one would be taken for a loop without end.
    limits = Limits(
        steps=Limits.steps + moves * _STEPS_A_MOVE,
        output_kb=Limits.output_kb + moves * _OUTPUT_KB_A_MOVE,
    )
    student = Student(assignment, names, limits)
    with student.isolated(setup.deal.seed):
        yield student
