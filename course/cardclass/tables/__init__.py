"""Playable tables. They show what a student's code does, and hold no rule of any game.

A `Game` turns a deal and the moves so far into a `Screen`, by running the student's code afresh.
The table around it keeps those moves for as long as they fit the student's newest code.
See docs/own-assignment.md.
"""

from cardclass.tables.console import Talk, file_restorer, talk
from cardclass.tables.game import (
    Control,
    Field,
    Game,
    Move,
    Refused,
    Screen,
    attribute,
    attribute_text,
    cards_of,
)

__all__ = [
    "Control", "Field", "Game", "Move", "Refused", "Screen", "Talk", "attribute", "attribute_text",
    "cards_of", "file_restorer", "talk",
]  # fmt: skip
