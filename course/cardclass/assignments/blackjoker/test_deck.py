"""CardDeck."""

from collections import Counter
from collections.abc import Iterable
from textwrap import shorten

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

from . import mistakes, shuffles
from .hands import deck_of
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
    orders = [shuffles.shuffled_orders(student, 1)[0] for _ in range(DECKS_SHUFFLED)]
    tried = "deck.shuffle()"
    if all(list(order) == sorted(order) for order in orders):
        fail("left the cards in the same order", mistakes.SHUFFLE_IDLE, tried=tried)
    if len(set(orders)) < len(orders):
        fail("gave two decks the very same order", mistakes.SHUFFLE_REPEATS, tried=tried)
    for order in orders:
        if (stayed := shuffles.stayed(order)) > MOST_STAYED:
            fail(f"left {stayed} cards where they were", mistakes.SHUFFLE_BIASED, tried=tried)
        if shuffles.rises(order) > MOST_RISES or shuffles.alike_neighbours(order) > MOST_ALIKE:
            fail("left long runs of the old order", mistakes.SHUFFLE_BIASED, tried=tried)


@class_check("draw", subject="CardDeck")
def test_deck_members(student: Student) -> None:
    """CardDeck has the members of the class diagram, and no others."""
    expect_members(student, "CardDeck()", _MEMBERS)
