"""Results as HTML, for a notebook cell and for a feedback page.

Styles are inline, since JupyterLab drops <style> from a notebook that it reopens.
"""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from markupsafe import Markup

from cardclass.feedback.display import parts
from cardclass.feedback.display.grouping import CheckGroup, groups_by_step
from cardclass.feedback.display.templates import templates_in
from cardclass.results import Finding, Report, Result, nothing_begun, out_of


def step_html(report: Report, step: str, extras: Mapping[str, Markup] | None = None) -> Markup:
    """`extras` go under the findings of the checks whose ids they have."""
    return Markup(_macros().step(report, step, groups_by_step(report)[step], extras or {}))


def design_html(report: Report) -> Markup:
    return Markup(_macros().design(report.design))


def refund_html(points: float) -> Markup:
    return Markup(_macros().given_back(points))


def group_html(group: CheckGroup) -> Markup:
    return Markup(_macros().group(group))


def result_html(result: Result) -> Markup:
    return Markup(_macros().result(result, True))


def finding_html(finding: Finding) -> Markup:
    return Markup(_macros().finding(finding))


def summary_html(report: Report) -> Markup:
    return Markup(_macros().summary(report))


def notice_html(status: str, title: str, text: str = "") -> Markup:
    """A short message in the colours of a result's status."""
    return Markup(_macros().notice(status, title, text))


@cache
def _macros() -> Any:
    names = {"parts": parts, "out_of": out_of, "nothing_begun": nothing_begun}
    return templates_in(Path(__file__).parent).get_template("results.html", globals=names).module
