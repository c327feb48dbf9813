"""Names the mistake behind the first line in which the program's conversation differs."""

import re

from cardclass.assignments.twentyone import mistakes
from cardclass.checking import Difference, Mistake

#: Patterns for the sample's line and the student's, and what such a pair shows.
_SIGNS = [
    (r"(Player|Table) 1|.*hand 1", r"(Player|Table) 0|.*hand 0", mistakes.SEATS_FROM_ZERO),
    (r".* loses \d", r".* loses -", mistakes.LOSES_MINUS),
    (r"Bank's hand: \w+ Total", r"(?!Bank)", mistakes.BANK_SHOWN_EARLY),
    (r".* loses ", r"Bank's hand", mistakes.BANK_SHOWN_ALONE),
    (r"(?!Bank).* busts!|(?!Bank).* Total: 2[2-9]", r"", mistakes.BUST_NOT_SHOWN),
]


def diagnose(difference: Difference) -> Mistake | None:
    expected, got = difference.expected or "", difference.got or ""
    for ours, theirs, mistake in _SIGNS:
        if re.match(ours, expected) and re.match(theirs, got):
            return mistake
    last = difference.before[-1][0] if difference.before else ""
    later_table = any(text.startswith("Chips") for text, _ in difference.before)
    if later_table and last.startswith("Table") and expected[:4] == got[:4] == "Bank":
        return mistakes.ONE_DECK
    return None
