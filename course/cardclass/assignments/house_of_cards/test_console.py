"""play_house_of_cards."""

import re
from collections.abc import Mapping, Sequence
from functools import partial

from cardclass.checking import (
    CARD,
    Advice,
    Line,
    Run,
    Student,
    check,
    course_run,
    expect_no_extra_lines,
    expect_run,
    expect_wording,
    in_runner,
    play,
    sample_runs,
)

from . import HOUSE_OF_CARDS, mistakes
from .stand_ins import recorded
from .test_game import fresh_houses

# One class at a time first, since the console may use extra members of the other.
_REPLACED = [["HouseOfCards"], ["HallOfFame"], ["HouseOfCards", "HallOfFame"]]
console_check = partial(check, stand_ins=[partial(recorded, names) for names in _REPLACED])

#: Pieces of the lines that a check may be about.
STATE = ["Welcome", "| Score:", "Card:"]
MOVE_LINES = ["! +", "s is closed."]
REFUSALS = ["Please enter", "That house"]
ENDINGS = ["You lose.", "You win!"]
HALL = ["Hall of fame", "1. "]

RUNS = sample_runs(HOUSE_OF_CARDS)


def turns_of(*names: str, among: Mapping[str, Run] = RUNS) -> list[Run]:
    """Each run up to its last move, so that it does not depend on how the game ends."""
    parts = []
    for name in names:
        moves = sum(line.text.startswith("Which house") for line in among[name].lines)
        parts.append(among[name].first(moves - 1))
    return parts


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


@console_check("turns", points=3)
def test_state_is_shown(student: Student) -> None:
    """After the welcome, each turn shows the houses, the score and the card in hand."""
    runs = turns_of("wrong-joker", "own-joker", "all-closed")
    expect_console(student, runs, STATE, mistakes.STATE_LINES)


@console_check("turns", points=2)
def test_move_line_is_printed(student: Student) -> None:
    """The line of a move is printed, if it has one."""
    expect_console(student, turns_of("own-joker", "six-cards"), MOVE_LINES)


@console_check("turns")
def test_answers_are_tidied(student: Student) -> None:
    """Answers are trimmed, and count in either case."""
    expect_console(student, turns_of("capitals-and-spaces"), REFUSALS, mistakes.UNTIDY_ANSWER)


@console_check("turns")
def test_switch_reaches_the_game(student: Student) -> None:
    """With `six_cards=False`, six cards pay nothing."""
    expect_console(student, turns_of("no-six-cards"), MOVE_LINES, mistakes.SWITCH_NOT_PASSED)


@console_check("endings", points=3)
def test_bad_answer_is_refused(student: Student) -> None:
    """A bad answer or a closed house gets its line, and the prompt again."""
    runs = turns_of("bad-answers", "joker-of-a-closed-house")
    expect_console(student, runs, REFUSALS, mistakes.BAD_ANSWER, spare_state=True)


@console_check("endings", points=2)
def test_losses_are_announced(student: Student) -> None:
    """A lost game ends with the reason and the score."""
    runs = RUNS.named("wrong-joker", "own-joker", "all-closed", "last-card-closes")
    expect_console(student, runs, [*ENDINGS, *HALL], mistakes.WRONG_ENDING, spare_state=True)


@console_check("endings", points=3)
def test_winner_enters_the_hall(student: Student) -> None:
    """A winner is told the score and asked for a name, and the hall of fame is listed."""
    runs = RUNS.named("first-win", "second-place")
    expect_console(student, runs, [*ENDINGS, *HALL], mistakes.HALL_LISTING)


@console_check("endings")
def test_blank_name_is_refused(student: Student) -> None:
    """A blank name gets its line, and the question again."""
    run = RUNS["no-jokers-win"]
    expect_console(student, [run.first(len(run.answers) - 1)], ["Please type"], mistakes.BLANK_NAME)


@console_check("endings", points=2)
def test_wording(student: Student) -> None:
    """Every line and prompt of the console is spelt as in the lesson."""
    runs = RUNS.named(
        "wrong-joker", "bad-answers", "joker-of-a-closed-house", "all-closed", "no-jokers-win"
    )
    _silence_place(student)
    student.before_each_run.append(lambda run: fresh_houses(student))
    expect_wording(student, runs)


@console_check("endings", points=0)
def test_no_extra_lines_at_the_console(student: Student) -> None:
    """No line is printed where it does not belong."""
    student.before_each_run.append(lambda run: fresh_houses(student))
    expect_no_extra_lines(student, RUNS.named("bad-answers", "all-closed", "first-win"))


@in_runner
def _silence_place(student: Student) -> None:
    """The spelling of the lines that `place` returns is marked in earlier steps."""
    place = getattr(student.names.get("HouseOfCards"), "place", None)

    def silent_place(*arguments: object, **named: object) -> str:
        assert place
        place(*arguments, **named)
        return ""

    if place:
        student.swap("HouseOfCards.place", silent_place)
