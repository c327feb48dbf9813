"""Formgrader's page for one submission, with today's points and a button to end a review."""

import csv
from contextlib import suppress
from importlib import resources as package_files
from typing import Any

import nbformat
from jinja2 import Template
from markupsafe import escape

from cardclass_grader.reports.notes import note_html
from cardclass_grader.store.layout import Course
from cardclass_grader.store.names import as_typed
from cardclass_grader.store.notebooks import grade_id, question_points, role_of
from cardclass_grader.store.records import Records

_BAR = Template((package_files.files(__package__) / "bar.html").read_text("utf-8"), autoescape=True)


class MarkingPage:
    """It stands in for Formgrader's exporter. `gradebook` is nbgrader's own."""

    def __init__(self, exporter: Any, course: Course, gradebook: Any) -> None:
        self._exporter, self._course, self._gradebook = exporter, course, gradebook

    def from_filename(self, filename: str, resources: dict[str, Any]) -> tuple[str, Any]:
        assignment_id, student = resources["assignment_id"], resources["student"]
        # Formgrader's template escapes nothing.
        for key in ("first_name", "last_name", "student"):
            resources[key] = resources[key] and escape(as_typed(resources[key]))
        if assignment_id not in self._course.assignments():
            page, resources = self._exporter.from_filename(filename, resources=resources)
            return page, resources
        submission = self._gradebook.find_submission_notebook_by_id(resources["submission_id"])
        points = {grade.name: grade.max_score for grade in submission.grades}
        notebook = nbformat.read(filename, as_version=4)
        for cell in notebook.cells:
            if grade_id(cell) in points:
                role_of(cell)["points"] = points[grade_id(cell)]
        page, resources = self._exporter.from_notebook_node(notebook, resources=resources)
        is_settled = submission.score or Records(self._course, assignment_id).is_seen(student)
        bar = _BAR.render(
            needs_look=bool(submission.flagged or not is_settled),
            note=note_html(self._note(assignment_id, student)),
            question=next(iter(question_points(notebook)), ""),
        )
        before, end, after = page.rpartition("</body>")
        return before + bar + end + after, resources

    def _note(self, assignment_id: str, student: str) -> str:
        """As of the last `grade` or `export`."""
        sheet = self._course.grade_sheet(assignment_id)
        with suppress(OSError, ValueError, csv.Error), sheet.open(encoding="utf-8") as file:
            rows = (row for row in csv.DictReader(file) if row.get("student") == student)
            return next(rows, {}).get("note", "")
        return ""
