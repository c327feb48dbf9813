"""More cards, decks and hands, and the other side of the coach's boundaries."""

from itertools import product

from cardclass.assignments.blackjoker import mistakes
from cardclass.assignments.blackjoker.stand_ins import POINTS, class_check, text_of
from cardclass.assignments.blackjoker.test_cards import deck_of
from cardclass.assignments.blackjoker.test_game import facts
from cardclass.assignments.blackjoker.test_own_test import coach
from cardclass.assignments.blackjoker.test_player import ask_player, expect_blackjoker
from cardclass.checking import (
    RANKS,
    SUITS,
    Line,
    Student,
    check,
    expect,
    expect_catches,
    expect_printed,
    fail,
)

RED = ("h", "d")


@class_check("card", points=0.5, subject="Card.points")
def test_every_number_card(student: Student) -> None:
    """Every number card counts its number, whatever its suit."""
    for number in range(2, 11):
        expect(student.run(f'Card("{number}", "{SUITS[number % 4]}").points()'), number)


@class_check(
    "deck",
    points=0.5,
    hint="Make new cards for each deck, and leave `ranks` and `suits` whole.",
    subject="CardDeck.__init__",
)
def test_later_decks_are_whole(student: Student) -> None:
    """A second deck has as many cards as the first, even once the first is empty."""
    student.unshare("CardDeck")
    first = student.run("CardDeck()").value
    size = len(first.cards)
    if not size:
        fail("is empty", mistakes.DECK_INCOMPLETE, tried="CardDeck().cards")
    first.cards.clear()
    expect(student.run("# another deck has been used up\nlen(CardDeck().cards)"), size)


@class_check(
    "draw",
    points=0.5,
    needs="draws_the_top_card",
    hint=mistakes.NOT_REMOVED,
    subject="CardDeck.draw_next_card",
)
def test_draws_to_the_last_card(student: Student) -> None:
    """The cards come off the deck in order, down to the last one."""
    cards = "Jd 2c As 10h 7c"
    code = f"# the deck holds {cards}\n[deck.draw_next_card() for _ in range(5)]"
    tried = student.run(code, deck=deck_of(student, cards))
    tried.value = text_of(card for card in tried.value if card is not None)
    expect(tried, cards)


@class_check("player", points=0.5, subject="Player.hand_value")
def test_more_hand_values(student: Student) -> None:
    """hand_value is right for short and long hands, however often it is asked."""
    for cards, total in [("", 0), ("Jc", 10), ("2s 2h 2d 3c 3h 4d 5s", 21), ("Kd Qs 10c", 30)]:
        expect(ask_player(student, "player.hand_value()", cards), total)
    expect(ask_player(student, "player.hand_value(); player.hand_value()", "8d 5c"), 13)


@class_check("player", points=0.5, subject="Player.display_all_cards")
def test_displays_any_hand(student: Student) -> None:
    """display_all_cards shows any player's name, all of their cards in order, and the total."""
    for name, cards, total in [("Mary Ann", "10d 2s 7c 3h", "22"), ("Dealer", "9c", "9")]:
        tried = ask_player(student, "player.display_all_cards()", cards, name)
        # The wording has a visible check.
        if name not in tried.printed or facts(Line(tried.printed)) != [*cards.split(), total]:
            expect_printed(tried, f"{name}'s hand: {cards} Total: {total}")


@class_check("has-blackjoker", points=0.5, subject="Player.has_blackjoker")
def test_blackjoker_by_rank(student: Student) -> None:
    """Any rank that counts 10 can be either card of a BlackJoker, and no other rank can."""
    deck = deck_of(student, "")
    for rank in RANKS:
        for cards in (f"{rank}d Kd", f"Jh {rank}h"):
            if len(set(cards.split())) == 2:
                expect_blackjoker(student, cards, POINTS[rank] == 10, mistakes.NOT_BOTH_TENS, deck)


@class_check(
    "has-blackjoker",
    points=0.5,
    needs="blackjoker_shares_a_colour",
    subject="Player.has_blackjoker",
)
def test_blackjoker_by_suit(student: Student) -> None:
    """For every two suits, BlackJoker goes by their colours."""
    deck = deck_of(student, "")
    for first, second in product(SUITS, repeat=2):
        alike = (first in RED) == (second in RED)
        expect_blackjoker(student, f"J{first} K{second}", alike, mistakes.COLOURS, deck)


@check("write-a-test", points=0.5, needs="accepts_a_right_coach")
def test_catches_an_early_coach(student: Student) -> None:
    """Your test catches a coach that changes its advice too early."""
    broken = {
        'says "stand" one total too soon': coach(last_hit=13),
        'says "bust" one total too soon': coach(last_stand=19),
    }
    expect_catches(student, "test_coach", broken, mistakes.BOUNDARY_UNTESTED)
