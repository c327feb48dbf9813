"""Draws a table as HTML, from templates that escape all that a student's code gave them.

The pictures use inline styles of the kinds that JupyterLab's sanitizer keeps, so one drawing
serves the live table, a saved notebook and a feedback page.
"""

from functools import cache
from pathlib import Path

from jinja2 import Environment

from cardclass.cards import Card, card
from cardclass.errors import CardclassError
from cardclass.feedback.display.html import finding_html
from cardclass.feedback.display.templates import templates_in
from cardclass.tables.drawing import faces

_MOST_CHIPS = 6


def draw(template: str, folder: Path | None = None, /, **values: object) -> str:
    """A template of `folder`, or one of those that all tables share."""
    return _templates(folder).get_template(f"{template}.html").render(values)


@cache
def _templates(folder: Path | None) -> Environment:
    templates = templates_in(*filter(None, [folder]), Path(__file__).with_name("templates"))
    templates.globals.update(
        faces=faces, as_card=_as_card, chips_for=_chips_for, clock=_clock, finding_html=finding_html
    )
    return templates


def _as_card(text: str) -> Card | None:
    """None for something that a student's code put where a card belongs."""
    try:
        return card(text)
    except CardclassError:
        return None


def _chips_for(amount: int) -> list[int]:
    chips: list[int] = []
    for value in faces.CHIP_VALUES:
        count, amount = divmod(max(amount, 0), value)
        chips += [value] * min(count, _MOST_CHIPS)
    return chips[:_MOST_CHIPS]


def _clock(seconds: int) -> str:
    minutes, rest = divmod(abs(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    sign = "-" if seconds < 0 else ""
    return f"{sign}{hours}:{minutes:02}:{rest:02}" if hours else f"{sign}{minutes}:{rest:02}"
