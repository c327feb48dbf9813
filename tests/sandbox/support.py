"""A tiny assignment of a course's own, so that the tests pay for the sandbox and little else."""

import time
from pathlib import Path

import psutil
import pytest

from cardclass.limits import Limits
from cardclass_grader.sandbox.pool import mark_each
from cardclass_grader.sandbox.system import PORTABLE, can_fork, confinement
from tests.samples import notebook_bytes

CHECKS = '''
from cardclass.checking import Assignment, Step, check, expect

ASSIGNMENT = Assignment("sums", "Sums", [Step("sums", "Sums", ["double", "square"])])


@check("sums")
def test_double_two(student):
    """Twice 2 is 4."""
    expect(student.run("double(2)"), 4)


@check("sums")
def test_double_five(student):
    """Twice 5 is 10."""
    expect(student.run("double(5)"), 10)


@check("sums")
def test_square(student):
    """3 squared is 9."""
    expect(student.run("square(3)"), 9)
'''
DOUBLE = "def double(n):\n    return 2 * n"
SQUARE = "def square(n):\n    return n * n"
QUICK = Limits(check_seconds=0.3, memory_mb=100, file_mb=2)

needs_fork = pytest.mark.skipif(not can_fork(), reason="there is no fork here")
needs_landlock = pytest.mark.skipif(
    not confinement().complete, reason="this kernel's Landlock is missing or old"
)


def make_course(folder):
    checks = folder / "source" / "sums" / "sums_checks.py"
    checks.parent.mkdir(parents=True)
    checks.write_text(CHECKS, encoding="utf-8")
    return folder


def hand_in(course, student, *cells):
    path = course / "submitted" / student / "sums.ipynb"
    path.parent.mkdir(parents=True, exist_ok=True)
    code_cells = [{"cell_type": "code", "source": cell} for cell in cells]
    path.write_bytes(notebook_bytes({"cells": code_cells}))
    return student, path


def with_spare(cell):
    """Right answers, with a cell between them."""
    return DOUBLE, cell, SQUARE


def with_double(statement):
    """Right answers, but `double` first runs a statement, on its second line."""
    return f"def double(n):\n    {statement}\n    return 2 * n", SQUARE


def mark_class(course, cells_by_student, *, limits=QUICK, portable=False, jobs=2):
    files = [hand_in(course, student, *cells) for student, cells in cells_by_student.items()]
    with pytest.MonkeyPatch.context() as patch:
        if portable:
            patch.setenv(PORTABLE, "1")
        return dict(mark_each("sums", course, files, limits=limits, jobs=jobs))


def cell_notes(report):
    """The notes on cells that did not run to their end."""
    return [note for note in report.notes if note.startswith("Cell ")]


def processes_in(folder):
    """The living processes whose working folder is, or was, inside `folder`."""
    return [
        process
        for process in psutil.process_iter(["cwd"])
        if process.info["cwd"] and Path(process.info["cwd"]).is_relative_to(folder)
    ]


def eventually(condition):
    deadline = time.monotonic() + 120
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return value
