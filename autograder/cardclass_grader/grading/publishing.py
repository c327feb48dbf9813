"""Writes what people read, from the gradebook: the feedback, the grade sheet and the report."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cardclass.runtime.reading import Handin
from cardclass_grader.grading.feedback_files import FeedbackFiles
from cardclass_grader.grading.identifying import Rows
from cardclass_grader.grading.register import Register
from cardclass_grader.model.changes import MarkChange
from cardclass_grader.model.lateness import unknown_students
from cardclass_grader.model.standing import Standing
from cardclass_grader.reports import class_report, grade_sheet, history_sheet
from cardclass_grader.sandbox import confinement
from cardclass_grader.store.coursework import Coursework
from cardclass_grader.store.gradebook import Gradebook
from cardclass_grader.store.history import History
from cardclass_grader.store.storage import write_whole


@dataclass(frozen=True)
class Published:
    standings: list[Standing]
    warnings: list[str]
    #: The marks that are not what they were after the last run.
    changes: list[MarkChange]


class Publisher:
    def __init__(self, work: Coursework, gradebook: Gradebook, roster: Rows) -> None:
        self._work, self._gradebook = work, gradebook
        self._register = Register(work, gradebook, roster)
        self._feedback = FeedbackFiles(work)
        self._published: dict[str, Standing] = {}

    def publish(self, student: str, handin: Handin | None) -> None:
        """Write the feedback of one who has just been marked. `handin` saves reading it again."""
        # A group's marks by hand are shared, so its members wait until all are saved.
        if not self._register.partners(student):
            self._publish(student, handin)

    def finish(self, warnings: Sequence[str] = ()) -> Published:
        """Publish everyone else, and the class."""
        course, assignment = self._work.course, self._work.assignment
        standings = [self._publish(student) for student in self._register.students]
        self._register.save_flags()
        self._gradebook.save_standings(standings, self._work.rules.due)
        warnings = [
            *warnings,
            *self._register.warnings,
            *unknown_students(standings, self._work.rules),
        ]
        history = History(self._work.records.folder)
        changes = history.changes_in(standings)
        report = class_report(
            standings,
            assignment,
            confinement=confinement().description,
            strays=self._strays(),
            changes=[each for each in (*history.changes, *changes) if each.has_moved],
            warnings=warnings,
            page_of=self._path_from_report,
        )
        write_whole(course.class_report(assignment.id), report)
        write_whole(course.grade_sheet(assignment.id), grade_sheet(standings))
        write_whole(
            course.history_sheet(assignment.id), history_sheet([*history.changes, *changes])
        )
        # Last, so that a run that was cut off still has these changes to tell when it is repeated.
        history.add(changes)
        return Published(standings, warnings, [each for each in changes if each.has_moved])

    def _publish(self, student: str, handin: Handin | None = None) -> Standing:
        if student not in self._published:
            self._published[student] = standing = self._register.standing(student)
            if standing.file:
                self._feedback.write(standing, handin)
        return self._published[student]

    def _strays(self) -> list[str]:
        downloads = {name: files for name, files in self._work.records.strays().items() if files}
        return [
            f"{name}: {file}" if name else file for name in downloads for file in downloads[name]
        ]

    def _path_from_report(self, student: str) -> str:
        page = self._work.course.feedback_page(self._work.id, student)
        report = self._work.course.class_report(self._work.id)
        return Path(os.path.relpath(page, report.parent)).as_posix()
