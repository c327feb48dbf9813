"""Keeps code that nobody wrote on purpose from changing a person's files."""

import os
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from functools import cache
from pathlib import Path
from typing import Any

WRITE_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
#: Each audit event by which a file could be lost, with how many of its arguments are paths.
_CHANGES = {"open": 1, "os.remove": 1, "os.rename": 2}

_thread = threading.local()


@contextmanager
def in_a_scratch_folder() -> Iterator[None]:
    """For a while, the current folder is a new one, and this thread can write nowhere else."""
    _install()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name, chdir(name):
        before, tempfile.tempdir = tempfile.tempdir, name
        _thread.folder = Path(name).resolve()
        try:
            yield
        finally:
            _thread.folder, tempfile.tempdir = None, before


@cache
def _install() -> None:
    sys.addaudithook(_refuse_other_folders)


def _refuse_other_folders(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in _CHANGES or not (folder := getattr(_thread, "folder", None)):
        return
    if event == "open" and not arguments[2] & WRITE_FLAGS:
        return
    for path in arguments[: _CHANGES[event]]:
        if not isinstance(path, int) and not Path(os.fsdecode(path)).resolve().is_relative_to(
            folder
        ):
            raise PermissionError(f"{path!r} is not written to while edits are tried")
