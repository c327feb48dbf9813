"""Lateness and marks by hand, where groups, cohorts and attempts meet."""

import pytest

from tests.grading.term import DUE, A, canvas_sheet, moodle_row, moodle_sheet, work

PAST = DUE.replace("2027", "2020")
LATE = "Submitted for grading - 2 days 2 hours late"
PAIR = 'groups = [["ann@example.edu", "bo@example.edu"]]\n'
COHORT = f'[assignments.{A}.cohorts.late]\nstudents = ["ann@example.edu"]\n'


def hand_in(term, points):
    term.grade({"Ann Sample_1_assignsubmission_file/sums.ipynb": work(points)})


def uploaded(term, status, modified="-", bos="No submission - Assignment is overdue by: 5 days"):
    rows = moodle_row(1, "Ann Sample", status, modified=modified), moodle_row(2, "Bo Test", bos)
    term.export("moodle", moodle_sheet(*rows))
    return term.uploaded("Grade")


def test_a_group_is_as_late_as_the_member_who_handed_in(term):
    term.settings(PAST + PAIR)
    hand_in(term, 3)
    assert uploaded(term, LATE) == ["2.1", "2.1"]


@pytest.mark.parametrize("status", ["No submission - overdue by: 2 days", "Keine Abgabe"])
def test_a_worksheet_from_before_the_work_does_not_make_it_on_time(term, status):
    term.settings(PAST)
    hand_in(term, 3)
    assert uploaded(term, status) == [] and "has no submission" in term.note("1")


def test_a_worksheet_makes_only_the_last_attempt_late(term):
    term.settings(PAST + 'attempts = "best"')
    hand_in(term, 3)
    hand_in(term, 2)
    assert uploaded(term, LATE) == [] and term.marks()["1"] == "3 review"


@pytest.mark.parametrize(
    ("settings", "status", "mark"),
    [
        (f'{COHORT}due = "2020-03-04 23:59"', LATE, "3"),
        (f'{COHORT}due = "2020-03-03 23:59"', LATE, "2.7"),
        (
            'extensions = {"ann@example.edu" = 2}',
            "Submitted - 2 hours late - Extension granted until: 3 March 2020",
            "2.7",
        ),
    ],
)
def test_where_moodle_may_have_another_deadline_the_time_decides(term, settings, status, mark):
    term.settings(PAST + settings)
    hand_in(term, 3)
    assert uploaded(term, status, "Wednesday, 4 March 2020, 2:00 AM")[0] == mark
    assert uploaded(term, status) == []


def test_a_group_has_the_longest_of_its_members_extensions(term):
    term.settings(PAST + PAIR + 'extensions = {"ann@example.edu" = 1, "bo@example.edu" = 3}')
    hand_in(term, 3)
    assert uploaded(term, LATE) == ["3", "3"]


def test_days_late_make_no_earlier_attempt_later(term):
    term.settings(PAST + 'attempts = "best"\ndays_late = {101 = 4}')
    term.grade({"ann_101_91_sums.ipynb": work(2), "ann_LATE_101_92_sums.ipynb": work(3)})
    assert term.marks() == {"101": "2"}


def test_days_late_forgive_no_work_that_comes_afterwards(term):
    term.settings(PAST + "late_flag_days = 3\ndays_late = {101 = 0}")
    term.grade({"ann_LATE_101_91_sums.ipynb": work(2)})
    assert term.marks() == {"101": "2"}
    term.grade({"ann_LATE_101_92_sums.ipynb": work(3)})
    assert term.marks() == {"101": "3 review"}
    term.run("confirm", "101")
    term.refresh()
    assert term.marks() == {"101": "3"}


def test_a_mark_on_a_step_that_earned_nothing_is_stale_once_its_points_rise(term, monkeypatch):
    monkeypatch.undo()
    term.grade({"ann.ipynb": work(0)})
    term.mark_by_hand("ann", 3)
    term.settings("points = {sums = 6}")
    for _ in range(2):
        term.refresh()
        assert term.marks() == {"ann": "3 review"}


def test_a_groups_mark_is_reviewed_for_a_member_with_another_maximum(term):
    cohorts = f"{COHORT}points.question = 20\n[assignments.{A}.cohorts.A]\n"
    roster = canvas_sheet(("Ann", 101, "ann@example.edu"), ("Bo", 102, "bo@example.edu"))
    term.settings(f"{PAIR}points.question = 5\n{cohorts}", roster)
    term.grade({"bo_102_92_sums.ipynb": work(3, answer="So.")})
    term.mark_by_hand("102", 5, "question")
    term.refresh()
    assert term.marks() == {"101": "8 review", "102": "8"}
