"""The class Song."""

from cardclass.checking import (
    Student,
    check,
    expect,
    expect_members,
    expect_method,
    expect_text,
)

from . import mistakes
from .helpers import CLOSER, HEATHENS, expect_silence
from .stand_ins import CLOSER_LINE, FACTS, SONG, line_for

CLOSER_FACTS = ("Closer", "Chainsmokers", 240)
HEATHENS_FACTS = ("Heathens", "Twenty One Pilots", 210)
_TYPED_IN = "A song keeps whatever it is given. Store the parameters, not the example's values."


@check("song", points=6, hint="Compare your `__init__` with Dog's, line by line.", subject="Song")
def test_song_keeps_facts(student: Student) -> None:
    """A song keeps its title, artist and duration."""
    hints = dict.fromkeys(CLOSER_FACTS, mistakes.FACTS_MIXED_UP)
    for name, value in zip(FACTS, CLOSER_FACTS, strict=True):
        tried = student.run(f"{CLOSER}.{name}")
        expect(tried, value, hints=hints)
        expect_silence(tried)
    for name, value in zip(FACTS, HEATHENS_FACTS, strict=True):
        expect(student.run(f"{HEATHENS}.{name}"), value, hint=_TYPED_IN)


@check("song", points=2, needs=test_song_keeps_facts, subject="Song")
def test_songs_are_separate(student: Student) -> None:
    """Each song has facts of its own."""
    two_songs = f"first = {CLOSER}\nsecond = {HEATHENS}\n"
    tried = student.run(two_songs + "first.title, first.artist, first.duration")
    expect(tried, CLOSER_FACTS)
    expect(student.run(two_songs + "second.title, second.artist, second.duration"), HEATHENS_FACTS)


@check("song-text", points=6, subject="Song.__str__", stand_ins=SONG)
def test_song_text(student: Student) -> None:
    """`str` of a song gives its line."""
    # Python falls back on __repr__, so a class that has that one prints well too.
    if student.run("Song.__repr__ is object.__repr__").value:
        expect_method(student, "Song", "__str__")
    tried = student.run(f"str({CLOSER})")
    expect_text(tried, CLOSER_LINE)
    expect_silence(tried)
    tried = student.run(f"str({HEATHENS})")
    expect_text(tried, line_for(*HEATHENS_FACTS), hint=mistakes.EXAMPLE_TYPED_IN)


@check("song-text", points=2, needs=test_song_keeps_facts, subject="Song")
def test_song_members(student: Student) -> None:
    """Song has no member that the class diagram lacks."""
    expect_members(student, CLOSER, FACTS)
