"""The rules of Playlist hold in the reference, whatever is typed."""

import io
from contextlib import redirect_stdout
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardclass_solutions.playlist import Playlist, Song, run_playlist

MENU = ["1 - Add a new song", "2 - List all songs", "3 - Display total playtime", "4 - exit"]

lines = st.text(st.characters(categories=["L", "N", "P", "S", "Zs"]), max_size=12)
names = lines.map(str.strip).filter(bool)
durations = st.integers(1, 10**6)
songs = st.lists(st.tuples(names, names, durations), max_size=6)
blanks = st.text(" \t", max_size=3)
bad_durations = st.one_of(
    blanks,
    st.integers(max_value=0).map(str),
    st.floats().map(str),
    st.sampled_from(["four", "3:20", "1 2", "00", "²", "½"]),
)


def replies(answers):
    """All that the program prints after its welcome, but for the menu and the prompts."""
    with (
        patch("builtins.input", side_effect=answers) as asked,
        redirect_stdout(io.StringIO()) as out,
    ):
        run_playlist()
    assert asked.call_count == len(answers)
    return [line for line in out.getvalue().splitlines()[1:] if line not in MENU]


def listing(added):
    return [f"Title: {t} Artist: {a} Duration(seconds): {d}" for t, a, d in added] or [
        "The playlist is empty."
    ]


@given(songs, blanks)
def test_songs_are_trimmed_listed_in_order_and_added_up(added, padding):
    answers = [answer for song in added for answer in (1, *song)] + [2, 3, 4]
    assert replies([f"{padding}{answer}{padding}" for answer in answers]) == [
        *listing(added),
        f"Total play time: {sum(duration for _, _, duration in added)}",
        "Thank you. Bye!",
    ]


@given(st.lists(blanks), st.lists(blanks), st.lists(bad_durations))
def test_each_bad_answer_gets_one_line_and_adds_nothing(titles, artists, lengths):
    answers = ["1", *titles, "Echo", *artists, "Nia", *lengths, "61", "2", "4"]
    assert replies(answers) == [
        *["Please type something."] * (len(titles) + len(artists)),
        *["Please enter a whole number of seconds."] * len(lengths),
        *listing([("Echo", "Nia", 61)]),
        "Thank you. Bye!",
    ]


@given(st.lists(lines.filter(lambda line: line.strip() not in {"1", "2", "3", "4"})))
def test_only_the_four_choices_do_anything(choices):
    assert replies([*choices, "4"]) == [
        *["Please enter 1, 2, 3 or 4."] * len(choices),
        "Thank you. Bye!",
    ]


@given(
    st.lists(lines | st.sampled_from(["1", "2", "3"])).filter(
        lambda a: "4" not in map(str.strip, a)
    )
)
def test_nothing_but_exit_ends_the_program(answers):
    with pytest.raises(EOFError):
        replies([*answers, EOFError])


@given(songs)
def test_playlists_share_nothing(added):
    full, empty = Playlist(), Playlist()
    for song in added:
        full.add_song(Song(*song))
    assert len(full.songs) == len(added)
    assert empty.songs == []
    assert empty.total_play_time() == 0
