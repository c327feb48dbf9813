"""Runs a student's code so that the same moves always lead to the same place."""

import copy
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from types import FunctionType
from typing import Any

from cardclass.assignment import Assignment, Setup
from cardclass.checking.student import Student
from cardclass.limits import Limits
from cardclass.runtime.namespaces import is_defined_in

_STEPS_A_MOVE = 2_000
_OUTPUT_KB_A_MOVE = 2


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
        copied = student.call(partial(copy.deepcopy, _global_state(names)))
        for name, value in (copied.value or {}).items():
            student.swap(name, value)
        yield student


def _global_state(names: dict[str, Any]) -> dict[str, Any]:
    """The global variables in which the student's functions may keep a game."""
    own = [value for value in list(names.values()) if isinstance(value, type | FunctionType)]
    members = [
        member
        for value in own
        if is_defined_in(value, names)
        for member in (vars(value).values() if isinstance(value, type) else [value])
    ]
    functions = [member for member in members if isinstance(member, FunctionType)]
    used = {name for function in functions for name in function.__code__.co_names}
    return {
        name: names[name]
        for name in used & names.keys()
        if type(names[name]) in (int, bool, str, list, dict, set) or type(names[name]) in own
    }
