"""Opens the gradebook's SQLite file, and says in plain words why it cannot be used."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from cardclass.errors import CardclassError
from cardclass_grader.store.storage import NOTHING_LOST, disk_full

PATIENCE_SECONDS = 15

#: The revision of nbgrader's schema, from 0.6 to 0.9, for which cardclass's SQL is written.
SCHEMA_REVISION = "e43177bfe90b"

#: nbgrader makes these one by one, so a new gradebook may have none or only some of them.
_TABLES = {
    *("assignment", "notebook", "base_cell", "grade_cells", "task_cells", "student"),
    *("submitted_assignment", "submitted_notebook", "grade", "comment"),
}


@contextmanager
def connect(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(
            sqlite3.connect(path, timeout=PATIENCE_SECONDS, isolation_level="IMMEDIATE")
        ) as db:
            yield db
    except sqlite3.DatabaseError as error:
        raise _explain(error, path) from error


def is_ready(db: sqlite3.Connection) -> bool:
    """Whether it has all its tables yet. A schema that is not the known one is refused."""
    tables = {name for (name,) in db.execute("SELECT name FROM sqlite_master")}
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


def _explain(error: sqlite3.DatabaseError, path: Path) -> CardclassError:
    code = getattr(error, "sqlite_errorname", "")
    if code.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
        return CardclassError(
            f"{path} is locked by another program, such as Formgrader. "
            f"Let that finish or close it, {NOTHING_LOST}."
        )
    if code in ("SQLITE_FULL", "SQLITE_IOERR_WRITE"):
        return disk_full(path)
    if code.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_IOERR")):
        return CardclassError(
            f"Could not write to {path}: {error}. Check its permissions and the free space, "
            f"{NOTHING_LOST}."
        )
    return CardclassError(
        f"{path} is not a gradebook that cardclass can use: {error}. Restore it from a backup."
    )
