"""What the buttons that cardclass adds to the marking page do."""

from nbgrader.server_extensions.formgrader.base import BaseApiHandler
from tornado.web import authenticated

from cardclass.errors import CardclassError
from cardclass_grader.grading.identifying import roster_of
from cardclass_grader.grading.register import Register
from cardclass_grader.grading.settling import mark_seen, restore_points
from cardclass_grader.lms.columns import read_number
from cardclass_grader.store.coursework import Coursework
from cardclass_grader.store.layout import course_of
from cardclass_grader.store.lock import changing
from cardclass_grader.store.notebooks import set_question_points

ROUTE = r"/formgrader/api/submitted_notebook/([^/]+)/(seen|restore|points)"


class ActionHandler(BaseApiHandler):  # type: ignore[misc]
    @authenticated
    def post(self, submission_id: str, action: str) -> None:
        submission = self.gradebook.find_submission_notebook_by_id(submission_id)
        course = course_of(self.coursedir)
        try:
            with changing(course):
                work = Coursework.load(course, submission.assignment.name)
                if action == "points":
                    _set_points(work, self.get_argument("question"), self.get_argument("points"))
                else:
                    _settle(work, submission.student.id, restore=action == "restore")
        except CardclassError as error:
            self.set_status(400)
            self.write({"problem": f"Not saved. {error}"})


def _set_points(work: Coursework, question: str, typed: str) -> None:
    points = read_number(typed)
    if points is None:
        raise CardclassError(f"{typed!r} is no number of points. Give one such as 5 or 2.5.")
    set_question_points(work.notebook("source"), question, points)


def _settle(work: Coursework, student: str, restore: bool) -> None:
    with work.gradebook() as gradebook:
        register = Register(work, gradebook, roster_of(work))
        standing = register.standing(student)
        register.save_flags()  # Or the next run would raise one for a doubt that was just seen.
        with gradebook.by_hand() as hand:
            if restore:
                restore_points(hand, standing)
            mark_seen(hand, work.records, [student, *register.partners(student)])
