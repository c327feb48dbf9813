"""An assignment with its checks, in the order in which they are reported."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from types import ModuleType

from cardclass.assignment import Assignment
from cardclass.checking.declare import Check
from cardclass.errors import CardclassError
from cardclass.limits import Limits
from cardclass.runtime.statements import Code

#: What a course puts in `off` to do without the notes on design.
DESIGN_NOTES = "design-notes"


@dataclass(frozen=True)
class Suite:
    """What a piece of work is marked with: the checks, and what the course has set for them."""

    assignment: Assignment
    checks: tuple[Check, ...] = ()
    #: To recognise a file that was handed in for the wrong assignment.
    other_assignments: tuple[Assignment, ...] = ()
    #: They count for nothing, but a fault that they find still earns other checks a second try.
    turned_off: tuple[Check, ...] = ()
    #: The ids of the steps that are turned off as a whole.
    steps_off: tuple[str, ...] = ()
    #: The course's limits, where the caller gives none.
    limits: Limits | None = None
    #: The checks of the assignment's unmarked parts.
    further: tuple[Check, ...] = ()
    #: What one slip may cost, as a percentage of all the points.
    most_per_slip: float = 100
    gives_design_notes: bool = True
    #: The students' copy of the lesson, whose cells need no compiling where a file has them too.
    lesson: Code | None = None

    @cached_property
    def by_id(self) -> dict[str, Check]:
        return {check.id: check for check in self.checks}

    @cached_property
    def visible(self) -> "Suite":
        return replace(
            self,
            checks=tuple(check for check in self.checks if not check.hidden),
            turned_off=tuple(check for check in self.turned_off if not check.hidden),
        )

    @cached_property
    def prerequisites_first(self) -> list[Check]:
        def with_needs(check: Check) -> list[Check]:
            return [*(c for need in check.needs for c in with_needs(self.by_id[need])), check]

        return list(dict.fromkeys(c for check in self.checks for c in with_needs(check)))

    def with_checks(self, checks: Iterable[Check]) -> "Suite":
        """With these checks too. Raises CardclassError if their names or needs do not fit."""
        by_id: dict[str, Check] = {}
        for check in (*self.checks, *self.further, *checks):
            check = replace(check, claim=self.assignment.filled_in(check.claim))
            words = self.assignment.filled_in(f"{check.claim} {check.hint}")
            if named := re.search(r"\{([Ss]tep|rule):.*?\}", words):
                raise CardclassError(
                    f"The check {check.id} has {named[0]}, which is no step's id or rule's name."
                )
            if by_id.setdefault(check.id, check).function is not check.function:
                raise CardclassError(f"Two checks are called {check.id}. Rename one of them.")
        for check in by_id.values():
            if unknown := set(check.needs) - set(by_id):
                raise CardclassError(
                    f"The check {check.id} needs {min(unknown)}, which is unknown."
                )
        try:
            TopologicalSorter({check.id: check.needs for check in by_id.values()}).prepare()
        except CycleError as error:
            raise CardclassError(f"These checks need each other: {error.args[1]}.") from None
        unmarked = {part.id for part in self.assignment.further}
        further = [by_id.pop(check.id) for check in [*by_id.values()] if check.step in unmarked]
        ordered = sorted(by_id.values(), key=lambda check: self.assignment.number(check.step))
        return replace(self, checks=tuple(ordered), further=tuple(further))

    def going_further(self) -> "Suite":
        """The unmarked parts, as steps after the others whose checks are worth nothing."""
        steps = [*self.assignment.steps, *self.assignment.further]
        checks = [*self.checks, *(replace(check, points=0) for check in self.further)]
        assignment = replace(self.assignment, steps=steps, further=())
        return Suite(assignment, tuple(checks), limits=self.limits, gives_design_notes=False)

    def adjusted(self, points: Mapping[str, float], off: Collection[str]) -> "Suite":
        """With a course's own weights, and without the checks and steps that it turns off."""
        kept = [check for check in self.checks if check.id not in off and check.step not in off]
        ids = {check.id for check in kept}
        return replace(
            self,
            turned_off=tuple(check for check in self.checks if check.id not in ids),
            gives_design_notes=self.gives_design_notes and DESIGN_NOTES not in off,
            steps_off=tuple(step.id for step in self.assignment.steps if step.id in off),
            checks=tuple(
                replace(
                    check,
                    points=points.get(check.id, check.points),
                    needs=tuple(need for need in check.needs if need in ids),
                )
                for check in kept
            ),
        )

    def points(self, step: str | None = None) -> float:
        return round(sum(check.points for check in self.checks if step in (None, check.step)), 6)


def checks_in(modules: Iterable[ModuleType], *, hidden: bool = False) -> list[Check]:
    """The checks of some modules, in the order written. An imported one stays what it was."""
    return [
        replace(value, hidden=hidden)
        for module in modules
        for value in vars(module).values()
        if isinstance(value, Check) and value.function.__module__ == module.__name__
    ]
