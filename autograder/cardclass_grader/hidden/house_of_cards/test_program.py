"""The console on deals that students have not seen."""

import re
from pathlib import Path
from random import Random

from cardclass.assignments.house_of_cards import HOUSE_OF_CARDS, mistakes
from cardclass.assignments.house_of_cards.test_console import (
    ENDINGS,
    HALL,
    MOVE_LINES,
    REFUSALS,
    STATE,
    console_check,
    expect_console,
    turns_of,
)
from cardclass.checking import Line, Student, rule, runs_in, whole_games

RUNS = runs_in(Path(__file__).parent / "sample_io", HOUSE_OF_CARDS)
_POINTS = {"A": 11, "J": 10, "Q": 10, "K": 10}


@console_check("turns", points=0.5)
def test_other_turns(student: Student) -> None:
    """Turns on other deals show the right lines, in the right order."""
    runs = turns_of("other-bonuses", "other-all-closed", among=RUNS)
    hint = "A move's line comes first, then the houses, then the next card."
    expect_console(student, runs, [*STATE, *MOVE_LINES], hint)


@console_check("turns", points=0.5)
def test_six_cards_is_the_default(student: Student) -> None:
    """Called without `six_cards`, the console plays with the six-cards rule."""
    runs = turns_of("other-bonuses", among=RUNS)
    given = student["play_house_of_cards"]
    student.swap("play_house_of_cards", lambda deck, hall, six_cards: given(deck, hall))
    hint = "When `six_cards` is left out, the rule is on. See {step:turns}."
    expect_console(student, runs, ["Six cards"], hint)


@console_check("endings", points=0.5)
def test_other_bad_answers(student: Student) -> None:
    """Bad answers and closed houses are refused in any order, as often as they come."""
    runs = turns_of("other-bad-answers", among=RUNS)
    expect_console(student, runs, REFUSALS, mistakes.BAD_ANSWER)


@console_check("endings", points=0.5)
def test_other_losses(student: Student) -> None:
    """Other lost games end with the last move's line, the reason and the score."""
    runs = RUNS.named("other-bonuses", "other-all-closed")
    expect_console(student, runs, [*ENDINGS, *HALL, "s is closed."], mistakes.WRONG_ENDING)


@console_check("endings", points=0.5)
def test_other_wins(student: Student) -> None:
    """A winner joins the earlier entries, and sees the hall even with too low a score."""
    runs = RUNS.named("other-win", "too-low-for-the-hall")
    expect_console(student, runs, [*ENDINGS, *HALL], mistakes.HALL_LISTING)


@whole_games("endings", HOUSE_OF_CARDS, points=19, about=ENDINGS, count=10, decks=[56])
def test_whole_games(lines: list[Line], chance: Random) -> str:
    """Whole games have the right ending and score, on your own code alone."""
    if "name?" in lines[-1].text:
        return "Ida"
    return fair_move(lines, chance)


def fair_move(lines: list[Line], chance: Random) -> str:
    card = lines[-2].text.split()[1]
    rank, suit = card[:-1], card[-1]
    shown = re.findall(r"(\w)\w+: (\d+) \|", lines[-3].text)
    totals: dict[str, int] = {initial.lower(): int(total) for initial, total in shown}
    if rank == "*":
        return suit if suit in totals else chance.choice([*totals])
    # A fair player, who takes a bonus and closes no house needlessly.
    needed = rule("target") - (_POINTS.get(rank) or int(rank))
    exact = [house for house, total in totals.items() if total == needed]
    safe = [house for house, total in totals.items() if total < needed]
    return chance.choice(exact or safe or [*totals])
