"""Lists the files of a folder or a zip alike, within the course's limits."""

import io
import lzma
import os
import re
import shutil
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import IO

from cardclass.errors import CardclassError
from cardclass.limits import Limits

_CLUTTER = {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini", "site-packages"}
_UTF8_FLAG = 0x800
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, NotImplementedError)


@dataclass(frozen=True)
class DownloadedFile:
    #: The names of its folders, and its own.
    parts: tuple[str, ...]
    open: Callable[[], IO[bytes]]
    #: Why it may not be opened, if so.
    refusal: str = ""
    #: When it was last changed, in seconds.
    dated: float | None = None
    is_zipped: bool = False
    #: The folders down to the outermost Git repository that holds it, if any.
    repository: tuple[str, ...] = ()

    def __str__(self) -> str:
        return "/".join(self.parts) + (f" (refused: {self.refusal})" if self.refusal else "")

    @property
    def name(self) -> str:
        return self.parts[-1]

    def copy_to(self, target: Path) -> None:
        with self._opened() as source, target.open("wb") as copy:
            shutil.copyfileobj(source, copy)

    def beginning(self) -> str:
        """The text of a small file such as a receipt, or nothing if it cannot be read."""
        with suppress(CardclassError), self._opened() as source:
            return source.read(4096).decode("utf-8-sig", errors="replace")
        return ""

    @contextmanager
    def _opened(self) -> Iterator[IO[bytes]]:
        try:
            source = self.open()
        except (OSError, RuntimeError, *_DAMAGE):
            raise CardclassError(f"{self.name} is locked or damaged.") from None
        with source:
            try:
                yield source
            except _DAMAGE:
                raise CardclassError(f"{self.name} is damaged inside the zip.") from None


@contextmanager
def entries_of(path: Path, limits: Limits) -> Iterator[list[DownloadedFile]]:
    """The files in `path`, without the clutter that systems and editors leave."""
    if path.is_dir():
        yield _without_clutter(_in_folder(path))
        return
    if path.suffix.lower() in (".ipynb", ".py") and path.is_file():
        opener = partial(io.FileIO, path)
        yield [DownloadedFile((_readable(path.name),), opener, dated=path.stat().st_mtime)]
        return
    try:
        archive = zipfile.ZipFile(path)
    except OSError as error:
        raise CardclassError(f"Cannot read {path}: {error.strerror}. Check its path.") from None
    except (ValueError, *_DAMAGE):
        raise CardclassError(
            f"{path.name} is neither a folder nor a whole zip. If it is a download, fetch it again."
        ) from None
    with archive:
        _hold_to_limits(archive, path.name, limits)
        yield _without_clutter(_in_zip(archive))


def split_off_kit(
    entries: list[DownloadedFile],
) -> tuple[list[DownloadedFile], list[DownloadedFile]]:
    """The student's own files, and those of the students' bundle or a virtual environment."""
    folders = {e.parts[:-1] for e in entries if e.name == "pyvenv.cfg"}
    for entry in entries:
        if entry.parts[-2:] == ("cardclass", "__init__.py"):
            folders |= {entry.parts[:-1], (*entry.parts[:-2], "sample_io")}
    own, kit = list[DownloadedFile](), list[DownloadedFile]()
    for entry in entries:
        is_inside = any(entry.parts[: len(folder)] == folder for folder in folders if folder)
        (kit if is_inside and not entry.name.endswith(".ipynb") else own).append(entry)
    return own, kit


def _without_clutter(found: Iterator[DownloadedFile]) -> list[DownloadedFile]:
    entries = sorted(found, key=lambda entry: entry.parts)
    clones = {e.parts[: e.parts.index(".git")] for e in entries if ".git" in e.parts} - {()}
    kept = [
        entry
        for entry in entries
        if ".git" not in entry.parts[-1:]
        and (entry.refusal or not any(map(_is_clutter, entry.parts)))
    ]
    for at, entry in enumerate(kept if clones else ()):
        above = (entry.parts[:depth] for depth in range(len(entry.parts)))
        kept[at] = replace(entry, repository=next((each for each in above if each in clones), ()))
    return kept


def _is_clutter(name: str) -> bool:
    return name.startswith(".") or name in _CLUTTER


def _in_folder(root: Path) -> Iterator[DownloadedFile]:
    for folder, subfolders, files in os.walk(root):
        # Git's folder is listed, to show a clone, but never entered.
        clone = [".git"] if ".git" in subfolders else []
        subfolders[:] = [name for name in subfolders if not _is_clutter(name)]
        for name in (*clone, *subfolders, *files):
            path = Path(folder, name)
            parts = tuple(map(_readable, path.relative_to(root).parts))
            # A link could lead to a classmate's file or to the answers.
            refusal = "it is a link" if path.is_symlink() else ""
            if refusal or name in clone or path.is_file():
                dated = path.lstat().st_mtime
                yield DownloadedFile(parts, partial(io.FileIO, path), refusal, dated)


def _in_zip(archive: zipfile.ZipFile) -> Iterator[DownloadedFile]:
    for member in archive.infolist():
        name = _member_name(member).replace("\\", "/")
        if not name or name.endswith("/"):
            continue
        parts = tuple(part for part in name.split("/") if part not in ("", "."))
        outside = ".." in parts or re.match(r"/|[A-Za-z]:/", name)
        refusal = "it points outside its folder" if outside else ""
        if parts:
            yield DownloadedFile(parts, partial(archive.open, member), refusal, _date(member), True)


def _date(member: zipfile.ZipInfo) -> float | None:
    # A program that leaves the date out writes the first day that a zip can hold.
    with suppress(ValueError, OverflowError, OSError):
        return datetime(*member.date_time).timestamp() if member.date_time[0] > 1980 else None
    return None


def _member_name(member: zipfile.ZipInfo) -> str:
    name = member.filename
    # Many tools write UTF-8 without saying so, and zipfile then reads it as code page 437.
    if not member.flag_bits & _UTF8_FLAG:
        with suppress(UnicodeError):
            name = name.encode("cp437").decode("utf-8")
    return _readable(name)


def _readable(name: str) -> str:
    """The name with its accents composed, and without the bytes that are no characters."""
    data = name.encode("utf-8", errors="surrogateescape")
    try:
        return unicodedata.normalize("NFC", data.decode("utf-8"))
    except UnicodeDecodeError:
        return data.decode("latin-1")


def _hold_to_limits(archive: zipfile.ZipFile, name: str, limits: Limits) -> None:
    # zipfile never unpacks more than an entry's stated size, so the sum can be trusted.
    members = archive.infolist()
    if len(members) > limits.zip_entries:
        excess, setting = f"holds more than {limits.zip_entries:,} entries", "zip_entries"
    elif sum(member.file_size for member in members) > limits.zip_mb * 2**20:
        excess, setting = f"unpacks to more than {limits.zip_mb:,} MB", "zip_mb"
    else:
        return
    raise CardclassError(f"{name} {excess}. If that is right, raise the limit {setting}.")
