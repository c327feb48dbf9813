"""Song and Playlist."""

from cardclass.checking import (
    Hints,
    Student,
    Tried,
    check,
    expect,
    expect_members,
    expect_method,
    expect_own_list,
    expect_printed,
    expect_same_twice,
    expect_text,
)

from . import mistakes
from .stand_ins import CLOSER_LINE, EMPTY_LINE, FACTS, SONG, line_for, playlist_check

CLOSER = 'Song("Closer", "Chainsmokers", 240)'
HEATHENS = 'Song("Heathens", "Twenty One Pilots", 210)'
COLD_WATER = 'Song("Cold Water", "Major Lazer", 183)'

CLOSER_FACTS = ("Closer", "Chainsmokers", 240)
HEATHENS_FACTS = ("Heathens", "Twenty One Pilots", 210)
_TYPED_IN = "A song keeps whatever it is given. Store the parameters, not the example's values."
LINES = [
    CLOSER_LINE,
    line_for("Heathens", "Twenty One Pilots", 210),
    line_for("Cold Water", "Major Lazer", 183),
]


def playlist_of(*songs: str) -> str:
    """The lines that make `playlist` and add these songs."""
    return "playlist = Playlist()\n" + "".join(f"playlist.add_song({song})\n" for song in songs)


THREE_SONGS = playlist_of(CLOSER, HEATHENS, COLD_WATER)


def expect_silence(tried: Tried) -> None:
    expect_printed(tried, "", hint=mistakes.PRINTS_TOO)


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


@check(
    "playlist",
    points=3,
    hint="A playlist is made from nothing but `self`, and starts with an empty list called "
    "`songs`. Compare your `__init__` with the second Park's.",
    subject="Playlist",
)
def test_playlist_starts_empty(student: Student) -> None:
    """A new playlist has an empty list of songs."""
    student.unshare("Playlist")
    tried = student.run("Playlist().songs")
    expect(tried, [], hints={None: "`songs` should start as a list with nothing in it."})
    expect_silence(tried)


@check("playlist", points=2, needs=test_playlist_starts_empty)
def test_playlists_are_separate(student: Student) -> None:
    """Each playlist has a list of its own."""
    expect_own_list(student, "Playlist()", "songs")


@playlist_check("playlist", points=3, hint=mistakes.NOT_THE_SONG, subject="Playlist.add_song")
def test_add_song(student: Student) -> None:
    """`add_song` puts the song at the end of `songs`."""
    expect_method(student, "Playlist", "add_song")
    tried = student.run(playlist_of(HEATHENS, CLOSER) + "[song.title for song in playlist.songs]")
    hints: Hints = [
        (["Closer", "Heathens"], mistakes.SONGS_OUT_OF_ORDER),
        ([], "The list is still empty. Does `add_song` change the list that is stored on `self`?"),
    ]
    expect(tried, ["Heathens", "Closer"], hints=hints)
    expect_silence(tried)
    tried = student.run(THREE_SONGS + "[song.title for song in playlist.songs]")
    expect(tried, ["Closer", "Heathens", "Cold Water"], hint=mistakes.SONGS_OUT_OF_ORDER)


@playlist_check(
    "total",
    points=4,
    hint="Follow your sum by hand. What does it start from, and does each turn of the loop add "
    "a number? A song is not a number, but its duration is.",
    subject="Playlist.total_play_time",
)
def test_total(student: Student) -> None:
    """`total_play_time` returns the sum of the durations."""
    expect_method(student, "Playlist", "total_play_time")
    tried = student.run(THREE_SONGS + "playlist.total_play_time()")
    hints: Hints = {
        450: mistakes.SONG_MISSED,
        393: mistakes.SONG_MISSED,
        3: "That is the number of songs. Add up their durations.",
    }
    expect(tried, 633, hints=hints)
    expect_silence(tried)
    expect(student.run(playlist_of(HEATHENS, COLD_WATER) + "playlist.total_play_time()"), 393)
    expect_same_twice(student, THREE_SONGS + "playlist.total_play_time()")


@playlist_check("total", points=2, needs=test_total, subject="Playlist.total_play_time")
def test_total_of_nothing(student: Student) -> None:
    """An empty playlist's play time is 0."""
    tried = student.run("Playlist().total_play_time()")
    expect(tried, 0, hint="With no songs, the answer is still a number.")
    expect_silence(tried)


@playlist_check("display", points=3, subject="Playlist.display")
def test_display(student: Student) -> None:
    """`display` prints a line for each song, in order."""
    expect_method(student, "Playlist", "display")
    wrong = [
        (LINES[::-1], mistakes.SONGS_OUT_OF_ORDER),
        (LINES[1:], mistakes.SONG_MISSED),
        (LINES[:-1], mistakes.SONG_MISSED),
        ([*LINES, EMPTY_LINE], mistakes.EMPTY_WITH_SONGS),
        ([EMPTY_LINE, *LINES], mistakes.EMPTY_WITH_SONGS),
        ([EMPTY_LINE], mistakes.EMPTY_WITH_SONGS),
    ]
    expect_printed(
        student.run(THREE_SONGS + "playlist.display()"),
        "\n".join(LINES),
        hints={"\n".join(lines): mistake for lines, mistake in wrong},
        hint="Each song gets one line, the one that its `__str__` gives, and nothing else does.",
    )
    tried = student.run(playlist_of(COLD_WATER, HEATHENS) + "playlist.display()")
    expect_printed(tried, f"{LINES[2]}\n{LINES[1]}")
    expect_same_twice(student, playlist_of(CLOSER) + "playlist.display()")


@playlist_check("display", points=2, subject="Playlist.display")
def test_display_nothing(student: Student) -> None:
    """An empty playlist says that it is empty."""
    expect_method(student, "Playlist", "display")
    expect_printed(student.run("Playlist().display()"), EMPTY_LINE, hint=mistakes.EMPTY_LINE)


@check("display", points=2, needs=test_playlist_starts_empty, subject="Playlist")
def test_playlist_members(student: Student) -> None:
    """Playlist has the members of the class diagram, no more and no fewer."""
    expect_method(student, "Playlist", "display")
    expect_members(student, "Playlist()", ["songs", "add_song", "total_play_time", "display"])
