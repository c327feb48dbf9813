"""The game for several players."""

from collections.abc import Callable
from functools import partial

from cardclass.checking import (
    Failure,
    Mistake,
    Student,
    expect_no_extra_lines,
    expect_run,
    expect_wording,
)

from . import mistakes, test_game
from .stand_ins import class_check, classes_and_opening, game_check
from .test_game import ONE, SEVERAL, expect_dealers_hand

_SEATS = Mistake(
    "The seats are dealt or shown wrongly",
    "Deal to the dealer and then to every seat before any turn. Each turn opens with the "
    "dealer's face-up line, and each result with that player's hand.",
)

#: The rules that the two games share: a run that both have, its lines, and the likely mistake.
_SHARED_RULES = [
    ("blank-name", test_game.NAMES, mistakes.BLANK_NAME),
    ("bad-answer", test_game.ANSWERS, mistakes.BAD_ANSWER),
    ("capitals-and-spaces", test_game.ANSWERS, mistakes.UNTIDY_ANSWER),
    ("player-wins", test_game.PLAYERS_HAND, mistakes.AFTER_A_HIT),
    ("asked-at-20", test_game.ANSWERS, mistakes.NOT_ASKED_AT_20),
    ("player-busts-at-21", test_game.RESULTS, mistakes.BLACKJACK_BUST),
    ("dealer-busts-at-21", test_game.RESULTS, mistakes.BLACKJACK_BUST),
    ("dealer-draws-on-16", test_game.RESULTS, mistakes.DEALER_LIMIT),
    ("dealer-stands-on-17", test_game.RESULTS, mistakes.DEALER_LIMIT),
    ("tie", test_game.RESULTS, mistakes.TIE),
    ("both-blackjoker", test_game.RESULTS, mistakes.BLACKJOKER_RESULT),
]


@game_check("several-players")
def test_number_of_players(student: Student) -> None:
    """The game asks how many play until it gets a number from 1 to 11."""
    runs = [SEVERAL["bad-count"].first(5)]
    expect_run(
        student, runs, about=["Welcome", "How many", "from 1 to", "name?"], hint=mistakes.BAD_COUNT
    )


@class_check("several-players")
def test_wording_for_several(student: Student) -> None:
    """The questions about the players are worded and spelt as in the lesson."""
    expect_wording(student, [SEVERAL["bad-count"].first(5)], charged=[ONE["stands"].first(0)])


@game_check("several-players")
def test_seats_in_order(student: Student) -> None:
    """The players take their turns, and see their hands again at the end, in seat order."""
    expect_run(student, SEVERAL["three-players"], about=test_game.PLAYERS_HAND, hint=_SEATS)


@game_check("several-players", points=2)
def test_each_player_gets_a_result(student: Student) -> None:
    """A bust is told at once, and every other player gets a result after the dealer has played."""
    names = ["two-players", "one-busts", "dealer-busts", "player-blackjoker", "dealer-blackjoker"]
    expect_run(student, SEVERAL.named(*names), about=test_game.RESULTS)


@game_check("several-players")
def test_everyone_busts(student: Student) -> None:
    """If everyone has bust, the game ends there."""
    hint = Mistake(
        "The dealer plays on an empty table",
        "After the turns, see whether anyone is left before the dealer draws or shows its hand.",
    )
    expect_run(student, SEVERAL["all-bust"], about=test_game.RESULTS, hint=hint)
    expect_dealers_hand(student, [SEVERAL["all-bust"]], hint)


@class_check("several-players", needs=test_seats_in_order)
def test_same_rules_for_several(student: Student) -> None:
    """All that your game for one player gets right holds for several players too."""
    deals = partial(expect_run, runs=SEVERAL["three-players"], about=test_game.HANDS, hint=_SEATS)
    if _unless_charged(student, deals, test_game.test_opening_deal.function):
        classes_and_opening(student)
    runs = SEVERAL.named("blank-name", "bad-answer", "dealer-busts", "both-blackjoker")
    _unless_charged(student, partial(expect_wording, runs=runs), test_game.test_wording.function)
    for name, about, mistake in _SHARED_RULES:
        several, one = (
            partial(expect_run, runs=[game[name]], about=about, hint=mistake)
            for game in (SEVERAL, ONE)
        )
        _unless_charged(student, several, one)


@class_check("several-players", points=0)
def test_no_extra_lines_for_several(student: Student) -> None:
    """No line is printed where it does not belong."""
    expect_no_extra_lines(student, SEVERAL.named("one-busts", "all-bust", "dealer-busts"))


def _unless_charged(
    student: Student, several: Callable[[Student], None], one: Callable[[Student], None]
) -> bool:
    """Run the check `several`, but forgive its failure, and return True, if `one` fails too."""
    try:
        several(student)
    except Failure as failure:
        try:
            one(student)
        except Failure as same:
            if not (same.not_started or failure.not_started):
                return True
        raise
    return False
