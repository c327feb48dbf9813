"""A course with a tiny assignment, for tests of whose work is marked and not of how it is marked.

`work(n)` is a notebook that earns n of 3 points. Each is marked once, and its report reused.
"""

import copy
import csv
import io
import re
import shutil
import zipfile
from itertools import count

from bs4 import BeautifulSoup

from cardclass.errors import Unreadable
from cardclass_grader.course.files import files_in
from cardclass_grader.grading import autograde
from cardclass_grader.grading.prepare import init
from tests.grading.support import (
    code_cell,
    feedback,
    gradebook,
    lesson_of,
    query,
    sheet,
    write_files,
)
from tests.samples import notebook_bytes
from tests.sandbox.support import CHECKS, DOUBLE, SQUARE, mark_class
from tests.support import run

A = "sums"
ANSWERS = [
    "def double(n):\n    return 0",
    "def double(n):\n    return 4",
    DOUBLE,
    f"{DOUBLE}\n{SQUARE}",
]
DUE = 'due = "2027-03-01 23:59"\npenalty_per_day = "10%"\n'
PENALTY = f"{DUE}late_flag_days = 1\n"
CANVAS_HEAD = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Sums (71)"]
MOODLE_HEAD = [
    *("Identifier", "Full name", "Email address", "Status", "Group", "Grade", "Maximum Grade"),
    *("Grade can be changed", "Last modified (submission)"),
]


ASKED, STUB = "Why is that so?", "YOUR ANSWER HERE"


def text_cell(source):
    return {"cell_type": "markdown", "metadata": {}, "source": source}


def work(points, remark="", answer=None):
    written = [] if answer is None else [text_cell(ASKED), text_cell(answer)]
    code = code_cell(f"# worth {points} {remark}\n{ANSWERS[points]}")
    return notebook_bytes({"cells": [code, *written]})


BLANK = notebook_bytes({"cells": [code_cell("# worth 0")]})


def make_course(folder, names=(A,)):
    answer = f"### BEGIN SOLUTION\n{ANSWERS[3]}\n### END SOLUTION"
    for name in names:
        lesson = lesson_of(answer, f'import cardclass\ncardclass.check("{name}", "sums")', "sums")
        role = {**lesson["cells"][0]["metadata"]["nbgrader"], "grade": True, "points": 0}
        question = {"id": "question", "metadata": {"nbgrader": role | {"grade_id": "question"}}}
        lesson["cells"] += [text_cell(ASKED) | {"id": "asked"}, text_cell("A guide.") | question]
        checks = CHECKS.replace('Assignment("sums"', f'Assignment("{name}"')
        write_files(
            folder / "source" / name, {f"{name}.ipynb": lesson, f"{name}_checks.py": checks}
        )
    init(folder, names)
    return folder


def reports_of(course):
    reports = mark_class(course, {str(n): [code] for n, code in enumerate(ANSWERS)})
    shutil.rmtree(course / "submitted")
    assert [reports[str(n)].score() for n in range(4)] == [0, 1, 2, 3]
    return reports


def reuse_reports(monkeypatch, reports):
    def mark_each(assignment, course, files, **options):
        for student, path in files:
            worth = re.search(rb"# worth (\d)", path.read_bytes())
            yield student, copy.deepcopy(reports[worth[1].decode()]) if worth else Unreadable("No.")

    monkeypatch.setattr(autograde, "mark_each", mark_each)


def table(rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def canvas_sheet(*rows):
    """Each row is a name, an id, a login, and perhaps a mark."""
    students = [[name, id, f"S{id}", login, "A", "".join(mark)] for name, id, login, *mark in rows]
    return table([CANVAS_HEAD, ["Points Possible", "", "", "", "", "3"], *students])


def moodle_row(number, name, status="Submitted", group="", changeable="Yes", modified="-"):
    email = f"{name.split()[0].lower()}@example.edu"
    return [f"Participant {number}", name, email, status, group, "", "3.00", changeable, modified]


def moodle_sheet(*rows):
    return table([MOODLE_HEAD, *rows])


class Term:
    def __init__(self, course):
        self.course, self.folder, self._numbers = course, course.parent, count(1)
        self.upload = self.folder / "upload.csv"

    def settings(self, rules="", roster=None):
        head = 'time_zone = "UTC"\n' + ('roster = "roster.csv"\n' if roster else "")
        write_files(self.course, {"cardclass.toml": f"{head}[assignments.{A}]\n{rules}"})
        if roster:
            write_files(self.course, {"roster.csv": roster})

    def zipped(self, files, day=1):
        path = self.folder / f"download{next(self._numbers)}.zip"
        with zipfile.ZipFile(path, "w") as archive:
            for name, content in files.items():
                archive.writestr(zipfile.ZipInfo(name, (2027, 3, day, 12, 0, 0)), content)
        return path

    def grade(self, download=None, assignment=A):
        """Returns what the command said."""
        download = self.zipped(download) if isinstance(download, dict) else download
        return run("grade", assignment, *filter(None, [download]), "--course", self.course)

    def run(self, command, *arguments, assignment=A):
        return run(command, assignment, *arguments, "--course", self.course)

    def export(self, system, lms_sheet=None, out=None, assignment=A, provisional=False):
        options = ["--course", self.course, "--to", system, "--out", out or self.upload]
        options += ["--provisional"] * provisional
        if lms_sheet:
            options += ["--sheet", write_files(self.folder, {"lms.csv": lms_sheet}) / "lms.csv"]
        return run("export", assignment, *options)

    def uploaded(self, column):
        """The upload's marks, in the order of its rows."""
        with self.upload.open(encoding="utf-8-sig", newline="") as file:
            return [row[column] for row in csv.DictReader(file)]

    def sent(self, key="ID", column="Sums (71)"):
        """The upload's marks, by student."""
        rows = zip(self.uploaded(key), self.uploaded(column), strict=True)
        return {who: mark for who, mark in rows if who}

    def marks(self, assignment=A):
        """Each student's score, with their status unless that is "graded"."""
        return {
            student: f"{row['score']} {row['status']}".removesuffix(" graded").strip()
            for student, row in sheet(self.course, assignment).items()
        }

    def note(self, student):
        return sheet(self.course, A)[student]["note"]

    def in_gradebook(self):
        return sorted(student for (student,) in query(self.course, "SELECT id FROM student"))

    def mark_by_hand(self, student, score, cell="check-sums", comment="By hand."):
        with gradebook(self.course) as book:
            grade = book.find_grade(cell, A, A, student)
            grade.manual_score, grade.needs_manual_grade = score, False
            beside = cell.replace("check-", "answer-")
            book.find_comment(beside, A, A, student).manual_comment = comment
            book.db.commit()

    def toggle_flag(self, student):
        with gradebook(self.course) as book:
            submission = book.find_submission_notebook(A, A, student)
            submission.flagged = not submission.flagged
            book.db.commit()

    def refresh(self):
        return self.export("feedback", out=self.folder / "feedback.zip")

    def feedback(self, student):
        return BeautifulSoup(feedback(self.course, A, student), "html.parser").main

    def to_look_at(self):
        report = (self.course / "grades" / f"{A}.html").read_text("utf-8")
        return [link.text for link in BeautifulSoup(report, "html.parser").select("#look td a")]

    def kept(self):
        """The contents of every file of a student's that the course holds."""
        folders = self.course / "submitted", self.course / "attempts"
        return {path.read_bytes() for each in folders for path in files_in(each).values()}
