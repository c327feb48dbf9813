"""One run at a time changes a course."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from cardclass.errors import CardclassError
from cardclass_grader.store.layout import Course
from cardclass_grader.store.storage import explaining_disk_errors

PATIENCE_SECONDS = 30


@contextmanager
def changing(course: Course) -> Iterator[Path]:
    """Hold the course, and yield an empty scratch folder on the course's own disk.

    The system frees the lock when its process dies, so a killed run leaves none behind.
    """
    with explaining_disk_errors(course.root):
        course.store.mkdir(parents=True, exist_ok=True)
        lock = FileLock(course.store / "lock")
        _wait_for(lock, course)
        scratch = course.store / "scratch"
        try:
            shutil.rmtree(scratch, ignore_errors=True)
            scratch.mkdir(exist_ok=True)
            yield scratch
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
            lock.release()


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
