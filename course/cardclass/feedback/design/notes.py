"""Chooses the few notes that a student is given."""

from collections.abc import Collection, Iterable, Iterator
from itertools import zip_longest
from types import CodeType, FunctionType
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


def _functions_of(work: Work, roots: Iterable[str], stop_at: Iterable[str] = ()) -> list[Function]:
    """Those of `roots` and of all that they name. So the lesson's examples are left out."""
    found: list[Function] = []
    waiting = list(dict.fromkeys(roots))
    seen = {*waiting, *stop_at}
    for name in waiting:
        if work.defines(value := work.names.get(name)):
            own = list(_functions_in(value))
            named = [used for function in own for used in _names_in(function.code)]
            named += [base.__name__ for base in getattr(value, "__bases__", ())]
            waiting += [used for used in dict.fromkeys(named) if used not in seen]
            seen.update(named)
            found += own
    return found


def _functions_in(definition: Any) -> Iterator[Function]:
    is_class = isinstance(definition, type)
    for member in vars(definition).values() if is_class else [definition]:
        if type(member) is property:
            member = member.fget
        elif type(member) in (staticmethod, classmethod):
            member = member.__func__
        if type(member) is FunctionType and (node := source.function_of(member.__code__)):
            yield Function(node, member.__code__, definition.__name__ if is_class else "")


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names_in(inner)
