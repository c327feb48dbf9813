"""One assignment of one course, with all that a run needs to know of it. It is loaded once."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path

from dateutil import tz

from cardclass.assignment import Assignment
from cardclass.errors import CardclassError
from cardclass.marking.suite import Suite
from cardclass_grader.course import migration
from cardclass_grader.course.connection import connect
from cardclass_grader.course.database import AssignmentState, Database
from cardclass_grader.course.dates import TIMESTAMP_NAME, parse_timestamp
from cardclass_grader.course.digests import checks_digest
from cardclass_grader.course.layout import Course, Stage, read_note
from cardclass_grader.course.reconcile import reconcile
from cardclass_grader.course.settings import AssignmentSettings, Settings, load_settings
from cardclass_grader.course.suites import Weights, weighted_suite


@dataclass(frozen=True)
class AssignmentContext:
    course: Course
    settings: Settings
    suite: Suite

    @classmethod
    def load(cls, course: Course, assignment_id: str) -> "AssignmentContext":
        settings = load_settings(course.root)
        weights = Weights.of(settings, assignment_id)
        return cls(course, settings, weighted_suite(assignment_id, course.root, weights))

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
    def checks(self) -> str:
        return checks_digest(self.course, self.settings, self.id)

    def folder(self, stage: Stage, student: str = ".") -> Path:
        return self.course.folder(stage, self.id, student)

    def notebook(self, stage: Stage, student: str = ".") -> Path:
        return self.course.notebook(stage, self.id, student)

    def time_handed_in(self, student: str) -> datetime | None:
        zones = [self.rules.zone, tz.gettz(self.course.exchange_zone)]
        text = read_note(self.folder("submitted", student), TIMESTAMP_NAME)
        return parse_timestamp(text, zones) if text else None

    @contextmanager
    def database(self, create: bool = False) -> Iterator[Database]:
        """It is up to date with the gradebook."""
        with open_database(self.course, create) as connection:
            db = Database(connection, self.id)
            with db.transaction():
                if db.state() is None:
                    # Only cardclass writes this sheet, so an earlier database had the assignment.
                    was_graded = self.course.grade_sheet(self.id).exists()
                    db.save_state(AssignmentState(older="database" if was_graded else ""))
                reconcile(db)
            yield db


@contextmanager
def open_database(course: Course, create: bool = False) -> Iterator[sqlite3.Connection]:
    if not (create or course.database.exists() or migration.is_needed(course)):
        raise CardclassError(
            f"{course.database} is missing, so whose work is whose and how late it was are not "
            "known. Nothing was written. Put it back, or run `cardclass grade` on the downloads."
        )
    with connect(course) as connection:
        migration.migrate(course, connection)
        yield connection
