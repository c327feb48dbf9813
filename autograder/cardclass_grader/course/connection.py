"""Opens cardclass.db with the gradebook attached, so that one transaction covers both files."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from cardclass.errors import CardclassError
from cardclass_grader.course.files import NOTHING_LOST, disk_full
from cardclass_grader.course.layout import Course

PATIENCE_SECONDS = 15
FORMAT = 1
#: The seed is what the hidden whole games are dealt from. It never changes, so neither do they.
_SINGLE_VALUES = (
    "CREATE TABLE revision (number); INSERT INTO revision VALUES (0);"
    "CREATE TABLE games (seed); INSERT INTO games VALUES (hex(randomblob(16)));"
)
_SCHEMA = _SINGLE_VALUES + "".join(
    f"CREATE TABLE {table} (assignment TEXT, key TEXT, details JSON, UNIQUE (assignment, key));"
    for table in (
        *("student", "assignment_state", "download", "owner", "result", "review"),
        *("hand_mark", "imported", "grade_history"),
    )
)

#: The revision of nbgrader's schema, from 0.6 to 0.9, for which cardclass's SQL is written.
SCHEMA_REVISION = "e43177bfe90b"

#: nbgrader makes these one by one, so a new gradebook may have none or only some of them.
_TABLES = {
    *("assignment", "notebook", "base_cell", "grade_cells", "task_cells", "student"),
    *("submitted_assignment", "submitted_notebook", "grade", "comment"),
}


@contextmanager
def connect(course: Course) -> Iterator[sqlite3.Connection]:
    """A connection to both files. Either is made if it is absent."""
    for path in (course.gradebook, course.database):
        if not path.exists():
            path.touch()  # SQLite would not let the group write to it.
    with (
        explaining(course, course.database),
        closing(sqlite3.connect(course.database, PATIENCE_SECONDS, isolation_level=None)) as db,
    ):
        (version,) = db.execute("PRAGMA user_version").fetchone()
        if version > FORMAT:
            raise CardclassError(
                f"{course.database} was written by a newer cardclass. Upgrade cardclass."
            )
        if not version:
            db.executescript(f"BEGIN; {_SCHEMA} PRAGMA user_version = {FORMAT}; COMMIT;")
        with explaining(course, course.gradebook):
            db.execute("ATTACH ? AS gradebook", (str(course.gradebook),))
            has_tables(db)
        yield db


def has_tables(db: sqlite3.Connection) -> bool:
    """Whether the gradebook has them all yet. A schema that is not the known one is refused."""
    tables = {name for (name,) in db.execute("SELECT name FROM gradebook.sqlite_master")}
    is_stamped = "alembic_version" in tables
    rows = db.execute("SELECT version_num FROM alembic_version") if is_stamped else ()
    found = ", ".join(str(revision) for (revision,) in rows)
    # Without `alembic` on PATH, nbgrader makes this revision's tables and records none.
    is_unrecorded = not is_stamped and (not tables >= _TABLES or "course" in tables)
    if found != SCHEMA_REVISION and not is_unrecorded:
        raise CardclassError(
            f"The course's gradebook has nbgrader's schema revision {found or '(none)'}, and "
            f"cardclass knows only {SCHEMA_REVISION}. It was left as it is. If an old nbgrader "
            "made it, run `nbgrader db upgrade`; if a newer one did, upgrade cardclass."
        )
    return tables >= _TABLES


@contextmanager
def explaining(course: Course, path: Path) -> Iterator[None]:
    """Say in plain words why SQLite has failed, most likely on `path`."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorname", "")
        if code in ("SQLITE_FULL", "SQLITE_IOERR_WRITE"):
            raise disk_full(course.root) from error
        if code.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
            problem = (
                f"{course.gradebook} or {course.database.name} is locked by another program, such "
                f"as Formgrader. Let that finish or close it, {NOTHING_LOST}."
            )
        elif code.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_IOERR")):
            problem = (
                f"Could not write to {course.gradebook} or {course.database.name}: {error}. "
                f"Check their permissions and the free space, {NOTHING_LOST}."
            )
        else:
            kind = "gradebook" if path == course.gradebook else "database"
            problem = f"{path} is not a {kind} that cardclass can use: {error}. Restore a backup."
        raise CardclassError(problem) from error
