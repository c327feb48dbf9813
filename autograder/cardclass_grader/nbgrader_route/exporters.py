"""What the nbgrader_config.py of `cardclass init` puts in place of nbgrader's exporters.

An exporter is given a file's name, so unlike a preprocessor it can rescue a file that nbformat
cannot read. Each hands the assignments that are not cardclass's on to nbgrader's own.
"""

from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

from nbconvert.exporters import HTMLExporter, NotebookExporter

from cardclass.errors import CardclassError
from cardclass_grader.course.layout import Course, course_of
from cardclass_grader.course.student_grade import StudentGrade
from cardclass_grader.grading.pipeline import open_pipeline
from cardclass_grader.grading.prepare import is_ours
from cardclass_grader.grading.publish import FeedbackFiles

Resources = dict[str, Any]


class Autograder(NotebookExporter):
    """Marks in the sandbox, in place of a kernel, and saves the marks as `cardclass grade` does."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)  # type: ignore[no-untyped-call]
        self._course = course_of(kwargs["parent"].coursedir)
        _follow_work(self._course, kwargs["parent"].assignments)
        # nbgrader passes over a notebook that was renamed. Marking looks at the whole folder.
        for folder, notebooks in kwargs["parent"].assignments.items():
            if is_ours(self._course, name := Path(folder).name):
                notebooks[:] = [str(Path(folder, f"{name}.ipynb"))]

    def from_filename(
        self, filename: str, resources: Resources | None = None, **kw: Any
    ) -> tuple[Any, Resources]:
        assert resources
        assignment_id, student = _ids(resources)
        if not is_ours(self._course, assignment_id):
            return super().from_filename(filename, resources, **kw)
        autograded = self._course.notebook("autograded", assignment_id, student)
        # nbgrader calls twice: with the submitted file, and then with the one made from it.
        if Path(filename).parent.resolve() != autograded.parent.resolve():
            with open_pipeline(self._course, assignment_id, create=True) as pipeline:
                pipeline.update(force=True, only=student)
                with pipeline.grades() as grades:
                    grades.save([grades.of(student)])
        return autograded.read_text(encoding="utf-8"), {**resources, "output_extension": ".ipynb"}


class FeedbackWriter(HTMLExporter):
    """Writes the feedback page of `cardclass grade`, with what was entered by hand since."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)  # type: ignore[no-untyped-call]
        self._course = course_of(kwargs["parent"].coursedir)
        self._class = cache(partial(_class_of, self._course))

    def from_filename(
        self, filename: str, resources: Resources | None = None, **kw: Any
    ) -> tuple[Any, Resources]:
        assert resources
        assignment_id, student = _ids(resources)
        if not is_ours(self._course, assignment_id):
            return super().from_filename(filename, resources, **kw)
        feedback, everyone = self._class(assignment_id)
        page = feedback.write(everyone[student])
        return page, {**resources, "output_extension": ".html"}


def _follow_work(course: Course, folders: dict[str, list[str]]) -> None:
    """A collected folder may be that of a student whom the course has under another id."""
    for name in {name for folder in folders if is_ours(course, name := Path(folder).name)}:
        # Any error comes again with the first student, where nbgrader reports it.
        with suppress(CardclassError), open_pipeline(course, name, create=True) as pipeline:
            for student, owner in pipeline.to_mark()[0].owners.items():
                for former in (course.folder("submitted", name, s) for s in owner.former_ids):
                    if not former.is_dir() and folders.pop(str(former), None) is not None:
                        folders[str(course.folder("submitted", name, student))] = []


def _ids(resources: Resources) -> tuple[str, str]:
    return resources["nbgrader"]["assignment"], resources["nbgrader"]["student"]


def _class_of(course: Course, assignment_id: str) -> tuple[FeedbackFiles, dict[str, StudentGrade]]:
    with open_pipeline(course, assignment_id, create=True) as pipeline:
        pipeline.update()
        return FeedbackFiles(pipeline.context), {each.student: each for each in pipeline.compute()}
