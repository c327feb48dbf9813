"""What `from garage import Car` finds in a test: the names of whichever student is being marked.

A file of tests is imported once, before there is any student. So it gets placeholders, and
each is worked out anew for each test.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import wraps
from importlib import import_module
from types import ModuleType
from typing import Any, NoReturn

from cardclass.assignment import Assignment
from cardclass.checking.declare import Check
from cardclass.checking.student import Student
from cardclass.errors import CardclassError
from cardclass.runtime.stdio import swapped


class Placeholder:
    """For a name of the student's, or for `Suit.HEARTS` or `Car("A 1")` outside any test."""

    def __init__(self, name: str, work_out: Callable[[Student], Any]) -> None:
        self.__name__, self._work_out = name, work_out

    def __getattr__(self, name: str) -> "Placeholder":
        if name.startswith(("_", "pytest")):
            raise AttributeError(name)
        return Placeholder(name, lambda student: getattr(self._work_out(student), name))

    def __call__(self, *arguments: Any, **keywords: Any) -> "Placeholder":
        def call(student: Student) -> Any:
            function = self._work_out(student)
            return function(*filled_in(arguments, student), **filled_in(keywords, student))

        return Placeholder(self.__name__, call)

    def __mro_entries__(self, bases: object) -> NoReturn:
        raise CardclassError(f"A test cannot inherit from the student's {self.__name__}.")


def filled_in(value: Any, student: Student) -> Any:
    """With the student's own things for the placeholders in it. The same value if it has none."""
    if type(value) is Placeholder:
        return value._work_out(student)
    if not _has_placeholder(value):
        return value
    if type(value) is dict:
        return dict(filled_in([*value.items()], student))
    return type(value)(filled_in(item, student) for item in value)


def _has_placeholder(value: Any) -> bool:
    if type(value) in (list, tuple, set, dict):
        return any(map(_has_placeholder, value.items() if type(value) is dict else value))
    return type(value) is Placeholder


def _library_called(name: str) -> ModuleType | None:
    """An assignment called fractions must not hide Python's own `Fraction` from its checks."""
    with suppress(ImportError):
        return import_module(name) if name in sys.stdlib_module_names else None
    return None


class StudentModule(ModuleType):
    def __init__(self, assignment: Assignment) -> None:
        super().__init__(assignment.module_name)
        # `_importers` holds the globals of each file that has taken a placeholder.
        vars(self).update(__all__=assignment.names, _assignment=assignment, _importers=[])
        vars(self).update(_student=None, _library=_library_called(self.__name__))

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if name not in self.__all__ and hasattr(self._library, name):
            return getattr(self._library, name)
        if self._student is not None:
            return self._student[name]
        importer = sys._getframe(1).f_globals
        if not any(importer is known for known in self._importers):
            self._importers.append(importer)
        return Placeholder(name, lambda student: student[name])

    def __setattr__(self, name: str, value: object) -> None:
        """As `monkeypatch.setattr(garage, "RATE", 3)` does."""
        if self._student is None:
            raise CardclassError(f"Replace {name} inside a test or a fixture.")
        self._replaced.setdefault(name, self._student.names.get(name))
        self._student.swap(name, value)

    def __delattr__(self, name: str) -> None:
        """How a patch is undone."""
        self._student.swap(name, self._replaced.pop(name))

    def importable(self) -> swapped:
        return swapped([(sys.modules, self.__name__, self)])

    def serving(self, check: Check) -> Check:
        """A declared check may use the imported names too."""

        @wraps(check.function)
        def run(student: Student) -> None:
            with self.of(student, set(check.function.__code__.co_names)):
                check.function(student)

        return replace(check, function=run) if self._importers else check

    @contextmanager
    def of(self, student: Student, needed: set[str]) -> Iterator[None]:
        """For one test. It fails for what the student lacks only if that is among `needed`."""
        swaps: list[tuple[dict[str, Any], str, object]] = [(vars(self), "_student", student)]
        swaps.append((vars(self), "_replaced", {}))
        for names in self._importers:
            for name, value in [*names.items()]:
                if not name.startswith("__") and _has_placeholder(value):
                    with suppress(*[] if name in needed else [Exception]):
                        swaps.append((names, name, filled_in(value, student)))
        with self.importable(), swapped(swaps):
            yield
