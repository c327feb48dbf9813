"""Deals that the student has not seen, for both games."""

from pathlib import Path
from random import Random

from cardclass.assignments.blackjoker import ONE_PLAYER, SEVERAL_PLAYERS, mistakes
from cardclass.assignments.blackjoker.stand_ins import class_check, game_check
from cardclass.assignments.blackjoker.test_game import (
    ANSWERS,
    RESULTS,
    expect_dealers_hand,
    expect_turn,
    facts,
)
from cardclass.checking import Line, Mistake, Student, expect_run, play, rule, runs_in, whole_games

ONE = runs_in(Path(__file__).with_name("sample_io"), ONE_PLAYER)
SEVERAL = runs_in(Path(__file__).with_name("sample_io"), SEVERAL_PLAYERS)

_NAMES = ["Ida", "Omar", "Lena", "Ravi"]

_NAME_CHANGED = Mistake(
    "The name is not kept as typed", "Drop the spaces around the name, and change nothing else."
)
_NEEDLESS_DRAW = Mistake(
    "The dealer draws with nobody to beat",
    "The dealer draws only if someone without BlackJoker is still in. Those who have bust do "
    "not count.",
)


@class_check("opening", points=0.5)
def test_name_as_typed(student: Student) -> None:
    """A name is shown as it was typed, without the spaces around it."""
    run = ONE["name-with-spaces"].first(1)
    said = "\n".join(line.text for line in play(student, run).lines)
    if "mary Ann" not in said or "Ann '" in said:
        expect_run(student, run, hint=_NAME_CHANGED)


@game_check("turn", points=0.5, needs="asked_at_20")
def test_asked_at_an_opening_20(student: Student) -> None:
    """A player who opens with 20, in two colours, is asked too."""
    expect_turn(student, [ONE["opens-with-20"].first(1)], ANSWERS, mistakes.NOT_ASKED_AT_20)


@game_check("turn", points=0.5, needs="bad_answer")
def test_near_answers(student: Student) -> None:
    """A blank answer, or a word such as "hit", is a bad answer too."""
    expect_turn(student, [ONE["near-answers"].first(6)], ANSWERS, mistakes.BAD_ANSWER)


@game_check("ending", points=0.5)
def test_other_deals(student: Student) -> None:
    """Other deals end as the rules say."""
    expect_run(student, ONE["dealer-draws-when-ahead"], about=RESULTS, hint=mistakes.DEALER_LIMIT)
    runs = ONE.named("dealer-reaches-20", "dealer-opens-with-20")
    expect_run(student, runs, about=RESULTS, hint=mistakes.WINNER)


@game_check("ending", points=0.5)
def test_blackjoker_beats_twenty(student: Student) -> None:
    """BlackJoker beats an ordinary 20, on either side."""
    runs = ONE.named("blackjoker-beats-20", "blackjoker-against-20")
    expect_run(student, runs, about=RESULTS, hint=mistakes.BLACKJOKER_RESULT)


@game_check("several-players", points=0.5)
def test_odd_numbers_of_players(student: Student) -> None:
    """Eleven may play, and nothing but a whole number from 1 to 11 is accepted."""
    runs = [SEVERAL["odd-counts"].first(5), SEVERAL["eleven-players"].first(11)]
    expect_run(student, runs, about=["from 1 to", "name?"], hint=mistakes.BAD_COUNT)


@game_check("several-players", points=0.5)
def test_other_tables(student: Student) -> None:
    """Other tables end as the rules say: a full one, and one of namesakes."""
    names = ["eleven-players", "namesakes", "dealer-reaches-20"]
    runs = SEVERAL.named(*names, "blackjoker-and-dealer-busts")
    expect_run(student, runs, about=RESULTS)


@game_check("several-players", points=0.5)
def test_dealer_draws_only_against_someone(student: Student) -> None:
    """The dealer does not draw when all who are left have BlackJoker."""
    runs = SEVERAL.named("all-blackjoker", "only-blackjoker-left")
    expect_dealers_hand(student, runs, _NEEDLESS_DRAW)


def _answer(lines: list[Line], chance: Random) -> str:
    if "How many" in lines[-1].text:
        return str(chance.randint(2, 4))
    if "name?" in lines[-1].text:
        return _NAMES[sum("name?" in line.text for line in lines) - 1]
    total = int(facts(lines[-2])[-1])
    return "h" if total < chance.randint(11, 18) + rule("bust_above") - 20 else "s"


@whole_games("ending", ONE_PLAYER, points=14, about=RESULTS, decks=[12])
def test_whole_games(lines: list[Line], chance: Random) -> str:
    """Whole games end as the rules say, on your own code alone."""
    return _answer(lines, chance)


@whole_games("several-players", SEVERAL_PLAYERS, points=4, about=RESULTS, count=10, decks=[24])
def test_whole_games_for_several(lines: list[Line], chance: Random) -> str:
    """Whole games for several players end as the rules say, on your own code alone."""
    return _answer(lines, chance)
