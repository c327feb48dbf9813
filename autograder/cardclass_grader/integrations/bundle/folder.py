"""Gathers the files of a release, and writes them as a zip or into a folder."""

import hashlib
import io
import zipfile
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from cardclass.errors import CardclassError
from cardclass_grader.course.files import draft_of, write_whole

#: The content of each file, by its path from the top, with forward slashes.
Files = dict[str, bytes]

#: Lists what was written, by which the next release knows its own files.
_RECORD = ".cardclass-release.json"
#: Beside that: what git, GitHub Pages and file managers keep in a folder.
_LEFT_ALONE = {_RECORD, ".git", "CNAME", ".DS_Store", "Thumbs.db", "desktop.ini"}


class _ReleaseRecord(BaseModel):
    format: Literal[1] = 1
    files: list[str]


def read_files(folder: Path, top: str, is_wanted: Callable[[str], object]) -> Files:
    """Those below `folder` whose names from there are wanted, each with `top` before its name."""
    names = (path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    return {top + name: (folder / name).read_bytes() for name in sorted(names) if is_wanted(name)}


def zipped(files: Files, executable: Collection[str] = ()) -> bytes:
    """The same files always give the same bytes, since ZipInfo has a fixed date."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in sorted(files):
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, so that the mode below counts.
            entry.external_attr = (0o100755 if name in executable else 0o100644) << 16
            archive.writestr(entry, files[name], zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def require_replaceable(folder: Path, coming: Collection[str] = ()) -> set[str]:
    """Returns the entries of the folder's files. Each is on record, or among those `coming`."""
    ours = {*coming, *_on_record(folder)}
    # A run that is killed leaves the draft of a file that it has put on record.
    drafts = {
        draft_of(Path(name)) for name in (_RECORD, *(each.split(" ", 1)[-1] for each in ours))
    }
    names = (name for name in _files_in(folder) if Path(name) not in drafts)
    found = {_entry(name, (folder / name).read_bytes()): name for name in names}
    # Whatever else is in the folder would be handed out too, and may be somebody's work.
    if others := [name for entry, name in found.items() if entry not in ours]:
        raise CardclassError(
            f"{folder} holds {others[0]}, which is not as `cardclass release` wrote it. "
            "Move it away, or name a new or empty folder."
        )
    return set(found)


def write_release(folder: Path, files: Files) -> None:
    """Over an earlier release, but never over anything else."""
    new = {_entry(name, content) for name, content in files.items()}
    old = require_replaceable(folder, new)
    # Old and new are both on record meanwhile, so that a run that is stopped can be repeated.
    _record(folder, old | new)
    for name in set(_files_in(folder)) - files.keys():
        (folder / name).unlink()
        with suppress(OSError):  # at the first folder that still holds something
            for above in Path(name).parents[:-1]:
                (folder / above).rmdir()
    for name, content in files.items():
        write_whole(folder / name, content)
    _record(folder, new)


def _on_record(folder: Path) -> list[str]:
    try:
        return _ReleaseRecord.model_validate_json((folder / _RECORD).read_bytes()).files
    except (FileNotFoundError, ValidationError):
        return []


def _record(folder: Path, entries: set[str]) -> None:
    write_whole(folder / _RECORD, _ReleaseRecord(files=sorted(entries)).model_dump_json())


def _files_in(folder: Path) -> list[str]:
    names = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if not path.is_dir())
    return [name.as_posix() for name in names if _LEFT_ALONE.isdisjoint(name.parts)]


def _entry(name: str, content: bytes) -> str:
    return f"{hashlib.sha256(content).hexdigest()[:16]} {name}"
