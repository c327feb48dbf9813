"""Runs an experiment on the student's own code, and plots what it measured."""

import base64
import io
import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from html import escape

from cardclass.display.html import finding_html, notice_html
from cardclass.notebook.cells import live_report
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
    report = live_report(assignment_id, needs)
    student = live_student(assignment_id)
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
    html = _bar_chart(numbers, title, x_label, y_label)
    if unsound := report.first_to_fix():
        warning = f"A check of {report.steps[unsound.step]} still fails, which may show here."
        html += str(notice_html("failed", warning))
    return Shown(f"{title}: {numbers}", html)


def _bar_chart(numbers: Mapping[object, float], title: str, x_label: str, y_label: str) -> str:
    # matplotlib's first start says on standard error that it is building a cache.
    logging.getLogger("matplotlib").setLevel(logging.ERROR)
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 3.4), layout="constrained")
    axes = figure.subplots()
    labels = [str(label) for label in numbers]
    bars = axes.bar(labels, list(numbers.values()), color="#2f7d5b")
    if len(labels) <= 16:
        axes.bar_label(bars, fmt="{:.4g}", fontsize=8)
    else:
        axes.tick_params(axis="x", labelrotation=90, labelsize=7)
    axes.set(title=title, xlabel=x_label, ylabel=y_label)
    axes.spines[["top", "right"]].set_visible(False)
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=150)
    data = base64.b64encode(picture.getvalue()).decode("ascii")
    described = escape(f"{title}: " + ", ".join(f"{k}: {v:.4g}" for k, v in numbers.items()))
    return f'<img src="data:image/png;base64,{data}" alt="{described}" width="700">'


def _notice(text: str) -> Shown:
    return Shown(text, notice_html("not started", text))
