"""Chooses the few notes that a student is given."""

from collections.abc import Collection, Container, Iterable
from itertools import zip_longest
from typing import Any

from cardclass.feedback.design.rules import (
    Function,
    chains,
    global_variables,
    reaching_in,
    unused_names,
    written_twice,
)
from cardclass.results import DesignNote, Report
from cardclass.runtime import source
from cardclass.runtime.dependencies import functions_in, names_used, reachable
from cardclass.runtime.remote import in_runner
from cardclass.runtime.work import Work

_MOST_NOTES = 3
#: What matters most comes first.
_RULES = (global_variables, reaching_in, chains, written_twice, unused_names)


def add_design_notes(report: Report, work: Work) -> None:
    """For the steps whose checks all pass."""
    passed = [s for s in report.steps if all(r.status == "passed" for r in report.of_step(s))]
    report.design = _guarded_notes(work, passed)


@in_runner
def _guarded_notes(work: Work, passed: Collection[str]) -> list[DesignNote]:
    # Even to look at a student's class can run their code.
    return work.call(lambda: design_notes(work, passed)).value or []


def design_notes(work: Work, passed: Collection[str]) -> list[DesignNote]:
    """Notes on the code of the steps `passed`, and on its helpers. Each kind gets its turn."""
    assignment = work.assignment
    roots = [name for step in assignment.steps if step.id in passed for name in step.names]
    theirs = {function.code for function in _functions_of(work, roots, stop_at=assignment.names)}
    everything = _functions_of(work, assignment.names) if theirs else []
    by_kind = []
    for rule in _RULES:
        remarks = {}
        for text, spots in rule(everything):
            if any(function.code in theirs for function, _ in spots):
                remarks[text] = spots
        by_kind.append(remarks.items())
    chosen = [remark for turn in zip_longest(*by_kind) for remark in turn if remark]
    return [
        DesignNote(text, [source.line_at(function.code, node.lineno) for function, node in spots])
        for text, spots in chosen[:_MOST_NOTES]
    ]


def _functions_of(work: Work, roots: Iterable[str], stop_at: Container[str] = ()) -> list[Function]:
    """Those of `roots` and of all that they name. So the lesson's examples are left out."""
    found: list[Function] = []

    def names_in_definition(name: str) -> list[str]:
        value: Any = work.names.get(name)
        if not work.defines(value):
            return []
        named = []
        for function in functions_in(value):
            if node := source.function_of(code := function.__code__):
                found.append(
                    Function(node, code, value.__name__ if isinstance(value, type) else "")
                )
                named += names_used(code)
        named += [base.__name__ for base in getattr(value, "__bases__", ())]
        return [used for used in named if used not in stop_at]

    reachable(roots, names_in_definition)
    return found
