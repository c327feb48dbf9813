"""An unmodified nbgrader, given only source/<assignment>, marks as `cardclass grade` does."""

import shutil

import pytest

from cardclass.catalog import ASSIGNMENTS
from cardclass_grader.course.lessons import source_notebook
from cardclass_grader.grading.pipeline import grade
from tests.grading.support import (
    exported,
    feedback,
    nbgrader,
    query,
    scores,
    slipped_notebook,
    write_files,
)
from tests.samples import untouched_notebook, worked_notebook

pytestmark = pytest.mark.slow

CLASS = {"worked": worked_notebook, "untouched": untouched_notebook, "slipped": slipped_notebook}
CELL_SCORES = """
    SELECT s.student_id, c.name, g.auto_score, g.needs_manual_grade FROM grade g
    JOIN base_cell c ON c.id = g.cell_id JOIN submitted_notebook n ON n.id = g.notebook_id
    JOIN submitted_assignment s ON s.id = n.assignment_id
    JOIN assignment a ON a.id = s.assignment_id WHERE a.name = ? ORDER BY 1, 2
"""


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    """A course that only nbgrader has touched. It takes "*" for every assignment."""
    folder = tmp_path_factory.mktemp("default") / "plain"
    for name in ASSIGNMENTS:
        shutil.copytree(source_notebook(name).parent, folder / "source" / name)
        for student, make in CLASS.items():
            write_files(folder, {f"submitted/{student}/{name}/{name}.ipynb": make(name)})
    for command in ("generate_assignment", "autograde", "generate_feedback"):
        nbgrader(folder, command, "*")
    return folder, exported(folder)


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_both_routes_give_the_same_marks(plain, course, assignment):
    folder, rows = plain
    theirs = {student: float(rows[assignment, student]["score"]) for student in CLASS}
    assert theirs["untouched"] == 0 < theirs["slipped"] < theirs["worked"] == 100

    grade(course, assignment, folder / "submitted")
    assert scores(course, assignment) == theirs
    assert query(course, CELL_SCORES, assignment) == query(folder, CELL_SCORES, assignment)
    assert "a slip" in feedback(folder, assignment, "slipped")
