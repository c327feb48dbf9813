"""HouseOfCards. Only number cards are dealt, so a wrong ace costs nothing here.

Each check builds a game as lines of code, which a failure shows, ready to paste into a cell.
"""

from functools import partial

from cardclass.checking import (
    Deck,
    Failure,
    Mistake,
    Student,
    Tried,
    check,
    expect,
    expect_raises,
    expect_same_twice,
    fail,
    in_runner,
    rule,
)

from . import mistakes
from .stand_ins import House
from .test_house import at_target

_ERRORS_OF_A_BAD_VALUE = ("KeyError", "IndexError", "TypeError", "AttributeError", "RecursionError")

#: The moves with which `closing_cards` close every house.
CLOSING_MOVES = "ssssccccddddhhhh"

game_check = partial(check, subject="HouseOfCards", stand_ins={"House": House})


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
    """Make `houses` anew if it is a class attribute, so that only one check fails for that."""
    shared = getattr(student.names.get("HouseOfCards"), "houses", None)
    if isinstance(shared, dict):
        fresh = student.run("{suit: House(suit) for suit in suits}", suits=list(shared))
        student.swap("HouseOfCards.houses", fresh.value)


def texts(cards: str) -> str:
    """Code that gives a list of cards as they are written."""
    return f"[str(card) for card in {cards}]"


def expect_value_error(
    student: Student, code: str, if_none: Mistake, if_other: Mistake, **given: object
) -> None:
    """Expect ValueError. `if_other` explains the errors of code that goes on with a bad value."""
    try:
        expect_raises(student, code, ValueError, hint=if_none, **given)
    except Failure as failure:
        if failure.finding.error in _ERRORS_OF_A_BAD_VALUE:
            failure.finding.hint = ""
            failure.finding.advise(if_other)
        raise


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


NEW = game_code("8s 5h 9d 2c")


def spades_closed() -> str:
    return game_code(f"{at_target('10s 10h 10d 2c')} 5h 6h", "ssss")


@game_check(
    "state", hint="Compare what `__init__` stores on `self` with the table in {step:state}."
)
def test_new_game(student: Student) -> None:
    """A new game has a score of 0 and no ending, and keeps its switch."""
    expect(ask(student, NEW, "game.score"), 0)
    expect(ask(student, NEW, "game.ending"), None)
    expect(ask(student, NEW, "game.six_cards"), True)
    expect(ask(student, game_code("8s 5h", six_cards=False), "game.six_cards"), False)


@game_check("state", hint="`houses` is a dictionary from each letter to a new House of that suit.")
def test_four_houses(student: Student) -> None:
    """A new game has four empty houses, each under its letter."""
    expect(ask(student, NEW, "isinstance(game.houses, dict)"), True)
    expect(ask(student, NEW, "sorted(game.houses)"), ["c", "d", "h", "s"])
    same = ask(student, NEW, 'game.houses["s"] is game.houses["h"]')
    expect(same, False, hint=mistakes.ONE_HOUSE)
    for suit in "scdh":
        expect(ask(student, NEW, f'game.houses["{suit}"].suit'), suit)
        expect(ask(student, NEW, cards_in(suit)), [])
    two_games = (
        f'other = HouseOfCards(Deck("7c"))\n{NEW}other.houses["s"].cards.append(other.card)\n'
    )
    expect(student.run(two_games + cards_in("s"), Deck=Deck), [], hint=mistakes.SHARED_HOUSES)


@game_check("state")
def test_first_card(student: Student) -> None:
    """The top card is in hand, and the rest stay in the deck in their order."""
    expect(ask(student, NEW, "str(game.card)"), "8s")
    expect(ask(student, NEW, texts("game.deck.cards")), ["5h", "9d", "2c"])


@game_check("state", hint=mistakes.CARDS_LEFT)
def test_cards_left(student: Student) -> None:
    """`cards_left` is a property that counts the cards in the deck."""
    left = ask(student, NEW, "game.cards_left")
    expect(left, 3)
    expect_same_twice(student, f"{NEW}game.cards_left", Deck=Deck)
    expect(ask(student, NEW, "game.deck.draw_next_card()\ngame.cards_left"), 2)


