"""Runs an experiment on the student's own code, and plots what it measured."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from cardclass import catalog
from cardclass.feedback.display.chart import bar_chart
from cardclass.feedback.display.html import finding_html, notice_html
from cardclass.notebook.live import live_report
from cardclass.notebook.shell import Shown, is_grading, live_student

# An experiment plays thousands of games, so it gets far more than a check does.
_STEPS, _SECONDS, _OUTPUT_KB = 100_000_000, 30, 50_000


def experiment(
    assignment_id: str,
    measure: Callable[[], object],
    needs: Sequence[str],
    title: str,
    x_label: str,
    y_label: str,
) -> Shown:
    if is_grading():
        return _notice("Experiments are not run during grading.")
    # It needs a step's code even if the course does not mark that step.
    student = live_student(assignment_id)
    report = live_report(catalog.declared_suite(student.assignment, Path.cwd()), needs)
    for result in report.results:
        if result.status == "not started":
            return _notice(f"Finish step {student.assignment.number(result.step)} first.")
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
        return _notice("To be plotted, the experiment must return a dictionary of numbers.")
    html = str(bar_chart(numbers, title, x_label, y_label))
    if unsound := report.first_to_fix():
        warning = f"A check of {report.steps[unsound.step]} still fails, which may show here."
        html += str(notice_html("failed", warning))
    return Shown(f"{title}: {numbers}", html)


def _notice(text: str) -> Shown:
    return Shown(text, notice_html("not started", text))
