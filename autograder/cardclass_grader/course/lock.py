"""One run at a time changes a course."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from cardclass.errors import CardclassError
from cardclass_grader.course.configuration import CONFIG_NAME
from cardclass_grader.course.files import explaining_disk_errors
from cardclass_grader.course.layout import Course
from cardclass_grader.course.settings import SETTINGS_FILE

PATIENCE_SECONDS = 30
_IN_A_NEW_COURSE = {CONFIG_NAME, SETTINGS_FILE, ".git", ".ipynb_checkpoints", ".DS_Store"}


@contextmanager
def changing(course: Course) -> Iterator[Path]:
    """Hold the course, and yield an empty scratch folder on the course's own disk.

    The system frees the lock when its process dies, so a killed run leaves none behind.
    """
    with explaining_disk_errors(course.root), shared_with_the_group(course):
        close_if_new(course)
        course.work_folder.mkdir(exist_ok=True)
        (course.work_folder / "lock").touch()
        lock = FileLock(course.work_folder / "lock")
        _wait_for(lock, course)
        scratch = course.work_folder / "scratch"
        try:
            shutil.rmtree(scratch, ignore_errors=True)
            scratch.mkdir(exist_ok=True)
            yield scratch
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
            lock.release()


def close_if_new(course: Course) -> None:
    """Keep other accounts out of a new course, which will hold the answers. One in use stays."""
    course.root.mkdir(parents=True, exist_ok=True)
    if _IN_A_NEW_COURSE.issuperset(path.name for path in course.root.iterdir()):
        with suppress(PermissionError):  # It is another's folder. `init` says who can read it.
            # With the 2, what a colleague adds belongs to the folder's group too.
            course.root.chmod(0o2770 if course.options.get("groupshared") else 0o700)


@contextmanager
def shared_with_the_group(course: Course) -> Iterator[None]:
    """nbgrader's `groupshared` promises that the whole group can use every file and folder."""
    before = os.umask(0o077)
    os.umask(before & ~0o070 if course.options.get("groupshared") else before)
    try:
        yield
    finally:
        os.umask(before)


def _wait_for(lock: FileLock, course: Course) -> None:
    try:
        lock.acquire(timeout=0)
    except Timeout:
        print(f"Waiting for another run of cardclass in {course.root}.", file=sys.stderr)
        try:
            lock.acquire(timeout=PATIENCE_SECONDS)
        except Timeout:
            raise CardclassError(
                f"Another run of cardclass is still working in {course.root}. "
                "Try again when it has finished."
            ) from None
