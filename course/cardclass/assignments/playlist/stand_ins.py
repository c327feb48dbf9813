"""Stand-ins for the members of Song and Playlist."""

import re
from functools import partial
from operator import attrgetter
from typing import Any

from cardclass.checking import check, worded

FACTS = ("title", "artist", "duration")
CLOSER_LINE = "Title: Closer Artist: Chainsmokers Duration(seconds): 240"
EMPTY_LINE = "The playlist is empty."


def line_for(*facts: object) -> str:
    """The lesson's line for Closer, with another song's facts in it."""
    instead = dict(zip(("Closer", "Chainsmokers", "240"), facts, strict=True))
    return re.sub("|".join(instead), lambda found: str(instead[found[0]]), CLOSER_LINE)


def _keep_facts(song: Any, title: str, artist: str, duration: int) -> None:
    for name, value in zip(FACTS, (title, artist, duration), strict=True):
        object.__setattr__(song, name, value)  # The class may be a frozen dataclass.


SONG = {
    "Song.__init__": _keep_facts,
    "Song.__str__": lambda song: worded(line_for(*attrgetter(*FACTS)(song))),
}
CLASSES = {
    **SONG,
    "Playlist.__init__": lambda playlist: setattr(playlist, "songs", []),
    "Playlist.add_song": lambda playlist, song: setattr(playlist, "songs", [*playlist.songs, song]),
    "Playlist.total_play_time": lambda playlist: sum(map(attrgetter("duration"), playlist.songs)),
    "Playlist.display": lambda playlist: print(*playlist.songs or [worded(EMPTY_LINE)], sep="\n"),
}

playlist_check = partial(check, stand_ins=CLASSES)
