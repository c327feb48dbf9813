"""Cohorts, weights and the best attempt, each by itself."""

import zipfile

import pytest

from cardclass import catalog
from cardclass.errors import CardclassError
from cardclass_grader.course.suites import Weights, weighted_suite
from cardclass_grader.grading.prepare import init
from tests.grading.support import (
    as_bytes,
    code_cell,
    gradebook,
    lesson_of,
    nbgrader,
    read_rows,
    sheet,
    write_files,
)
from tests.grading.term import DUE, PENALTY, A, canvas_sheet, table, work
from tests.grading.test_whole_term import quiz as quiz_with
from tests.grading.test_whole_term import work as blackjoker_without
from tests.support import cardclass, run

COHORTS = f"""
[assignments.{A}.cohorts.CS1]
[assignments.{A}.cohorts.CS2]
students = ["listed"]
"""


def roster(**sections):
    return table([["id", "name", "Section"], *([who, who, at] for who, at in sections.items())])


def test_a_section_or_a_list_puts_a_student_in_one_cohort(term):
    sections = {"one": "Spring cs1-02", "listed": "CS1", "none": "CS10", "two": "CS1 and CS2"}
    term.settings(COHORTS, roster(**sections))
    term.grade({f"{who}.ipynb": work(3) for who in sections})
    assert term.marks() == {"one": "3", "listed": "3", "none": "3 review", "two": "3 review"}
    assert "cohort CS1" in term.note("one") and "cohort CS2" in term.note("listed")
    assert "in no cohort" in term.note("none") and "CS1 and CS2" in term.note("two")


def test_a_student_who_changes_cohort_is_marked_again_with_its_weights(term, monkeypatch):
    monkeypatch.undo()
    for section, expected in {"CS1": ("2", "3"), "CS2": ("20", "30"), "cs1": ("2", "3")}.items():
        term.settings(COHORTS + "points = { sums = 30 }", roster(ann=section, listed=""))
        term.grade({"ann.ipynb": work(2)})
        row = sheet(term.course, A)["ann"]
        assert (row["score"], row["max_score"]) == expected


@pytest.mark.parametrize("total", [0, 1, 7, 20, 33.33])
def test_a_steps_points_are_shared_in_proportion_and_add_up(tmp_path, total):
    before, after = (
        weighted_suite("blackjoker", tmp_path, Weights(points)) for points in ({}, {"draw": total})
    )
    assert after.points("draw") == pytest.approx(total, abs=1e-9)
    assert after.points() - after.points("draw") == pytest.approx(89.5)
    for old, new in zip(before.checks, after.checks, strict=True):
        if old.step == "draw":
            assert new.points == pytest.approx(old.points * total / 10.5, abs=0.03)


@pytest.mark.parametrize(
    ("rules", "says"),
    [
        ("points = { sum = 4 }", "Did you mean sums"),
        (f'[assignments.{A}.cohorts.X]\noff = ["sum"]', "Did you mean sums"),
        (f"[assignments.{A}.cohorts.X]\npenalty_per_day = 5", "penalty_per_day is not known"),
        ('attempts = "first"', "latest"),
        (f'[assignments.early]\nlesson = "{A}"\nsteps = ["sum"]', "Did you mean sums"),
        ('[assignments.early]\nlesson = "summs"', "summs"),
    ],
)
def test_a_wrong_setting_is_refused_by_init(term, rules, says):
    term.settings(rules)
    with pytest.raises(CardclassError, match=says):
        init(term.course, ["early" if "early" in rules else A])


def test_students_are_told_for_whom_a_step_counts(course):
    cohorts = "[assignments.blackjoker.cohorts"
    rules = f'{cohorts}.BSc]\noff = ["several-players"]\n{cohorts}.MSc]\n'
    write_files(course, {"cardclass.toml": rules})
    init(course, ["blackjoker"])
    suite = catalog.visible_suite("blackjoker", course / "release/blackjoker")
    marked = [step.id for step in suite.assignment.steps if "only for MSc" in step.title]
    assert marked == ["several-players"] and not suite.steps_off
    mine = course / "release/blackjoker/mine.ipynb"
    for undone, status in {"several-players": 0, "write-a-test": 1}.items():
        mine.write_bytes(as_bytes(blackjoker_without(undone)))
        assert cardclass("check", "blackjoker", mine).returncode == status


