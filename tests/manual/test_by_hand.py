"""What is entered by hand reaches the score and the feedback, and nothing else does."""

import pytest

from tests.grading.support import query, set_question_points, sheet, write_files
from tests.grading.term import A, work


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


def test_what_is_wrong_with_a_check_is_not_told_to_the_student(term, monkeypatch):
    monkeypatch.undo()
    check = "from cardclass.checking import check\n@check('sums')\ndef test_x(student):\n"
    write_files(term.course, {"checks/sums/more.py": f"{check}    'X.'\n    {{}}['secret']\n"})
    term.grade({"ann.ipynb": work(3)})
    assert "secret" in term.note("ann") and "secret" not in term.feedback("ann").text
    assert "This check is faulty" in term.feedback("ann").text


def test_a_look_at_a_zero_is_done_until_there_is_new_work(term):
    term.grade({"di.ipynb": work(3)})
    term.grade({"ann.ipynb": work(0), "bo.pdf": b"%PDF", "cy.ipynb": work(0), "di.ipynb": work(0)})
    assert term.to_look_at() == ["di", "bo", "ann", "cy"]
    term.run("confirm", "ann", "bo")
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
