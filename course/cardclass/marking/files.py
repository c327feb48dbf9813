"""Marks a notebook or a Python file."""

from cardclass.checking.suite import Suite
from cardclass.feedback.design.notes import add_design_notes
from cardclass.limits import Limits
from cardclass.marking.explanations import Explainer, needs_explaining
from cardclass.marking.overwrites import check_file
from cardclass.marking.review_reasons import doubts
from cardclass.marking.runner import Runner
from cardclass.marking.usual_rules import note_usual_rules
from cardclass.marking.warnings import other_assignment
from cardclass.results import Report, nothing_begun
from cardclass.runtime.loader import Watch
from cardclass.runtime.seeding import fixed_chance
from cardclass.runtime.submission import Submission


def mark_submission(
    suite: Suite, submission: Submission, limits: Limits | None = None, watch: Watch | None = None
) -> Report:
    """With the student's code in this process."""
    watch = watch or Watch()
    return mark(suite, submission, Runner(suite.visible, limits or suite.limits, watch), watch)


@fixed_chance(0)
def mark(suite: Suite, submission: Submission, runner: Runner, watch: Watch) -> Report:
    """All that students may see at once is settled before the code meets a hidden check's input."""
    loaded, checker = check_file(suite, submission, runner, watch)
    visible, notes = checker.report(suite.visible.checks), runner.notes()
    explainer = Explainer(checker, runner, watch)
    if needs_explaining(visible, loaded.may_hide_work):
        explainer.explain(visible)
    note_usual_rules(visible, checker, watch)

    report = checker.report()
    report.flags += doubts(submission, report, loaded.unloaded)
    explained = {result.id: result for result in visible.results}
    report.results = [explained.get(result.id, result) for result in report.results]
    if needs_explaining(report, loaded.may_hide_work):
        explainer.explain(report, hidden=True)
    if suite.gives_design_notes:
        add_design_notes(report, loaded.student)
    if other := other_assignment(submission, suite):
        report.flags.append(f"This looks like work for {other}, not for {suite.assignment.id}.")
    elif nothing_begun(report.results):
        report.notes.append("No step is begun in this file. Is it the copy that was worked in?")
    report.notes += [*visible.notes, *notes]
    return report
