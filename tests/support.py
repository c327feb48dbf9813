"""Ways for tests to mark work and to run the real command."""

import shutil
import sqlite3
import subprocess
import sysconfig
from contextlib import closing
from functools import cache
from pathlib import Path

from click.testing import CliRunner

from cardclass.cli import cardclass as command_line
from cardclass.marking.files import mark_submission
from cardclass.runtime.reader import parse_submission
from cardclass_grader.course.suites import full_suite
from tests.samples import answer_code, notebook_bytes, worked_notebook

ROOT = Path(__file__).parent.parent
CARDCLASS = shutil.which("cardclass", path=sysconfig.get_path("scripts"))

suite_of = cache(full_suite)


def answer(assignment, *edits):
    code = answer_code(worked_notebook(assignment))
    for right, wrong in edits:
        assert right in code
        code = code.replace(right, wrong, 1)
    return code


def mark(assignment, work):
    """The report, hidden checks included, on a notebook (a dict) or on Python code (a str)."""
    if isinstance(work, str):
        submission = parse_submission(work.encode(), "work.py")
    else:
        submission = parse_submission(notebook_bytes(work), "work.ipynb")
    suite = suite_of(assignment) if isinstance(assignment, str) else assignment
    return mark_submission(suite, submission)


def lost(report):
    return [result for result in report.results if result.points and result.status != "passed"]


def lost_besides_games(report):
    return [result for result in lost(report) if not result.id.startswith("whole_")]


def use_the_public_seed(course):
    """So that wrong work gets the same marks in every run of the tests."""
    with closing(sqlite3.connect(course / "cardclass.db")) as db, db:
        db.execute("UPDATE games SET seed = ''")


def cardclass(*arguments, stdin=b"", **options):
    """Run the installed command. Its output comes back as bytes."""
    command = [CARDCLASS, *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True, timeout=300, **options)


def run(*arguments, status=None):
    """Run a command in this process, which is faster and can be patched. Returns what it said."""
    result = CliRunner().invoke(command_line, list(map(str, arguments)), catch_exceptions=False)
    assert status in (None, result.exit_code), result.output
    return result.output
