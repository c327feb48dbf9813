"""Marks a notebook or a Python file."""

from cardclass.design.notes import add_design_notes
from cardclass.limits import Limits
from cardclass.marking.accidents import accidents, other_assignment
from cardclass.marking.doubts import doubts
from cardclass.marking.overwrites import judge_file
from cardclass.marking.search import explain_failures
from cardclass.marking.suite import Suite
from cardclass.results import Report, nothing_begun
from cardclass.runtime.chance import fixed_chance
from cardclass.runtime.loading import Watch
from cardclass.runtime.reading import Handin


@fixed_chance(0)
def mark_handin(
    suite: Suite, handin: Handin, limits: Limits | None = None, watch: Watch | None = None
) -> Report:
    judged = judge_file(suite, handin, limits or suite.limits, watch or Watch())
    report, loaded = judged.report, judged.loaded
    report.flags += doubts(handin, report, list(judged.student.unloaded.values()))
    explain_failures(report, judged.judge, handin, loaded.code, judged.watch)
    if suite.gives_design_notes:
        add_design_notes(report, judged.student)
    if other := other_assignment(handin, suite):
        report.flags.append(f"This looks like work for {other}, not for {suite.assignment.id}.")
    elif nothing_begun(report.results):
        report.notes.append("No step is begun in this file. Is it the copy that was worked in?")
    report.notes += [*accidents(handin, loaded.code, suite), *loaded.notes]
    return report
