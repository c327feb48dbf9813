"""The game for one player.

Each check's deals try the limit of one rule, such as a total of 21, and no other's.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from types import FunctionType
from typing import Any

from cardclass.checking import (
    CARD,
    Advice,
    Diagnose,
    Difference,
    Line,
    Mistake,
    Run,
    Student,
    course_run,
    expect_members_used,
    expect_no_extra_lines,
    expect_run,
    expect_wording,
    in_runner,
    play,
    rule,
    sample_runs,
)

from . import ONE_PLAYER, SEVERAL_PLAYERS, mistakes
from .stand_ins import class_check, game_check

ONE = sample_runs(ONE_PLAYER)
SEVERAL = sample_runs(SEVERAL_PLAYERS)

# The lines that a check may be about.
HANDS = ["hand:"]
PLAYERS_HAND = ["Peter's hand:"]
PLAYERS_BUST = ["Peter busts!"]
ANSWERS = ["Hit(", "Please enter H"]
NAMES = ["your name?", "Please type"]
RESULTS = ["wins", "busts!"]

_CARD = re.compile(CARD)
_CARD_OR_NUMBER = re.compile(rf"{CARD}|\d+")

_NO_OPENING = Mistake(
    "The opening is not shown",
    "After the name, deal the cards. Then print the dealer's face-up line and the player's hand.",
)
_AFTER_A_STAND = Mistake(
    "A stand does not end the turn", "A stand leaves the loop, with no card and no line printed."
)
_NO_BUST = Mistake(
    "A bust is missed", "After each hit, look at the new total before you ask again."
)
_ASKED_AT_BLACKJOKER = Mistake(
    "Asked although there is BlackJoker",
    "Before the first question, look for BlackJoker in the player's hand and in the dealer's.",
)
_PLAYS_ON = Mistake(
    "The game goes on after a bust",
    "The player's bust ends the game. Leaving the turn is not enough: the game must return too.",
)
_DEALERS_BUST = Mistake(
    "The dealer's bust is missed",
    "Look for the dealer's bust before you compare totals. It is the game's only last line.",
)

_ENDINGS = ["stands", "player-wins", "dealer-busts", "player-blackjoker", "dealer-blackjoker"]
_METHODS = {
    "Card": ["points"],
    "CardDeck": ["ranks", "suits", "draw_next_card"],
    "Player": ["draw_a_card", "hand_value", "display_all_cards", "has_blackjoker"],
}
_ATTRIBUTES = ["Card.rank", "Card.suit", "CardDeck.cards", "Player.name", "Player.cards"]


def expect_turn(
    student: Student, runs: Iterable[Run], about: Sequence[str], hint: Advice = None
) -> None:
    """As `expect_run`, for a game whose ending may not be written yet."""
    pass_over_unwritten(student, "finish_game")
    expect_run(student, runs, about=about, hint=hint)


@in_runner
def pass_over_unwritten(student: Student, *helpers: str) -> None:
    """The lesson has the game call the helpers of later steps. Until written, they do nothing."""

    def if_written(helper: Any, *arguments: object, **named: object) -> object:
        with suppress(NotImplementedError):
            return helper(*arguments, **named) if helper else None
        return None

    for name in helpers:
        if isinstance(helper := student.names.get(name), FunctionType | None):
            student.swap(name, partial(if_written, helper))


def expect_hands(
    student: Student,
    run: Run,
    pick: Callable[[Sequence[Line]], Sequence[Line]],
    hint: Advice = None,
    diagnose: Diagnose | None = None,
) -> None:
    """Expect the sample's cards and totals in the lines that `pick` chooses. Ignore others."""

    def has_the_cards(run: Run, said: Sequence[Line]) -> bool:
        ours, theirs = (pick(_with_cards(lines)) for lines in (run.lines, said))
        return list(map(facts, ours)) == list(map(facts, theirs))

    expect_run(student, run, about=HANDS, hint=hint, diagnose=diagnose, unless=has_the_cards)


