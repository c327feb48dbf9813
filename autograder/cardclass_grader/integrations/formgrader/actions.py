"""What the buttons that cardclass adds to the marking page do."""

from nbgrader.server_extensions.formgrader.base import BaseApiHandler
from tornado.web import authenticated

from cardclass.errors import CardclassError
from cardclass_grader.course.context import AssignmentContext
from cardclass_grader.course.layout import course_of
from cardclass_grader.course.lock import changing
from cardclass_grader.course.notebooks import set_question_points
from cardclass_grader.course.reconcile import open_database
from cardclass_grader.course.settings import SETTINGS_FILE
from cardclass_grader.grading.grades import Grades
from cardclass_grader.lms.columns import read_number

ROUTE = r"/formgrader/api/submitted_notebook/([^/]+)/(seen|restore|points)"


class ActionHandler(BaseApiHandler):  # type: ignore[misc]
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
                    _settle(context, submission.student.id, restore=action == "restore")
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


def _settle(context: AssignmentContext, student: str, restore: bool) -> None:
    with open_database(context.course, context.id) as db, db.transaction():
        grades = Grades(context, db)
        if restore:
            grades.restore(grades.of(student))
        grades.confirm(student)
