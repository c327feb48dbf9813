"""A student's folder in feedback/, as nbgrader's exchange needs it."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path

from cardclass.runtime.submission import Submission
from cardclass_grader.course.context import AssignmentContext
from cardclass_grader.course.dates import TIMESTAMP_NAME
from cardclass_grader.course.files import digest, write_whole
from cardclass_grader.course.layout import SECRET_NAME
from cardclass_grader.course.notebooks import read_lesson
from cardclass_grader.course.student_grade import StudentGrade
from cardclass_grader.grading.match_cells import Matcher
from cardclass_grader.reports import feedback_page
from cardclass_grader.submissions.main_file import read_if_possible


class FeedbackFiles:
    def __init__(self, context: AssignmentContext) -> None:
        self._context = context

    def write(self, grade: StudentGrade, submission: Submission | None = None) -> str:
        """Returns the page. `submission` saves reading the student's file again."""
        context = self._context
        path = context.course.feedback_page(context.id, grade.student)
        autograded = context.notebook("autograded", grade.student)
        marked_at = autograded.stat().st_mtime_ns if autograded.is_file() else None
        # A page ends with a digest of what it was made from, so that a rerun can leave it be.
        ending = f"<!-- {digest([grade, marked_at])} -->\n"
        if path.is_file() and (page := path.read_bytes()).endswith(ending.encode()):
            return page.decode()
        for name in (TIMESTAMP_NAME, SECRET_NAME):
            if (original := autograded.with_name(name)).is_file():
                write_whole(path.with_name(name), original.read_bytes())
        submission = submission or read_if_possible(grade.file, context.settings.limits)
        # Its check cells name the lesson.
        assignment = replace(context.assignment, id=context.lesson)
        text = feedback_page(grade, assignment, submission, self.written(submission)) + ending
        self._write_copies(grade.student, text)
        write_whole(path, text)
        return text

    def pages(self, student: str) -> list[Path]:
        """Those of a plain assignment are nbgrader's own, if they have been generated."""
        page = self._context.course.feedback_page(self._context.id, student)
        return sorted(page.parent.glob("*.html")) if self._context.is_plain else [page]

    def written(self, submission: Submission | None) -> dict[str, str]:
        return self._matcher.written_answers(submission.cells) if submission else {}

    @cached_property
    def _matcher(self) -> Matcher:
        released = self._context.notebook("release")
        cells = read_lesson(released)["cells"] if released.is_file() else []
        return Matcher(self._context.assignment, cells)

    def _write_copies(self, student: str, page: str) -> None:
        """The exchange looks for a page under the name of each notebook that was submitted."""
        submitted, folder = (
            self._context.folder(each, student) for each in ("submitted", "feedback")
        )
        if (submitted / SECRET_NAME).is_file():
            for notebook in submitted.glob("[!.]*.ipynb"):
                if notebook.stem != self._context.id:
                    write_whole(folder / f"{notebook.stem}.html", page)
