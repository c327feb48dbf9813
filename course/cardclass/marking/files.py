"""Marks a notebook or a Python file."""

from cardclass.design.notes import add_design_notes
from cardclass.limits import Limits
from cardclass.marking.accidents import other_assignment
from cardclass.marking.doubts import doubts
from cardclass.marking.explaining import Explainer, needs_explaining
from cardclass.marking.overwrites import judge_file
from cardclass.marking.runner import Runner
from cardclass.marking.suite import Suite
from cardclass.marking.usual_rules import note_usual_rules
from cardclass.results import Report, nothing_begun
from cardclass.runtime.chance import fixed_chance
from cardclass.runtime.handin import Handin
from cardclass.runtime.loading import Watch


def mark_handin(
    suite: Suite, handin: Handin, limits: Limits | None = None, watch: Watch | None = None
) -> Report:
    """With the student's code in this process."""
    watch = watch or Watch()
    return mark(suite, handin, Runner(suite.visible, limits or suite.limits, watch), watch)


@fixed_chance(0)
def mark(suite: Suite, handin: Handin, runner: Runner, watch: Watch) -> Report:
    """All that students may see at once is settled before the code meets a hidden check's input."""
    loaded, judge = judge_file(suite, handin, runner, watch)
    visible, notes = judge.report(suite.visible.checks), runner.notes()
    explainer = Explainer(judge, runner, watch)
    if needs_explaining(visible, loaded.may_hide_work):
        explainer.explain(visible)
    note_usual_rules(visible, judge, watch)

    report = judge.report()
    report.flags += doubts(handin, report, loaded.unloaded)
    explained = {result.id: result for result in visible.results}
    report.results = [explained.get(result.id, result) for result in report.results]
    if needs_explaining(report, loaded.may_hide_work):
        explainer.explain(report, hidden=True)
    if suite.gives_design_notes:
        add_design_notes(report, loaded.student)
    if other := other_assignment(handin, suite):
        report.flags.append(f"This looks like work for {other}, not for {suite.assignment.id}.")
    elif nothing_begun(report.results):
        report.notes.append("No step is begun in this file. Is it the copy that was worked in?")
    report.notes += [*visible.notes, *notes]
    return report
