"""Remembers whether an assignment was first graded before a slip's cost had a limit."""

import glob
from pathlib import Path

from cardclass_grader.store.layout import Course
from cardclass_grader.store.records import Records
from cardclass_grader.store.storage import read_json, write_json

_MARKER = "slips.json"


def predates_the_limit(root: Path, assignment_id: str, besides: str | None = None) -> bool:
    """If so, its marks stay as they were until the course sets `most_per_slip`."""
    stored = _stored(root, assignment_id)
    graded = root.glob(f"autograded/*/{glob.escape(assignment_id)}")
    is_graded = any(folder.parent.name != besides for folder in graded)
    return not read_json(stored / _MARKER) and (is_graded or any(stored.glob("records/*")))


def note_the_limit(root: Path, assignment_id: str, besides: str | None = None) -> None:
    """Before the first grading, so that later runs do not take it for an older version's.

    `besides` is the student whom nbgrader is about to grade, and has made a folder for already.
    """
    marker = _stored(root, assignment_id) / _MARKER
    if not (read_json(marker) or predates_the_limit(root, assignment_id, besides)):
        write_json(marker, {"limited": True})


def _stored(root: Path, assignment_id: str) -> Path:
    # Without nbgrader's configuration, which a worker would be slow to read.
    return Records(Course(root, {}), assignment_id).folder
