"""A watched call as HTML.

Every page is drawn in advance, and a few lines of script turn them. Where the script is stripped,
as from a notebook that JupyterLab does not trust, the opening page stays.
"""

import base64
import json
import linecache
import zlib
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from markupsafe import Markup

from cardclass.feedback.display.templates import templates_in
from cardclass.objects.picture import picture_html
from cardclass.objects.watching import Listing, Page, Watched
from cardclass.runtime import source

_LINES_SHOWN = 14


def stepper_html(watched: Watched) -> Markup:
    """The opening page, the buttons, and all pages packed for the script."""
    pages = [(str(_macros().page(page)), page.depth) for page in pages_of(watched)]
    packed = base64.b64encode(zlib.compress(json.dumps(pages).encode())).decode("ascii")
    return Markup(_macros().stepper(Markup(pages[watched.opening][0]), watched.opening, packed))


def offer_html(watched: Watched) -> Markup:
    """The stepper, folded away under a failed check."""
    return Markup(_macros().offer(stepper_html(watched)))


def pages_of(watched: Watched) -> Iterator[Page]:
    """Each page with its listings: the snippet, and then the function that is running."""
    snippet = watched.snippet.rstrip().split("\n")
    for page in watched.pages:
        listings = (
            [_listing(snippet, 1, len(snippet), page.snippet_line)] if watched.snippet else []
        )
        if page.moment and (code := page.moment.code).co_name != "<module>":
            lines, function = linecache.getlines(code.co_filename), source.function_of(code)
            last = (function and function.end_lineno) or page.moment.line
            listings.append(_listing(lines, code.co_firstlineno, last, page.moment.line))
        yield replace(page, listings=listings)


def _listing(lines: list[str], first: int, last: int, current: int | None) -> Listing:
    """A long function shows its first line, and the lines around the current one."""
    start = min((current or last) - _LINES_SHOWN // 2, last + 1 - _LINES_SHOWN)
    start = max(start, first + 1)
    numbers = [first, *range(start, min(start + _LINES_SHOWN, last + 1))]
    shown = [(number, lines[number - 1].rstrip()) for number in numbers if number <= len(lines)]
    indent = min((len(text) - len(text.lstrip()) for _, text in shown if text), default=0)
    return Listing([(number, text[indent:][:200]) for number, text in shown], current)


@cache
def _macros() -> Any:
    templates = templates_in(Path(__file__).parent)
    return templates.get_template("stepper.html", globals={"picture_html": picture_html}).module
