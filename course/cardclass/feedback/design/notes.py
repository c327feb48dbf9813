"""Chooses the few notes that a student is given."""

from collections.abc import Collection
from itertools import zip_longest

from cardclass.feedback.design.code import functions_of
from cardclass.feedback.design.ownership import global_variables, reaching_in
from cardclass.feedback.design.repetition import chains, written_twice
from cardclass.feedback.design.unused import unused_names
from cardclass.results import DesignNote, Report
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
    theirs = {function.code for function in functions_of(work, roots, stop_at=assignment.names)}
    everything = functions_of(work, assignment.names) if theirs else []
    by_kind = [
        {r.text: r for r in rule(everything) if any(f.code in theirs for f, _ in r.spots)}.values()
        for rule in _RULES
    ]
    chosen = [remark for turn in zip_longest(*by_kind) for remark in turn if remark]
    return [
        DesignNote(remark.text, [function.line(node) for function, node in remark.spots])
        for remark in chosen[:_MOST_NOTES]
    ]
