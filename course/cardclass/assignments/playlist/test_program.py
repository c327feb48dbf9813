"""The program, on the sample runs."""

from cardclass.checking import (
    Difference,
    Mistake,
    Run,
    Student,
    expect_no_extra_lines,
    expect_run,
    expect_wording,
    sample_runs,
)

from . import PLAYLIST, mistakes
from .stand_ins import EMPTY_LINE, playlist_check

RUNS = sample_runs(PLAYLIST)

# The lines that a check may be about.
MENU = ["Add a new song", "List all songs", "Display total playtime", "4 - exit"]
QUESTIONS = ["Title of the song", "Name of the artist", "Duration (seconds)"]
SONG_LINES = ["Title: ", EMPTY_LINE]
TOTAL = ["Total play time"]
BAD_CHOICE = ["Please enter 1, 2"]
BLANK = ["Please type something"]
BAD_DURATION = ["whole number"]

MENU_RUNS = RUNS.named("exit-at-once", "empty-playlist", "bad-choice")
# These stop before the total, whose wording belongs to the menu's step.
ADDING_RUNS = [RUNS["one-song"].first(5), RUNS["three-songs"].first(13)]


def before_exit(*runs: Run) -> list[Run]:
    """The runs without their last choice, so that a faulty exit fails only its own check."""
    return [run.first(len(run.answers) - 1) for run in runs]


def song_not_kept(difference: Difference) -> Mistake | None:
    return mistakes.SONG_NOT_KEPT if difference.got == EMPTY_LINE else None


@playlist_check(
    "menu", hint="First comes the welcome, then the four lines of the menu, then one `input`."
)
def test_program_opens(student: Student) -> None:
    """The program shows the menu and asks for a choice."""
    expect_run(student, RUNS["exit-at-once"].first(0), about=MENU[:1])


@playlist_check(
    "menu",
    points=2,
    hint=Mistake(
        "Choice 4 does not end the program",
        "Choice 4 prints the goodbye and then has to leave the loop. See how `run_lift` ends.",
    ),
)
def test_exit(student: Student) -> None:
    """Choice 4 says goodbye and ends the program."""
    expect_run(student, RUNS["exit-at-once"], about=["Bye"])


@playlist_check(
    "menu",
    needs=test_program_opens,
    hint=Mistake(
        "A line on the wrong side of the loop",
        "The welcome comes once, so it stands before the loop. The whole menu comes before every "
        "choice, so it stands inside.",
    ),
)
def test_menu_repeats(student: Student) -> None:
    """The welcome comes once, and the menu before every choice."""
    expect_run(student, RUNS["empty-playlist"].first(1), about=["Welcome", *MENU])


@playlist_check("menu", hint="Choice 2 should ask your playlist to display itself.")
def test_choice_lists(student: Student) -> None:
    """Choice 2 displays the playlist."""
    expect_run(student, RUNS["empty-playlist"].first(1), about=SONG_LINES)


@playlist_check("menu", hint="`total_play_time` only returns the number. Choice 3 prints it.")
def test_choice_totals(student: Student) -> None:
    """Choice 3 prints the total play time."""
    expect_run(student, before_exit(RUNS["empty-playlist"]), about=TOTAL)


@playlist_check(
    "menu",
    hint=Mistake(
        "The complaint about a choice",
        "The complaint is for a choice that matches none of the four, and for no other. Use one "
        "chain of `if` and `elif` that ends in `else`: an `else` belongs only to the last `if`.",
    ),
)
def test_bad_choice(student: Student) -> None:
    """Any other choice gets a complaint, and a good one does not."""
    expect_run(student, before_exit(*RUNS.named("bad-choice", "empty-playlist")), about=BAD_CHOICE)


@playlist_check("menu", needs=test_choice_totals, hint=mistakes.NOT_TRIMMED)
def test_choice_is_trimmed(student: Student) -> None:
    """Spaces around a choice do not matter."""
    expect_run(student, before_exit(RUNS["spaces-around-choice"]), about=TOTAL)


@playlist_check("menu", points=2)
def test_menu_wording(student: Student) -> None:
    """Every line of the menu and its replies is spelt as in the lesson."""
    expect_wording(student, MENU_RUNS)


@playlist_check("menu", points=0)
def test_no_extra_lines_in_the_menu(student: Student) -> None:
    """No line is printed where it does not belong."""
    expect_no_extra_lines(student, MENU_RUNS)


@playlist_check(
    "adding",
    hint="Choice 1 asks for the title, the artist and the duration, in that order, and then "
    "goes back to the menu.",
)
def test_adding_asks(student: Student) -> None:
    """Choice 1 asks its three questions."""
    expect_run(student, RUNS["one-song"].first(4), about=QUESTIONS)


