"""Card and CardDeck."""

from collections import Counter
from collections.abc import Iterable, Sequence
from copy import copy
from itertools import product, starmap
from math import factorial
from operator import eq, lt
from textwrap import shorten
from typing import Any

from cardclass.checking import (
    RANKS,
    SUITS,
    Mistake,
    Student,
    check,
    expect,
    expect_members,
    expect_own_list,
    expect_raises,
    fail,
    in_runner,
    shown,
)

from . import RANK_AND_SUIT, mistakes, stack
from .stand_ins import class_check, text_of

_NOT_CLASS_ATTRIBUTE = Mistake(
    "Not a class attribute",
    "A class attribute is set in the class's body, outside every method, like `sizes` in Shop.",
)
_NOT_CARDS = Mistake(
    "The deck does not hold Card objects",
    "`cards` is one flat list, and each item in it is an object made by calling `Card`.",
)
_SWAPPED = Mistake("Arguments in the wrong order", "`Card` takes the rank first, then the suit.")

#: A fair shuffle goes past one of these less than once in ten million tries.
MOST_STAYED, MOST_RISES, MOST_ALIKE = 13, 40, 36
DECKS_SHUFFLED = 4
_NEW_CARDS = "CardDeck().cards"
_MEMBERS = ["ranks", "suits", "cards", "draw_next_card", "shuffle"]

#: The order after a shuffle holds, for each place, the place which that card had before.
PLACES = range(52)
_PLACE_OF = {(rank, suit): place for place, (suit, rank) in enumerate(product(SUITS, RANKS))}
_SHUFFLE = "deck.shuffle()"


@check(
    "card",
    points=2,
    hint="`__init__` takes the rank first, and stores both as they come.",
    subject="Card",
)
def test_card_keeps_rank_and_suit(student: Student) -> None:
    """A card keeps its rank and its suit, as text."""
    expect(student.run('Card("Q", "h").rank'), "Q")
    expect(student.run('Card("Q", "h").suit'), "h")
    expect(student.run('seven = Card("7", "c")\nking = Card("K", "s")\nseven.rank'), "7")
    expect(student.run('Card("7", "c").suit'), "c")


@class_check("card", points=2, hint=mistakes.CARD_TEXT, subject="Card.__str__")
def test_card_as_text(student: Student) -> None:
    """A card is written as its rank and then its suit."""
    expect(student.run('str(Card("10", "d"))'), "10d")
    expect(student.run('str(Card("A", "s"))'), "As")


@class_check("card", subject="Card.points")
def test_numbers_and_pictures(student: Student) -> None:
    """A number card counts its number, and J, Q and K count 10."""
    for number in (7, 2, 3, 4, 5, 6, 8, 9):
        expect(student.run(f'Card("{number}", "c").points()'), number)
    for rank in ("10", "J", "Q", "K"):
        expect(student.run(f'Card("{rank}", "h").points()'), 10)


@class_check("card", points=2, subject="Card.points")
def test_ace_counts_ten(student: Student) -> None:
    """An ace counts 10."""
    blackjack = {11: mistakes.BLACKJACK_ACE, 1: mistakes.BLACKJACK_ACE}
    expect(student.run('Card("A", "h").points()'), 10, hints=blackjack)


@check("card", subject="Card")
def test_card_members(student: Student) -> None:
    """Card has the members of the class diagram, and no others."""
    expect_members(student, 'Card("Q", "h")', ["rank", "suit", "points"])


def _expect_each_once(code: str, found: Iterable[object], wanted: Iterable[str]) -> None:
    ours, theirs = Counter(map(shown, wanted)), Counter(map(shown, found))
    faults = {"lacks": ours - theirs, "has one too many of": theirs - ours}
    said = [
        f"{fault} {shorten(', '.join(items), 90, placeholder=' …')}"
        for fault, items in faults.items()
        if items
    ]
    if said:
        fail("; ".join(said), mistakes.DECK_INCOMPLETE, tried=code)


@check("deck", points=2)
def test_ranks_and_suits(student: Student) -> None:
    """The class attributes ranks and suits hold the 13 ranks and the 4 suits, as text."""
    for name, wanted in [("ranks", RANKS), ("suits", SUITS)]:
        code = f"CardDeck.{name}"
        if not hasattr(student["CardDeck"], name):
            expect_members(student, "CardDeck()", _MEMBERS)
            fail("is not there, though each deck has its own", _NOT_CLASS_ATTRIBUTE, tried=code)
        _expect_each_once(code, student.run(f"list({code})").value, wanted)


