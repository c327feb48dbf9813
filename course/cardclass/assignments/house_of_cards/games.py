"""What the checks of HouseOfCards share."""

from functools import partial

from cardclass.checking import Deck, Mistake, Student, check, expect, fail

from . import mistakes
from .stand_ins import House
from .trying import ask, at_target, expect_value_error, fresh_houses, game_code, texts

#: The moves with which `closing_cards` close every house.
CLOSING_MOVES = "ssssccccddddhhhh"

game_check = partial(check, subject="HouseOfCards", stand_ins={"House": House})


def closing_cards(suits: str = "scdh") -> str:
    """Four number cards of each suit, of which the last closes a house."""
    return " ".join(at_target(f"10{s} 9{s} 8{s} 7{s}") for s in suits)


def cards_in(suit: str) -> str:
    return texts(f'game.houses["{suit}"].cards')


def expect_line(student: Student, game: str, line: str) -> None:
    """Expect the last move of `game` to return `line`, and nothing to be printed."""
    tried = ask(student, game, "line")
    if tried.printed:
        last = tried.printed.splitlines()[-1]
        summary = f"printed {repr(last) if last else 'an empty line'}, expected no printing"
        fail(summary, mistakes.RULES_PRINT, tried=game.rstrip())
    expect(tried, line)


def expect_paid(
    student: Student, game: str, suit: str, bonus: int, line: str, hints: dict[int, Mistake]
) -> None:
    """Expect the last move of `game` to be its only bonus. `hints` are for wrong scores."""
    expect(ask(student, game, "game.score"), bonus, hints=hints, hint=mistakes.WRONG_BONUS)
    expect(ask(student, game, cards_in(suit)), [], hint=mistakes.NOT_EMPTIED)
    expect_line(student, game, line)


def expect_ending(student: Student, game: str, ending: str, hint: Mistake) -> None:
    # None is a value of `ending` here, and no sign of a forgotten return.
    expect(ask(student, game, "game.ending"), ending, hints={None: hint}, hint=hint)


def expect_refused(student: Student, game: str, suit: str) -> None:
    ask(student, game, "")  # An error on the way to the move is another fault.
    fresh_houses(student)
    code = f'{game}game.place("{suit}")'
    expect_value_error(student, code, mistakes.NOT_REFUSED, mistakes.NOT_REFUSED, Deck=Deck)


def own_score(student: Student, cards: str, suit: str, *, expect_some: bool = False) -> int:
    """What the student's game pays for these cards in one house, whether rightly or not."""
    game = game_code(f"{cards} 9c 8c", suit * len(cards.split()))
    score = ask(student, game, "game.score")
    if type(score.value) is not int or (expect_some and score.value <= 0):
        fail(f"gave {score.value!r}, expected a bonus", mistakes.WRONG_BONUS, tried=score.code)
    return score.value
