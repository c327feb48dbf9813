"""Player."""

from typing import Any

from cardclass.checking import (
    Advice,
    Mistake,
    Student,
    Tried,
    check,
    expect,
    expect_argument_used,
    expect_members,
    expect_own_list,
    expect_printed,
    expect_same_twice,
    expect_unchanged,
    fail,
    in_runner,
    shown,
)

from . import mistakes
from .stand_ins import class_check, text_of
from .test_cards import deck_of

_DRAWN = 'player = Player("Peter")\nplayer.draw_a_card(deck)\n'
_HAND = "[str(card) for card in player.cards]"

_DRAW = Mistake(
    "A draw that moves the wrong cards",
    "Each call asks the deck for its next card, once, and adds that card to the end of `cards`.",
)
_ONLY_RED = Mistake("The colours are wrong", "Two black cards share a colour, as two red ones do.")
_ANY_TWENTY = Mistake(
    "Any 20 taken for BlackJoker", "BlackJoker is exactly two cards. Count them first."
)


@in_runner
def ask_player(
    student: Student, code: str, cards: str, name: str = "Peter", deck: Any = None
) -> Tried:
    """Run `code` on a `player` who has drawn `cards`, from a deck like `deck`."""
    player, deck = student["Player"](name), deck_of(student, cards, deck)
    for _ in cards.split():
        player.draw_a_card(deck)
    tried = student.try_code(code, player=player)
    shown = f"# {name} holds {cards or 'no cards'}\n{code}"
    if tried.error:
        raise student.failure(tried.error, shown)
    return Tried(shown, tried.value, tried.console.printed)


def expect_blackjoker(
    student: Student, cards: str, expected: bool, hint: Advice = None, deck: Any = None
) -> None:
    tried = ask_player(student, "player.has_blackjoker()", cards, deck=deck)
    # An `if` takes these for False and True, and so does the game.
    if (tried.value is None and not expected) or type(tried.value) is int:
        tried.value = bool(tried.value)
    expect(tried, expected, hint=hint)


@check(
    "player",
    points=2,
    hint="`__init__` stores the name, and makes `cards` an empty list.",
    subject="Player",
)
def test_new_player(student: Student) -> None:
    """A new player has a name and no cards."""
    student.unshare("Player")
    expect(student.run('Player("Peter").name'), "Peter")
    expect(student.run('Player("Mary").name'), "Mary")
    expect(student.run('Player("Peter").cards'), [])


@check("player")
def test_each_player_has_own_cards(student: Student) -> None:
    """Each player has their own list of cards."""
    expect_own_list(student, 'Player("Peter")', "cards")


@class_check("player", points=2, hint=_DRAW, subject="Player.draw_a_card")
def test_draw_a_card(student: Student) -> None:
    """draw_a_card moves the deck's top card to the end of the hand."""
    draws = '# the deck holds 4c 9h Ks 2d\nplayer = Player("Peter")\n'
    draws += "player.draw_a_card(deck)\n" * 2
    for holder, expected in [("player", "4c 9h"), ("deck", "Ks 2d")]:
        tried = student.run(f"{draws}{holder}.cards", deck=deck_of(student, "4c 9h Ks 2d"))
        for item in tried.value:
            if not isinstance(item, student["Card"]):
                fail(f"holds {shown(item)}, which is not a Card", tried=tried.code)
        if tried.value and holder == "player":
            decks = deck_of(student, "4c 9h Ks"), deck_of(student, "7d 2s 8h")
            expect_argument_used(student, _DRAWN + _HAND, deck=decks)
        if (held := text_of(tried.value)) != expected:
            fail(f"holds {held or 'nothing'}, expected {expected}", tried=tried.code)


@class_check("player", points=3, subject="Player.hand_value")
def test_hand_value(student: Student) -> None:
    """hand_value adds up the points of the cards."""
    expect(ask_player(student, "player.hand_value()", "9d 3c Qs"), 22)
    blackjack = {15: mistakes.BLACKJACK_ACE, 5: mistakes.BLACKJACK_ACE}
    expect(ask_player(student, "player.hand_value()", "Ah 4c"), 14, hints=blackjack)
    expect_same_twice(student, f"{_DRAWN}player.hand_value()", deck=deck_of(student, "4c 9h"))


@class_check("player", points=2, subject="Player.display_all_cards")
def test_display_all_cards(student: Student) -> None:
    """display_all_cards prints the name, the cards and the total on one line."""
    tried = ask_player(student, "player.display_all_cards()", "Ah 4c")
    expect_printed(tried, "Peter's hand: Ah 4c Total: 14")
    tried = ask_player(student, "player.display_all_cards()", "9d 3c 5s", "Mary")
    expect_printed(tried, "Mary's hand: 9d 3c 5s Total: 17")
    code = f"{_DRAWN}player.display_all_cards()"
    expect_unchanged(student, code, _HAND, deck=deck_of(student, "4c 9h"))


@class_check("has-blackjoker", points=2, subject="Player.has_blackjoker")
def test_spots_blackjoker(student: Student) -> None:
    """Two cards of one suit that count 10 are BlackJoker, and lower cards are not."""
    expect_blackjoker(student, "Kh Qh", True, "Follow these two cards through your code.")
    expect_blackjoker(student, "Ah 10h", True, mistakes.NOT_BOTH_TENS)
    expect_blackjoker(student, "9h Qh", False, mistakes.NOT_BOTH_TENS)
    code = f"{_DRAWN}player.draw_a_card(deck)\nplayer.has_blackjoker()"
    expect_unchanged(student, code, _HAND, deck=deck_of(student, "Kh Qh"))


@class_check("has-blackjoker", points=2, subject="Player.has_blackjoker")
def test_blackjoker_shares_a_colour(student: Student) -> None:
    """The two cards must share a colour, but need not share a suit."""
    expect_blackjoker(student, "Qh Ks", False, mistakes.COLOURS)
    expect_blackjoker(student, "Qs Ks", True, _ONLY_RED)
    expect_blackjoker(student, "Qh Kd", True, mistakes.SUIT_FOR_COLOUR)
    expect_blackjoker(student, "Qc Ks", True, mistakes.SUIT_FOR_COLOUR)


@class_check("has-blackjoker", needs=test_spots_blackjoker, subject="Player.has_blackjoker")
def test_three_cards_are_not_blackjoker(student: Student) -> None:
    """Three cards that make 20 are not BlackJoker."""
    expect_blackjoker(student, "10h 6h 4d", False, _ANY_TWENTY)


@check("has-blackjoker", subject="Player")
def test_player_members(student: Student) -> None:
    """Player has the members of the class diagram, and no others."""
    members = ["name", "cards", "draw_a_card", "hand_value", "display_all_cards", "has_blackjoker"]
    expect_members(student, 'Player("Peter")', members)