def test_the_best_attempt_is_in_review_if_a_better_one_lost_by_a_guess(term):
    files = {"ann_1_91_sums.ipynb": work(2)}, {"ann_LATE_1_92_sums.ipynb": work(3)}
    rules = DUE.replace("10%", "50%") + 'attempts = "best"\n'
    term.settings(rules, canvas_sheet(("Ann", 1, "ann")))
    for download in files:
        term.grade(download)
    assert term.marks() == {"1": "2 review"}
    term.settings(PENALTY + 'attempts = "best"\n', canvas_sheet(("Ann", 1, "ann")))
    term.grade()
    assert term.marks() == {"1": "2.7"}


@pytest.mark.slow
def test_a_plain_assignment_of_two_notebooks_adds_them_up(term):
    def notebooks(folder, first, second):
        answers = {"one": first, "two": second}
        lessons = {name: lesson_of(a, "assert n == 1", "n", len(a)) for name, a in answers.items()}
        return {f"{folder}/{name}.ipynb": as_bytes(each) for name, each in lessons.items()}

    term.settings(roster=roster(ann="", bo=""))
    write_files(term.course, notebooks("source/quiz", "n = 1", "n = 1 * 1"))
    nbgrader(term.course, "generate_assignment", "quiz")
    term.grade(notebooks("ann", "n = 1", "n = 1") | notebooks("bo", "n = 0", "n = 1"), "quiz")
    nbgrader(term.course, "autograde", "quiz")
    run("report", "--course", term.course)
    assert term.marks("quiz") == {"ann": "14", "bo": "9"}
    term.grade(notebooks("bo", "n = 1", "n = 1"), "quiz")
    assert "nbgrader autograde quiz" in sheet(term.course, "quiz")["bo"]["note"]
    nbgrader(term.course, "autograde", "quiz")
    run("report", "--course", term.course)
    assert term.marks("quiz") == {"ann": "14", "bo": "14"}


@pytest.mark.slow
def test_a_plain_assignments_outdated_scores_are_never_final(term):
    def quiz(answer, points):
        return as_bytes(lesson_of(answer, "assert n == 1", "n", points))

    def release(points):
        write_files(term.course, {"source/quiz/quiz.ipynb": quiz("n = 1", points)})
        nbgrader(term.course, "generate_assignment", "quiz", "--force")

    def marks(*command):
        if command:
            nbgrader(term.course, *command, "quiz")
        run("report", "--course", term.course)
        return list(term.marks("quiz").values())

    release(4)
    term.grade({"ann.ipynb": quiz("n = 0", 4), "bo.ipynb": quiz("n = 2", 4)}, "quiz")
    marks("autograde")
    backup = (term.course / "gradebook.db").read_bytes()
    term.grade({"ann.ipynb": quiz("n = 1", 4)}, "quiz")
    assert marks("autograde") == ["4", "0"]
    (term.course / "gradebook.db").write_bytes(backup)
    assert marks() == ["ungraded"] * 2 and marks("autograde") == ["4", "0"]
    with gradebook(term.course) as book:
        grade = book.find_grade("check-n", "quiz", "quiz", "bo")
        grade.manual_score, grade.needs_manual_grade = 2, False
        book.db.commit()
    assert marks() == ["4", "2"]
    release(9)
    assert marks() == ["ungraded", "2 review"] and marks("autograde") == ["9", "2 review"]


def test_a_plain_assignment_may_practise_a_check_of_the_kits(term):
    quiz = lesson_of("n = 1", "assert n == 1", "n", 3)
    quiz["cells"].append(code_cell('import cardclass\ncardclass.check("playlist", "song")'))
    write_files(term.course, {"source/quiz/quiz.ipynb": quiz})
    said = term.grade({f"{who}.ipynb": as_bytes(quiz) for who in ("ann", "bo", "cy")}, "quiz")
    assert "quiz: 3 not graded yet" in said


def test_a_plain_assignment_that_only_nbgrader_has_seen_is_exported_and_reported(term):
    term.settings(f"[assignments.quiz]\n{DUE}", canvas_sheet(("Ann", 1, "ann")))
    quiz = lesson_of("n = 1", "assert n == 1", "n", 3)
    handed_in = {"quiz.ipynb": quiz, "timestamp.txt": "2027-03-02 12:00:00.000000 UTC"}
    write_files(term.course / "source/quiz", {"quiz.ipynb": quiz})
    write_files(term.course / "submitted/ann/quiz", handed_in)
    nbgrader(term.course, "generate_assignment", "quiz")
    nbgrader(term.course, "autograde", "quiz")
    run("report", "--course", term.course)
    assert read_rows(term.course / "grades/course.csv")[0]["quiz"] == "2.7"
    term.export("canvas", canvas_sheet(("Ann", 1, "ann")).replace("Sums", "Quiz"), None, "quiz")
    assert term.sent(column="Quiz (71)") == {"1": "2.7"}


