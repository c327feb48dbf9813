from .song import Song
from .collection import Playlist

__all__ = ["Song", "Playlist"]
