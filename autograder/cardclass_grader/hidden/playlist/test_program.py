"""The program again, with other answers."""

from pathlib import Path
from random import Random

from cardclass.assignments.playlist import PLAYLIST, mistakes
from cardclass.assignments.playlist.stand_ins import playlist_check
from cardclass.assignments.playlist.test_program import (
    ADDING_RUNS,
    BAD_CHOICE,
    BAD_DURATION,
    BLANK,
    MENU_RUNS,
    SONG_LINES,
    TOTAL,
    before_exit,
)
from cardclass.checking import (
    Line,
    Mistake,
    Student,
    expect_run,
    expect_wording,
    runs_in,
    whole_games,
)

RUNS = runs_in(Path(__file__).with_name("sample_io"), PLAYLIST)
OTHER_SONGS = before_exit(*RUNS.named("same-song-twice", "digits-as-names"))


@playlist_check(
    "menu",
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
    points=0.5,
    needs=["choice_lists", "choice_totals"],
    hint="Each time round the loop, the reply depends only on the choice that was just typed.",
)
def test_choices_in_any_order(student: Student) -> None:
    """Choices can come in any order, and more than once."""
    expect_run(student, before_exit(RUNS["choices-repeated"]), about=SONG_LINES + TOTAL)


@playlist_check(
    "adding",
    points=0.5,
    needs="added_songs_are_totalled",
    hint="Any text is a good title or artist, and 1 second is a good duration. Every song that "
    "is typed in is added, even the same one twice.",
)
def test_other_songs(student: Student) -> None:
    """A repeated song, and one with digits for a name, are listed and added up."""
    expect_run(student, OTHER_SONGS, about=SONG_LINES + TOTAL)


@playlist_check("adding", needs="added_songs_are_listed")
def test_capitals_are_kept(student: Student) -> None:
    """A title and an artist keep their capitals as typed."""
    runs = before_exit(RUNS["odd-capitals"])
    expect_wording(student, runs, charged=[*MENU_RUNS, *ADDING_RUNS])


@playlist_check("bad-answers", points=0.5, needs="blank_is_refused", hint=mistakes.ASKED_AGAIN_ONCE)
def test_blank_again_and_again(student: Student) -> None:
    """A title or artist is asked for as often as it takes."""
    expect_run(student, before_exit(RUNS["blank-again-and-again"]), about=BLANK)


@playlist_check("bad-answers", points=0.5, needs="blank_is_refused", hint=mistakes.NOT_TRIMMED)
def test_only_spaces(student: Student) -> None:
    """A title or artist of only spaces counts as empty."""
    expect_run(student, before_exit(RUNS["only-spaces"]), about=BLANK)


@playlist_check(
    "bad-answers",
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


@whole_games("adding", PLAYLIST, points=19, about=SONG_LINES + TOTAL, count=10)
def test_whole_runs(lines: list[Line], chance: Random) -> str | None:
    """Whole runs list and add up the right songs, on your own code alone."""
    prompt = lines[-1].text
    if "Title" in prompt:
        return chance.choice(["Low Tide", "Paper Moon", "Northbound", "Glass"])
    if "artist" in prompt:
        return chance.choice(["The Owls", "Mira Sol", "Junction"])
    if "Duration" in prompt:
        return str(chance.randint(30, 600))
    # A song, a few choices by chance, the list and the total. The exit has its own check.
    made = sum("choice" in line.text for line in lines[:-1])
    return ["1", *chance.choices("1123", k=3), "2", "3", None][made]
