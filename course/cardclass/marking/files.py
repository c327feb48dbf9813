"""Marks a notebook or a Python file."""

from cardclass.checking.checker import Checker
from cardclass.checking.suite import Suite
from cardclass.feedback.design.notes import add_design_notes
from cardclass.limits import Limits
from cardclass.marking.explanations import Explainer, needs_explaining, note_usual_rules
from cardclass.marking.review_reasons import review_reasons
from cardclass.marking.runner import LoadedFile, Runner
from cardclass.marking.warnings import other_assignment
from cardclass.results import Report, nothing_begun
from cardclass.runtime.loader import Watch
from cardclass.runtime.seeding import seeded
from cardclass.runtime.submission import Submission

#: So many spoiling lines are put back one by one. Each costs one more marking.
_MOST_TRIED_ALONE = 6


def mark_submission(
    suite: Suite, submission: Submission, limits: Limits | None = None, watch: Watch | None = None
) -> Report:
    """With the student's code in this process."""
    watch = watch or Watch()
    return mark(suite, submission, Runner(suite.visible, limits or suite.limits, watch), watch)


@seeded(0)
def mark(suite: Suite, submission: Submission, runner: Runner, watch: Watch) -> Report:
    """Mark with the code in `runner`, which may be another process.

    All that students see at once is settled before their code meets a hidden check's input.
    """
    loaded, checker = _load_best(suite, submission, runner, watch)
    visible, notes = checker.report(suite.visible.checks), runner.notes()
    explainer = Explainer(checker, runner, watch)
    if needs_explaining(visible, loaded.may_hide_work):
        explainer.explain(visible)
    note_usual_rules(visible, checker, watch)

    report = checker.report()
    report.flags += review_reasons(submission, report, loaded.unloaded)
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


def _load_best(
    suite: Suite, submission: Submission, runner: Runner, watch: Watch
) -> tuple[LoadedFile, Checker]:
    """Load the file, without a spare line such as `Card.points = 5` that spoils its answers.

    `Card.points = points` may well be how the method was added, and the two look alike. So the
    visible checks run with such lines and without, and one is left out only if that earns more.
    """

    def without(statements: dict[int, str]) -> tuple[LoadedFile, Checker]:
        loaded = runner.load(submission, statements)
        return loaded, Checker(suite, loaded.student, watch)

    def score_without(statements: dict[int, str]) -> float:
        return without(statements)[1].report(suite.visible.checks).score()

    loaded, checker = without({})
    report = checker.report(suite.visible.checks)
    if report.all_passed or not loaded.overwrites:
        return loaded, checker
    left_out, best = loaded.overwrites, score_without(loaded.overwrites)
    if best != report.score():
        # Each is put back unless that costs marks, so only those that do harm are named.
        for index in list(left_out)[-_MOST_TRIED_ALONE:]:
            fewer = {other: what for other, what in left_out.items() if other != index}
            if (earned := score_without(fewer) if fewer else report.score()) >= best:
                left_out, best = fewer, earned
    return without(left_out if best > report.score() else {})
