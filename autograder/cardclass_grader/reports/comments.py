"""An instructor's comment as HTML. It is Markdown, read so that Python in it stays as typed."""

import re
from functools import cache
from typing import TYPE_CHECKING

from markupsafe import Markup

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_core import StateCore
    from markdown_it.rules_inline import StateInline

#: Marks that are no emphasis: those of `__init__`, and of `2*3*4` or `n**2`.
_LITERAL = re.compile(r"_+|(?<=[\w)\]])\*+(?=[\w(])")


def comment_html(comment: str) -> Markup:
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
