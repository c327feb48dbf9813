"""The Playlist table: a form in front of the student's menu."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from cardclass.checking import Finding, Line, Setup, Student, sample_runs
from cardclass.tables import Control, Field, Game, Move, Refused, Screen, Talk, talk

from . import PLAYLIST

_ADD, _LIST, _TOTAL, _EXIT = "1", "2", "3", "4"
_SONG_FIELDS = (Field("Title"), Field("Artist"), Field("Seconds"))
_ANSWERS_A_SONG = 1 + len(_SONG_FIELDS)
_HARMLESS_SONG = ("Song", "Singer", "60")
#: The menu calls these, and by the lesson they print nothing. So what they print is for debugging.
_SILENT = ("Song.", "Playlist.__init__", "Playlist.add_song", "Playlist.total_play_time")

#: A title, an artist and a duration, as they were typed.
Song = Sequence[str]

_BEFORE_TITLE = re.compile(r"title:? ?", re.IGNORECASE)
_BEFORE_ARTIST = re.compile(r",? artist:? ?", re.IGNORECASE)
_DURATION = re.compile(r",? duration\D*?(-?\d{1,9})", re.IGNORECASE)


class PlaylistGame(Game):
    program = PLAYLIST
    has_cards = False
    restart = "New playlist"
    controls = (
        Control("add", "Add song", _SONG_FIELDS, stands_alone=True),
        Control("exit", "Exit"),
    )
    # What the menu calls, so that the table can name the step to finish.
    steps = {
        "Song.__str__": "song-text",
        "Playlist.add_song": "playlist",
        "Playlist.total_play_time": "total",
        "Playlist.display": "display",
        "ask_text": "bad-answers",
        "ask_duration": "bad-answers",
    }

    def play(self, student: Student, setup: Setup, moves: Sequence[Move]) -> Screen:
        songs = [move.typed for move in moves if move.kind == "add"]
        leaving = bool(moves) and moves[-1].kind == "exit"
        said = self._talk(student, setup, songs, [_LIST, _TOTAL, *[_EXIT] * leaving])
        if songs and not leaving and not _took(said, len(songs)):
            return self._not_taken(student, setup, songs)
        return self._screen(said, songs, leaving)

    def _talk(
        self, student: Student, setup: Setup, songs: Sequence[Song], then: Sequence[str] = ()
    ) -> Talk:
        adding = [answer for song in songs for answer in (_ADD, *song)]
        return talk(self, student, setup, ("Song", "Playlist"), [*adding, *then])

    def _not_taken(self, student: Student, setup: Setup, songs: Sequence[Song]) -> Screen:
        """The last song was turned down, or else the program cannot take any song."""
        said, earlier = self._talk(student, setup, songs), songs[:-1]
        harmless = self._talk(student, setup, [*earlier, _HARMLESS_SONG])
        if _took(harmless, len(songs)) and (complaint := _complaint(said, harmless, len(earlier))):
            raise Refused(complaint, said.lines)
        out_of_step = Finding(
            "Your program and this form are out of step.",
            hint="After choice 1 the form types a title, an artist and a duration, and then "
            "expects the menu. Open “What your program printed” to see what it asked instead.",
        )
        before = self._screen(self._talk(student, setup, earlier, [_LIST, _TOTAL]), earlier, False)
        return replace(before, offered=(), conversation=said.lines, fault=said.fault or out_of_step)

    def _screen(self, said: Talk, songs: Sequence[Song], leaving: bool) -> Screen:
        opening, *replies = _replies(said)
        listing, total, farewell = [*replies[len(songs) * _ANSWERS_A_SONG :], [], [], []][:3]
        # Anything else that was printed beside the list or the total stays in the drawer.
        displayed = [line for line in listing if said.printed_by.get(line) == "Playlist.display"]
        listing = displayed or listing
        total = _usual(total)
        tracks, others = _tracks_of(listing, songs) if songs else ([], listing)
        picture = self.draw(
            "playlist",
            tracks=tracks,
            others=_like_the_samples(others) if songs else _usual(others),
            total=" ".join(total),
            seconds=_last_number(" ".join(total)),
            messages=_usual(farewell) or ([] if songs else _usual(opening)[:1]),
        )
        offered = ("add", "exit") if said.waiting and not leaving else ()
        return Screen(picture, offered=offered, conversation=said.lines, fault=said.fault)


def _replies(said: Talk) -> list[list[str]]:
    """The opening, and what each answer brought apart from the menu and debugging lines."""
    opening, *replies = (
        [line for line in reply if not said.printed_by.get(line, "").startswith(_SILENT)]
        for reply in said.replies()
    )
    # The menu comes again after every choice, in whatever words the student gave it.
    return [opening, *([line for line in reply if line not in opening] for reply in replies)]


def _usual(lines: list[str]) -> list[str]:
    """Those like a line of the sample runs, or all of them if none is."""
    return _like_the_samples(lines) or lines


def _like_the_samples(lines: list[str]) -> list[str]:
    runs = sample_runs(PLAYLIST)
    return [line for line in lines if runs.wording_of(Line(line))]


def _took(said: Talk, count: int) -> bool:
    """Whether song `count` was asked for in three questions, and then the menu came again."""
    prompts, end = [line.text for line in said.prompts], count * _ANSWERS_A_SONG
    questions = prompts[end - len(_SONG_FIELDS) : end]
    return len(prompts) > end and prompts[end] == prompts[0] and prompts[0] not in questions


def _complaint(said: Talk, harmless: Talk, earlier: int) -> str:
    """What the program said where it first asked something else than for a harmless song."""
    pairs = list(zip(said.prompts, harmless.prompts, strict=False))
    for at in range(earlier * _ANSWERS_A_SONG + 1, len(pairs)):
        asked, usual = pairs[at]
        if asked.text != usual.text:
            return " ".join(_replies(said)[at]) or f"Your program asked: {asked.text}"
    return ""


def _last_number(line: str) -> int | None:
    found = re.search(r"(?<![\d.:])-?\d{1,12}$", line)
    return int(found[0]) if found else None


@dataclass
class Track:
    """A line of the listing. One that does not show a song as it was typed is all title."""

    title: str
    artist: str = ""
    seconds: int | None = None


def _tracks_of(listing: Sequence[str], songs: Sequence[Song]) -> tuple[list[Track], list[str]]:
    """The lines of a printed playlist, taken apart by the typed songs, and any other lines."""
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
