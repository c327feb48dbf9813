"""Makes checks of a course's files: those that they declare, and their plain pytest tests."""

import inspect
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType

from cardclass.assignment import Assignment
from cardclass.check_import import import_path
from cardclass.checking.declare import Check
from cardclass.checking.suite import checks_in
from cardclass.plain_tests.student_module import StudentModule


def checks_of(
    files: Sequence[Path | ModuleType],
    assignment: Assignment,
    *,
    hidden: bool,
    fixtures: Sequence[Path] = (),
) -> list[Check]:
    """`fixtures` are the `conftest.py` files of other folders that serve these tests too."""
    student_module = StudentModule(assignment)
    with student_module.importable():
        modules = [
            import_path(file, f"private checks {hidden} {number}")
            if isinstance(file, Path)
            else file
            for number, file in enumerate(files)
        ]
        checks = list(map(student_module.serving, checks_in(modules, hidden=hidden)))
        if with_tests := list(filter(_has_plain_tests, modules)):
            # Not at the top, since pytest takes longer to import than all the checks.
            from cardclass.plain_tests.collection import collect

            shared = [import_path(file, "private checks, fixtures") for file in fixtures]
            checks += collect(with_tests, shared, student_module, hidden=hidden)
    return checks


def _has_plain_tests(module: ModuleType) -> bool:
    for name, value in vars(module).items():
        is_test = inspect.isfunction(value) and name.startswith("test")
        if is_test or (inspect.isclass(value) and any(m.startswith("test") for m in dir(value))):
            return True
    return False
