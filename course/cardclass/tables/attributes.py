"""Copies what a student's objects hold into plain text. Call these under the guard."""

from inspect import ismethod
from itertools import islice
from typing import Any

from cardclass.results import Failure, Finding

#: More than a deck holds, so only a fault is ever cut short.
_MOST_CARDS = 60


def attribute(owner: object, name: str) -> Any:
    """As `getattr`, but a method where a value should be is the student's fault, and says so."""
    found = getattr(owner, name)
    if ismethod(found):
        summary = f"`{type(owner).__name__}.{name}` is a method, and the table needs a value."
        raise Failure(Finding(summary, hint="A method becomes a property with `@property`."))
    return found


def attribute_text(owner: object, name: str) -> str:
    return str(attribute(owner, name))[:80]


def cards_of(owner: object) -> list[str]:
    return [str(card)[:12] for card in islice(attribute(owner, "cards"), _MOST_CARDS)]
