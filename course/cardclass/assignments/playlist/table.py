"""The Playlist table: a form in front of the student's menu."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from cardclass.checking import Finding, Setup, Student
from cardclass.tables import Control, Field, Game, Move, Refused, Screen, Talk, talk

from . import PLAYLIST

_ADD, _LIST, _TOTAL, _EXIT = "1", "2", "3", "4"
_SONG_FIELDS = (Field("Title"), Field("Artist"), Field("Seconds"))
_ANSWERS_A_SONG = 1 + len(_SONG_FIELDS)
_SONG_LINE = re.compile(r"title:? ?(.*?),? artist:? ?(.*?),? duration\D*?(-?\d{1,9})", re.I)


@dataclass
class Track:
    """A line of the listing. One that cannot be taken apart is all title."""

    title: str
    artist: str = ""
    seconds: int | None = None


class PlaylistGame(Game):
    program = PLAYLIST
    has_cards = False
    restart = "New playlist"
    controls = (Control("add", "Add song", _SONG_FIELDS), Control("exit", "Exit"))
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
        adding = [answer for song in songs for answer in (_ADD, *song)]
        leaving = [_EXIT] if moves and moves[-1].kind == "exit" else []
        answers = [*adding, _LIST, _TOTAL, *leaving]
        said = talk(self, student, setup, ("Song", "Playlist"), answers)
        opening, *replies = said.replies()
        # The menu comes again after every choice, in whatever words the student gave it.
        replies = [[line for line in reply if line not in opening] for reply in replies]
        if songs and not leaving:
            prompts = [line.text for line in said.prompts]
            start = len(adding) - _ANSWERS_A_SONG
            for at in range(start + 1, min(len(adding), len(prompts) - 1)):
                if replies[at] and prompts[at + 1] == prompts[at] != prompts[0]:
                    raise Refused(" ".join(replies[at]))
            # The list stays as it was, and so does the form, to be sent again after a mend.
            if fault := said.fault or _out_of_step(said, start, len(adding)):
                raise Refused(fault)
        listing, total, farewell = [*replies[len(adding) :], [], [], []][:3]
        picture = self.draw(
            "playlist",
            tracks=[_track(line) for line in listing] if songs else [],
            blank=[] if songs else listing,
            total=" ".join(total),
            seconds=_last_number(" ".join(total)),
            messages=farewell or ([] if songs else opening[:1]),
        )
        offered = ("add", "exit") if said.waiting and not leaving else ()
        return Screen(picture, offered=offered, conversation=said.lines, fault=said.fault)


def _out_of_step(said: Talk, start: int, end: int) -> Finding | None:
    """Whether adding a song takes other answers than the form has to give."""
    prompts = [line.text for line in said.prompts]
    if len(prompts) > end and prompts[start + 1] != prompts[0] == prompts[end]:
        return None
    return Finding(
        "Your program and this form are out of step.",
        hint="After choice 1 the form types a title, an artist and a duration, and then expects "
        "the menu. Open “What your program printed” to see what it asked instead.",
    )


def _track(line: str) -> Track:
    found = _SONG_LINE.fullmatch(line)
    return Track(found[1], found[2], int(found[3])) if found else Track(line)


def _last_number(line: str) -> int | None:
    found = re.search(r"(?<![\d.:])-?\d{1,12}$", line)
    return int(found[0]) if found else None
