"""One assignment of one course, with all that a run needs to know of it. It is loaded once."""

import sys
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import cardclass
import cardclass_grader
from cardclass.assignment import Assignment
from cardclass.marking.suite import Suite
from cardclass.transcripts.runs import SAMPLE_IO
from cardclass_grader.model.settings import AssignmentSettings, Settings
from cardclass_grader.store.digests import digest, digest_files, files_in
from cardclass_grader.store.gradebook import Gradebook, open_gradebook
from cardclass_grader.store.layout import Course, Stage
from cardclass_grader.store.records import Records
from cardclass_grader.store.settings.loading import load_settings
from cardclass_grader.store.suites import full_suite


@dataclass(frozen=True)
class Coursework:
    course: Course
    settings: Settings
    suite: Suite

    @classmethod
    def load(cls, course: Course, assignment_id: str) -> "Coursework":
        settings = load_settings(course.root)
        return cls(course, settings, full_suite(assignment_id, course.root, settings))

    @property
    def assignment(self) -> Assignment:
        return self.suite.assignment

    @property
    def id(self) -> str:
        return self.assignment.id

    @cached_property
    def rules(self) -> AssignmentSettings:
        return self.settings.assignment(self.id)

    @cached_property
    def records(self) -> Records:
        return Records(self.course, self.id)

    def folder(self, stage: Stage, student: str = ".") -> Path:
        return self.course.folder(stage, self.id, student)

    def notebook(self, stage: Stage, student: str = ".") -> Path:
        return self.course.notebook(stage, self.id, student)

    def gradebook(self) -> AbstractContextManager[Gradebook]:
        return open_gradebook(self.course.gradebook, self.id)

    def digest(self) -> str:
        """Of all that decides a mark: the kit, the lesson, the course's checks and its settings."""
        folders = [
            *(Path(package.__path__[0]) for package in (cardclass, cardclass_grader)),
            SAMPLE_IO,
            self.folder("source"),
            self.course.root / "checks" / self.id,
        ]
        choices = [self.settings.limits, sorted(self.rules.points.items()), sorted(self.rules.off)]
        files = (digest_files(files_in(folder)) for folder in folders)
        return digest(
            [
                *files,
                *choices,
                self.suite.most_per_slip,
                sys.version_info[:2],
                *self.settings.pythons,
            ]
        )
