"""`cardclass init` makes an ordinary nbgrader course, and is safe to run again."""

import shutil
import sqlite3
import sys
from contextlib import closing

import pytest

from cardclass.catalog import ASSIGNMENTS
from cardclass.errors import CardclassError
from cardclass_grader.course.files import files_in
from cardclass_grader.course.notebooks import points_of, read_lesson
from cardclass_grader.course.suites import full_suite
from cardclass_grader.grading.pipeline import grade
from cardclass_grader.grading.prepare import init
from tests.grading.support import (
    cells_of,
    code_cell,
    gradebook,
    query,
    read_notebook,
    scores,
    set_question_points,
    write_files,
)
from tests.grading.term import make_course
from tests.samples import notebook_bytes, worked_notebook
from tests.support import cardclass, run

SOURCE = "source/playlist/playlist.ipynb"


def contents(course):
    return {name: path.read_bytes() for name, path in files_in(course).items()}


def points_everywhere(course, assignment):
    """The cells' points, which the source, the release and the gradebook must agree on."""
    source, release = (
        points_of(read_lesson(course / stage / assignment / f"{assignment}.ipynb"))
        for stage in ("source", "release")
    )
    with gradebook(course) as book:
        cells = book.find_notebook(assignment, assignment).grade_cells
        assert source == release == {cell.name: cell.max_score for cell in cells}
    return source


def test_it_works_with_nothing_on_path_and_an_awkward_folder_name(tmp_path):
    course = tmp_path / "Kurs für Anfänger (2)"
    done = cardclass("init", course, "playlist", env={"PATH": str(tmp_path), "LC_ALL": "C"})
    assert (done.returncode, done.stderr) == (0, b"")
    assert (course / "exchange").is_dir()
    assert [path.name for path in (course / "release").iterdir()] == ["playlist"]
    assert len(query(course, "SELECT version_num FROM alembic_version")) == 1


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_each_assignment_is_released_without_its_answers(blank_course, assignment):
    assert sum(points_everywhere(blank_course, assignment).values()) == 100
    release = (blank_course / "release" / assignment / f"{assignment}.ipynb").read_text("utf-8")
    assert "YOUR CODE HERE" in release
    assert "BEGIN SOLUTION" not in release


def test_a_rerun_changes_nothing(course):
    init(course)
    before = contents(course)
    init(course)
    assert contents(course) == before


def test_edits_are_kept_and_reach_the_release(course):
    notebook = read_notebook(course / SOURCE)
    notebook["cells"][0]["source"] = "# Welcome to our course"
    write_files(course, {SOURCE: notebook})
    for name in ("nbgrader_config.py", "cardclass.toml"):
        write_files(course, {name: (course / name).read_bytes() + b"# ours\n"})
    edited = contents(course)
    init(course)
    for name in (SOURCE, "nbgrader_config.py", "cardclass.toml"):
        assert contents(course)[name] == edited[name]
    assert b"Welcome to our course" in contents(course)["release/playlist/playlist.ipynb"]


def test_what_was_deleted_comes_back(course):
    shutil.rmtree(course / "release" / "playlist")
    (course / "gradebook.db").unlink()
    init(course, ["playlist"])
    assert sum(points_everywhere(course, "playlist").values()) == 100


def test_points_follow_the_settings_but_the_questions_are_the_instructors(course):
    suite = full_suite("blackjoker")
    first = suite.checks[0]
    settings = (
        '[assignments.blackjoker]\noff = ["several-players"]\n'
        f"points = {{ {first.id} = {first.points + 2.5} }}"
    )
    write_files(course, {"cardclass.toml": settings})
    set_question_points(course, "blackjoker", 7)
    init(course)
    points = points_everywhere(course, "blackjoker")
    assert points["check-several-players"] == 0
    assert points[f"check-{first.step}"] == suite.points(first.step) + 2.5
    assert points["question"] == 7


