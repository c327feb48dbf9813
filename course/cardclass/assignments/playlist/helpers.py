"""What the visible and the hidden checks of Playlist have in common."""

from collections.abc import Callable, Sequence
from functools import partial

from cardclass.assignments.playlist import PLAYLIST
from cardclass.assignments.playlist.mistakes import PRINTS_TOO
from cardclass.assignments.playlist.stand_ins import CLASSES
from cardclass.checking import (
    Diagnose,
    Names,
    Run,
    Setup,
    Student,
    Tried,
    check,
    expect_run,
    expect_wording,
    fail,
    sample_runs,
)

program_check = partial(check, stand_ins=CLASSES)

RUNS = sample_runs(PLAYLIST)
CLOSER = 'Song("Closer", "Chainsmokers", 240)'
HEATHENS = 'Song("Heathens", "Twenty One Pilots", 210)'
COLD_WATER = 'Song("Cold Water", "Major Lazer", 183)'


def playlist_of(*songs: str) -> str:
    """The lines that make `playlist` and add these songs."""
    return "playlist = Playlist()\n" + "".join(f"playlist.add_song({song})\n" for song in songs)


def expect_silence(tried: Tried) -> None:
    if printed := tried.printed.strip():
        fail(f"printed {printed.splitlines()[0]!r}, expected nothing", PRINTS_TOO, tried=tried.code)


def before_exit(*runs: Run) -> list[Run]:
    """The runs without their last choice, so that a faulty exit fails only its own check."""
    return [run.first(len(run.answers) - 1) for run in runs]


def expect_menu(
    student: Student, runs: Sequence[Run], about: Sequence[str], diagnose: Diagnose | None = None
) -> None:
    expect_run(student, runs, about=about, arguments=_afresh(student), diagnose=diagnose)


def expect_menu_wording(student: Student, runs: Sequence[Run], charged: Sequence[Run] = ()) -> None:
    expect_wording(student, runs, arguments=_afresh(student), charged=charged)


def _afresh(student: Student) -> Callable[[Names, Setup], Sequence[object]]:
    """Replaces any playlist made outside the program, which would keep the last run's songs."""

    def arguments(names: Names, setup: Setup) -> Sequence[object]:
        for name, value in list(student.names.items()):
            if type(value).__name__ == "Playlist":
                student.swap(name, student["Playlist"]())
        return ()

    return arguments
