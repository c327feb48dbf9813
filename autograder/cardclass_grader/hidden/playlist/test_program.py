"""The program again, with other answers."""

from pathlib import Path

from cardclass.assignments.playlist import PLAYLIST, mistakes
from cardclass.assignments.playlist.helpers import before_exit, playlist_check
from cardclass.assignments.playlist.test_program import (
    ADDING_RUNS,
    BAD_CHOICE,
    BAD_DURATION,
    BLANK,
    MENU_RUNS,
    SONG_LINES,
    TOTAL,
)
from cardclass.checking import Mistake, Student, expect_run, expect_wording, runs_in

RUNS = runs_in(Path(__file__).with_name("sample_io"), PLAYLIST)
OTHER_SONGS = before_exit(
    *RUNS.named("looking-between-songs", "same-song-twice", "digits-as-names")
)


@playlist_check(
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
    expect_run(student, before_exit(RUNS["odd-choices"]), about=BAD_CHOICE)


@playlist_check(
    "menu",
    needs=["choice_lists", "choice_totals"],
    hint="Each time round the loop, the reply depends only on the choice that was just typed.",
)
def test_choices_in_any_order(student: Student) -> None:
    """Choices can come in any order, and more than once."""
    expect_run(student, before_exit(RUNS["choices-repeated"]), about=SONG_LINES + TOTAL)


@playlist_check(
    "adding",
    points=2,
    needs="added_songs_are_totalled",
    hint="Any text is a good title or artist, and 1 second is a good duration. Every song that "
    "is typed in is added, even the same one twice.",
)
def test_other_songs(student: Student) -> None:
    """Other songs are listed and added up, also between one song and the next."""
    expect_run(student, OTHER_SONGS, about=SONG_LINES + TOTAL)


@playlist_check("adding", needs="added_songs_are_listed")
def test_capitals_are_kept(student: Student) -> None:
    """A title and an artist keep their capitals as typed."""
    runs = before_exit(RUNS["odd-capitals"])
    expect_wording(student, runs, charged=[*MENU_RUNS, *ADDING_RUNS])


@playlist_check("bad-answers", needs="blank_is_refused", hint=mistakes.ASKED_AGAIN_ONCE)
def test_blank_again_and_again(student: Student) -> None:
    """A title or artist is asked for as often as it takes."""
    expect_run(student, before_exit(RUNS["blank-again-and-again"]), about=BLANK)


@playlist_check("bad-answers", needs="blank_is_refused", hint=mistakes.NOT_TRIMMED)
def test_only_spaces(student: Student) -> None:
    """A title or artist of only spaces counts as empty."""
    expect_run(student, before_exit(RUNS["only-spaces"]), about=BLANK)


@playlist_check(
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
    expect_run(student, runs, about=BAD_DURATION)
