"""What is entered by hand reaches the score and the feedback, and nothing else does."""

import pytest

from tests.grading.support import coursework, query, set_question_points, sheet, write_files
from tests.grading.term import PENALTY, A, work


def out_of(term, student):
    row = sheet(term.course, A)[student]
    return f"{row['score']} of {row['max_score']}"


@pytest.mark.parametrize("run", ["refresh", "grade"])
def test_a_mark_from_before_the_question_had_points_is_asked_about(term, run):
    term.grade({"ann.ipynb": work(3, answer="Because.")})
    term.mark_by_hand("ann", 0, "question")
    set_question_points(term.course, A, 5)
    getattr(term, run)()
    assert (out_of(term, "ann"), term.marks()) == ("3 of 8", {"ann": "3 review"})
    assert "older than the work, its checks or its points" in term.note("ann")


def test_no_score_is_above_its_maximum_and_no_mark_is_lost(term):
    set_question_points(term.course, A, 5)
    term.grade({"ann.ipynb": work(1, answer="Because.")})
    term.mark_by_hand("ann", 5, "question")
    term.mark_by_hand("ann", 3)
    term.refresh()
    set_question_points(term.course, A, 2)
    assert "fell from 8 to 5: the maximum went from 8 to 5" in term.refresh()
    assert (out_of(term, "ann"), term.marks()) == ("5 of 5", {"ann": "5 review"})
    assert "2 of 2" in term.feedback("ann").text and "of 5, which counts" in term.note("ann")
    term.mark_by_hand("ann", 2, "question")
    term.settings('off = ["sums"]')
    term.grade()
    assert (out_of(term, "ann"), term.marks()) == ("2 of 2", {"ann": "2"})
    term.settings()
    term.grade()
    assert out_of(term, "ann") == "5 of 5"


def test_unreadable_work_keeps_its_mark_by_hand_when_the_question_gets_points(term):
    term.grade({"ann.pdf": b"%PDF", "bo.pdf": b"%PDF"})
    term.mark_by_hand("ann", 2)
    set_question_points(term.course, A, 5)
    assert "Still to be marked by hand, and counted as 0 for now: ann." in term.refresh()
    term.mark_by_hand("bo", 4, "question")
    term.refresh()
    assert term.marks() == {"ann": "2", "bo": "unreadable"}
    assert "in part" in term.note("bo") and term.to_look_at() == ["bo"]


def test_notes_for_the_instructor_stay_out_of_the_feedback(term):
    term.settings(PENALTY, "id\nsomebody-else\n")
    term.grade({"ann.ipynb": work(3)})
    term.mark_by_hand("ann", 3)
    term.grade({"ann/my `best` work.ipynb": work(2)})
    term.grade({"bo.ipynb": work(3)})
    term.toggle_flag("bo")
    term.refresh()
    private = ["Formgrader", "roster", "no time of handing in", "Confirm", "scores less"]
    assert all(each in term.note("ann") + term.note("bo") for each in private)
    assert not any(each in term.feedback(s).text for each in private for s in ("ann", "bo"))
    assert "my `best` work.ipynb was renamed" in term.feedback("ann").text
    assert "my `best` work.ipynb" in (term.course / "grades" / f"{A}.html").read_text("utf-8")


def test_what_is_wrong_with_a_check_is_not_told_to_the_student(term, monkeypatch):
    monkeypatch.undo()
    check = "from cardclass.checking import check\n@check('sums')\ndef test_x(student):\n"
    write_files(term.course, {"checks/sums/more.py": f"{check}    'X.'\n    {{}}['secret']\n"})
    term.grade({"ann.ipynb": work(3)})
    assert "secret" in term.note("ann") and "secret" not in term.feedback("ann").text
    assert "This check is faulty" in term.feedback("ann").text


def test_the_feedback_agrees_with_a_mark_that_overrules_the_checks(term):
    term.grade({"ann.ipynb": work(3, answer="In a cell without metadata."), "bo.ipynb": work(1)})
    term.mark_by_hand("ann", 0)
    term.mark_by_hand("bo", 3)
    term.refresh()
    ann, bo = term.feedback("ann"), term.feedback("bo")
    assert "nothing to fix" not in ann.text and "0 of 3" in ann.select_one("#overruled").text
    assert "first thing to fix" not in bo.text and "3 of 3" in bo.select_one("#overruled").text
    assert "In a cell without metadata." in ann.text


def test_a_look_at_a_zero_is_done_until_there_is_new_work(term):
    term.grade({"di.ipynb": work(3)})
    term.grade({"ann.ipynb": work(0), "bo.pdf": b"%PDF", "cy.ipynb": work(0), "di.ipynb": work(0)})
    assert term.to_look_at() == ["di", "bo", "ann", "cy"]
    for student in ("ann", "bo"):
        coursework(term.course, A).records.save_seen(student)
    term.mark_by_hand("cy", 0)
    term.toggle_flag("di")
    term.grade()
    assert term.to_look_at() == []
    assert term.marks() == {"ann": "0", "bo": "unreadable", "cy": "0", "di": "0"}
    term.grade({"ann.ipynb": work(0, "again")})
    assert term.to_look_at() == ["ann"]
    term.grade({"ann.ipynb": work(3)})
    assert (term.to_look_at(), term.marks()["ann"]) == ([], "3")


def test_a_name_reaches_the_gradebook_without_markup_and_follows_the_roster(term):
    for name, stored in (("Robert <Bob> Smith", "Robert ＜Bob＞"), ("Bob Smith", "Bob")):
        term.settings(roster=f"id,name\nann,{name}\n")
        term.grade({"ann.ipynb": work(3)})
        assert query(term.course, "SELECT first_name, last_name FROM student") == [
            (stored, "Smith")
        ]
        assert name in term.feedback("ann").text
