"""Deals that the student has not seen, for both games."""

from pathlib import Path

from cardclass.assignments.blackjoker import ONE_PLAYER, SEVERAL_PLAYERS, games, mistakes
from cardclass.assignments.blackjoker.games import expect_dealers_hand, expect_game, expect_turn
from cardclass.assignments.blackjoker.stand_ins import class_check, game_check
from cardclass.checking import Mistake, Student, expect_run, play, runs_in

ONE = runs_in(Path(__file__).with_name("sample_io"), ONE_PLAYER)
SEVERAL = runs_in(Path(__file__).with_name("sample_io"), SEVERAL_PLAYERS)

_NAME_CHANGED = Mistake(
    "The name is not kept as typed", "Drop the spaces around the name, and change nothing else."
)
_NEEDLESS_DRAW = Mistake(
    "The dealer draws with nobody to beat",
    "The dealer draws only if someone without BlackJoker is still in. Those who have bust do "
    "not count.",
)


@class_check("opening")
def test_name_as_typed(student: Student) -> None:
    """A name is shown as it was typed, without the spaces around it."""
    run = ONE["name-with-spaces"].first(1)
    said = "\n".join(line.text for line in play(student, run).lines)
    if "mary Ann" not in said or "Ann '" in said:
        expect_run(student, run, hint=_NAME_CHANGED)


@game_check("turn", needs="asked_at_20")
def test_asked_at_an_opening_20(student: Student) -> None:
    """A player who opens with 20, in two colours, is asked too."""
    expect_turn(student, [ONE["opens-with-20"].first(1)], games.ANSWERS, mistakes.NOT_ASKED_AT_20)


@game_check("turn", needs="bad_answer")
def test_near_answers(student: Student) -> None:
    """A blank answer, or a word such as "hit", is a bad answer too."""
    expect_turn(student, [ONE["near-answers"].first(6)], games.ANSWERS, mistakes.BAD_ANSWER)


@game_check("ending", points=2)
def test_other_deals(student: Student) -> None:
    """Other deals end as the rules say."""
    expect_game(student, [ONE["dealer-draws-when-ahead"]], games.RESULTS, mistakes.DEALER_LIMIT)
    runs = ONE.named("dealer-reaches-20", "dealer-opens-with-20", "aces", "long-hands")
    expect_game(student, runs, games.RESULTS, mistakes.WINNER)


@game_check("ending")
def test_blackjoker_beats_twenty(student: Student) -> None:
    """BlackJoker beats an ordinary 20, on either side."""
    runs = ONE.named("blackjoker-beats-20", "blackjoker-against-20")
    expect_game(student, runs, games.RESULTS, mistakes.BLACKJOKER_RESULT)


@game_check("several-players")
def test_odd_numbers_of_players(student: Student) -> None:
    """Eleven may play, and nothing but a whole number from 1 to 11 is accepted."""
    runs = [SEVERAL["odd-counts"].first(5), SEVERAL["eleven-players"].first(11)]
    expect_game(student, runs, ["from 1 to", "name?"], mistakes.BAD_COUNT)


@game_check("several-players", points=2)
def test_other_tables(student: Student) -> None:
    """Other tables end as the rules say: a full one, namesakes, and busts in a row."""
    names = ["eleven-players", "namesakes", "busts-in-a-row", "dealer-reaches-20"]
    runs = SEVERAL.named(*names, "blackjoker-and-dealer-busts")
    expect_game(student, runs, games.RESULTS, mistakes.SEVERAL_RESULTS)


@game_check("several-players")
def test_dealer_draws_only_against_someone(student: Student) -> None:
    """The dealer does not draw when all who are left have BlackJoker."""
    runs = SEVERAL.named("all-blackjoker", "only-blackjoker-left")
    expect_dealers_hand(student, runs, _NEEDLESS_DRAW)
