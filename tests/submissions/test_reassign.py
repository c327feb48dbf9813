"""What was entered by hand stays with its work, whoever turns out to have that."""

import os
import random
import re
import shutil
from itertools import count

import pytest

from tests.grading.support import gradebook, read_rows, set_question_points
from tests.grading.term import A, canvas_sheet, moodle_row, moodle_sheet, work
from tests.manual.test_team import export, fill, read_back
from tests.support import run

PEOPLE = ["ann", "bo", "cy", "di", "ed"]
IDS = {name: str(at) for at, name in enumerate(PEOPLE, start=101)}
CLASS = canvas_sheet(*((name.title(), at, name) for at, name in enumerate(PEOPLE, start=101)))


def set_groups(term, with_ann, with_bo):
    term.settings(f"groups = {[['ann', *with_ann], ['bo', *with_bo]]}", CLASS)


def remove_in_nbgrader(term, student):
    shutil.rmtree(term.course / "submitted" / student)
    with gradebook(term.course) as book:
        book.remove_student(student)


@pytest.fixture
def teams(term):
    """Bo's team has a mark and a comment, which were entered under Cy."""
    set_groups(term, [], ["cy"])
    term.grade({"ann.ipynb": work(2), "bo.ipynb": work(1)})
    term.mark_by_hand("103", 2.5, comment="For Bo's team.")
    term.grade()
    return term


def test_a_member_who_changes_group_leaves_the_groups_marks_behind(teams):
    set_groups(teams, ["cy"], [])
    teams.export("canvas")
    assert teams.sent() == {"101": "2", "102": "2.5", "103": "2"}
    told = [each for each in ("ann", "bo", "103") if "Bo's team" in teams.feedback(each).text]
    assert told == ["bo"]


@pytest.mark.parametrize("still_listed", [[], ["cy"]])
def test_a_member_who_is_dropped_leaves_the_groups_marks_behind(teams, still_listed):
    with gradebook(teams.course) as book:
        book.find_grade("check-sums", A, A, "103").extra_credit = 0.25
        book.db.commit()
    teams.grade()
    remove_in_nbgrader(teams, "103")
    set_groups(teams, [], still_listed)
    teams.export("canvas")
    assert teams.sent()["102"] == "2.75" and "For Bo's team." in teams.feedback("bo").text


def test_a_member_who_is_dropped_leaves_the_groups_earlier_work_too(teams):
    teams.grade({"bo.ipynb": work(3)})
    remove_in_nbgrader(teams, "103")
    set_groups(teams, [], ["cy"])
    teams.run("undo")
    assert teams.marks()["bo"] == "2.5"


def test_a_members_own_mark_outlasts_the_departure_of_another(teams):
    teams.mark_by_hand("bo", 0.5, comment="For Bo alone.")
    set_groups(teams, ["cy"], [])
    teams.export("canvas")
    assert teams.sent()["102"] == "0.5" and "Bo's team" not in teams.feedback("bo").text


def told(term, *students):
    return [each for each in students if "Bo's team" in term.feedback(each).text]


@pytest.mark.parametrize("is_confirmed", [False, True])
def test_so_does_one_who_changes_group_after_it_has_handed_in_again(teams, is_confirmed):
    teams.grade({"bo.ipynb": work(1, "again")})
    if is_confirmed:
        teams.run("confirm", "--all")
    set_groups(teams, ["cy"], [])
    teams.export("canvas")
    assert teams.marks()["bo"] == ("2.5" if is_confirmed else "2.5 review")
    assert teams.sent()["101"] == teams.sent()["103"] == "2"
    assert told(teams, "ann", "bo", "103") == ["bo"]


def test_so_does_one_who_changes_group_after_an_undo(teams):
    teams.run("undo")
    teams.grade({"ann.ipynb": work(2), "bo.ipynb": work(1)})
    assert teams.marks()["bo"] == "2.5"
    set_groups(teams, ["cy"], [])
    teams.export("canvas")
    assert teams.sent() == {"101": "2", "102": "2.5", "103": "2"}


