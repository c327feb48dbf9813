"""What a check cell shows while an nbgrader without cardclass's settings runs the notebook.

The kernel's own names are not trusted. The saved notebook is marked as `cardclass grade` would
mark it, so that both give the same marks.
"""

from functools import cache
from pathlib import Path

from IPython.core.interactiveshell import InteractiveShell

from cardclass.errors import Unreadable
from cardclass.results import Report
from cardclass_grader.course.settings import load_settings
from cardclass_grader.sandbox.pool import mark_each


@cache
def autograde_report(assignment_id: str) -> Report:
    # Not the current folder, which the student's cells may have changed.
    folder = Path(InteractiveShell.instance().starting_dir)
    course_dir = next(
        (above for above in folder.parents if (above / "source" / assignment_id).is_dir()), None
    )
    files = [("", folder / f"{assignment_id}.ipynb")]
    limits = load_settings(course_dir).limits
    ((_, outcome),) = mark_each(assignment_id, course_dir, files, limits=limits, jobs=1)
    if isinstance(outcome, Unreadable):
        raise outcome
    return outcome
