"""A student's code once it is loaded."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from types import FunctionType
from typing import Any

from cardclass.assignment import Assignment
from cardclass.limits import Limits
from cardclass.results import Finding
from cardclass.runtime.console import Console
from cardclass.runtime.guard import Guard, Outcome


@dataclass(eq=False)
class Work:
    assignment: Assignment
    #: The globals of the student's code.
    names: dict[str, Any]
    limits: Limits | None = None

    def __post_init__(self) -> None:
        self.guard = Guard(self.names, self.limits or Limits())
        #: Why a name that a file sets out to define is not there.
        self.unloaded: dict[str, Finding] = {}

    def call(self, function: Callable[[], Any], answers: Iterable[str] | Console = ()) -> Outcome:
        """Call `function` under the limits. What it returns, prints or raises is in the result."""
        return self.guard.call(function, answers)

    def defines(self, value: object) -> bool:
        """Whether `value` is a class or a function that the student wrote."""
        is_definition = isinstance(value, type | FunctionType)
        return is_definition and value.__module__ == self.names.get("__name__")
