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
from cardclass.runtime.namespaces import is_defined_in
from cardclass.runtime.remote import in_runner


@dataclass(eq=False)
class Work:
    """Its names and its guard. `Student` adds what checks call, and needs `feedback` for that."""

    assignment: Assignment
    #: The globals of the student's code, or those of all its files joined.
    names: dict[str, Any]
    limits: Limits | None = None

    def __post_init__(self) -> None:
        self.guard = Guard(self.names, self.limits or Limits())
        #: Why a name that a file sets out to define is not there. "*" stands for any.
        self.unloaded: dict[str, Finding] = {}

    def call(self, function: Callable[[], Any], answers: Iterable[str] | Console = ()) -> Outcome:
        """Call `function` under the limits. What it returns, prints or raises is in the result."""
        return self.guard.call(function, answers)

    @in_runner
    def defines(self, value: object) -> bool:
        """Whether `value` is a class or a function that the student wrote."""
        return isinstance(value, type | FunctionType) and is_defined_in(value, self.names)

    @in_runner
    def global_names(self) -> list[str]:
        return list(self.names)

    @in_runner
    def global_named(self, name: str) -> Any:
        return self.names[name]

    def why_missing(self, name: str) -> Finding | None:
        """The failure that kept `name` from being defined. None if no statement set out to."""
        return self.unloaded.get(name) or self.unloaded.get("*")