def expect_dealers_hand(student: Student, runs: Iterable[Run], hint: Advice) -> None:
    """Expect the dealer's hand as in the sample, wherever it is printed after the last opening."""

    for run in sorted(map(course_run, runs), key=lambda run: len(run.lines)):
        face_up = facts(_with_cards(run.lines)[0])
        openings = sum(facts(line) == face_up for line in run.lines)
        expect_hands(student, run, partial(_dealers_hands_after, face_up[0], openings), hint)


def _dealers_hands_after(face_up: str, openings: int, hands: Sequence[Line]) -> Sequence[Line]:
    return [line for line in hands if face_up in facts(line)][openings:]


def facts(line: Line) -> list[str]:
    """The cards and numbers in a line."""
    return _CARD_OR_NUMBER.findall(line.text)


def _with_cards(lines: Iterable[Line]) -> list[Line]:
    return [line for line in lines if _CARD.search(line.text)]


@game_check("opening", points=2)
def test_asks_for_a_name(student: Student) -> None:
    """The game welcomes the player, and asks for a name until one is typed."""
    pass_over_unwritten(student, "play_turn", "finish_game")
    runs = [ONE["blank-name"].first(2)]
    expect_run(student, runs, about=["Welcome", *NAMES], hint=mistakes.BLANK_NAME)


@class_check("opening", points=3)
def test_opening_deal(student: Student) -> None:
    """The dealer draws two cards and shows the first; then the player draws two and shows both."""

    def diagnose(difference: Difference) -> Mistake | None:
        got = difference.got or ""
        if "Total" not in got:
            return _NO_OPENING
        return mistakes.HIDDEN_CARD_SHOWN if got.startswith("Dealer's hand: 9c") else None

    pass_over_unwritten(student, "play_turn", "finish_game")
    run = ONE["stands"].first(1)
    expect_hands(student, run, lambda hands: hands[:2], mistakes.DEAL_ORDER, diagnose)


@game_check("turn")
def test_hit(student: Student) -> None:
    """A hit draws a card, prints the hand, and asks again."""
    runs = [ONE["player-wins"].first(3)]
    expect_turn(student, runs, [*PLAYERS_HAND, *ANSWERS], mistakes.AFTER_A_HIT)


@game_check("turn")
def test_stand(student: Student) -> None:
    """A stand ends the turn."""
    about = [*PLAYERS_HAND, *ANSWERS, *PLAYERS_BUST]
    expect_turn(student, [ONE["stands"]], about, _AFTER_A_STAND)


@game_check("turn")
def test_player_busts(student: Student) -> None:
    """A hit that takes the hand over {rule:bust_above} is a bust."""
    expect_turn(student, [ONE["hits-and-busts"]], PLAYERS_BUST, _NO_BUST)
    expect_turn(student, [ONE["player-busts-at-21"]], PLAYERS_BUST, mistakes.BLACKJACK_BUST)


@game_check("turn")
def test_asked_at_20(student: Student) -> None:
    """The player is still asked at {rule:bust_above}."""
    expect_turn(student, [ONE["asked-at-20"].first(2)], ANSWERS, mistakes.NOT_ASKED_AT_20)


@game_check("turn")
def test_bad_answer(student: Student) -> None:
    """A bad answer gets its one line, and the question again."""
    expect_turn(student, [ONE["bad-answer"].first(3)], ANSWERS, mistakes.BAD_ANSWER)


@game_check("turn")
def test_capitals_and_spaces(student: Student) -> None:
    """Capitals count, and spaces around an answer do not matter."""
    expect_turn(student, [ONE["capitals-and-spaces"]], ANSWERS, mistakes.UNTIDY_ANSWER)


@game_check("turn")
def test_not_asked_at_blackjoker(student: Student) -> None:
    """The player is asked, unless one side has BlackJoker."""
    expect_turn(student, [ONE["stands"].first(1)], ["Hit("], "Does the game start the turn?")
    runs = ONE.named("player-blackjoker", "dealer-blackjoker")
    expect_turn(student, runs, ["Hit("], _ASKED_AT_BLACKJOKER)


@class_check("turn", points=0)
def test_no_extra_lines_in_the_turn(student: Student) -> None:
    """No line is printed where it does not belong."""
    expect_no_extra_lines(student, [ONE[name].first(2) for name in ("bad-answer", "player-wins")])