def test_it_joins_a_course_with_a_config_and_a_layout_of_its_own(tmp_path):
    config = (
        "c.CourseDirectory.course_id = 'cs101'\n"
        "c.CourseDirectory.db_url = 'sqlite:///marks.db'\n"
        "c.CourseDirectory.submitted_directory = 'inbox'\n"
        "c.CourseDirectory.feedback_directory = 'returned'\n"
    )
    files = {
        "nbgrader_config.py": config,
        "inbox/ann/playlist/playlist.ipynb": worked_notebook("playlist"),
    }
    course = write_files(tmp_path / "cs101", files)
    assert b"exporter" not in cardclass("init", course, "playlist").stdout
    init(course, ["playlist"])
    completed = (course / "nbgrader_config.py").read_text("utf-8")
    assert completed.startswith(config) and completed.count("exporter_class") == 2
    grade(course, "playlist")
    assert scores(course, "playlist") == {"ann": 100}
    assert (course / "returned/ann/playlist/playlist.html").is_file()
    assert "../returned/ann/" in (course / "grades/playlist.html").read_text("utf-8")
    assert not (course / "gradebook.db").exists()
    with closing(sqlite3.connect(course / "marks.db")) as db:
        assert db.execute("SELECT name, course_id FROM assignment").fetchall() == [
            ("playlist", "cs101")
        ]


@pytest.mark.parametrize("names_the_root", [True, False])
def test_a_jupyterhubs_config_is_followed_and_not_hidden(tmp_path, monkeypatch, names_the_root):
    course = tmp_path / "cs101"
    config = f"c.CourseDirectory.root = {str(course)!r}\n" * names_the_root + (
        "c.CourseDirectory.course_id = 'hub101'\nc.CourseDirectory.release_directory = 'out'\n"
        f"c.Exchange.root = {str(tmp_path / 'shared')!r}\n"
    )
    write_files(tmp_path, {"jupyter/nbgrader_config.py": config})
    monkeypatch.setenv("JUPYTER_CONFIG_DIR", str(tmp_path / "jupyter"))
    make_course(course)
    own = (course / "nbgrader_config.py").read_text("utf-8")
    assert own.count("\nc.") == own.count("exporter_class") == 2
    assert (tmp_path / "jupyter/nbgrader_config.py").read_text("utf-8") == config
    assert not (course / "exchange").exists()
    assert (course / "out/sums/sums.ipynb").is_file()
    assert query(course, "SELECT course_id FROM assignment") == [("hub101",)]
    if names_the_root:
        assert (make_course(tmp_path / "another") / "nbgrader_config.py").is_file()


def test_an_exporter_of_the_courses_own_is_left_and_named(tmp_path):
    config = "c.GenerateFeedback.exporter_class = 'nbconvert.HTMLExporter'"
    course = make_course(write_files(tmp_path, {"nbgrader_config.py": config}))
    said = run("init", course, "sums")
    assert "c.GenerateFeedback.exporter_class" in said and "c.Autograde" not in said


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")
def test_a_new_course_is_closed_to_other_accounts(blank_course):
    assert blank_course.stat().st_mode & 0o777 == 0o700


def test_an_ordinary_assignment_of_the_same_name_is_left_alone(course):
    theirs = notebook_bytes({"cells": [code_cell("songs = []")], "metadata": {}, "nbformat": 4})
    write_files(course, {SOURCE: theirs})
    assert "playlist" not in init(course)
    assert (course / SOURCE).read_bytes() == theirs


def without_a_check_cell(notebook):
    notebook["cells"].remove(cells_of(notebook, "check-")[0])
    return notebook


def with_an_open_solution(notebook):
    cells_of(notebook, "answer-")[0]["source"] = "### BEGIN SOLUTION\nx = 1"
    return notebook


@pytest.mark.parametrize(
    ("name", "damage", "says"),
    [
        (SOURCE, lambda notebook: notebook_bytes(notebook)[:5000], "not a whole notebook"),
        (SOURCE, lambda notebook: b"", "not a whole notebook"),
        (SOURCE, without_a_check_cell, "no autograder test cell with the id check-"),
        (SOURCE, with_an_open_solution, "no end solution statement"),
        ("gradebook.db", lambda _: b"not a database " * 100, "not a gradebook"),
        ("nbgrader_config.py", lambda _: "c.Oops = (", "does not run: SyntaxError"),
        (
            "nbgrader_config.py",
            lambda _: "c.CourseDirectory.db_url = 'postgresql:///grades'",
            "not an SQLite file",
        ),
        ("cardclass.db", lambda _: b"not a database " * 100, "not a database that"),
    ],
)
def test_a_damaged_file_is_named_and_not_overwritten(course, name, damage, says):
    write_files(course, {name: damage(read_notebook(course / SOURCE))})
    damaged = (course / name).read_bytes()
    with pytest.raises(CardclassError, match=says):
        init(course)
    assert (course / name).read_bytes() == damaged
