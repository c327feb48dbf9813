"""Card."""

from cardclass.checking import Student, check, expect, expect_members

from . import mistakes
from .stand_ins import class_check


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
