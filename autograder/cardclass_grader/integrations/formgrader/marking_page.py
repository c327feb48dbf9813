"""Formgrader's page for one submission, with today's points, the marking guide and our buttons."""

from pathlib import Path
from typing import Any

import nbformat
from markupsafe import escape
from nbgrader.server_extensions.formgrader.base import BaseApiHandler
from tornado.web import authenticated

from cardclass.errors import CardclassError
from cardclass.feedback.display.templates import templates_in
from cardclass_grader.course.context import AssignmentContext
from cardclass_grader.course.gradebook import as_typed
from cardclass_grader.course.layout import Course, course_of
from cardclass_grader.course.lock import changing
from cardclass_grader.course.notebooks import (
    grade_id,
    marking_guides,
    read_lesson,
    role_of,
    set_question_points,
)
from cardclass_grader.course.reconcile import open_database
from cardclass_grader.course.settings import SETTINGS_FILE
from cardclass_grader.grading.grades import Grades
from cardclass_grader.grading.prepare import is_ours
from cardclass_grader.lms.columns import read_number
from cardclass_grader.reports.render import comment_html, note_html

_BAR = templates_in(Path(__file__).parent).get_template("bar.html")
ACTION_ROUTE = r"/formgrader/api/submitted_notebook/([^/]+)/(seen|restore|points)"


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
            guides = marking_guides(read_lesson(context.notebook("source")))
            is_open, notes, withheld = (
                grade.file and grade.needs_attention,
                grade.notes,
                grade.withheld,
            )
        except (CardclassError, OSError) as error:
            # Marks can still be entered while the settings or the roster are being mended.
            is_open, notes, withheld, guides = submission.flagged, [str(error)], {}, {}
        bar = _BAR.render(
            needs_attention=is_open,
            notes=map(note_html, notes),
            withheld=sum(withheld.values()),
            guides={question: comment_html(guide) for question, guide in guides.items()},
            points=points,
        )
        # nbconvert takes only nbformat's own kind of notebook.
        notebook = nbformat.read(filename, as_version=4)
        for cell in notebook.cells:
            if grade_id(cell) in points:
                role_of(cell)["points"] = points[grade_id(cell)]
        page, resources = self._exporter.from_notebook_node(notebook, resources=resources)
        before, end, after = page.rpartition("</body>")
        return before + bar + end + after, resources


class ActionHandler(BaseApiHandler):  # type: ignore[misc]
    """What the buttons do."""

    @authenticated
    def post(self, submission_id: str, action: str) -> None:
        submission = self.gradebook.find_submission_notebook_by_id(submission_id)
        course = course_of(self.coursedir)
        try:
            with changing(course):
                context = AssignmentContext.load(course, submission.assignment.name)
                if action == "points":
                    _set_points(context, self.get_argument("question"), self.get_argument("points"))
                else:
                    with open_database(course, context.id) as db, db.transaction():
                        grades, student = Grades(context, db), submission.student.id
                        if action == "restore":
                            grades.restore(grades.of(student))
                        grades.confirm(student)
        except CardclassError as error:
            self.set_status(400)
            self.write({"problem": f"Not saved. {error}"})


def _set_points(context: AssignmentContext, question: str, typed: str) -> None:
    points = read_number(typed)
    if points is None:
        raise CardclassError(f"{typed!r} is no number of points. Give one such as 5 or 2.5.")
    if question in context.rules.points or context.id != context.lesson:
        raise CardclassError(f"Set this in {SETTINGS_FILE}, under points of {context.id}.")
    set_question_points(context.notebook("source"), question, points)