def test_when_a_group_splits_a_mark_stays_with_the_file_that_got_it(teams):
    teams.grade({"cy.ipynb": work(3)})
    teams.settings("", CLASS)
    teams.export("canvas")
    assert teams.sent() == {"101": "2", "102": "2.5", "103": "3"}


def test_a_sender_who_is_moved_and_moved_back_brings_everything_back(teams):
    teams.settings('groups = [["ann", "bo"]]', CLASS)
    teams.export("canvas")
    set_groups(teams, [], ["cy"])
    teams.export("canvas")
    assert teams.sent() == {"101": "2", "102": "2.5", "103": "2.5"}
    assert told(teams, "ann", "bo", "103") == ["bo", "103"]


@pytest.mark.parametrize("with_ann", [[], ["cy"]])
def test_a_members_own_mark_waits_for_their_return(teams, with_ann):
    teams.mark_by_hand("bo", 0.5)
    set_groups(teams, with_ann, [])
    teams.export("canvas")
    teams.mark_by_hand("bo", None)
    teams.export("canvas")
    assert teams.sent()["102"] == "1"
    set_groups(teams, [], ["cy"])
    teams.export("canvas")
    assert teams.sent()["103"] == "2.5"


def test_the_member_who_handed_in_can_be_dropped(term):
    term.settings('groups = {Reds = ["ann", "bo"]}', CLASS)
    term.grade({"reds_101_91_sums.ipynb": work(2)})
    remove_in_nbgrader(term, "101")
    term.settings('groups = {Reds = ["bo"]}', canvas_sheet(("Bo", 102, "bo")))
    for _ in range(2):
        term.export("canvas")
        assert term.marks() == {"102": "2"}


def test_an_id_that_was_put_in_the_wrong_row_leaves_nothing_there(term):
    term.settings(roster=CLASS)
    term.grade({"x9.ipynb": work(1)})
    term.mark_by_hand("x9", 1.5, comment="For Bo's team.")
    term.grade({"ann.ipynb": work(3)})
    for wrong in ("S101", "S102"):
        term.settings(roster=CLASS.replace(wrong, "x9"))
        term.export("canvas")
    assert term.sent() == {"101": "3", "102": "1.5"}
    assert len(told(term, *(s for s, mark in term.marks().items() if "missing" not in mark))) == 1


def test_undo_restores_extra_credit_and_comments_and_doubts_what_is_new(term):
    def give_extra(student, points):
        with gradebook(term.course) as book:
            book.find_grade("check-sums", A, A, student).extra_credit = points
            book.db.commit()

    term.grade({f"{name}.ipynb": work(1, name) for name in PEOPLE[:3]})
    term.mark_by_hand("ann", None, comment="On the first.")
    give_extra("ann", 0.5)
    give_extra("cy", 0.5)
    term.grade({f"{name}.ipynb": work(2, name) for name in PEOPLE[:3]})
    term.mark_by_hand("ann", None, comment="On the second.")
    give_extra("ann", 0.25)
    give_extra("bo", 0.75)
    term.refresh()
    assert term.marks() == {"ann": "2.25", "bo": "2.75", "cy": "2.5 review"}
    term.run("undo")
    assert term.marks() == {"ann": "1.5", "bo": "1.75 review", "cy": "1.5"}
    assert "On the first." in term.feedback("ann").text
    term.run("confirm", "bo")
    assert term.marks()["bo"] == "1.75"


@pytest.mark.parametrize(("is_undone", "mark"), [(True, "2 review"), (False, "2")])
def test_a_comment_on_work_that_was_taken_back_may_be_for_somebody_else(term, is_undone, mark):
    term.grade({"ann.ipynb": work(1)})
    term.mark_by_hand("ann", None, comment="On the first.")
    if is_undone:
        term.run("undo")
    term.grade({"ann.ipynb": work(2)})
    assert term.marks() == {"ann": mark}


