"""The classes again, with other songs and other broken volume controls."""

from cardclass.assignments.playlist import mistakes
from cardclass.assignments.playlist.stand_ins import FACTS, SONG, line_for, playlist_check
from cardclass.assignments.playlist.test_classes import playlist_of
from cardclass.assignments.playlist.test_own_test import EDGE_NOT_TESTED, volume_class
from cardclass.checking import Student, check, expect, expect_catches, expect_printed

SONGS = [
    ("Zebra Crossing", "The Walkers", 95),
    ("after the rain", "MC McKay", 3601),
    ("7", "Zoë", 1),
]
ZEBRA, RAIN, SEVEN = (f"Song{facts}" for facts in SONGS)


@check("song", needs="song_keeps_facts", subject="Song")
def test_any_song_keeps_facts(student: Student) -> None:
    """Any song keeps its facts just as they were given."""
    for facts in SONGS:
        for name, value in zip(FACTS, facts, strict=True):
            expect(student.run(f"Song{facts}.{name}"), value)


@check("song-text", needs="song_text", subject="Song.__str__", stand_ins=SONG)
def test_any_song_text(student: Student) -> None:
    """Any song's line holds that song's own facts."""
    for facts in SONGS:
        expect(student.run(f"str(Song{facts})"), line_for(*facts), hint=mistakes.EXAMPLE_TYPED_IN)


@playlist_check("playlist", needs="add_song", subject="Playlist.add_song")
def test_same_song_twice(student: Student) -> None:
    """A song that is added twice is there twice."""
    code = f"seven = {SEVEN}\n" + playlist_of("seven", ZEBRA, "seven", SEVEN)
    tried = student.run(code + "[song.title for song in playlist.songs]")
    expect(tried, ["7", "Zebra Crossing", "7", "7"], hint=mistakes.REPEAT_DROPPED)


@playlist_check("total", needs="total", subject="Playlist.total_play_time")
def test_any_total(student: Student) -> None:
    """The play time is right for one song, and for many with repeats."""
    for songs, seconds in [([SEVEN], 1), ([ZEBRA, RAIN, ZEBRA, SEVEN, ZEBRA], 3887)]:
        tried = student.run(playlist_of(*songs) + "playlist.total_play_time()")
        hint = "Every song in `songs` counts, however many there are."
        expect(tried, seconds, hints={3697: mistakes.REPEAT_DROPPED}, hint=hint)


@playlist_check("total", needs="total", subject="Playlist.total_play_time")
def test_total_again(student: Student) -> None:
    """Asking for the play time changes nothing."""
    code = playlist_of(RAIN, ZEBRA) + f"playlist.total_play_time()\nplaylist.add_song({SEVEN})\n"
    tried = student.run(code + "playlist.total_play_time()")
    expect(tried, 3697)


@playlist_check("display", needs="display", subject="Playlist.display")
def test_any_display(student: Student) -> None:
    """Any playlist displays all its songs, as often as it is asked."""
    for songs in [SONGS[:1], [*SONGS, SONGS[0]]]:
        code = playlist_of(*(f"Song{facts}" for facts in songs))
        expect_printed(
            student.run(code + "playlist.display()\nplaylist.display()"),
            "\n".join(line_for(*facts) for facts in songs * 2),
            hint="Only a playlist with no songs is empty, and displaying leaves `songs` as it was.",
        )


@check("own-test", needs="own_test_catches_edges")
def test_own_test_catches_near_misses(student: Student) -> None:
    """Your test catches a Volume whose edge is off by one."""
    broken = {
        "stops at 9": volume_class(top=9),
        "stops at 11": volume_class(top=11),
        "stops at 1": volume_class(bottom=1),
        "stops at -1": volume_class(bottom=-1),
    }
    expect_catches(student, "test_volume", broken, EDGE_NOT_TESTED)
