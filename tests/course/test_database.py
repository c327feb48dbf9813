"""A course that is copied, restored in part or upgraded keeps its grades, or uploads none."""

import os
import shutil
import sqlite3
import stat
import sys
from contextlib import closing
from dataclasses import replace

import pytest

from cardclass.errors import CardclassError
from cardclass_grader.course import context
from cardclass_grader.course.layout import open_course
from cardclass_grader.grading import autograde
from tests.grading.support import nbgrader, query, set_question_points, sheet, write_files
from tests.grading.term import PENALTY, A, Term, canvas_sheet, make_course, reuse_reports, work
from tests.support import run

CLASS = canvas_sheet(("Ann", 1, "ann"), ("Bo", 2, "bo"))
FIRST = {"ann_1_91_sums.ipynb": work(1), "bo_2_92_sums.ipynb": work(2)}
SECOND = {"ann_LATE_1_93_sums.ipynb": work(3), "bo_2_92_sums.ipynb": work(2)}
GRADES = {"1": "2.7", "2": "2"}


@pytest.fixture
def graded(term):
    """`before` has the course as it was before the second download."""
    term.settings(PENALTY, CLASS)
    term.grade(FIRST)
    shutil.copytree(term.course, term.folder / "before")
    term.grade(SECOND)
    return term


def restore(term, *names):
    for name in names:
        if (term.course / name).is_dir():
            shutil.rmtree(term.course / name)
            shutil.copytree(term.folder / "before" / name, term.course / name)
        else:
            shutil.copy(term.folder / "before" / name, term.course)


def test_a_copy_without_the_hidden_files_has_the_same_grades_and_can_undo(graded):
    copy = graded.folder / "elsewhere" / "new"
    term = Term(shutil.copytree(graded.course, copy, ignore=shutil.ignore_patterns(".*")))
    shutil.rmtree(graded.course)
    assert "Changed" not in term.export("canvas") and term.sent() == GRADES
    term.run("undo")
    assert term.marks() == {"1": "1", "2": "2"}


def test_without_its_database_a_course_uploads_nothing(graded):
    (graded.course / "cardclass.db").unlink()
    with pytest.raises(CardclassError, match=r"cardclass\.db is missing.*Nothing was written"):
        graded.export("canvas", provisional=True)
    assert not graded.upload.exists() and not (graded.course / "cardclass.db").exists()
    assert "cardclass.db was missing" in graded.grade()
    graded.export("canvas")
    assert graded.sent() == {}
    graded.grade(SECOND)
    graded.run("confirm", "--all")
    graded.export("canvas")
    assert graded.sent() == GRADES


@pytest.mark.parametrize(
    ("names", "sent"),
    [
        (["gradebook.db"], GRADES),
        (["autograded", "feedback", "grades"], GRADES),
        (["cardclass.db"], {}),
        (["cardclass.db", "gradebook.db"], {"2": "2"}),
        (["submitted"], {"2": "2"}),
    ],
    ids=str,
)
def test_after_older_files_are_put_back_a_grade_is_right_or_left_out(graded, names, sent):
    restore(graded, *names)
    graded.export("canvas")
    assert graded.sent() == sent


def test_an_older_gradebook_ends_no_review_and_is_brought_up_to_date(graded):
    graded.toggle_flag("2")
    graded.grade()
    restore(graded, "gradebook.db")
    graded.export("canvas")
    assert graded.sent() == {"1": "2.7"}
    assert query(graded.course, "SELECT sum(auto_score) FROM grade") == [(5,)]


def test_a_lost_gradebook_is_made_anew_and_its_marks_are_asked_for(graded):
    graded.mark_by_hand("2", 3)
    graded.grade()
    (graded.course / "gradebook.db").unlink()
    with pytest.raises(CardclassError, match=r"gradebook\.db is missing"):
        graded.export("canvas")
    graded.grade()
    graded.export("canvas")
    assert graded.sent() == {"1": "2.7"} and "without the mark of 3" in graded.note("2")


def test_a_comment_that_an_older_gradebook_lacks_is_asked_for_until_it_is_back(graded):
    graded.mark_by_hand("2", None, comment="Well named.")
    graded.grade()
    newest = (graded.course / "gradebook.db").read_bytes()
    restore(graded, "gradebook.db")
    for _ in range(2):
        graded.export("canvas")
        assert graded.sent() == {"1": "2.7"} and "without the comment" in graded.note("2")
    (graded.course / "gradebook.db").write_bytes(newest)
    graded.export("canvas")
    assert graded.sent() == GRADES and "Well named." in graded.feedback("2").text


@pytest.mark.parametrize("place", ["..", "source", f"source/{A}"])
def test_grade_makes_no_second_course_in_or_just_above_one(graded, place):
    before = sorted(graded.folder.rglob("*"))
    with pytest.raises(CardclassError, match=r"is not a course, but .* is\."):
        run("grade", "playlist", graded.folder / "download1.zip", "--course", graded.course / place)
    assert sorted(graded.folder.rglob("*")) == before


@pytest.mark.parametrize(
    ("change", "says"),
    [
        ("PRAGMA user_version = 2", "newer cardclass"),
        ("UPDATE owner SET details = '[]'", "damaged"),
    ],
)
def test_a_newer_or_damaged_database_is_named_and_left_alone(graded, change, says):
    with closing(sqlite3.connect(graded.course / "cardclass.db")) as db:
        db.executescript(change)
    before = (graded.course / "cardclass.db").read_bytes()
    with pytest.raises(CardclassError, match=says):
        graded.grade()
    assert (graded.course / "cardclass.db").read_bytes() == before


