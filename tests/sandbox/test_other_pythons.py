"""A course may name other Pythons, and each notebook is marked with the one that fits it."""

import json
import os
import sys
import venv

import pytest

from cardclass.errors import CardclassError
from cardclass.limits import Limits
from cardclass_grader.sandbox.launch import (
    THIS_PYTHON,
    Interpreter,
    find_interpreter,
    interpreter_for,
)
from cardclass_grader.sandbox.pool import mark_each
from cardclass_grader.sandbox.system import PORTABLE
from tests.grading.support import write_files
from tests.runtime.support import notebook
from tests.sandbox.support import SQUARE, make_course

MINOR = sys.version_info.minor
#: The path of a later Python, which need not have anything installed.
LATER = os.environ.get("CARDCLASS_LATER_PYTHON")


def marked(folder, setting, notebooks):
    course = make_course(folder / "course")
    write_files(course, {"cardclass.toml": f"python = {json.dumps(setting)}", **notebooks})
    files = [(name, course / name) for name in notebooks]
    return dict(mark_each("sums", course, files, limits=Limits(), jobs=1))


@pytest.mark.parametrize(
    ("written_with", "marked_with"), [(-1, 0), (0, 0), (1, 2), (2, 2), (3, 4), (5, 4), (None, 4)]
)
def test_the_nearest_python_that_is_new_enough_is_taken(tmp_path, written_with, marked_with):
    others = [Interpreter((3, MINOR + later), "", "") for later in (4, 2)]
    version = None if written_with is None else f"3.{MINOR + written_with}.1"
    write_files(tmp_path, {"a.ipynb": notebook("", python=version)})
    chosen = interpreter_for(tmp_path / "a.ipynb", others, Limits())
    assert chosen.version == (3, MINOR + marked_with)


@pytest.mark.parametrize("portable", ["0", "1"], ids=["fork", "portable"])
def test_a_python_without_the_kit_marks_and_confines(tmp_path, monkeypatch, portable):
    venv.create(tmp_path / "bare")
    # As if this Python were an old one, so that the other is taken.
    old = Interpreter((3, 0), THIS_PYTHON.executable, THIS_PYTHON.base_executable)
    monkeypatch.setattr("cardclass_grader.sandbox.launch.THIS_PYTHON", old)
    monkeypatch.setenv(PORTABLE, portable)
    double = "import sys\ndef double(n):\n    return 2 * n if sys.prefix.endswith('bare') else 0"
    work = {"a.ipynb": notebook(double, SQUARE, "import cardclass_solutions")}
    report = marked(tmp_path, "../bare", work)["a.ipynb"]
    assert report.all_passed and "refused" in report.flags[0]


@pytest.mark.skipif(not LATER, reason="CARDCLASS_LATER_PYTHON names no later Python")
def test_each_notebook_of_a_class_gets_its_own_python(tmp_path):
    def needing(minor):
        double = f"import sys\ndef double(n):\n    return 2 * n * (sys.version_info[1] == {minor})"
        return notebook(double, SQUARE, python=f"3.{minor}.0")

    later = find_interpreter(LATER).version[1]
    quotes = notebook('def double(n):\n    return int(f"{"".join(str(n))}") * 2', SQUARE)
    reports = marked(tmp_path, [LATER], {"a": needing(later), "b": needing(MINOR), "c": quotes})
    assert [(report.score(), report.flags) for report in reports.values()] == [(3, [])] * 3


def test_a_python_that_is_not_there_is_the_courses_fault(tmp_path):
    with pytest.raises(CardclassError, match=r"python3\.99 cannot be run.*cardclass\.toml"):
        marked(tmp_path, "python3.99", {"a.ipynb": notebook(SQUARE)})
