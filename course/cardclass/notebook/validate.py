"""A check cell under nbgrader's Validate.

Validate fails a cell whose value is below its points, which include the hidden checks. So here a
cell has no value, and fails by writing to standard error, which Validate shows to the student.
"""

import os
import sys

from cardclass.feedback.display.text import step_text
from cardclass.notebook.shell import Shown
from cardclass.results import Report


class _NoValue(Shown):
    def _ipython_display_(self) -> None:
        pass


def is_validating() -> bool:
    return os.environ.get("NBGRADER_EXECUTION") == "validate"


def validated(report: Report, step: str) -> Shown:
    if any(result.status != "passed" for result in report.of_step(step)):
        print(step_text(report, step), *report.flags, sep="\n", file=sys.stderr, flush=True)
    return _NoValue("", "")
