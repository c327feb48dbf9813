"""The pages' templates and their filters. Every value that goes into a template is escaped."""

import re
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from jinja2 import Environment
from markupsafe import Markup, escape

from cardclass.feedback.display import html
from cardclass.feedback.display.grouping import CheckGroup
from cardclass.feedback.display.templates import templates_in, with_code
from cardclass.results import Result, Status

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_core import StateCore
    from markdown_it.rules_inline import StateInline

#: Marks that are no emphasis: those of `__init__`, and of `2*3*4` or `n**2`.
_LITERAL = re.compile(r"_+|(?<=[\w)\]])\*+(?=[\w(])")
_CODE = re.compile(r"(?<!\w)`[^`\n]+`(?!\w)")
#: A file's ending, a folder, or a backtick inside a word.
_SIGN_OF_A_NAME = re.compile(r"\.[^\W\d]|/|`")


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


def comment_html(comment: str) -> Markup:
    """An instructor's comment is Markdown, read so that Python in it stays as typed."""
    return Markup(_markdown().render(comment))


@cache
def _markdown() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    markdown = MarkdownIt("js-default", {"breaks": True}).disable("image")
    markdown.core.ruler.before("inline", "indents", _keep_indents)
    markdown.inline.ruler.before("emphasis", "literal", _keep_literal)
    return markdown


def _keep_indents(state: "StateCore") -> None:
    """Markdown drops the indents of code that is typed without a fence."""
    for token in state.tokens:
        if token.type == "inline":
            token.content = re.sub(r"(?m)^ +", lambda run: "\xa0" * len(run[0]), token.content)


def _keep_literal(state: "StateInline", silent: bool) -> bool:
    found = _LITERAL.match(state.src, state.pos, state.posMax)
    if found:
        state.pending += "" if silent else found[0]
        state.pos = found.end()
    return bool(found)


def note_html(note: str) -> Markup:
    """Code between backticks is set as code, unless they may be part of what a user has named."""
    return escape(note) if _SIGN_OF_A_NAME.search(_CODE.sub("", note)) else with_code(note)
