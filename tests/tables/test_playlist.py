import pytest

from tests.tables.support import drawer, play, shown, table_of
from tests.tables.wrong_rules import ALWAYS_EMPTY

CLOSER = ("add", "Closer", "Chainsmokers", "240")
HELLO = ("add", "Hello", "Adele", "295")


def test_songs_are_listed_with_their_total():
    table = table_of("playlist")
    assert "The playlist is empty." in shown(table)
    text = play(table, CLOSER, HELLO)
    assert "8:55 Total play time: 535 1 Closer Chainsmokers 4:00 2 Hello Adele 4:55" in text
    assert "Thank you. Bye!" in play(table, "exit")
    assert not table.screen.offered


def test_a_song_that_the_program_turns_down_is_not_added():
    table = table_of("playlist")
    play(table, CLOSER)
    assert "Please enter a whole number of seconds." in play(table, ("add", "A", "B", "0"))
    assert "Please type something." in play(table, ("add", "", "B", "4"))
    assert "Please type something." in play(table, ("add", "A", " ", "4"))
    assert "Total play time: 535" in play(table, HELLO)


def test_an_exception_leaves_the_list_in_view():
    table = table_of("playlist", ("answer.isdecimal() and int(answer) > 0", "int(answer) > 0"))
    text = play(table, CLOSER, ("add", "A", "B", "long"))
    assert "Closer" in text and "ValueError" in text and "if int(answer) > 0:" in text


def test_a_wrong_total_shows():
    table = table_of("playlist", ("total += song.duration", "total = song.duration"))
    assert "Total play time: 295" in play(table, CLOSER, HELLO)


def test_other_wording_is_shown_as_it_is():
    table = table_of(
        "playlist",
        (
            "Title: {self.title} Artist: {self.artist} Duration(seconds):",
            "{self.title} by {self.artist}",
        ),
        ("Please enter your choice:", "> "),
        ("2 - List all songs", "2) list"),
    )
    assert "Total play time: 240 1 Closer by Chainsmokers 240 A picture" in play(table, CLOSER)


def test_a_program_that_asks_something_else_is_said_to():
    table = table_of(
        "playlist", ("duration = ask_duration()", 'duration = ask_duration(); input("Year? ")')
    )
    assert "out of step" in play(table, CLOSER)


def test_a_playlist_in_a_global_variable_is_not_filled_again_by_every_replay():
    table = table_of(
        "playlist",
        ("    playlist = Playlist()\n", ""),
        ("def run_playlist", "playlist = Playlist()\ndef run_playlist"),
    )
    assert "Total play time: 535" in play(table, CLOSER, HELLO)


def test_a_long_playlist_is_not_taken_for_a_loop_without_end():
    table = table_of("playlist")
    play(table, CLOSER)
    table.moves *= 700
    assert "Total play time: 168240" in play(table, CLOSER)


@pytest.mark.parametrize(
    ("title", "artist"),
    [
        ("Con Artist", "Bob"),
        ("A Artist: B", "C Duration(seconds): 5"),
        ("Title: x", "The Artist, duration 3"),
        ("Don’t", "1 - Add a new song"),
    ],
)
def test_a_song_is_shown_as_it_was_typed(title, artist):
    table = table_of("playlist")
    play(table, CLOSER, ("add", title, artist, "61"))
    assert f">{title}</b>" in table.screen.picture and f">{artist}</span>" in table.screen.picture
    assert "1:01" in shown(table)


def test_a_title_and_an_artist_that_are_mixed_up_show():
    table = table_of("playlist", ("Song(title, artist,", "Song(artist, title,"))
    assert "Title: Chainsmokers Artist: Closer" in play(table, CLOSER)


@pytest.mark.parametrize(
    ("edit", "seconds", "last_lines"),
    [
        (("self.songs.append(song)", 'print("adding"); 1 / 0'), "1", ["adding"]),
        (("duration = ask_duration()", 'ask_duration(); input("Year?")'), "1", ["Year?"]),
        (
            ("Please enter a whole number of seconds.", "No."),
            "0",
            ["No.", "Duration (seconds):"],
        ),
    ],
    ids=["crashes", "asks something else", "refuses"],
)
def test_the_drawer_shows_the_run_that_went_wrong(edit, seconds, last_lines):
    table = table_of("playlist", edit)
    play(table, ("add", "A", "B", seconds))
    assert drawer(table)[-len(last_lines) :] == last_lines


@pytest.mark.parametrize(
    "line", ["total += song.duration", "self.title = title", "playlist.display()", "print(song)"]
)
def test_a_debugging_line_shows_in_the_drawer_only(line):
    table = table_of("playlist", (line, f'{line}; print("got to", 7)'))
    assert play(table, CLOSER) == play(table_of("playlist"), CLOSER)
    assert "got to 7" in drawer(table)


@pytest.mark.parametrize("words", ["The playlist is empty.", "Playlist is empty"])
def test_a_line_that_display_should_not_print_shows(words):
    table = table_of("playlist", ALWAYS_EMPTY, ("The playlist is empty.", words))
    assert f"1 Closer Chainsmokers 4:00 {words}" in play(table, CLOSER)
