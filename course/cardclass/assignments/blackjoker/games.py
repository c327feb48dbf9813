"""Plays recorded deals against the student's games."""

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
    Line,
    Run,
    Student,
    course_run,
    expect_run,
    in_runner,
    sample_runs,
)

from . import ONE_PLAYER, SEVERAL_PLAYERS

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


def expect_game(
    student: Student, runs: Iterable[Run], about: Sequence[str], hint: Advice = None
) -> None:
    expect_run(student, runs, about=about, hint=hint)


def expect_turn(
    student: Student, runs: Iterable[Run], about: Sequence[str], hint: Advice = None
) -> None:
    """As `expect_game`, for a game whose ending may not be written yet."""
    pass_over_unwritten(student, "finish_game")
    expect_game(student, runs, about, hint)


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
