"""How the runs of House of Cards are dealt again for a course's own numbers."""

from collections.abc import Hashable, Mapping

from cardclass.checking import Line
from cardclass_grader.hidden.house_of_cards.test_program import fair_move

IN_ANSWERS = {
    '"s": 10, "c": 20, "d": 30, "h": 40': '"s": {rule:spades_bonus}, "c": {rule:clubs_bonus}, '
    '"d": {rule:diamonds_bonus}, "h": {rule:hearts_bonus}',
    "total > 31": "total > {rule:target}",
    "total == 31": "total == {rule:target}",
    '"31 in': '"{rule:target} in',
    '100, f"Joker': '{rule:joker_bonus}, f"Joker',
    '50, f"Six': '{rule:six_cards_bonus}, f"Six',
}
LONG_GAMES = fair_move


def limits_met(lines: list[Line], numbers: Mapping[str, int]) -> list[set[Hashable]]:
    """Each limit has a line of its own."""
    return [set() for _ in lines]


def answer(usual: Line, prompt: Line) -> str | None:
    return usual.answer