@pytest.mark.parametrize("remark", ["", "anew"])
def test_a_group_that_is_renamed_in_moodle_keeps_its_members(term, remark):
    for name, content in {"Blue": work(2), "Navy": work(2, remark)}.items():
        files = {f"{name}_72_assignsubmission_file/a.ipynb": content}
        term.grade(term.zipped(files, day=1 + (name == "Navy")))
        rows = (moodle_row(n, who, group=name) for n, who in [(1, "Ann Sample"), (2, "Bo Test")])
        term.export("moodle", moodle_sheet(*rows))
        assert term.uploaded("Grade") == ["2", "2"] and len(term.marks()) == 2


def test_a_group_that_was_a_mistake_takes_nothing_from_its_members(term):
    term.settings(roster=CLASS)
    term.grade({"ann_101_91_sums.ipynb": work(2)})
    term.mark_by_hand("101", 2.5, comment="For Ann.")
    term.grade({"bo_102_92_sums.ipynb": work(1)})
    for groups in ('groups = [["ann", "bo"]]', ""):
        term.settings(groups, CLASS)
        term.export("canvas")
    assert term.sent() == {"101": "2.5", "102": "1"}
    assert "For Ann." in term.feedback("101").text and "For Ann." not in term.feedback("102").text


class TwoGroups:
    """What is true of Ann's and Bo's groups, whatever the course makes of it."""

    def __init__(self, term, seed):
        self.term, self.chance, self.uploads = term, random.Random(seed), count(200)
        self.group_of = {"ann": "ann", "bo": "bo", "cy": "ann", "di": "bo", "ed": "bo"}
        #: Each group's attempts as points and a remark, and the marks by group and attempt.
        self.attempts, self.marks = {"ann": [], "bo": []}, {}
        self.senders, self.undone = [], None
        self.regroup()
        self.hand_in("ann", (2, "a"))
        self.hand_in("bo", (1, "b"))

    def members(self, group):
        return [IDS[name] for name in PEOPLE if self.group_of[name] == group]

    def regroup(self):
        self.term.settings(f"groups = {[self.members('ann'), self.members('bo')]}", CLASS)

    def hand_in(self, group, attempt):
        self.term.grade({f"{group}_{IDS[group]}_{next(self.uploads)}_sums.ipynb": work(*attempt)})
        self.attempts[group].append(attempt)
        self.senders.append(group)
        self.undone = None

    def resubmit(self, group):
        self.hand_in(group, (self.chance.randrange(1, 4), self.chance.random()))

    def undo_or_redo(self, group):
        if self.undone:
            self.hand_in(*self.undone)
        elif self.senders[2:]:
            self.term.run("undo")
            self.undone = (sender := self.senders.pop()), self.attempts[sender].pop()

    def move(self, group):
        member = self.chance.choice(PEOPLE[2:])
        if self.group_of[member] and self.chance.random() < 0.3:
            remove_in_nbgrader(self.term, IDS[member])
        self.group_of[member] = self.chance.choice([group, group, None])
        self.regroup()

    def mark(self, group):
        members, mark = self.members(group), self.chance.choice([0.25, 0.5, 1.5, 2.5])
        with gradebook(self.term.course) as book:
            marked = [s for s in members if book.find_grade("check-sums", A, A, s).manual_score]
        (student,) = marked or [self.chance.choice(members)]
        self.term.mark_by_hand(student, mark, comment=f"Said to {group}, {next(self.uploads)}.")
        self.marks[group, self.attempts[group][-1]] = mark


