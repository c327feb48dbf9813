"""One run at a time changes a course."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from cardclass.errors import CardclassError
from cardclass_grader.course.files import explaining_disk_errors
from cardclass_grader.course.layout import Course

PATIENCE_SECONDS = 30


@contextmanager
def changing(course: Course) -> Iterator[Path]:
    """Hold the course, and yield an empty scratch folder on the course's own disk.

    The system frees the lock when its process dies, so a killed run leaves none behind.
    """
    with explaining_disk_errors(course.root), shared_with_the_group(course):
        # A new course is closed to other accounts, since it holds the answers.
        mode = 0o770 if course.options.get("groupshared") else 0o700
        course.root.mkdir(mode, parents=True, exist_ok=True)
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
