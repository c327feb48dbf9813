"""The cells that work with a lesson's checks: start, check, summary, predict and experiment."""

import os
import sys
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from pathlib import Path

from cardclass import catalog
from cardclass.checking.values import same
from cardclass.errors import CardclassError
from cardclass.extensions import extension
from cardclass.feedback.display.chart import bar_chart
from cardclass.feedback.display.html import (
    design_html,
    finding_html,
    notice_html,
    step_html,
    summary_html,
)
from cardclass.feedback.display.parts import OFF
from cardclass.feedback.display.text import report_text, step_text
from cardclass.notebook import browser
from cardclass.notebook.live import live_report, live_student, watch_buttons
from cardclass.notebook.saved import mention_unrun_cells, saved_notebook
from cardclass.notebook.shell import Shown, is_grading, notice, prepare_shell
from cardclass.results import Report
from cardclass.runtime.console import tidy

# An experiment plays thousands of games, so it gets far more than a check does.
_STEPS, _SECONDS, _OUTPUT_KB = 100_000_000, 30, 50_000


def start(assignment_id: str) -> Shown:
    prepare_shell()
    # Loading the checks now makes the first check cell as quick as the others.
    suite = catalog.visible_suite(assignment_id, Path.cwd())
    title = suite.assignment.title
    shown = notice("passed", f"{title} is ready.", "Run each cell with Shift+Enter as you read.")
    for step in suite.steps_off:
        shown.html += notice_html("skipped", f"{suite.assignment.heading(step)} is {OFF}.")
    for step, cohorts in catalog.find_scheme(assignment_id, Path.cwd()).only_for.items():
        heading = catalog.find_assignment(assignment_id, Path.cwd()).heading(step)
        shown.html += notice_html("skipped", f"{heading} is marked only for {cohorts}.")
    if browser.IN_BROWSER:
        title = "Your work is stored in this browser only."
        shown.html += notice_html("not started", title, browser.where_work_lives())
    return shown


def check(assignment_id: str, step: str) -> Shown | None:
    assignment = catalog.find_assignment(assignment_id, Path.cwd())
    if step in (part.id for part in assignment.further):
        return _check_further(assignment_id, step)
    assignment.step(step)
    report = _report(assignment_id, [step])
    if os.environ.get("NBGRADER_EXECUTION") == "validate":
        # Validate fails a cell whose value is below its points, which include the hidden checks.
        # So there a cell has no value, and fails by writing to standard error.
        if any(result.status != "passed" for result in report.of_step(step)):
            print(step_text(report, step), *report.flags, sep="\n", file=sys.stderr, flush=True)
        return None
    if step not in report.steps:
        is_off = step in report.off or is_grading()
        said = f"This step is {OFF}." if is_off else "This step has no check that you can see."
        return Shown("0.0", notice_html("skipped", said))
    suite = catalog.visible_suite(assignment_id, Path.cwd())
    html = step_html(report, step, {} if is_grading() else watch_buttons(suite, report, step))
    if report.vetoed:
        html += notice_html("failed", "This work earns no marks.", " ".join(report.flags))
    elif report.flags and not is_grading():
        html += notice_html("broken", "Tell your instructor.", " ".join(report.flags))
    if report.design and not is_grading():
        html += design_html(report)
    return Shown(str(float(report.score(step))), html)


def _check_further(assignment_id: str, part: str) -> Shown:
    if is_grading():
        return notice("skipped", "This part is not marked.")
    suite = catalog.visible_suite(assignment_id, Path.cwd()).going_further()
    report = live_report(suite, [part], explained=True)
    report.steps[part] = f"Going further: {suite.assignment.step(part).title}"
    mention_unrun_cells(report)
    html = step_html(report, part, watch_buttons(suite, report, part))
    return Shown(step_text(report, part), html)


def summary(assignment_id: str) -> Shown:
    report = _report(assignment_id, None)
    shown = Shown(report_text(report), summary_html(report))
    if not is_grading() and (submission := saved_notebook(assignment_id)) and submission.unanswered:
        title = "A written question has no answer in the notebook as it was last saved."
        advice = "Double-click its cell, write your answer, save, and run this cell again."
        blank = notice("not started", title, advice)
        return Shown(f"{shown.text}\n{blank.text}", shown.html + blank.html)
    return shown


def predict(assignment_id: str, question: str, guess: object) -> Shown:
    prediction = catalog.course_assignment(assignment_id, Path.cwd()).prediction(question)
    if guess is ... or guess is None:
        advice = (
            "Put your guess in place of the three dots, and run the cell. No marks are at stake."
        )
        return notice("not started", "Prediction: not started", advice)
    if _agree(guess, prediction.answer):
        return notice("passed", "Right!", prediction.why)
    nudges = (nudge for wrong, nudge in prediction.nudges.items() if _agree(guess, wrong))
    return notice("failed", "Not quite. Try again.", next(nudges, prediction.hint))


def _report(assignment_id: str, steps: Collection[str] | None) -> Report:
    """Under `nbgrader autograde`, the grader marks the whole file, with the hidden checks."""
    if not is_grading():
        live = live_report(
            catalog.visible_suite(assignment_id, Path.cwd()), steps, explained=bool(steps)
        )
        mention_unrun_cells(live)
        return live
    autograde_report = extension("grader", "autograde_report")
    if autograde_report is None:
        raise CardclassError("Grading needs the whole cardclass kit, not the students' bundle.")
    report: Report = autograde_report(assignment_id)
    return report


def _agree(guess: object, answer: object) -> bool:
    """A guess is about the rules, so quotes and capitals do not count against it."""
    return same(guess, answer) or tidy(str(guess)).casefold() == tidy(str(answer)).casefold()


def experiment(
    assignment_id: str,
    measure: Callable[[], object],
    needs: Sequence[str],
    title: str,
    x_label: str,
    y_label: str,
) -> Shown:
    if is_grading():
        return notice("not started", "Experiments are not run during grading.")
    # It needs a step's code even if the course does not mark that step.
    assignment = catalog.course_assignment(assignment_id, Path.cwd())
    report = live_report(catalog.declared_suite(assignment, Path.cwd()), needs)
    for result in report.results:
        if result.status == "not started":
            return notice("not started", f"Finish step {assignment.number(result.step)} first.")
    student = live_student(assignment)
    limits = student.guard.limits
    student.guard.limits = replace(
        limits, steps=_STEPS, check_seconds=_SECONDS, output_kb=_OUTPUT_KB
    )
    outcome = student.call(measure)
    if outcome.error:
        finding = student.failure(outcome.error).advised()
        stopped = notice_html("failed", "The experiment stopped.")
        return Shown(finding.summary, stopped + finding_html(finding))
    numbers = outcome.value
    if not isinstance(numbers, dict) or not all(
        isinstance(n, int | float) for n in numbers.values()
    ):
        advice = "To be plotted, the experiment must return a dictionary of numbers."
        return notice("not started", advice)
    html = bar_chart(numbers, title, x_label, y_label)
    if unsound := report.first_to_fix():
        warning = f"A check of {report.steps[unsound.step]} still fails, which may show here."
        html += notice_html("failed", warning)
    return Shown(f"{title}: {numbers}", html)
