"""`cardclass undo` takes a download back, with the grades as they were."""

import pytest

from cardclass.errors import CardclassError
from cardclass_grader.grading import autograde
from cardclass_grader.grading.pipeline import grade
from tests.grading.support import (
    query,
    read_rows,
    scores,
    set_question_points,
    sheet,
    write_files,
)
from tests.grading.term import PENALTY, A, work
from tests.samples import worked_notebook

FIRST = {"ann_1_91_sums.ipynb": work(3, answer="So."), "bo_2_92_sums.ipynb": work(2)}
WRONG = {"ann_LATE_1_93_sums.ipynb": work(0), "cy_3_94_sums.ipynb": work(1), "notes.txt": b""}


def as_seen_by_people(term):
    pages = {student: term.feedback(student).text for student in term.in_gradebook()}
    auto = query(term.course, "SELECT sum(auto_score), sum(needs_manual_grade) FROM grade")
    files = {path: path.read_bytes() for path in term.course.glob("submitted/*/*/*")}
    return sheet(term.course, A), pages, auto, files, term.to_look_at()


def test_everything_is_as_it_was_and_nothing_is_marked_again(term, monkeypatch):
    set_question_points(term.course, A, 5)
    term.settings(PENALTY)
    term.grade(FIRST)
    term.mark_by_hand("1", 4, "question")
    term.grade()
    before = as_seen_by_people(term)
    term.grade(WRONG)
    assert term.marks() == {"1": "3.2 review", "2": "2", "3": "1"}

    def mark_none(assignment, course, files, **options):
        assert not files
        yield from ()

    monkeypatch.setattr(autograde, "mark_each", mark_none)
    said = term.run("undo")
    assert "ann (1) rose from 3.2 to 7: download2.zip was taken back." in said
    assert as_seen_by_people(term) == before
    assert "notes.txt" not in (term.course / "grades" / f"{A}.html").read_text("utf-8")
    history = read_rows(term.course / "grades" / f"{A}-history.csv")
    assert [row["after"] for row in history if row["student"] == "1"] == ["3", "7", "3.2", "7"]
    assert work(0) in term.kept()


def test_it_goes_back_a_download_at_a_time_and_passes_over_a_repeat(term):
    first, wrong = term.zipped(FIRST), term.zipped(WRONG)
    for download in (first, wrong, wrong, first):
        term.grade(download)
    assert "Took download2.zip back" in term.run("undo")
    assert "Took download1.zip back" in term.run("undo")
    assert (term.marks(), term.in_gradebook()) == ({}, [])
    with pytest.raises(CardclassError, match="no download of sums to take back"):
        term.run("undo")
    term.grade(wrong)
    assert term.marks() == {"1": "0", "3": "1"}


def test_what_a_download_said_anew_of_known_work_is_taken_back_too(term):
    term.settings(PENALTY)
    term.grade({"ann_LATE_1_91_sums.ipynb": work(3)})
    term.grade({"ann_1_91_sums.ipynb": work(3)})
    assert term.marks() == {"1": "3"}
    term.run("undo")
    assert term.marks() == {"1": "2.7"}


def test_a_mark_by_hand_is_kept_and_counts_only_for_the_work_that_it_was_given_for(term):
    term.grade(FIRST)
    term.grade(wrong := term.zipped(WRONG))
    for student in "13":
        term.mark_by_hand(student, 2.5)
    term.run("undo")
    assert term.marks() == {"1": "2.5 review", "2": "2"}
    term.grade(wrong)
    assert term.marks() == {"1": "2.5", "2": "2", "3": "2.5"}


def test_marks_by_hand_that_were_changed_for_the_wrong_work_come_back(term):
    set_question_points(term.course, A, 5)
    term.grade(FIRST)
    term.mark_by_hand("1", 2)
    term.mark_by_hand("1", 4, "question")
    term.grade(WRONG)
    term.mark_by_hand("1", None)
    term.mark_by_hand("1", 1, "question")
    term.grade()
    assert term.marks()["1"] == "1"
    term.run("undo")
    assert term.marks()["1"] == "6"
    term.mark_by_hand("1", None)
    term.grade()
    assert term.marks()["1"] == "7"


def test_another_weeks_download_is_refused_though_it_holds_one_of_this_weeks(course, tmp_path):
    names, lesson = [f"sample{number}.ipynb" for number in range(4)], "playlist"
    right = dict.fromkeys(names, worked_notebook(lesson))
    grade(course, lesson, write_files(tmp_path / "right", right))
    wrong = right | dict.fromkeys(names[1:], worked_notebook("twentyone"))
    with pytest.raises(CardclassError, match=r"Most of the work in .* is for twentyone"):
        grade(course, lesson, write_files(tmp_path / "wrong", wrong))
    grade(course, lesson)
    assert set(scores(course, lesson).values()) == {100}
