"""How BlackJoker's runs are dealt again for a course's own numbers."""

from collections.abc import Hashable, Mapping
from itertools import accumulate

from cardclass.assignments.blackjoker.stand_ins import POINTS
from cardclass.assignments.blackjoker.test_game import facts
from cardclass.checking import Line

IN_ANSWERS = {
    "hand_value() > 20": "hand_value() > {rule:bust_above}",
    "hand_value() < 17": "hand_value() < {rule:dealer_stands_on}",
}
LONG_GAMES = None


def limits_met(lines: list[Line], numbers: Mapping[str, int]) -> list[set[Hashable]]:
    hands = [facts(line)[:-1] if "hand:" in line.text else [] for line in lines]
    totals = [list(accumulate(POINTS[card[:-1]] for card in hand)) for hand in hands]
    is_dealers = [line.text.startswith("Dealer's") for line in lines]
    dealer = [each[-1] for each, own in zip(totals, is_dealers, strict=True) if own and each[1:]]
    met = []
    for at, (hand, sums) in enumerate(zip(hands, totals, strict=True)):
        limits: list[Hashable] = []
        if sums[1:] == [20]:
            limits.append(tuple(hand))  # The stand-ins know which of these are BlackJoker.
        elif sums and sums[-1] - numbers["bust_above"] in (0, 1):
            limits.append(("bust", sums[-1] - numbers["bust_above"]))
        if is_dealers[at] and sums[1:] != [20]:
            short = {numbers["dealer_stands_on"] - total for total in sums[1:]}
            limits += [("stand", by) for by in sorted(short & {0, 1})]
        elif sums[1:] and sums[-1:] == dealer and sums[1:] != [20]:
            limits.append("tie")
        met.append(set(limits))
    return met


def answer(usual: Line, prompt: Line) -> str | None:
    return usual.answer