@game_check("place", hint="`place` adds the card in hand to the house whose letter it is given.")
def test_card_is_placed(student: Student) -> None:
    """The card in hand goes into the chosen house, whatever its suit."""
    game = game_code("8s 5h 9d", "c")
    expect(ask(student, game, cards_in("s")), [], hints=[(["8s"], mistakes.HOUSE_BY_CARD)])
    late = "The card was drawn too soon. Put the card in hand into the house before moving on."
    expect(ask(student, game, cards_in("c")), ["8s"], hints=[(["5h"], late)])


@game_check("place", hint=mistakes.NOT_MOVING_ON)
def test_next_card(student: Student) -> None:
    """After a move, the next card is in hand."""
    game = game_code("8s 5h 9d 2c", "s")
    expect(ask(student, game, "str(game.card)"), "5h")
    expect(ask(student, game, "game.ending"), None)


@game_check("place")
def test_plain_move_is_silent(student: Student) -> None:
    """A plain move returns "", and prints nothing."""
    expect_line(student, game_code("8s 5h 9d", "s"), "")


@game_check("place")
def test_last_card_wins(student: Student) -> None:
    """Placing the last card wins, and not before."""
    last_in_hand = ask(student, game_code("8s 5h", "s"), "game.ending")
    expect(last_in_hand, None, hint=mistakes.EARLY_WIN)
    game = game_code("8s 5h", "sh")
    expect_ending(student, game, "won", mistakes.NO_WIN)
    expect(ask(student, game, "game.card"), None, hint=mistakes.HAND_NOT_EMPTIED)


@game_check("bonuses", points=2)
def test_thirty_one(student: Student) -> None:
    """Exactly {rule:target} pays the bonus of the house's suit, and empties the house."""
    # A wrong table of bonuses can pay the same amounts, but not vary with the cards' suits.
    red, black = at_target("10h 9h 2h 10d"), at_target("10h 9h 2h 10c")
    by_card = own_score(student, red, "s") != own_score(student, black, "s")
    hints = {rule("diamonds_bonus"): mistakes.HOUSE_BY_CARD} if by_card else {}
    for name in ("Spades", "Clubs", "Diamonds", "Hearts"):
        suit, bonus = name[0].lower(), rule(f"{name.lower()}_bonus")
        game = game_code(f"{red} 5c 6c", suit * 4)
        line = f"{rule('target')} in {name}! +{bonus}"
        expect_paid(student, game, suit, bonus, line, hints)


@game_check("bonuses")
def test_closing(student: Student) -> None:
    """A house above {rule:target} keeps its cards and pays nothing, and the line says that it
    is closed.
    """
    exactly = "Only exactly {rule:target} pays. Look at the comparison in that rule."
    expect(ask(student, spades_closed(), "game.score"), 0, hint=exactly)
    keeps = "A closed house keeps its cards. Emptying it would open it again."
    expect(
        ask(student, spades_closed(), cards_in("s")),
        at_target("10s 10h 10d 2c").split(),
        hint=keeps,
    )
    expect_line(student, spades_closed(), "Spades is closed.")
    expect_line(
        student, game_code(f"{at_target('10s 10h 10d 2c')} 5h", "dddd"), "Diamonds is closed."
    )


@game_check("bonuses", points=2)
def test_six_cards(student: Student) -> None:
    """Six cards under {rule:target} pay {rule:six_cards_bonus} and empty the house, unless the rule
    is switched off.
    """
    cards = "2s 3s 2h 3h 4s 4h 9d 8d"
    expect(ask(student, game_code(cards, "c" * 5), "game.score"), 0, hint=mistakes.SIX_COUNT)
    for suit, name in [("c", "Clubs"), ("h", "Hearts")]:
        line = f"Six cards in {name}! +{(bonus := rule('six_cards_bonus'))}"
        expect_paid(student, game_code(cards, suit * 6), suit, bonus, line, {0: mistakes.SIX_COUNT})
    at_once = game_code(f"{at_target('2s 3s 4h 5h 7d 10d')} 9c 8c", "c" * 6)
    usual = own_score(student, at_target("10s 9s 2s 10d"), "c")
    expect(ask(student, at_once, "game.score"), usual, hint=mistakes.RULE_ORDER)
    off = game_code(cards, "c" * 6, six_cards=False)
    expect(ask(student, off, "game.score"), 0, hint=mistakes.SWITCH_IGNORED)
    expect(ask(student, off, 'len(game.houses["c"].cards)'), 6, hint=mistakes.SWITCH_IGNORED)


