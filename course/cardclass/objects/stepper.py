"""A watched call as HTML.

Every page is drawn in advance, and a few lines of script turn them. Where the script is stripped,
as from a notebook that JupyterLab does not trust, the opening page stays.
"""

import base64
import json
import linecache
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from markupsafe import Markup

from cardclass.feedback.display.templates import templates_in
from cardclass.objects.picture import picture_html
from cardclass.objects.recording import View, name_of
from cardclass.objects.snapshot import Snapshot
from cardclass.objects.watching import HowItEnded, Watched
from cardclass.runtime import source
from cardclass.runtime.guard import Stopped

_LINES_SHOWN, _PRINTED_LINES_SHOWN = 14, 8
_STOPS = {
    "input": 'The code waits for an answer. List what to type, as in `answers=["Ann", "h"]`.',
    "output": "The code kept printing, so it was stopped.",
}


@dataclass
class Excerpt:
    #: The number and the text of each line.
    lines: list[tuple[int, str]]
    current: int | None


@dataclass
class Page:
    caption: str
    objects: Snapshot
    printed: str
    listings: list[Excerpt] = field(default_factory=list)
    is_error: bool = False
    depth: int = 0


def stepper_html(watched: Watched) -> Markup:
    pages = [(str(_macros().page(page)), page.depth) for page in pages_of(watched)]
    packed = base64.b64encode(zlib.compress(json.dumps(pages).encode())).decode("ascii")
    return Markup(_macros().stepper(Markup(pages[watched.opening][0]), watched.opening, packed))


def offer_html(watched: Watched) -> Markup:
    """The stepper, folded away under a failed check."""
    return Markup(_macros().offer(stepper_html(watched)))


def pages_of(watched: Watched) -> Iterator[Page]:
    recording = watched.recording
    for view in watched.views:
        yield _page(view, watched)
    if watched.ending:
        skipped = recording.goes_on_unseen
        caption = "Many lines later: " * skipped + _last_caption(watched.ending)
        page = Page(caption, watched.ending.objects, _last_lines(recording.screen.text))
        page.listings, page.is_error = _snippet(watched, None), bool(watched.ending.error)
        yield page


def _page(view: View, watched: Watched) -> Page:
    event, code, line, _ = view.moment
    name = f"`{name_of(code)}`"
    place = f"line {line}" if code.co_name == "<module>" else f"line {line}, in {name}"
    caption = {
        "line": f"About to run {place}.",
        "return": f"{name} returns `{view.outcome}`.",
        "exception": f"`{view.outcome}` at {place}.",
    }[event]
    listings = _snippet(watched, view.snippet_line)
    if code.co_name != "<module>":
        lines = linecache.getlines(code.co_filename)
        function = source.function_of(code)
        last = (function and function.end_lineno) or line
        listings.append(_listing(lines, code.co_firstlineno, last, line))
    printed = _last_lines(view.printed)
    return Page(caption, view.objects, printed, listings, event == "exception", view.depth)


def _snippet(watched: Watched, current: int | None) -> list[Excerpt]:
    lines = watched.snippet.rstrip().split("\n")
    return [_listing(lines, 1, len(lines), current)] if watched.snippet else []


def _listing(lines: list[str], first: int, last: int, current: int | None) -> Excerpt:
    """A long function shows its first line, and the lines around the current one."""
    start = min((current or last) - _LINES_SHOWN // 2, last + 1 - _LINES_SHOWN)
    start = max(start, first + 1)
    numbers = [first, *range(start, min(start + _LINES_SHOWN, last + 1))]
    shown = [(number, lines[number - 1].rstrip()) for number in numbers if number <= len(lines)]
    indent = min((len(text) - len(text.lstrip()) for _, text in shown if text), default=0)
    return Excerpt([(number, text[indent:][:200]) for number, text in shown], current)


def _last_caption(ending: HowItEnded) -> str:
    error = ending.error
    if error is None or isinstance(error, SystemExit):
        return "The code has ended."
    if isinstance(error, Stopped):
        return _STOPS.get(error.reason, "The code never finished, so it was stopped.")
    if isinstance(error, NotImplementedError):
        return "That part is not written yet, or its cell has not been run since you wrote it."
    if type(error) is NameError and error.name:
        return f"Python knows no `{error.name}`. Is it written, and has its cell been run?"
    return f"The code stopped with `{type(error).__name__}`: {ending.message}".rstrip(": ")


def _last_lines(printed: str) -> str:
    lines = printed.rstrip("\n").split("\n")
    return "\n".join(["…"] * (len(lines) > _PRINTED_LINES_SHOWN) + lines[-_PRINTED_LINES_SHOWN:])


@cache
def _macros() -> Any:
    templates = templates_in(Path(__file__).parent)
    return templates.get_template("stepper.html", globals={"picture_html": picture_html}).module
