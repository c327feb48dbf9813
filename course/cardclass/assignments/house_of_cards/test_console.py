"""play_house_of_cards."""

from cardclass.checking import (
    Student,
    expect_no_extra_lines,
    expect_wording,
    in_runner,
    sample_runs,
)

from . import HOUSE_OF_CARDS, mistakes
from .consoles import (
    ENDINGS,
    HALL,
    MOVE_LINES,
    REFUSALS,
    STATE,
    console_check,
    expect_console,
    turns_of,
)
from .trying import fresh_houses

RUNS = sample_runs(HOUSE_OF_CARDS)


@console_check("turns", points=3)
def test_state_is_shown(student: Student) -> None:
    """After the welcome, each turn shows the houses, the score and the card in hand."""
    expect_console(
        student,
        turns_of(RUNS.named("wrong-joker", "own-joker", "all-closed")),
        STATE,
        mistakes.STATE_LINES,
    )


@console_check("turns", points=2)
def test_move_line_is_printed(student: Student) -> None:
    """The line of a move is printed, if it has one."""
    expect_console(
        student,
        turns_of(RUNS.named("own-joker", "six-cards")),
        MOVE_LINES,
    )


@console_check("turns")
def test_answers_are_tidied(student: Student) -> None:
    """Answers are trimmed, and count in either case."""
    expect_console(
        student, turns_of(RUNS.named("capitals-and-spaces")), REFUSALS, mistakes.UNTIDY_ANSWER
    )


@console_check("turns")
def test_switch_reaches_the_game(student: Student) -> None:
    """With `six_cards=False`, six cards pay nothing."""
    expect_console(
        student, turns_of(RUNS.named("no-six-cards")), MOVE_LINES, mistakes.SWITCH_NOT_PASSED
    )


@console_check("endings", points=3)
def test_bad_answer_is_refused(student: Student) -> None:
    """A bad answer or a closed house gets its line, and the prompt again."""
    runs = turns_of(RUNS.named("bad-answers", "joker-of-a-closed-house"))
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
