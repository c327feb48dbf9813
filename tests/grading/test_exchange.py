"""nbgrader's exchange and its Validate, from the student's side."""

import os
import shutil
import tempfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from cardclass_grader.grading.batch import grade
from tests.browser import chromium, jupyter_lab, new_page
from tests.grading.support import feedback, nbgrader, slipped_notebook, write_files
from tests.samples import untouched_notebook, worked_notebook

A = "playlist"


def students_config(exchange):
    return f"c.Exchange.root = {str(exchange)!r}\nc.CourseDirectory.course_id = 'course'\n"


@pytest.mark.parametrize("names", [[f"{A}-Copy1"], [A, "Untitled"]])
def test_feedback_is_fetched_whatever_the_notebook_was_called(course, tmp_path, names):
    files = {f"{A}/{name}.ipynb": worked_notebook(A) for name in names}
    config = students_config(course / "exchange") + "c.CourseDirectory.student_id = 'ann'"
    home = write_files(tmp_path / "home", files | {"nbgrader_config.py": config})
    nbgrader(course, "release_assignment", A)
    nbgrader(home, "submit", A)
    nbgrader(course, "collect", A)
    grade(course, A)
    if len(names) > 1:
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
        assert [(s.student, s.score) for s in grade(course, A).standings] == [("nobody", 100)]
        nbgrader(course, "release_feedback", A)
        nbgrader(home, "fetch_feedback", A, user=student)
        (page,) = home.glob(f"{A}/feedback/*/{A}.html")
        assert (page.owner(), page.read_text("utf-8")) == ("nobody", feedback(course, A, "nobody"))


def test_validate_names_only_the_steps_that_fail(tmp_path):
    work = {"slip.ipynb": slipped_notebook(A), "blank.ipynb": untouched_notebook(A)}
    home = write_files(tmp_path / "home", work)
    slip, blank = (nbgrader(home, "validate", name) for name in work)
    assert "a slip" in slip and f'check("{A}", "total")' in slip
    assert f'check("{A}", "song")' not in slip
    assert f'check("{A}", "song")' in blank and "Step 2" in blank


@pytest.mark.browser
def test_a_workbook_with_the_exchanges_config_opens_on_the_lessons_and_validates(course, tmp_path):
    nbgrader(course, "release_assignment", A)
    workbook = write_files(
        tmp_path / "workbook", {"nbgrader_config.py": students_config(course / "exchange")}
    )
    with chromium() as browser, jupyter_lab(workbook) as lab:
        page = new_page(browser)
        page.goto(lab.url(""))
        expect(page.get_by_role("tab", name="start-here.ipynb")).to_be_visible()
        page.get_by_role("menuitem", name="Nbgrader").click()
        page.locator(".lm-Menu").get_by_text("Assignment List").click()
        page.get_by_role("button", name="Fetch", exact=True).click()
        fetched = page.locator("#fetched_assignments_list").get_by_text(A).first
        expect(fetched).to_be_visible()
        write_files(workbook, {f"{A}/{A}.ipynb": worked_notebook(A)})
        fetched.click()
        page.locator("#fetched_assignments_list").get_by_role("button", name="Validate").click()
        expect(page.locator(".jp-Dialog")).to_contain_text("Success")
