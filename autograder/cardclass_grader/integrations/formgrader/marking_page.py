"""Formgrader's page for one submission, with today's points, the marking guide and the bar."""

from pathlib import Path
from typing import Any

import nbformat
from markupsafe import escape

from cardclass.errors import CardclassError
from cardclass.feedback.display.templates import templates_in
from cardclass_grader.course.context import AssignmentContext
from cardclass_grader.course.gradebook import as_typed
from cardclass_grader.course.layout import Course
from cardclass_grader.course.notebooks import grade_id, marking_guides, read_lesson, role_of
from cardclass_grader.course.reconcile import open_database
from cardclass_grader.course.student_grade import StudentGrade
from cardclass_grader.grading.grades import Grades
from cardclass_grader.grading.prepare import is_ours
from cardclass_grader.reports.comments import comment_html
from cardclass_grader.reports.notes import note_html

_BAR = templates_in(Path(__file__).parent).get_template("bar.html")


class MarkingPage:
    """It stands in for Formgrader's exporter. `gradebook` is nbgrader's own."""

    def __init__(self, exporter: Any, course: Course, gradebook: Any) -> None:
        self._exporter, self._course, self._gradebook = exporter, course, gradebook

    def from_filename(self, filename: str, resources: dict[str, Any]) -> tuple[str, Any]:
        assignment_id, student = resources["assignment_id"], resources["student"]
        # Formgrader's template escapes nothing.
        for key in ("first_name", "last_name", "student"):
            resources[key] = resources[key] and escape(as_typed(resources[key]))
        if not is_ours(self._course, assignment_id):
            page, resources = self._exporter.from_filename(filename, resources=resources)
            return page, resources
        submission = self._gradebook.find_submission_notebook_by_id(resources["submission_id"])
        points = {grade.name: grade.max_score for grade in submission.grades}
        try:
            context = AssignmentContext.load(self._course, assignment_id)
            with open_database(self._course, assignment_id) as db:
                grade = Grades(context, db).of(student)
            points |= {cell: each.max_score for cell, each in grade.entry.grades.items()}
            bar = _bar(context, grade, points)
        except (CardclassError, OSError) as error:
            # Marks can still be entered while the settings or the roster are being mended.
            notes = [note_html(str(error))]
            bar = _BAR.render(
                needs_look=submission.flagged, notes=notes, withheld=0, guides={}, points=points
            )
        notebook = nbformat.read(filename, as_version=4)
        for cell in notebook.cells:
            if grade_id(cell) in points:
                role_of(cell)["points"] = points[grade_id(cell)]
        page, resources = self._exporter.from_notebook_node(notebook, resources=resources)
        before, end, after = page.rpartition("</body>")
        return before + bar + end + after, resources


def _bar(context: AssignmentContext, grade: StudentGrade, points: dict[str, float]) -> str:
    guides = marking_guides(read_lesson(context.notebook("source")))
    return _BAR.render(
        needs_look=grade.file and grade.needs_look,
        notes=map(note_html, grade.notes),
        withheld=sum(grade.withheld.values()),
        guides={question: comment_html(guide) for question, guide in guides.items()},
        points=points,
    )
