"""Takes the lines of a printed playlist apart, by the songs that were typed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

#: A title, an artist and a duration, as they were typed.
Song = Sequence[str]

_BEFORE_TITLE = re.compile(r"title:? ?", re.IGNORECASE)
_BEFORE_ARTIST = re.compile(r",? artist:? ?", re.IGNORECASE)
_DURATION = re.compile(r",? duration\D*?(-?\d{1,9})", re.IGNORECASE)


@dataclass
class Track:
    """A line of the listing. One that does not show a song as it was typed is all title."""

    title: str
    artist: str = ""
    seconds: int | None = None


def tracks_of(listing: Sequence[str], songs: Sequence[Song]) -> tuple[list[Track], list[str]]:
    """The tracks, and the lines that are none."""
    tracks = []
    for at, line in enumerate(listing):
        # The song at the same place first, which it is unless the listing is wrong.
        found = (_track(line, songs[(at + step) % len(songs)]) for step in range(len(songs)))
        tracks.append(next(filter(None, found), Track(line)))
    # Once every song is there, any other line is no track.
    whole = [track for track in tracks if track.seconds is not None]
    if len(whole) < len(songs):
        return tracks, []
    return whole, [track.title for track in tracks if track.seconds is None]


def _track(line: str, song: Song) -> Track | None:
    title, artist, _ = song
    at = 0
    for label, typed in ((_BEFORE_TITLE, title), (_BEFORE_ARTIST, artist)):
        # A printed line has single spaces and straight apostrophes, whatever was typed.
        printed = " ".join(typed.replace("’", "'").replace("‘", "'").split())
        found = label.match(line, at)
        if not (found and line.startswith(printed, found.end())):
            return None
        at = found.end() + len(printed)
    duration = _DURATION.fullmatch(line, at)
    return Track(title.strip(), artist.strip(), int(duration[1])) if duration else None
