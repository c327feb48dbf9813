"""The shuffle checks pass fair shuffles, all but surely, and fail unfair ones."""

from math import comb, factorial
from textwrap import indent

import numpy as np
import pytest

from cardclass.assignments.blackjoker import test_cards as visible
from cardclass_grader.hidden.blackjoker import test_shuffle as hidden
from tests import samples
from tests.support import lost, mark, suite_of

CARDS = 52
SWAP = "cards[i], cards[j] = cards[j], cards[i]"
FAIR = {
    "forward": f"for i in range(52):\n    j = random.randrange(i, 52)\n    {SWAP}",
    "many-swaps": f"for _ in range(500):\n    i, j = random.choices(range(52), k=2)\n    {SWAP}",
    "inserting": "for i in range(52):\n    cards.insert(random.randint(0, i), cards.pop(i))",
    "until-52": "new = []\nwhile len(new) < 52:\n    card = random.choice(cards)\n"
    "    if card not in new:\n        new.append(card)\ncards[:] = new",
    "rebuilt": "cards[:] = random.sample(CardDeck().cards, 52)",
    "seeded-afresh": "random.seed()\nrandom.shuffle(cards)",
}
UNFAIR = {
    "none": "pass",
    "cut": "i = random.randrange(1, 52)\ncards[:] = cards[i:] + cards[:i]",
    "reversal": "cards.reverse()",
    "ten-swaps": f"for _ in range(10):\n    i, j = random.sample(range(52), 2)\n    {SWAP}",
    "hundred-swaps": f"for _ in range(100):\n    i, j = random.sample(range(52), 2)\n    {SWAP}",
    "fixed-seed": "random.Random(1).shuffle(cards)",
    "sattolo": f"for i in range(51, 0, -1):\n    j = random.randrange(i)\n    {SWAP}",
    "any-place-backwards": f"for i in range(51, 0, -1):\n    j = random.randrange(52)\n    {SWAP}",
    "one-swap-short": "for i in range(len(cards) - 1, 1, -1):\n"
    f"    j = random.randint(0, i)\n    {SWAP}",
    "one-swap-short-forwards": "for i in range(len(cards) - 2):\n"
    f"    j = random.randrange(i, len(cards))\n    {SWAP}",
    "top-stays": "cards[1:] = random.sample(cards[1:], 51)",
    "bottom-stays": "cards[:51] = random.sample(cards[:51], 51)",
    "halves-apart": "cards[:] = random.sample(cards[:26], 26) + random.sample(cards[26:], 26)",
    "coarse-sort": "cards.sort(key=lambda card: random.randrange(50))",
    "suits-together": "cards[:] = [Card(rank, suit) for suit in random.sample(self.suits, 4)"
    " for rank in random.sample(self.ranks, 13)]",
    "card-lost": "cards[:] = random.sample(cards, 51)",
    "card-twice": "random.shuffle(cards)\ncards[0] = cards[1]",
}


def lost_with(shuffle):
    body = indent(f"cards = self.cards\n{shuffle}", " " * 8).lstrip()
    edit = samples.WrongAnswer("shuffle", [("random.shuffle(self.cards)", body)], says="")
    suite = suite_of("blackjoker")
    suite = suite.adjusted({}, [step.id for step in suite.assignment.steps if step.id != "draw"])
    return {result.id for result in lost(mark(suite, samples.worked_notebook("blackjoker", edit)))}


@pytest.mark.parametrize("name", FAIR)
def test_fair_shuffle_passes(name):
    assert lost_with(FAIR[name]) == set()


@pytest.mark.parametrize("name", UNFAIR)
def test_unfair_shuffle_fails_only_the_shuffle_checks(name):
    assert lost_with(UNFAIR[name]) - {"shuffle_mixes"} == {"shuffle_is_fair"}


def chances_of_staying():
    """The chance that exactly k cards stay where they were, for each k."""
    deranged = [1, 0]
    for n in range(2, CARDS + 1):
        deranged.append((n - 1) * (deranged[-1] + deranged[-2]))
    return [comb(CARDS, k) * deranged[CARDS - k] / factorial(CARDS) for k in range(CARDS + 1)]


def chances_of_rising():
    """The Eulerian numbers, which count orders by their rises and, alike, by cards moved down."""
    return [
        sum((-1) ** j * comb(CARDS + 1, j) * (k + 1 - j) ** CARDS for j in range(k + 1))
        / factorial(CARDS)
        for k in range(CARDS)
    ]


def chance_outside(allowed, chances, times):
    total = np.ones(1)
    for _ in range(times):
        total = np.convolve(total, chances)
    return total[: allowed.start].sum() + total[allowed.stop :].sum()


def bound_on_alike_neighbours(kinds):
    """More alike neighbours than allowed means few runs; this counts too many such patterns."""
    most_runs = CARDS - (visible.MOST_ALIKE + 1)
    patterns = sum(comb(CARDS - 1, n) * kinds * (kinds - 1) ** n for n in range(most_runs))
    return patterns * factorial(CARDS // kinds) ** kinds / factorial(CARDS)


def test_a_fair_shuffle_fails_less_than_once_in_a_million_runs():
    staying, rising = chances_of_staying(), chances_of_rising()
    one_deck = (
        sum(staying[visible.MOST_STAYED + 1 :])
        + sum(rising[visible.MOST_RISES + 1 :])
        + bound_on_alike_neighbours(4)
        + bound_on_alike_neighbours(13)
        + visible.DECKS_SHUFFLED / factorial(CARDS)
    )
    one_place = range(hidden.MOST_IN_ONE_PLACE + 1)
    orders = factorial(hidden.FEW_CARDS)
    many = (
        chance_outside(hidden.STAYED, staying, hidden.SHUFFLES)
        + orders * (1 - 1 / orders) ** hidden.SHUFFLES
        + 2 * chance_outside(hidden.MOVED_DOWN, rising, hidden.SHUFFLES)
        + CARDS**2 * chance_outside(one_place, [1 - 1 / CARDS, 1 / CARDS], hidden.SHUFFLES)
    )
    assert 0 < visible.DECKS_SHUFFLED * one_deck + many < 1e-6
