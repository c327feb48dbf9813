"""What the checks of the console share."""

import re
from collections.abc import Sequence
from functools import partial

from cardclass.checking import CARD, Advice, Line, Run, Student, check, course_run, expect_run, play

from . import mistakes
from .stand_ins import recorded
from .trying import fresh_houses

# One class at a time first, since the console may use extra members of the other.
_REPLACED = [["HouseOfCards"], ["HallOfFame"], ["HouseOfCards", "HallOfFame"]]
console_check = partial(check, stand_ins=[partial(recorded, names) for names in _REPLACED])

#: Pieces of the lines that a check may be about.
STATE = ["Welcome", "| Score:", "Card:"]
MOVE_LINES = ["! +", "s is closed."]
REFUSALS = ["Please enter", "That house"]
ENDINGS = ["You lose.", "You win!"]
HALL = ["Hall of fame", "1. "]


def turns_of(runs: Sequence[Run]) -> list[Run]:
    """Each run up to its last move, so that it does not depend on how the game ends."""
    return [
        run.first(sum(line.text.startswith("Which house") for line in run.lines) - 1)
        for run in runs
    ]


def expect_console(
    student: Student,
    runs: Sequence[Run],
    about: Sequence[str],
    hint: Advice = None,
    *,
    spare_state: bool = False,
) -> None:
    """Expect the lines that the check is `about` to be as in the runs.

    With `spare_state`, it is also a fault to show the state where a run does not.
    """

    student.before_each_run.append(lambda run: fresh_houses(student))
    expect_run(student, runs, about=about, hint=hint)
    for run in map(course_run, runs) if spare_state else ():
        shown = _shows_state(play(student, run).lines)
        if any(a > b for a, b in zip(shown, _shows_state(run.lines), strict=False)):
            expect_run(student, run, about=STATE, hint=mistakes.SPARE_STATE)


def _shows_state(lines: Sequence[Line]) -> list[bool]:
    """For each stretch between two prompts, whether the houses or the card are shown in it."""
    stretches = [False]
    for line in lines:
        if line.asked:
            stretches.append(False)
        elif "|" in line.text or re.search(CARD, line.text):
            stretches[-1] = True
    return stretches
