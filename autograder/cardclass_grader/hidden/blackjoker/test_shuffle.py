"""Whether a shuffle is fair, judged by five counts whose exact distributions are known.

A fair one fails this check or the visible one less than once in a million runs, as
tests/assignments/test_blackjoker_shuffle.py works out.
"""

from collections import Counter
from math import factorial
from operator import lt

from cardclass.assignments.blackjoker import mistakes
from cardclass.assignments.blackjoker.stand_ins import class_check
from cardclass.assignments.blackjoker.test_cards import (
    PLACES,
    orders_reached,
    rises,
    shuffled_orders,
    stayed,
)
from cardclass.checking import Student, fail

SHUFFLES = 160
#: What is allowed in all the shuffles together.
STAYED = range(95, 235)
#: Serves for rising neighbours too, whose distribution is the same.
MOVED_DOWN = range(3937, 4224)
MOST_IN_ONE_PLACE = 20
#: A loop that stops one swap early hardly shows in a full deck, but does in one this small.
FEW_CARDS = 3


@class_check("draw", needs="shuffle_mixes", subject="CardDeck.shuffle")
def test_shuffle_is_fair(student: Student) -> None:
    """Over many shuffles, no order is favoured."""
    orders = shuffled_orders(student, SHUFFLES)
    likeliest = [Counter(cards).most_common(1)[0] for cards in zip(*orders, strict=True)]
    place, (card, times) = max(enumerate(likeliest), key=lambda found: found[1][1])
    if times > MOST_IN_ONE_PLACE:
        _unfair(
            f"put the card from position {card} at position {place} {times} times",
            SHUFFLES // len(PLACES),
        )
    if (count := sum(map(stayed, orders))) not in STAYED:
        _unfair(f"left a card where it was {count} times", SHUFFLES)
    middle = sum(MOVED_DOWN) // len(MOVED_DOWN)
    if (count := sum(sum(map(lt, order, PLACES)) for order in orders)) not in MOVED_DOWN:
        _unfair(f"moved a card towards the bottom {count} times", middle)
    if (count := sum(map(rises, orders))) not in MOVED_DOWN:
        _unfair(f"put two neighbours in their old order {count} times", middle)
    reached, possible = orders_reached(student, FEW_CARDS, SHUFFLES), factorial(FEW_CARDS)
    if reached is not None and reached < possible:
        fail(
            f"gave only {reached} of the {possible} possible orders",
            mistakes.SHUFFLE_BIASED,
            tried=f"# {SHUFFLES} times, with the same {FEW_CARDS} cards left\ndeck.shuffle()",
        )


def _unfair(seen: str, usual: int) -> None:
    summary = f"{seen}, where a fair shuffle does so about {usual} times"
    fail(
        summary,
        mistakes.SHUFFLE_BIASED,
        tried=f"# {SHUFFLES} times, from a sorted deck\ndeck.shuffle()",
    )
