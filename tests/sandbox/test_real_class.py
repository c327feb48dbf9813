"""A real lesson, through the real command, by both routes to a child."""

import os

import pytest

from cardclass.limits import Limits
from cardclass_grader.sandbox.pool import mark_each
from cardclass_grader.sandbox.system import PORTABLE
from tests import samples
from tests.support import cardclass
from tools.benchmarks.grading import read_marks
from tools.benchmarks.sample_class import write_class

pytestmark = pytest.mark.slow


def test_grade_gives_the_same_marks_without_fork_and_says_what_it_lacks(tmp_path):
    handed_in = write_class(tmp_path / "class", "playlist", 4)
    course, marks = tmp_path / "course", {}
    for portable in ("0", "1"):
        command = ("grade", "playlist", handed_in, "--course", course, "--force")
        done = cardclass(*command, env=os.environ | {PORTABLE: portable})
        assert done.returncode == 0, done.stderr
        marks[portable] = read_marks(course / "grades" / "playlist.csv", "student")
    assert marks["0"] == marks["1"]
    assert len(set(marks["1"].values())) > 1
    assert done.stderr.count(b"only partly confined") == 1
    assert "only partly confined" in (course / "grades" / "playlist.html").read_text("utf-8")


def test_the_benchmarks_notebooks_are_all_different(tmp_path):
    handed_in = write_class(tmp_path / "class", "playlist", 50)
    assert len({path.read_bytes() for path in handed_in.iterdir()}) == 50


@pytest.mark.parametrize("extra", ["", "eval('1')", "from __future__ import annotations"])
def test_a_lesson_that_is_compiled_ahead_or_missing_changes_no_report(tmp_path, extra):
    released, work = tmp_path / "released.ipynb", tmp_path / "work.ipynb"
    released.write_bytes(samples.notebook_bytes(samples.untouched_notebook("playlist")))
    wrong = samples.wrong_answers("playlist")["total-overwritten"]
    notebook = samples.worked_notebook("playlist", wrong)
    song = next(cell for cell in notebook["cells"] if "class Song" in cell["source"])
    song["source"] = f"{extra}\n{song['source']}"
    work.write_bytes(samples.notebook_bytes(notebook))
    plain, ahead, missing = (
        dict(mark_each("playlist", None, [("a", work)], limits=Limits(), jobs=1, released=path))
        for path in (None, released, tmp_path / "none.ipynb")
    )
    assert plain["a"].first_to_fix().finding.slip
    assert plain == ahead == missing
