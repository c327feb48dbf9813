"""How TwentyOne's runs are dealt again for a course's own numbers."""

import re
from collections.abc import Hashable, Mapping

from cardclass.checking import Line

IN_ANSWERS = {
    '"J": 1, "Q": 2, "K": 3': '"J": {rule:jack}, "Q": {rule:queen}, "K": {rule:king}',
    "bank.total <= 16": "bank.total < {rule:bank_stands_on}",
    "chips: int = 100": "chips: int = {rule:starting_chips}",
}
LONG_GAMES = None

_HAND = re.compile(r"hand( \d)?: (.+) Total: (\d+)")
_BET = re.compile(r"your bet \(1-(\d+)\)")


def limits_met(lines: list[Line], numbers: Mapping[str, int]) -> list[set[Hashable]]:
    met = []
    totals_at_the_table: set[int] = set()
    for line in lines:
        hand = _HAND.search(line.text)
        total, limits = int(hand[3]) if hand else 0, list[Hashable]()
        if line.text.startswith("Table"):
            totals_at_the_table = set()
        elif hand and line.text.startswith("Bank") and " " in hand[2]:
            limits += ["stands"] * (total == numbers["bank_stands_on"])
            limits += ["tie"] * (total in totals_at_the_table)
        else:
            totals_at_the_table.add(total)
        limits += [total] * (total in (21, 22)) + ["ace"] * bool(hand and "A" in hand[2])
        met.append(set(limits))
    return met


def answer(usual: Line, prompt: Line) -> str | None:
    """A bet is the same share of the chips, or as near to all of them."""
    before, now = _BET.search(usual.text), _BET.search(prompt.text)
    if not (before and now and (usual.answer or "").strip().isdecimal()) or before[1] == now[1]:
        return usual.answer
    bet, had, has = int(usual.answer or ""), int(before[1]), int(now[1])
    if bet >= had - 1:
        return str(max(has + bet - had, 1))
    return str(bet if bet <= 1 else max(min(bet * has // had, has - 1), 1))