@pytest.mark.parametrize("seed", range(int(os.environ.get("CARDCLASS_TERMS", "4"))))
def test_a_groups_mark_is_its_members_through_any_regrouping(term, seed):
    truth = TwoGroups(term, seed)
    for _ in range(14):
        events = [truth.move, truth.move, truth.mark, truth.resubmit, truth.undo_or_redo]
        truth.chance.choice(events)(truth.chance.choice(["ann", "bo"]))
        term.export("canvas")
        expected = {}
        for group, (*_, attempt) in truth.attempts.items():
            is_marked = any(each == group for each, _ in truth.marks)
            # A mark for other work holds the grade back.
            if score := truth.marks.get((group, attempt), None if is_marked else attempt[0]):
                expected |= dict.fromkeys(truth.members(group), f"{score:g}")
            for student in truth.members(group):
                said = re.findall(r"Said to (\w+)", term.feedback(student).text)
                assert said == [group] * is_marked
        assert term.sent() == expected


SWAPPED = canvas_sheet(("Ann", 101, "bo"), ("Bo", 102, "ann"))


def test_work_follows_two_logins_that_the_roster_had_swapped(term):
    term.settings(roster=SWAPPED)
    term.grade({"ann.ipynb": work(3), "bo.ipynb": work(1)})
    term.mark_by_hand("bo", 1.5)
    term.settings(roster=CLASS)
    for _ in range(2):
        term.export("canvas")
        assert term.sent() == {"101": "3", "102": "1.5"}
    (term.course / "submitted/ann" / A / f"{A}.ipynb").write_bytes(work(2))
    term.export("canvas")
    assert term.sent() == {"101": "2", "102": "1.5"}


def test_a_sheet_that_is_out_outlasts_such_a_correction(term):
    set_question_points(term.course, A, 5)
    term.settings(roster=SWAPPED)
    term.grade({"ann.ipynb": work(3, answer="One."), "bo.ipynb": work(1, answer="Two.")})
    fill(path := export(term), "ann", mark=4)
    term.settings(roster=CLASS)
    read_back(term, path)
    assert term.marks()["ann"] == "7"


def test_work_that_was_changed_in_place_before_such_a_correction_is_reviewed(term):
    term.settings(roster=SWAPPED)
    term.grade({"ann.ipynb": work(0, "a"), "bo.ipynb": work(0, "b")})
    term.run("confirm", "--all")
    for student, content in {"ann": work(1, "Bo's"), "bo": work(3, "Ann's")}.items():
        (term.course / "submitted" / student / A / f"{A}.ipynb").write_bytes(content)
    term.grade()
    term.settings(roster=CLASS)
    term.export("canvas")
    assert term.sent() == {} and "before the roster gave" in term.note("ann")


def test_a_sheet_that_is_out_follows_its_work_to_other_ids(term):
    set_question_points(term.course, A, 5)
    teams = {"Red_2": "Red's answer.", "Blue_1": "Blue's answer."}
    term.grade({f"{t}_assignsubmission_file/a.ipynb": work(3, answer=a) for t, a in teams.items()})
    path = export(term)
    fill(path, "1", mark=1)
    fill(path, "2", mark=4)
    rows = [(1, "Ann", "Red"), (2, "Bo", "Blue"), (3, "Cy", "Blue")]
    worksheet = moodle_sheet(*(moodle_row(n, f"{who} Sample", group=g) for n, who, g in rows))
    term.export("moodle", worksheet)
    assert "marks 2" in read_back(term, path)
    assert term.marks() == {"1": "7", "2": "4", "3": "4"}


def test_the_terms_report_has_one_row_for_a_student_with_two_ids(term, monkeypatch):
    monkeypatch.undo()
    early = f'[assignments.early]\nlesson = "{A}"'
    term.settings(early)
    term.grade({"ann.ipynb": work(1)}, "early")
    term.grade({"sampleann_101_91_sums.ipynb": work(3)})
    term.settings(early, canvas_sheet(("Ann", 101, "ann")))
    run("report", "--course", term.course)
    (row,) = read_rows(term.course / "grades" / "course.csv")
    assert (row["early"], row[A], row["total"]) == ("1", "3", "4")
