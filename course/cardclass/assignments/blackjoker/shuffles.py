"""Shuffles a student's deck, and measures the orders that come out.

An order holds, for each place, the place which that card had before.
"""

from collections.abc import Sequence
from itertools import product, starmap
from math import factorial
from operator import eq, lt
from typing import Any

from cardclass.checking import RANKS, SUITS, Student, fail, in_runner

from . import RANK_AND_SUIT, mistakes, stack

PLACES = range(52)
_PLACE_OF = {(rank, suit): place for place, (suit, rank) in enumerate(product(SUITS, RANKS))}
_CODE = "deck.shuffle()"


@in_runner
def shuffled_orders(student: Student, times: int) -> tuple[bytes, ...]:
    """Make one deck, and that many times sort it and let the student's code shuffle it."""
    deck = student.run("CardDeck()").value
    cards = list(starmap(student["Card"], _PLACE_OF))
    orders = []
    for _ in range(times):
        stack(deck, cards)
        # An attempt for each shuffle, so that a laborious one has the steps that it needs.
        if error := student.call(lambda: deck.shuffle()).error:
            raise student.failure(error, _CODE)
        orders.append(_order_of(deck.cards))
    return tuple(orders)


@in_runner
def orders_reached(student: Student, size: int, times: int) -> int | None:
    """How many orders a deck of `size` cards takes in at most that many shuffles.

    None if the shuffle is written for a full deck only, which the lesson allows.
    """
    deck = student.run("CardDeck()").value
    few = list(_PLACE_OF)[:size]
    cards = list(starmap(student["Card"], few))

    def shuffle() -> tuple[tuple[str, str], ...]:
        stack(deck, cards).shuffle()
        return tuple(map(RANK_AND_SUIT, deck.cards))

    seen = set()
    for _ in range(times):
        outcome = student.call(shuffle)
        if outcome.error or outcome.value is None or sorted(outcome.value) != sorted(few):
            return None
        seen.add(outcome.value)
        if len(seen) == factorial(size):
            break
    return len(seen) if len(seen) > 1 else None


def stayed(order: Sequence[int]) -> int:
    """How many cards are where they were."""
    return sum(map(eq, order, PLACES))


def rises(order: Sequence[int]) -> int:
    """How many cards lay above their next neighbour before, too."""
    return sum(map(lt, order, order[1:]))


def alike_neighbours(order: Sequence[int]) -> int:
    """How many neighbours share a suit, or how many share a rank if those are more."""
    suits, ranks = zip(*(divmod(place, len(RANKS)) for place in order), strict=True)
    return max(sum(map(eq, kinds, kinds[1:])) for kinds in (suits, ranks))


def _order_of(cards: Any) -> bytes:
    if cards is None:
        fail("left `deck.cards` as None", tried=_CODE)
    order = list(map(_PLACE_OF.get, map(RANK_AND_SUIT, cards)))
    if len(order) != len(PLACES) or not set(order).issuperset(PLACES):
        summary = f"left {len(order)} cards, {len(set(order))} of them different; expected 52"
        fail(summary, mistakes.SHUFFLE_LOSES, tried=_CODE)
    return bytes(order)  # type: ignore[arg-type]