def test_a_mark_that_is_entered_during_a_run_is_kept(graded, monkeypatch):
    graded.mark_by_hand("2", 1)
    graded.grade()
    mark_each = autograde.mark_each

    def while_somebody_marks(*arguments, **options):
        graded.mark_by_hand("2", 3)
        yield from mark_each(*arguments, **options)

    monkeypatch.setattr(autograde, "mark_each", while_somebody_marks)
    graded.run("grade", "--force")
    assert graded.marks()["2"] == "3"


def test_text_that_is_not_unicode_is_stored(term, tiny_course, monkeypatch):
    reports = {"3": replace(tiny_course[1]["3"], flags=["It read \udc80."])}
    reuse_reports(monkeypatch, reports)
    term.grade({"ann.ipynb": work(3)})
    term.run("confirm", "ann")
    assert term.marks() == {"ann": "3"}


def test_an_upgrade_moves_no_grade_until_the_work_or_the_course_changes(
    graded, tiny_course, monkeypatch
):
    """The later kit makes each check worth twice as much, and passes them all."""
    right, suite = tiny_course[1]["3"], context.weighted_suite
    doubled = replace(right, results=[replace(each, points=2) for each in right.results])
    reuse_reports(monkeypatch, dict.fromkeys("0123", doubled))
    twice = {each.id: 2 for each in right.results}
    monkeypatch.setattr(context, "weighted_suite", lambda *given: suite(*given).adjusted(twice, []))
    monkeypatch.setattr(autograde, "kit_version", lambda: "9.0")
    assert "0 marked now" in graded.grade()
    set_question_points(graded.course, A, 0.0)
    graded.export("canvas")
    assert graded.sent() == GRADES
    said = graded.grade({"bo_2_95_sums.ipynb": work(1, "anew")})
    assert f"2 versions of cardclass: 1 by {context.kit_version()}, 1 by 9.0" in said
    rows = sheet(graded.course, A).values()
    assert [(row["score"], row["max_score"]) for row in rows] == [("2.7", "3"), ("6", "6")]
    assert "versions" not in graded.run("grade", "--force")
    assert graded.marks() == {"1": "5.4", "2": "6"}


@pytest.mark.parametrize("settings", ["off = ['design-notes']", "[limits]\nzip_mb = 5000"])
def test_a_setting_that_changes_no_result_marks_nothing_again(graded, settings):
    graded.settings(PENALTY + settings, CLASS)
    assert "0 marked now" in graded.grade()


def test_an_upgrade_keeps_the_maxima_of_work_that_was_marked_by_hand(term, monkeypatch):
    term.grade({"ann.ipynb": b"damaged"})
    term.mark_by_hand("ann", 3)
    suite = context.weighted_suite
    halved = {each.id: 0.5 for each in suite(A, term.course, context.Weights()).checks}
    monkeypatch.setattr(context, "weighted_suite", lambda *of: suite(*of).adjusted(halved, []))
    term.refresh()
    assert term.marks() == {"ann": "3"}


def test_an_export_marks_again_after_the_courses_checks_have_changed(graded, monkeypatch):
    monkeypatch.undo()
    graded.settings(f"{PENALTY}off = ['square']", CLASS)
    assert "the settings changed" in graded.export("canvas")
    assert graded.sent() == {"1": "2.7", "2": "3"}


@pytest.mark.skipif(sys.platform == "win32", reason="has no modes")
def test_the_group_can_use_every_file_of_a_shared_course(tmp_path, tiny_course, monkeypatch):
    course = tmp_path / "course"
    write_files(course, {"nbgrader_config.py": "c.CourseDirectory.groupshared = True\n"})
    before = os.umask(0o077)
    try:
        term = Term(make_course(course))
        own = {course / "nbgrader_config.py", *course.glob("source/**/*"), course / "source"}
        reuse_reports(monkeypatch, tiny_course[1])
        term.grade({"ann.ipynb": work(1), "bo/sums.py": work(2), "bo/data/x.txt": b""})
    finally:
        os.umask(before)
    for path in set(course.rglob("*")) - own:
        wanted = stat.S_IRWXG if path.is_dir() else stat.S_IRGRP | stat.S_IWGRP
        assert path.stat().st_mode & wanted == wanted, path


def test_another_courses_config_at_home_does_not_split_the_gradebook(tmp_path, monkeypatch):
    home, other = tmp_path / "jupyter-home", tmp_path / "other"
    other.mkdir()
    config = (
        f"c.CourseDirectory.root = '{other}'\nc.CourseDirectory.db_url = 'sqlite:///{other}/g.db'"
    )
    write_files(home, {"nbgrader_config.py": config})
    monkeypatch.setenv("JUPYTER_CONFIG_DIR", str(home))
    term = Term(make_course(tmp_path / "course"))
    term.grade({"ann.ipynb": work(3)})
    assert "ann" in nbgrader(term.course, "db", "student", "list") and not list(other.iterdir())

    own = term.course / "nbgrader_config.py"
    own.write_text(own.read_text().replace("c.CourseDirectory.db_url", "unused"))
    with pytest.raises(
        CardclassError, match=r"that course's gradebook.*c\.CourseDirectory\.db_url"
    ):
        open_course(term.course)
