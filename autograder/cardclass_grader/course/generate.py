"""nbgrader's `generate_assignment`: it writes the release and enters the cells in the gradebook."""

import logging
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

from alembic.script import ScriptDirectory
from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory
from nbgrader.dbutil import ALEMBIC_DIR

from cardclass.errors import CardclassError
from cardclass_grader.course.configuration import read_config
from cardclass_grader.course.connection import PATIENCE_SECONDS, explaining
from cardclass_grader.course.layout import Course


class _Failures(logging.Handler):
    """nbgrader logs the exception that stopped it, and raises one that does not say why."""

    def __init__(self) -> None:
        super().__init__(logging.ERROR)
        self.cause: BaseException | None = None

    def emit(self, record: logging.LogRecord) -> None:
        self.cause = self.cause or sys.exception()


def generate(course: Course, assignment_id: str) -> None:
    failures = _Failures()
    log = logging.Logger("generate_assignment")
    log.addHandler(failures)
    config = read_config(course.root)
    config.CourseDirectory.update(
        root=str(course.root), assignment_id=assignment_id, db_url=f"sqlite:///{course.gradebook}"
    )
    config.CourseDirectory.setdefault("course_id", "default_course")
    converter = GenerateAssignment(CourseDirectory(config=config), config=config, log=log)
    converter.force = True
    with explaining(course, course.gradebook):
        _stamp_if_new(course.gradebook)
        try:
            converter.start()
        except NbGraderException as error:
            cause = failures.cause or error
            if fault := _fault_of_the_machine(cause):
                raise fault from None
            reason = str(cause).strip().partition("\n")[0].rstrip(".")
            raise CardclassError(
                f"nbgrader cannot release {course.notebook('source', assignment_id)}: {reason}. "
                "Mend that notebook, and run this again."
            ) from error


def _fault_of_the_machine(error: BaseException | None) -> BaseException | None:
    """The full disk or the locked gradebook behind an error, which have their own messages."""
    while error and not isinstance(error, OSError | sqlite3.OperationalError):
        error = error.__cause__ or error.__context__
    return error


def _stamp_if_new(gradebook: Path) -> None:
    """Give a new gradebook its version, for which nbgrader would need `alembic` on PATH."""
    with closing(sqlite3.connect(gradebook, PATIENCE_SECONDS)) as db, db:
        db.execute("BEGIN IMMEDIATE")
        if not db.execute("SELECT 1 FROM sqlite_master").fetchone():
            version = ScriptDirectory(ALEMBIC_DIR).get_current_head()
            db.execute("CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL)")
            db.execute("INSERT INTO alembic_version VALUES (?)", (version,))