@game_check("ending", points=2)
def test_higher_hand_wins(student: Student) -> None:
    """The higher hand wins, unless it is a bust."""
    runs = ONE.named("stands", "stands-and-wins", "ann-wins")
    expect_run(student, runs, about=RESULTS, hint=mistakes.WINNER)
    expect_run(student, ONE["hits-and-busts"], about=["wins"], hint=_PLAYS_ON)


@game_check("ending")
def test_dealer_draws_below_17(student: Student) -> None:
    """The dealer draws while below {rule:dealer_stands_on}, and no further."""
    runs = ONE.named("dealer-draws", "dealer-draws-on-16", "dealer-stands-on-17")
    expect_run(student, runs, about=RESULTS, hint=mistakes.DEALER_LIMIT)
    if rule("dealer_stands_on") != 17:  # On other deals, one card more may change no result.
        expect_dealers_hand(student, runs, mistakes.DEALER_LIMIT)


@game_check("ending")
def test_dealer_busts(student: Student) -> None:
    """A dealer who goes over {rule:bust_above} busts."""
    expect_run(student, ONE["dealer-busts-at-24"], about=RESULTS, hint=_DEALERS_BUST)


@game_check("ending")
def test_21_is_a_bust(student: Student) -> None:
    """{rule:bust_above+1} is a bust, for the player and for the dealer."""
    expect_run(student, ONE["player-busts-at-21"], about=PLAYERS_BUST, hint=mistakes.BLACKJACK_BUST)
    expect_run(
        student, ONE["dealer-busts-at-21"], about=["Dealer busts!"], hint=mistakes.BLACKJACK_BUST
    )


@game_check("ending")
def test_player_wins_a_tie(student: Student) -> None:
    """The player wins a tie."""
    expect_run(student, ONE["tie"], about=RESULTS, hint=mistakes.TIE)
    # A line of its own for a tie is wrong too, even if the right one follows.
    tie, win = (len(play(student, run).lines) for run in ONE.named("tie", "stands-and-wins"))
    if tie > win:
        expect_run(student, ONE["tie"], hint=mistakes.TIE)


@game_check("ending")
def test_blackjoker_wins(student: Student) -> None:
    """BlackJoker wins at once, and the player's beats the dealer's."""
    runs = ONE.named(
        "player-blackjoker", "dealer-blackjoker", "both-blackjoker", "ann-has-blackjoker"
    )
    expect_run(student, runs, about=RESULTS, hint=mistakes.BLACKJOKER_RESULT)


@game_check("ending")
def test_dealers_final_hand(student: Student) -> None:
    """The dealer's final hand is printed once, unless the player has bust."""
    runs = ONE.named("dealer-draws", "player-blackjoker", "dealer-blackjoker", "hits-and-busts")
    expect_dealers_hand(student, runs, mistakes.FINAL_HAND)


@class_check("ending")
def test_wording(student: Student) -> None:
    """Every line is worded and spelt as in the lesson."""
    runs, blank = ONE.named("bad-answer", *_ENDINGS), ONE["blank-name"].first(2)
    # A game that accepts a blank name goes on to deal, and has lost points for that already.
    if not any(map(facts, play(student, blank).lines)):
        runs.append(blank)
    expect_wording(student, runs)


@class_check("ending", points=0)
def test_no_extra_lines_in_the_ending(student: Student) -> None:
    """No line is printed where it does not belong."""
    expect_no_extra_lines(student, ONE.named(*_ENDINGS, "hits-and-busts"))


@game_check("ending", points=2)
def test_each_member_is_used(student: Student) -> None:
    """Your code uses every member of the class diagram."""
    # Until the game is begun, most members have no use.
    expect_run(student, ONE["stands"].first(0), about=NAMES)
    # A member that is missing has cost its own check already.
    present = [
        f"{owner}.{member}"
        for owner, members in _METHODS.items()
        for member in members
        if hasattr(student[owner], member)
    ]
    expect_members_used(student, [*_ATTRIBUTES, *present], by=student.assignment.names)
