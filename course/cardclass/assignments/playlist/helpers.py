"""What the visible and the hidden checks of Playlist have in common."""

from functools import partial

from cardclass.checking import Run, Tried, check, expect_printed, sample_runs

from . import PLAYLIST
from .mistakes import PRINTS_TOO
from .stand_ins import CLASSES

playlist_check = partial(check, stand_ins=CLASSES)

RUNS = sample_runs(PLAYLIST)
CLOSER = 'Song("Closer", "Chainsmokers", 240)'
HEATHENS = 'Song("Heathens", "Twenty One Pilots", 210)'
COLD_WATER = 'Song("Cold Water", "Major Lazer", 183)'


def playlist_of(*songs: str) -> str:
    """The lines that make `playlist` and add these songs."""
    return "playlist = Playlist()\n" + "".join(f"playlist.add_song({song})\n" for song in songs)


def expect_silence(tried: Tried) -> None:
    expect_printed(tried, "", hint=PRINTS_TOO)


def before_exit(*runs: Run) -> list[Run]:
    """The runs without their last choice, so that a faulty exit fails only its own check."""
    return [run.first(len(run.answers) - 1) for run in runs]
