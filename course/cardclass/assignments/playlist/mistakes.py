"""The mistakes that are particular to Playlist, and what a student is told about each."""

from cardclass.checking import Mistake

FACTS_MIXED_UP = Mistake(
    "A song's facts are mixed up",
    "The values come in the order title, artist, duration. Follow each one from its parameter "
    "to its attribute.",
)
EXAMPLE_TYPED_IN = Mistake(
    "Works only for the example",
    "It works for the lesson's song and not for this one. Every fact in the text has to come "
    "from an attribute of `self`, unchanged.",
)
SONGS_OUT_OF_ORDER = Mistake(
    "Songs in the wrong order",
    "Songs stay in the order in which they were added: a new one goes at the end.",
)
NOT_THE_SONG = Mistake(
    "Did not keep the Song object",
    "`songs` should be a list of the very `Song` objects that `add_song` was given, not of their "
    "titles or their text. Look at the second Park in {step:playlist}.",
)
REPEAT_DROPPED = Mistake(
    "Dropped a repeated song",
    "A playlist keeps every song that is added, and counts it each time, even the same one twice.",
)
PRINTS_TOO = Mistake(
    "Printed where nothing should be",
    "This should do its work without printing. Is there a print left over from testing?",
)
SONG_MISSED = Mistake(
    "Off by one: a song is missed",
    "One song is left out. Look at where your loop starts and stops: positions begin at 0, and "
    "`range` already stops before its end.",
)
EMPTY_LINE = Mistake(
    "The empty playlist's line",
    "With no songs there is one line to print, spelt as in {step:display}. Test for that case "
    "outside the loop, since a loop over an empty list never runs.",
)
EMPTY_WITH_SONGS = Mistake(
    "Says that a playlist with songs is empty",
    "The line about an empty playlist is only for one with no songs at all. Look at the test "
    "that leads to it.",
)
NOT_TRIMMED = Mistake(
    "An answer is not trimmed",
    "This answer has spaces in it. Trim them off before you look at it: see `strip()` in "
    "{step:menu}.",
)
SONG_NOT_KEPT = Mistake(
    "The new song is not in the playlist",
    "The song was typed in, but the playlist does not have it. Is it handed to `add_song`? And "
    "is the playlist made once, before the loop, and not again each time round?",
)
PLAYLIST_OUTSIDE = Mistake(
    "The playlist is made outside the program",
    "The second run began with the first run's song. Make the playlist inside `run_playlist`, "
    "so that each run gets a new one.",
)
ZERO_ACCEPTED = Mistake(
    "Accepted a duration of 0",
    "0 is made of digits, but it is not above 0. Look at the edge of your comparison.",
)
ASKED_AGAIN_ONCE = Mistake(
    "Did not keep asking",
    "A bad answer gets its line and the same question again, as often as it takes. An `if` asks "
    "again only once: that needs a loop.",
)
