"""Lists and digests files, and writes them whole or not at all."""

import errno
import hashlib
import os
import stat
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from cardclass.errors import CardclassError

NOTHING_LOST = "and run the same command again: it carries on where it stopped"


def files_in(folder: Path) -> dict[str, Path]:
    """The ordinary files below a folder, by their names from there.

    Links are left out, since one that a student made could lead to the answers. So are what
    editors and systems leave behind, such as .ipynb_checkpoints and __MACOSX.
    """
    found = {}
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith((".", "__"))]
        above = Path(parent)
        prefix = "".join(f"{part}/" for part in above.parts[len(folder.parts) :])
        for name in names:
            if not name.startswith(".") and stat.S_ISREG((above / name).lstat().st_mode):
                found[prefix + name] = above / name
    return dict(sorted(found.items()))


def digest_files(files: Mapping[str, Path]) -> str:
    return digests_of(files)[0]


def digests_of(files: Mapping[str, Path]) -> tuple[str, str]:
    """A digest of the files with their names, and one of their contents alone."""
    each = {name: _digest_file(files[name]) for name in sorted(files)}
    return digest(part for pair in each.items() for part in pair), digest(sorted(each.values()))


def digest(parts: Iterable[object]) -> str:
    return hashlib.sha256(ascii(list(parts)).encode()).hexdigest()[:32]


def _digest_file(path: Path) -> str:
    # Not hashlib.file_digest, whose large buffer costs more than a small file does.
    hashed = hashlib.sha256()
    # One file that may not be read makes one student unreadable, and must not stop the class.
    with suppress(PermissionError), path.open("rb", buffering=0) as file:
        while piece := file.read(65_536):
            hashed.update(piece)
    return hashed.hexdigest()


def write_whole(path: Path, content: str | bytes) -> None:
    """Afterwards the file holds either all of the new content, or all of the old."""
    # A lone surrogate can come from a student's notebook, or from a file's name.
    data = content.encode("utf-8", "replace") if isinstance(content, str) else content
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = draft_of(path)
    try:
        draft.write_bytes(data)
        draft.replace(path)
    except OSError:
        draft.unlink(missing_ok=True)
        raise


def draft_of(path: Path) -> Path:
    return path.with_name(f".{path.name}.part")


def disk_full(place: object) -> CardclassError:
    return CardclassError(f"The disk is full at {place}. Free some space, {NOTHING_LOST}.")


@contextmanager
def explaining_disk_errors(root: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        place = os.fsdecode(error.filename2 or error.filename or root)
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise disk_full(place) from error
        if isinstance(error, PermissionError) and place.lower().endswith((".csv", ".xlsx")):
            raise CardclassError(
                f"Could not write {place}. If it is open in Excel, close it; if not, check its "
                f"permissions, {NOTHING_LOST}."
            ) from error
        raise CardclassError(
            f"Could not use {place}: {error.strerror or error}. Mend that, {NOTHING_LOST}."
        ) from error
