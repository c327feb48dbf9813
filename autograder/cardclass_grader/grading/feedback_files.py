"""A student's folder in feedback/, as nbgrader's exchange needs it."""

from functools import cached_property

from cardclass.runtime.reading import Handin
from cardclass_grader.grading.marking import read_if_possible
from cardclass_grader.grading.matching import Matcher
from cardclass_grader.model.standing import Standing
from cardclass_grader.model.timestamps import TIMESTAMP_NAME
from cardclass_grader.reports import feedback_page
from cardclass_grader.store.coursework import Coursework
from cardclass_grader.store.digests import digest
from cardclass_grader.store.layout import SECRET_NAME
from cardclass_grader.store.notebooks import read_lesson
from cardclass_grader.store.storage import write_whole


class FeedbackFiles:
    def __init__(self, work: Coursework) -> None:
        self._work = work

    def write(self, standing: Standing, handin: Handin | None = None) -> str:
        """Returns the page. `handin` saves reading the student's file again."""
        work = self._work
        path = work.course.feedback_page(work.id, standing.student)
        autograded = work.notebook("autograded", standing.student)
        marked_at = autograded.stat().st_mtime_ns if autograded.is_file() else None
        # A page ends with a digest of what it was made from, so that a rerun can leave it be.
        ending = f"<!-- {digest([standing, marked_at])} -->\n"
        if path.is_file() and (page := path.read_bytes()).endswith(ending.encode()):
            return page.decode()
        for name in (TIMESTAMP_NAME, SECRET_NAME):
            if (original := autograded.with_name(name)).is_file():
                write_whole(path.with_name(name), original.read_bytes())
        handin = handin or read_if_possible(standing.file, work.settings.limits)
        text = feedback_page(standing, work.assignment, handin, self.written(handin)) + ending
        self._write_copies(standing.student, text)
        write_whole(path, text)
        return text

    def written(self, handin: Handin | None) -> dict[str, str]:
        return self._matcher.written_answers(handin.cells) if handin else {}

    @cached_property
    def _matcher(self) -> Matcher:
        released = self._work.notebook("release")
        cells = read_lesson(released)["cells"] if released.is_file() else []
        return Matcher(self._work.assignment, cells)

    def _write_copies(self, student: str, page: str) -> None:
        """The exchange looks for a page under the name of each notebook that was submitted."""
        submitted, folder = (self._work.folder(each, student) for each in ("submitted", "feedback"))
        if (submitted / SECRET_NAME).is_file():
            for notebook in submitted.glob("[!.]*.ipynb"):
                if notebook.stem != self._work.id:
                    write_whole(folder / f"{notebook.stem}.html", page)
