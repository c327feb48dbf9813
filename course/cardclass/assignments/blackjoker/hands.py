"""Sets up the student's own decks and players with chosen cards."""

from copy import copy
from typing import Any

from cardclass.checking import Advice, Student, Tried, expect, in_runner

from . import stack


@in_runner
def deck_of(student: Student, cards: str, like: Any = None) -> Any:
    """A CardDeck that holds just `cards`, such as "Ah 4c".

    Making a deck is slow, so a check that needs many has them copied from one, `like`.
    """
    deck = student["CardDeck"]() if like is None else copy(like)
    return stack(deck, [student["Card"](c[:-1], c[-1]) for c in cards.split()])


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
