"""Short pieces of code that the checks try. A failure shows them, ready to paste into a cell."""

from cardclass.checking import (
    Deck,
    Failure,
    Mistake,
    Student,
    Tried,
    expect_raises,
    in_runner,
    rule,
)

_WENT_ON = ("KeyError", "IndexError", "TypeError", "AttributeError", "RecursionError")


def house_with(student: Student, cards: str, question: str) -> Tried:
    """Ask `question` of a `house` that holds `cards`."""
    code = f'house = House("s")\nhouse.cards += Deck("{cards}").cards\n{question}'
    return student.run(code, Deck=Deck)


def at_target(cards: str) -> str:
    """Number cards for one house, changed to be as far from the course's target as from 31."""
    more, changed = rule("target") - 31, []
    for card in cards.split():
        number = min(max(int(card[:-1]) + more, 2), 10)
        more -= number - int(card[:-1])
        changed.append(f"{number}{card[-1]}")
    return " ".join(changed)


def game_code(cards: str, moves: str = "", *, six_cards: bool = True) -> str:
    """Code that makes `game` and plays `moves`, a letter each. `line` is the last one's line."""
    switch = "" if six_cards else ", six_cards=False"
    code = f'game = HouseOfCards(Deck("{cards}"){switch})\n'
    if len(moves) == 1:
        return f'{code}line = game.place("{moves}")\n'
    return f'{code}for suit in "{moves}":\n    line = game.place(suit)\n' if moves else code


@in_runner
def ask(student: Student, game: str, question: str) -> Tried:
    """Ask `question` after the code `game` has run."""
    fresh_houses(student)
    return student.run(game + question, Deck=Deck)


@in_runner
def fresh_houses(student: Student) -> None:
    """Keep houses that all games share to their own check."""
    shared = getattr(student.names.get("HouseOfCards"), "houses", None)
    if isinstance(shared, dict):
        fresh = student.run("{suit: House(suit) for suit in suits}", suits=list(shared))
        student.swap("HouseOfCards.houses", fresh.value)


def texts(cards: str) -> str:
    """A question that gives a list of cards as they are written."""
    return f"[str(card) for card in {cards}]"


def expect_value_error(
    student: Student, code: str, if_none: Mistake, if_other: Mistake, **given: object
) -> None:
    """Expect ValueError. `if_other` explains the errors of code that goes on with a bad value."""
    try:
        expect_raises(student, code, ValueError, hint=if_none, **given)
    except Failure as failure:
        if failure.finding.error in _WENT_ON:
            failure.finding.hint = ""
            failure.finding.advise(if_other)
        raise
