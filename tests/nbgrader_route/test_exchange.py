"""nbgrader's exchange and its Validate, from the student's command line."""

import os
import shutil
import tempfile
from pathlib import Path

import pytest

from cardclass_grader.grading.pipeline import grade
from tests.grading.support import feedback, nbgrader, slipped_notebook, students_config, write_files
from tests.samples import worked_notebook

A = "playlist"


def test_feedback_is_fetched_for_each_notebook_that_was_submitted(course, tmp_path):
    names = [A, "Untitled"]
    files = {f"{A}/{name}.ipynb": worked_notebook(A) for name in names}
    config = students_config(course / "exchange") + "c.CourseDirectory.student_id = 'ann'"
    home = write_files(tmp_path / "home", files | {"nbgrader_config.py": config})
    nbgrader(course, "release_assignment", A)
    nbgrader(home, "submit", A)
    nbgrader(course, "collect", A)
    grade(course, A)
    nbgrader(course, "generate_feedback", A, "--force")
    nbgrader(course, "release_feedback", A)
    assert "Could not find" not in nbgrader(home, "fetch_feedback", A)
    pages = {page.stem: page.read_text("utf-8") for page in home.glob(f"{A}/feedback/*/*.html")}
    assert pages == dict.fromkeys(names, feedback(course, A, "ann"))


@pytest.mark.skipif(not hasattr(os, "geteuid") or os.geteuid() != 0, reason="needs root")
def test_the_exchange_between_two_users_of_the_system(course):
    import pwd

    student = pwd.getpwnam("nobody")
    course.chmod(0o700)
    # pytest's own folders are closed to other users.
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch).chmod(0o755)
        exchange, home = Path(scratch, "exchange"), Path(scratch, "home")
        exchange.mkdir()
        exchange.chmod(0o1777)
        with (course / "nbgrader_config.py").open("a", encoding="utf-8") as config:
            config.write(students_config(exchange))
        write_files(home, {"nbgrader_config.py": students_config(exchange)})
        shutil.chown(home, student.pw_uid)

        nbgrader(course, "release_assignment", A)
        nbgrader(home, "fetch_assignment", A, user=student)
        write_files(home, {f"{A}/{A}.ipynb": worked_notebook(A)})
        nbgrader(home, "submit", A, user=student)
        assert [each.owner() for each in exchange.glob("course/inbound/*")] == ["nobody"]
        nbgrader(course, "collect", A)
        assert [(s.student, s.score) for s in grade(course, A).grades] == [("nobody", 100)]
        nbgrader(course, "release_feedback", A)
        nbgrader(home, "fetch_feedback", A, user=student)
        (page,) = home.glob(f"{A}/feedback/*/{A}.html")
        assert (page.owner(), page.read_text("utf-8")) == ("nobody", feedback(course, A, "nobody"))


def test_the_validate_command_names_only_the_steps_that_fail(tmp_path):
    work = {"slip.ipynb": slipped_notebook(A), "right.ipynb": worked_notebook(A)}
    home = write_files(tmp_path / "home", work)
    slip, right = (nbgrader(home, "validate", name) for name in work)
    assert "a slip" in slip and f'check("{A}", "total")' in slip
    assert f'check("{A}", "song")' not in slip
    assert "Success" in right