@pytest.mark.parametrize(
    ("assignments", "cohorts", "section", "expected"),
    [
        (6, 10, "CS2", {"ann": "7 review", "bo": "7"}),
        (5, 20, "CS2", {"ann": "7", "bo": "7 review"}),
        (5, 10, "CS1", {"ann": "7", "bo": "7 review"}),
    ],
)
def test_a_mark_by_hand_is_stale_only_if_the_students_own_points_change(
    term, assignments, cohorts, section, expected
):
    def set_up(assignments, cohorts, section):
        rules = f"points.question = {assignments}{COHORTS}points.question = {cohorts}"
        term.settings(rules, roster(ann="CS1", bo=section))

    set_up(5, 10, "CS2")
    term.grade({f"{who}.ipynb": work(3, answer="So.") for who in ("ann", "bo")})
    for who in ("ann", "bo"):
        term.mark_by_hand(who, 4, "question")
    term.refresh()
    set_up(assignments, cohorts, section)
    for _ in range(2):
        term.refresh()
        assert term.marks() == expected
    term.run("confirm", "--all")
    term.refresh()
    assert term.marks() == {"ann": "7", "bo": "7"}


def test_a_cohort_that_fits_nobody_is_named(term):
    term.settings(COHORTS, roster(ann="CS11", listed=""))
    said = term.grade({"ann.ipynb": work(3)})
    assert "Nobody is in the cohort CS1" in said and "Their section is “CS11”" in said


@pytest.mark.slow
def test_a_plain_assignments_marks_by_hand_hold_only_for_the_work_they_were_given_for(term):
    def handed_in(answer):
        notebook = quiz_with("def double(n):\n    return 2 * n")
        notebook["cells"][-1]["source"] = answer
        return as_bytes(notebook)

    def autograde():
        nbgrader(term.course, "autograde", "quiz")
        run("report", "--course", term.course)
        return term.marks("quiz")["ann"]

    write_files(term.course, {"source/quiz/quiz.ipynb": handed_in("A guide.")})
    nbgrader(term.course, "generate_assignment", "quiz")
    term.grade({"ann.ipynb": handed_in("It adds.")}, "quiz")
    autograde()
    with gradebook(term.course) as book:
        grade = book.find_grade("why", "quiz", "quiz", "ann")
        grade.manual_score, grade.needs_manual_grade = 2, False
        book.db.commit()
    nbgrader(term.course, "generate_feedback", "quiz")
    with gradebook(term.course) as book:
        book.find_comment("why", "quiz", "quiz", "ann").manual_comment = "<Said> afterwards."
        book.db.commit()
    term.export("feedback", out=term.folder / "feedback.zip", assignment="quiz")
    with zipfile.ZipFile(term.folder / "feedback.zip") as archive:
        page = archive.read("ann/quiz-feedback.html")
    assert b"Your grade: 6 of 6." in page and b"&lt;Said&gt; afterwards." in page
    said = term.grade({"ann.ipynb": handed_in("No idea.")}, "quiz")
    assert "removed" not in said and term.marks("quiz") == {"ann": "ungraded"}
    assert autograde() == "6 review"
    assert "nbgrader autograde quiz" in term.run("undo", assignment="quiz")
    assert autograde() == "6"
    term.grade({"bo.ipynb": b'{"cells": [', "cy.pdf": b"%PDF"}, "quiz")
    assert term.marks("quiz") == {"ann": "6", "bo": "unreadable", "cy": "unreadable"}


def test_the_best_attempt_is_in_review_if_the_latest_cannot_be_read(term):
    term.settings('attempts = "best"')
    term.grade({"ann_1_91_sums.ipynb": work(1), "bo_2_92_sums.pdf": b"%PDF"})
    term.grade({"ann_1_93_sums.pdf": b"%PDF", "bo_2_94_sums.ipynb": work(2)})
    assert term.marks() == {"1": "1 review", "2": "2"} and "could not be read" in term.note("1")


def test_a_checkpoint_that_has_lost_its_settings_is_named_until_it_is_moved_away(term):
    term.settings(f'[assignments.early]\nlesson = "{A}"')
    for name in ("early", A):
        term.grade({"ann.ipynb": work(3)}, name)
    term.settings()
    with pytest.raises(CardclassError, match=r"no lesson under \[assignments.early\]"):
        run("report", "--course", term.course)
    (term.course / "source" / "early").rename(term.folder / "early")
    assert "early is left out" in run("report", "--course", term.course)
    assert read_rows(term.course / "grades" / "course.csv")[0]["total"] == "3"
