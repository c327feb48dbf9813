"""The program again, with other answers."""

from pathlib import Path

from cardclass.assignments.playlist import PLAYLIST, mistakes
from cardclass.assignments.playlist.helpers import (
    before_exit,
    expect_menu,
    expect_menu_wording,
    program_check,
)
from cardclass.assignments.playlist.test_program import (
    ADDING_RUNS,
    BAD_CHOICE,
    BAD_DURATION,
    BLANK,
    MENU_RUNS,
    SONG_LINES,
    TOTAL,
)
from cardclass.checking import Mistake, Student, runs_in

RUNS = runs_in(Path(__file__).with_name("sample_io"), PLAYLIST)
OTHER_SONGS = before_exit(
    *RUNS.named("looking-between-songs", "same-song-twice", "digits-as-names")
)


@program_check(
    "menu",
    points=2,
    needs="bad_choice",
    hint=Mistake(
        "Let a bad choice through",
        "Anything but exactly 1, 2, 3 or 4 gets the complaint, an empty answer too.",
    ),
)
def test_odd_choices(student: Student) -> None:
    """A choice that is empty, or only looks like a good one, gets the complaint."""
    expect_menu(student, before_exit(RUNS["odd-choices"]), BAD_CHOICE)


@program_check(
    "menu",
    points=1,
    needs=["choice_lists", "choice_totals"],
    hint="Each time round the loop, the reply depends only on the choice that was just typed.",
)
def test_choices_in_any_order(student: Student) -> None:
    """Choices can come in any order, and more than once."""
    expect_menu(student, before_exit(RUNS["choices-repeated"]), SONG_LINES + TOTAL)


@program_check(
    "adding",
    points=2,
    needs="added_songs_are_totalled",
    hint="Any text is a good title or artist, and 1 second is a good duration. Every song that "
    "is typed in is added, even the same one twice.",
)
def test_other_songs(student: Student) -> None:
    """Other songs are listed and added up, also between one song and the next."""
    expect_menu(student, OTHER_SONGS, SONG_LINES + TOTAL)


@program_check("adding", points=1, needs="added_songs_are_listed")
def test_capitals_are_kept(student: Student) -> None:
    """A title and an artist keep their capitals as typed."""
    runs = before_exit(RUNS["odd-capitals"])
    expect_menu_wording(student, runs, charged=[*MENU_RUNS, *ADDING_RUNS])


@program_check("bad-answers", points=1, needs="blank_is_refused", hint=mistakes.ASKED_AGAIN_ONCE)
def test_blank_again_and_again(student: Student) -> None:
    """A title or artist is asked for as often as it takes."""
    expect_menu(student, before_exit(RUNS["blank-again-and-again"]), BLANK)


@program_check("bad-answers", points=1, needs="blank_is_refused", hint=mistakes.NOT_TRIMMED)
def test_only_spaces(student: Student) -> None:
    """A title or artist of only spaces counts as empty."""
    expect_menu(student, before_exit(RUNS["only-spaces"]), BLANK)


@program_check(
    "bad-answers",
    points=2,
    needs="zero_is_refused",
    hint=Mistake(
        "Let a bad duration through",
        "Every answer, also one that follows a bad one, must be a whole number and above 0. "
        "Fractions, negative numbers and an empty answer all get the line about seconds.",
    ),
)
def test_odd_durations(student: Student) -> None:
    """Fractions, negative numbers and empty durations are asked for again, in any order."""
    runs = before_exit(*RUNS.named("odd-durations", "zero-among-words"))
    expect_menu(student, runs, BAD_DURATION)
