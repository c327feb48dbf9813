"""Writing files so that a run that is killed, or a full disk, never leaves half of one."""

import errno
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from cardclass.errors import CardclassError

FORMAT = 1
NOTHING_LOST = "and run the same command again: it carries on where it stopped"


def write_whole(path: Path, content: str | bytes) -> None:
    """Afterwards the file holds either all of the new content, or all of the old."""
    # A lone surrogate can come from a student's notebook, or from a file's name.
    data = content.encode("utf-8", "replace") if isinstance(content, str) else content
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.part")
    try:
        draft.write_bytes(data)
        draft.replace(path)
    except OSError:
        draft.unlink(missing_ok=True)
        raise


def write_json(path: Path, data: dict[str, Any]) -> None:
    """`data` may hold data classes."""
    write_whole(path, json.dumps({"format": FORMAT, **data}, default=vars))


def read_json(path: Path) -> dict[str, Any]:
    """Empty if the file is absent or damaged: grading again makes it anew."""
    try:
        data = json.loads(path.read_bytes())
    except (FileNotFoundError, ValueError):
        return {}
    if not isinstance(data, dict) or not isinstance(data.get("format"), int):
        return {}
    if data.pop("format") > FORMAT:
        raise CardclassError(f"{path} was written by a newer cardclass. Upgrade cardclass.")
    return data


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
