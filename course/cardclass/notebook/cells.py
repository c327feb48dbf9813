"""The check cells, the predictions and the summary."""

from collections.abc import Collection
from pathlib import Path

from cardclass import catalog
from cardclass.checking.values import same
from cardclass.errors import CardclassError
from cardclass.extensions import extension
from cardclass.feedback.display.html import design_html, notice_html, step_html, summary_html
from cardclass.feedback.display.parts import OFF
from cardclass.feedback.display.text import report_text, step_text
from cardclass.notebook import browser
from cardclass.notebook.live import live_report
from cardclass.notebook.offers import offers_to_watch
from cardclass.notebook.saved import mention_unrun_cells, saved_notebook
from cardclass.notebook.shell import Shown, is_grading, prepare_shell
from cardclass.notebook.validate import is_validating, validated
from cardclass.results import Report, Status
from cardclass.runtime.console import tidy


def start(assignment_id: str) -> Shown:
    prepare_shell()
    # Loading the checks now makes the first check cell as quick as the others.
    suite = catalog.visible_suite(assignment_id, Path.cwd())
    title = suite.assignment.title
    shown = _notice("passed", f"{title} is ready.", "Run each cell with Shift+Enter as you read.")
    for step in suite.steps_off:
        shown.html += str(notice_html("skipped", f"{suite.assignment.heading(step)} is {OFF}."))
    for step, cohorts in catalog.find_scheme(assignment_id, Path.cwd()).only_for.items():
        heading = catalog.find_assignment(assignment_id, Path.cwd()).heading(step)
        shown.html += str(notice_html("skipped", f"{heading} is marked only for {cohorts}."))
    if browser.IN_BROWSER:
        title = "Your work is stored in this browser only."
        shown.html += str(notice_html("not started", title, browser.where_work_lives()))
    return shown


def check(assignment_id: str, step: str) -> Shown:
    assignment = catalog.find_assignment(assignment_id, Path.cwd())
    if step in (part.id for part in assignment.further):
        return _check_further(assignment_id, step)
    assignment.step(step)
    report = _report(assignment_id, [step])
    if is_validating():
        return validated(report, step)
    if step not in report.steps:
        is_off = step in report.off or is_grading()
        said = f"This step is {OFF}." if is_off else "This step has no check that you can see."
        return Shown("0.0", notice_html("skipped", said))
    suite = catalog.visible_suite(assignment_id, Path.cwd())
    html = step_html(report, step, {} if is_grading() else offers_to_watch(suite, report, step))
    if report.vetoed:
        html += notice_html("failed", "This work earns no marks.", " ".join(report.flags))
    elif report.flags and not is_grading():
        html += notice_html("broken", "Tell your instructor.", " ".join(report.flags))
    if report.design and not is_grading():
        html += design_html(report)
    return Shown(str(float(report.score(step))), html)


def _check_further(assignment_id: str, part: str) -> Shown:
    if is_grading():
        return _notice("skipped", "This part is not marked.", "")
    suite = catalog.visible_suite(assignment_id, Path.cwd()).going_further()
    report = live_report(suite, [part], explained=True)
    report.steps[part] = f"Going further: {suite.assignment.step(part).title}"
    mention_unrun_cells(report)
    html = step_html(report, part, offers_to_watch(suite, report, part))
    return Shown(step_text(report, part), html)


def summary(assignment_id: str) -> Shown:
    report = _report(assignment_id, None)
    shown = Shown(report_text(report), summary_html(report))
    if not is_grading() and (submission := saved_notebook(assignment_id)) and submission.unanswered:
        title = "A written question has no answer in the notebook as it was last saved."
        advice = "Double-click its cell, write your answer, save, and run this cell again."
        notice = _notice("not started", title, advice)
        return Shown(f"{shown.text}\n{notice.text}", shown.html + notice.html)
    return shown


def predict(assignment_id: str, question: str, guess: object) -> Shown:
    prediction = catalog.course_assignment(assignment_id, Path.cwd()).prediction(question)
    if guess is ... or guess is None:
        advice = (
            "Put your guess in place of the three dots, and run the cell. No marks are at stake."
        )
        return _notice("not started", "Prediction: not started", advice)
    if _agree(guess, prediction.answer):
        return _notice("passed", "Right!", prediction.why)
    nudges = (nudge for wrong, nudge in prediction.nudges.items() if _agree(guess, wrong))
    return _notice("failed", "Not quite. Try again.", next(nudges, prediction.hint))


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


def _notice(status: Status, title: str, text: str) -> Shown:
    return Shown(f"{title} {text}", notice_html(status, title, text))
