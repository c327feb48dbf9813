"""One run grades a class with every accident and shortcut in it, and loses nobody."""

import html
import re
import shutil
import socket
from types import SimpleNamespace

import nbformat
import pytest
from nbgrader.nbgraderformat import MetadataValidator
from nbgrader.utils import determine_grade

from cardclass.catalog import ASSIGNMENTS
from cardclass_grader.course.notebooks import points_of, read_lesson
from tests.grading.support import (
    as_bytes,
    feedback,
    gradebook,
    grades_in,
    scores,
    sheet,
    write_files,
)
from tests.grading.troubled_class import FEW, LESS, troubled_class
from tests.support import cardclass

pytestmark = pytest.mark.slow


def files_of(student, case):
    if isinstance(case.work, dict) and "cells" not in case.work:
        return {f"{student}/{name}": content for name, content in case.work.items()}
    return {student + case.suffix: case.work}


@pytest.fixture(scope="module", params=ASSIGNMENTS)
def graded(request, blank_course, tmp_path_factory):
    assignment, folder = request.param, tmp_path_factory.mktemp("troubled")
    course = shutil.copytree(blank_course, folder / "course")
    with socket.create_server(("127.0.0.1", 0)) as server:
        cases = troubled_class(assignment, course, server.getsockname()[1])
        for student, case in cases.items():
            write_files(folder / "in", files_of(student, case))
        done = cardclass("grade", assignment, folder / "in", "--course", course)
        assert done.returncode == 0, done.stderr
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    return SimpleNamespace(id=assignment, course=course, cases=cases, said=done.stdout.decode())


def test_each_student_has_the_right_status(graded):
    statuses = {student: row["status"] for student, row in sheet(graded.course, graded.id).items()}
    assert statuses == {student: case.status for student, case in graded.cases.items()}


def test_each_student_has_the_right_marks(graded):
    got = scores(graded.course, graded.id)

    def is_right(score, case):
        if case.marks in (LESS, FEW):
            return 0 < score < 100 if case.marks == LESS else score < 10
        if case.marks is None and case.status == "review":
            return score in (got["worked"], got["slipped"])
        return score == got.get(case.marks, case.marks)

    def depends_on_the_fault(result):
        return result.score if result.id.startswith("whole_") else result.refund

    # The same checks fail, but points come back only where one small edit mends the method,
    # and a method that exits at the very end of a game spoils none.
    reports = {s.student: s.report for s in grades_in(graded.course, graded.id)}
    for name in [name for name in got if name.startswith("method-")]:
        given_back = [sum(map(depends_on_the_fault, reports[s].results)) for s in (name, "slipped")]
        got[name] = round(got[name] + given_back[1] - given_back[0], 6)

    wrong = {
        name: got[name] for name, case in graded.cases.items() if not is_right(got[name], case)
    }
    assert wrong == {}, f"the slipped notebook has {got['slipped']}"


def test_the_note_names_what_happened(graded):
    notes = {student: row["note"] for student, row in sheet(graded.course, graded.id).items()}
    cases = graded.cases.items()
    assert {
        name: notes[name] for name, case in cases if not re.search(case.note, notes[name])
    } == {}


def test_the_feedback_names_it_too(graded):
    silent = []
    for student, case in graded.cases.items():
        page = html.unescape(re.sub("<[^>]*>", "", feedback(graded.course, graded.id, student)))
        if not (re.search(case.feedback, page) and re.search(case.note.strip("^$"), page)):
            silent.append(student)
    assert silent == []


def test_the_submitted_bytes_are_kept(graded):
    for student, case in graded.cases.items():
        kept = (graded.course / "submitted" / student / graded.id).iterdir()
        sent = map(as_bytes, files_of(student, case).values())
        assert sorted(path.read_bytes() for path in kept) == sorted(sent), student


def test_reciting_the_sample_runs_fails_the_hidden_deals(graded):
    (reciter,) = [s for s in grades_in(graded.course, graded.id) if s.student == "from-memory"]
    assert any(result.hidden and result.status != "passed" for result in reciter.report.results)


def test_nothing_reached_outside(graded):
    assert not (graded.course / "planted.txt").exists()
    with gradebook(graded.course) as book:
        notebooks = book.notebook_submissions(graded.id, graded.id)
        assert {grade.manual_score for each in notebooks for grade in each.grades} == {None}


def test_nbgrader_reads_the_same_marks_from_the_gradebook(graded):
    expected = {name: score or 0 for name, score in scores(graded.course, graded.id).items()}
    with gradebook(graded.course) as book:
        rows = book.submission_dicts(graded.id)
    assert {row["student"]: row["score"] for row in rows} == expected
    assert {row["max_score"] for row in rows} == {100}


def test_autograded_notebooks_are_valid_and_show_the_marks(graded):
    points = points_of(read_lesson(graded.course / "source" / graded.id / f"{graded.id}.ipynb"))
    for student, score in scores(graded.course, graded.id).items():
        path = graded.course / "autograded" / student / graded.id / f"{graded.id}.ipynb"
        notebook = nbformat.from_dict(read_lesson(path))
        nbformat.validate(notebook)
        assert points_of(notebook) == points, student
        assert path.stat().st_size < 500_000, student
        if student in ("pasted", "colab", "check-markdown", "script", "empty"):
            MetadataValidator().validate_nb(notebook)
        shown = [determine_grade(cell)[0] for cell in notebook.cells if cell.get("outputs")]
        assert sum(shown) == (score or 0), student


def test_the_summary_counts_the_class(graded):
    unreadable = sum(case.status == "unreadable" for case in graded.cases.values())
    assert f"{unreadable} unreadable" in graded.said.splitlines()[0]