@game_check("bonuses")
def test_bonuses_add_up(student: Student) -> None:
    """Bonuses add up, with the six-cards rule on or off."""
    first, second = at_target("10s 9s 2s 10d"), at_target("10h 8h 3h 10c")
    once = own_score(student, first, "d", expect_some=True)
    for six_cards in (True, False):
        game = game_code(f"{first} {second} 5c 6c", "ddddssss", six_cards=six_cards)
        expect(ask(student, game, "game.score"), once + own_score(student, second, "s"))


@game_check("losing", points=2)
def test_own_joker(student: Student) -> None:
    """A Joker in the house of its own suit pays {rule:joker_bonus} and empties it, and the game
    goes on.
    """
    for suit, name in [("h", "Hearts"), ("c", "Clubs")]:
        game = game_code(f"7d *{suit} 4s 5s", suit * 2)
        bonus = rule("joker_bonus")
        expect_paid(student, game, suit, bonus, f"Joker in {name}! +{bonus}", {})
        expect(ask(student, game, "game.ending"), None, hint="Only a Joker of another suit loses.")


@game_check("losing")
def test_wrong_joker(student: Student) -> None:
    """A Joker in another house loses the game."""
    game = game_code("*h 4s 5s", "d")
    expect_ending(student, game, "wrong joker", mistakes.ANY_JOKER)
    expect(ask(student, game, "game.score"), 0, hint="A Joker in another house scores nothing.")
    expect(ask(student, game, "line"), "", hint='The line of a wrong Joker is "".')
    expect(ask(student, game, "game.card"), None, hint=mistakes.HAND_NOT_EMPTIED)


@game_check("losing", hint=mistakes.ALL_CLOSED)
def test_all_closed(student: Student) -> None:
    """Four closed houses lose the game, and three do not."""
    cards = f"{closing_cards()} 2s 3s"
    for moves in (CLOSING_MOVES[:4], CLOSING_MOVES[:12], CLOSING_MOVES[4:]):
        expect(ask(student, game_code(cards, moves), "game.ending"), None)
    game = game_code(cards, CLOSING_MOVES)
    expect_ending(student, game, "all closed", mistakes.ALL_CLOSED)
    expect(ask(student, game, "game.card"), None, hint=mistakes.HAND_NOT_EMPTIED)
    on_the_last_card = game_code(closing_cards(), CLOSING_MOVES)
    expect_ending(student, on_the_last_card, "all closed", mistakes.LOSS_BECOMES_WIN)


@game_check("illegal")
def test_closed_house_refused(student: Student) -> None:
    """A move into a closed house raises ValueError, and changes nothing."""
    expect_refused(student, spades_closed(), "s")
    refused = f'{spades_closed()}try:\n    game.place("s")\nexcept ValueError:\n    pass\n'
    count = ask(student, refused, 'len(game.houses["s"].cards)')
    expect(count, 4, hint=mistakes.CHANGED_FIRST)
    expect(ask(student, refused, "str(game.card)"), "5h", hint=mistakes.CHANGED_FIRST)


@game_check("illegal")
def test_unknown_house_refused(student: Student) -> None:
    """A move into a house that does not exist raises ValueError."""
    for suit in ("x", "", "sc"):
        expect_refused(student, NEW, suit)


@game_check("illegal")
def test_no_move_after_a_win(student: Student) -> None:
    """A move after the game is won raises ValueError."""
    expect_refused(student, game_code("8s 5h", "sh"), "d")