@playlist_check(
    "adding",
    points=2,
    needs=test_adding_asks,
    hint="Follow the three answers from `input` to `Song`, which takes the title, the artist and "
    "the duration in that order. Then choice 2 displays that same playlist.",
)
def test_added_songs_are_listed(student: Student) -> None:
    """Choice 2 lists the songs that were typed in."""
    expect_run(student, ADDING_RUNS, about=SONG_LINES, diagnose=song_not_kept)


@playlist_check(
    "adding",
    needs=[test_added_songs_are_listed, test_choice_totals],
    hint="Choice 3 should ask the playlist for its total each time that it is chosen.",
)
def test_added_songs_are_totalled(student: Student) -> None:
    """Choice 3 adds up the songs that were typed in."""
    expect_run(student, before_exit(*RUNS.named("one-song", "three-songs")), about=TOTAL)


@playlist_check("adding", needs=test_added_songs_are_listed)
def test_each_run_starts_empty(student: Student) -> None:
    """Each run of the program starts with an empty playlist."""
    expect_run(student, ADDING_RUNS[:1], about=SONG_LINES)
    again = RUNS["empty-playlist"].first(1)
    expect_run(
        student, again, about=SONG_LINES, arguments=lambda *_: (), hint=mistakes.PLAYLIST_OUTSIDE
    )


@playlist_check("adding", needs=test_adding_asks)
def test_adding_wording(student: Student) -> None:
    """Adding a song and listing it go as in the lesson, letter for letter."""
    expect_wording(student, ADDING_RUNS, charged=MENU_RUNS)


@playlist_check("adding", points=0)
def test_no_extra_lines_in_adding(student: Student) -> None:
    """No line is printed where it does not belong."""
    expect_no_extra_lines(student, ADDING_RUNS)


@playlist_check(
    "bad-answers",
    points=2,
    needs=test_adding_asks,
    hint=Mistake(
        "Accepted a blank answer",
        "An empty title, and an empty artist too, gets its line and then the same question "
        "again. See how `ask_pin` does that.",
    ),
)
def test_blank_is_refused(student: Student) -> None:
    """An empty title or artist is asked for again."""
    title, artist = RUNS.named("blank-title", "blank-artist")
    # Stop at the blank first: if it is accepted, later answers land on the wrong questions.
    runs = [title.first(2), artist.first(3), *before_exit(title, artist)]
    expect_run(student, runs, about=BLANK + QUESTIONS)


@playlist_check("bad-answers", needs=test_adding_asks, hint=mistakes.ASKED_AGAIN_ONCE)
def test_words_are_refused(student: Student) -> None:
    """A duration that is not a number is asked for again."""
    expect_run(student, before_exit(RUNS["duration-in-words"]), about=BAD_DURATION)


@playlist_check("bad-answers", needs=test_words_are_refused, hint=mistakes.ZERO_ACCEPTED)
def test_zero_is_refused(student: Student) -> None:
    """A duration of 0 is asked for again, and one of 1 is not."""
    expect_run(student, before_exit(RUNS["duration-zero"]), about=BAD_DURATION)
    good = "0 is too short, but 1 second is a good duration."
    expect_run(student, before_exit(RUNS["one-second"]), about=BAD_DURATION, hint=good)


@playlist_check(
    "bad-answers",
    needs=[test_blank_is_refused, test_words_are_refused, test_added_songs_are_listed],
)
def test_good_answer_is_kept(student: Student) -> None:
    """The song is made from the good answers that follow the bad ones."""
    expect_run(student, before_exit(RUNS["second-tries"]), about=SONG_LINES)


@playlist_check("bad-answers", needs=test_words_are_refused, hint=mistakes.NOT_TRIMMED)
def test_answers_are_trimmed(student: Student) -> None:
    """Spaces around an answer do not matter."""
    expect_run(student, RUNS["spaces-around-answers"].first(4), about=BLANK + BAD_DURATION)


@playlist_check("bad-answers", needs=[test_blank_is_refused, test_words_are_refused])
def test_complaint_wording(student: Student) -> None:
    """The lines for bad answers are spelt as in the lesson."""
    runs = before_exit(*RUNS.named("blank-title", "blank-artist", "duration-in-words"))
    expect_wording(student, runs, charged=[*MENU_RUNS, *ADDING_RUNS])


@playlist_check("bad-answers", points=0)
def test_no_extra_lines_in_checking(student: Student) -> None:
    """No line is printed where it does not belong."""
    expect_no_extra_lines(student, before_exit(*RUNS.named("second-tries", "duration-zero")))
