"""The pages' templates, compiled once. Every value that goes into one is escaped."""

from functools import cache, lru_cache
from pathlib import Path

from jinja2 import Environment
from markupsafe import Markup

from cardclass.feedback.display import html
from cardclass.feedback.display.grouping import CheckGroup
from cardclass.feedback.display.templates import templates_in
from cardclass.results import Result, Status
from cardclass_grader.reports.comments import comment_html
from cardclass_grader.reports.notes import note_html


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


@cache
def _environment() -> Environment:
    environment = templates_in(Path(__file__).with_name("templates"))
    environment.filters |= {
        "points": lambda points: "–" if points is None else f"{round(points, 2):g}",
        # Rounded down, so that 100% means everyone.
        "percent": lambda share: f"{int(share + 1e-9)}%",
        "sentence": lambda text: text[:1].upper() + text[1:],
        "comment_html": comment_html,
        "note_html": note_html,
        "result_html": html.result_html,
        "finding_html": html.finding_html,
        "design_html": html.design_html,
        "refund_html": html.refund_html,
        "group_html": _group_html,
    }
    return environment


def _group_html(group: CheckGroup) -> Markup:
    if (result := group.first).finding:
        return html.group_html(group)
    return _row_html(result.claim, result.points, result.status, result.hidden, result.second_try)


@lru_cache(maxsize=1024)
def _row_html(claim: str, points: float, status: Status, hidden: bool, second_try: bool) -> Markup:
    """Most rows are the same on every student's page."""
    return html.result_html(Result("", "", claim, points, status, hidden, None, second_try))