@class_check("deck", points=3, subject="CardDeck.__init__")
def test_deck_has_52_cards(student: Student) -> None:
    """A new deck holds one Card for every rank and suit."""
    student.unshare("CardDeck")
    pack = [rank + suit for suit in SUITS for rank in RANKS]
    _expect_each_once(_NEW_CARDS, _new_cards(student).split(), pack)


@in_runner
def _new_cards(student: Student) -> str:
    cards = student.run(_NEW_CARDS).value
    for card in cards:
        if not isinstance(card, student["Card"]):
            fail(f"holds {shown(card)}, which is not a Card", _NOT_CARDS, tried=_NEW_CARDS)
        if card.rank in SUITS:
            fail(f"holds a card whose rank is {shown(card.rank)}", _SWAPPED, tried=_NEW_CARDS)
    return text_of(cards)


@class_check("deck", subject="CardDeck.__init__")
def test_each_deck_has_its_own_cards(student: Student) -> None:
    """Each deck has its own list of cards."""
    expect_own_list(student, "CardDeck()", "cards")


@class_check(
    "draw",
    points=2,
    hint="`draw_next_card` returns the Card object that was `cards[0]`.",
    subject="CardDeck.draw_next_card",
)
def test_draws_the_top_card(student: Student) -> None:
    """draw_next_card returns the top card."""
    deck = deck_of(student, "4c 9h Ks")
    top = deck.cards[0]
    tried = student.run("# the deck holds 4c 9h Ks\ndeck.draw_next_card()", deck=deck)
    if not isinstance(tried.value, type(top)):
        expect(tried, top)
    tried.value = text_of([tried.value])
    expect(tried, "4c", hints={"Ks": mistakes.WRONG_END})


@class_check("draw", points=2, hint=mistakes.NOT_REMOVED, subject="CardDeck.draw_next_card")
def test_drawn_card_leaves_the_deck(student: Student) -> None:
    """Each draw leaves one card fewer in the deck."""
    deck = deck_of(student, "4c 9h Ks")
    code = "# the deck holds 4c 9h Ks\ndeck.draw_next_card()\nlen(deck.cards)"
    expect(student.run(code, deck=deck), 2)


@class_check(
    "draw",
    hint="Let the error out: don't catch it, and don't return or print instead.",
    subject="CardDeck.draw_next_card",
)
def test_empty_deck(student: Student) -> None:
    """Drawing from an empty deck raises IndexError."""
    code = "# no card is left\ndeck.draw_next_card()"
    expect_raises(student, code, IndexError, deck=deck_of(student, ""))


@class_check("draw", points=3, subject="CardDeck.shuffle")
def test_shuffle_mixes(student: Student) -> None:
    """A shuffle mixes the same 52 cards well, and differently each time."""
    orders = [shuffled_orders(student, 1)[0] for _ in range(DECKS_SHUFFLED)]
    if all(list(order) == sorted(order) for order in orders):
        fail("left the cards in the same order", mistakes.SHUFFLE_IDLE, tried=_SHUFFLE)
    if len(set(orders)) < len(orders):
        fail("gave two decks the very same order", mistakes.SHUFFLE_REPEATS, tried=_SHUFFLE)
    for order in orders:
        if (count := stayed(order)) > MOST_STAYED:
            fail(f"left {count} cards where they were", mistakes.SHUFFLE_BIASED, tried=_SHUFFLE)
        if rises(order) > MOST_RISES or alike_neighbours(order) > MOST_ALIKE:
            fail("left long runs of the old order", mistakes.SHUFFLE_BIASED, tried=_SHUFFLE)


@class_check("draw", subject="CardDeck")
def test_deck_members(student: Student) -> None:
    """CardDeck has the members of the class diagram, and no others."""
    expect_members(student, "CardDeck()", _MEMBERS)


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
            raise student.failure(error, _SHUFFLE)
        orders.append(_order_of(deck.cards))
    return tuple(orders)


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
        fail("left `deck.cards` as None", tried=_SHUFFLE)
    order = list(map(_PLACE_OF.get, map(RANK_AND_SUIT, cards)))
    if len(order) != len(PLACES) or not set(order).issuperset(PLACES):
        summary = f"left {len(order)} cards, {len(set(order))} of them different; expected 52"
        fail(summary, mistakes.SHUFFLE_LOSES, tried=_SHUFFLE)
    return bytes(order)  # type: ignore[arg-type]


@in_runner
def deck_of(student: Student, cards: str, like: Any = None) -> Any:
    """A CardDeck that holds just `cards`, such as "Ah 4c".

    Making a deck is slow, so a check that needs many has them copied from one, `like`.
    """
    deck = student["CardDeck"]() if like is None else copy(like)
    return stack(deck, [student["Card"](c[:-1], c[-1]) for c in cards.split()])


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
