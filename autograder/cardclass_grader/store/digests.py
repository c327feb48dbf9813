"""Short digests of files, by which a rerun knows what has changed."""

import hashlib
import os
import stat
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path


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
    """One of the files with their names, and one of their contents alone."""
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
