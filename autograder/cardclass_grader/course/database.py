"""cardclass.db: what a course knows that nbgrader's gradebook has no place for."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from typing import Any, Generic, Literal, TypeVar

from pydantic import TypeAdapter

from cardclass.errors import CardclassError
from cardclass_grader.course.gradebook import Gradebook
from cardclass_grader.course.records import (
    Attempt,
    Download,
    ExportedSheet,
    Identity,
    MarkChange,
    Owner,
    Review,
    StoredResult,
)

T = TypeVar("T")


@dataclass
class AssignmentState:
    #: The digest of the source from which release/ was made. Empty until it is made whole.
    released: str = ""
    #: The due date that the settings have put into the gradebook.
    due: datetime | None = None
    sheet: ExportedSheet = field(default_factory=ExportedSheet)
    #: Which file has turned out to be an older copy, until that is dealt with.
    older: Literal["", "database", "gradebook"] = ""


@dataclass(frozen=True)
class ImportedValue:
    column: str
    #: A digest of the mark or comment, the id of the sheet, and the path of the file.
    value: str
    sheet: str
    file: str = ""


class KeyedTable(Generic[T]):
    """One assignment's part of a table that has a record for each key."""

    def __init__(self, db: sqlite3.Connection, name: str, assignment: str, kind: type[T]) -> None:
        self._db, self._name, self._assignment, self._kind = db, name, assignment, kind

    def read(self) -> dict[str, T]:
        query = f"SELECT key, details FROM {self._name} WHERE assignment = ? ORDER BY rowid"
        rows = self._db.execute(query, (self._assignment,))
        return {key: _load(self._kind, details) for key, details in rows}

    def write(self, records: Mapping[str, T | None]) -> None:
        """An empty record removes its key. Keys that are not named stay as they are."""
        self._db.executemany(
            f"INSERT INTO {self._name} VALUES (?, ?, ?) ON CONFLICT (assignment, key)"
            " DO UPDATE SET details = excluded.details WHERE details != excluded.details",
            [(self._assignment, key, _dump(each)) for key, each in records.items() if each],
        )
        self._db.executemany(
            f"DELETE FROM {self._name} WHERE assignment = ? AND key = ?",
            [(self._assignment, key) for key, each in records.items() if not each],
        )


class Database:
    """The part that concerns one assignment. Every change is made inside a `transaction`."""

    def __init__(self, db: sqlite3.Connection, assignment_id: str) -> None:
        self._db, self._id = db, assignment_id
        self._results: dict[int, StoredResult] = {}
        self.gradebook = Gradebook(db, assignment_id)
        self.owners = KeyedTable(db, "owner", assignment_id, Owner)
        self.reviews = KeyedTable(db, "review", assignment_id, list[Review])
        self.hand_marks = KeyedTable(
            db, "hand_mark", assignment_id, dict[str, dict[str, float | None]]
        )
        self.imported = KeyedTable(db, "imported", assignment_id, list[ImportedValue])

    def of(self, assignment_id: str) -> "Database":
        return Database(self._db, assignment_id)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Both files get all of its changes, or none. Formgrader waits meanwhile."""
        with self._db:
            self._db.execute("BEGIN IMMEDIATE")
            before = self._db.total_changes
            ours, theirs = self._one("SELECT number FROM revision"), self._gradebook_revision()
            if ours != theirs:
                self._note_older("database" if ours < theirs else "gradebook")
            yield
            if self._db.total_changes != before:
                self._db.execute("UPDATE revision SET number = ?", (max(ours, theirs) + 1,))
                self._db.execute(f"PRAGMA gradebook.user_version = {max(ours, theirs) + 1}")

    def _gradebook_revision(self) -> Any:
        return self._one("PRAGMA gradebook.user_version")

    def _note_older(self, file: Literal["database", "gradebook"]) -> None:
        for other in map(self.of, assignments_in(self._db)):
            state = other.state() or AssignmentState()
            state.older = "database" if state.older == "database" else file
            other.save_state(state)

    def state(self) -> AssignmentState | None:
        """None for an assignment that this database has never seen."""
        stored = self._one("SELECT state FROM assignment_state WHERE assignment = ?", self._id)
        return _load(AssignmentState, stored) if stored else None

    def save_state(self, state: AssignmentState) -> None:
        if state != self.state():
            self._db.execute(
                "REPLACE INTO assignment_state VALUES (?, ?)", (self._id, _dump(state))
            )

    def students(self) -> dict[str, Identity]:
        """Those of the whole course, so that each has one id in all its assignments."""
        rows = self._db.execute("SELECT id, name FROM main.student ORDER BY rowid")
        students = {student: Identity({}, name, student) for student, name in rows}
        for student, kind, value in self._db.execute("SELECT * FROM external_id ORDER BY rowid"):
            students[student].ids[kind] = value
        return students

    def save_students(self, students: Iterable[Identity]) -> None:
        known = self.students()
        for who in (each for each in students if each != known.get(each.filed_as)):
            self._db.execute("DELETE FROM external_id WHERE student = ?", (who.filed_as,))
            self._db.execute("REPLACE INTO main.student VALUES (?, ?)", (who.filed_as, who.name))
            ids = [(who.filed_as, *pair) for pair in who.ids.items()]
            self._db.executemany("INSERT INTO external_id VALUES (?, ?, ?)", ids)

    def forget_student(self, student: str) -> None:
        """Unless they have work in another assignment."""
        if not self._one(
            "SELECT 1 FROM owner WHERE key = ? AND assignment != ?", student, self._id
        ):
            self._db.execute("DELETE FROM external_id WHERE student = ?", (student,))
            self._db.execute("DELETE FROM main.student WHERE id = ?", (student,))

    def set_reviews(self, student: str, reviews: list[Review]) -> None:
        """Formgrader's flag is up while any is open."""
        self.reviews.write({student: reviews})
        self.gradebook.set_flag(student, any(not review.resolved for review in reviews))

    def downloads(self) -> dict[int, Download]:
        """Those that were not undone, the first first."""
        query = "SELECT id, details FROM download WHERE assignment = ? AND NOT undone ORDER BY id"
        return {key: _load(Download, each) for key, each in self._db.execute(query, (self._id,))}

    def undo(self, download: int) -> None:
        self._db.execute("UPDATE download SET undone = 1 WHERE id = ?", (download,))

    def attempts(self) -> dict[str, Attempt]:
        """By key, in the order in which they were taken in."""
        rows = self._db.execute(
            "SELECT a.details FROM attempt a LEFT JOIN download d ON d.id = a.download"
            " WHERE a.assignment = ? AND d.undone IS NOT 1 ORDER BY a.id",
            (self._id,),
        )
        return {each.key: each for each in (_load(Attempt, details) for (details,) in rows)}

    def add_attempts(self, attempts: Iterable[Attempt], download: Download | None = None) -> None:
        """One that has the key of a known attempt replaces it, until `download` is undone."""
        insert = "INSERT INTO download (assignment, details) VALUES (?, ?)"
        key = download and self._db.execute(insert, (self._id, _dump(download))).lastrowid
        self._db.executemany(
            "INSERT INTO attempt (assignment, download, details) VALUES (?, ?, ?)",
            [(self._id, key, _dump(attempt)) for attempt in attempts],
        )

    def next_run(self) -> int:
        """Above that of every attempt so far, those that were undone included."""
        query = "SELECT max(json_extract(details, '$.run')) FROM attempt WHERE assignment = ?"
        return int(self._one(query, self._id) or 0) + 1

    def find_result(self, files: str, checks: str | None = None) -> int | None:
        """The id of the newest result for these files, by these checks or else by any."""
        found: int | None = self._one(
            "SELECT max(id) FROM result WHERE assignment = ? AND files = ?"
            " AND checks = coalesce(?, checks)",
            *(self._id, files, checks),
        )
        return found

    def result(self, key: int | None) -> StoredResult | None:
        if key and key not in self._results:
            stored = self._one("SELECT details FROM result WHERE id = ?", key)
            self._results[key] = _load(StoredResult, stored)
        return self._results[key] if key else None

    def add_result(self, result: StoredResult) -> int | None:
        return self._db.execute(
            "INSERT INTO result (assignment, files, checks, details) VALUES (?, ?, ?, ?)",
            (self._id, result.files, result.checks, _dump(result)),
        ).lastrowid

    def prune_results(self) -> None:
        """Drop those that nobody has, where the same files have been marked again since."""
        in_use = json.dumps([owner.result or 0 for owner in self.owners.read().values()])
        self._db.execute(
            "DELETE FROM result WHERE assignment = ?1"
            " AND id NOT IN (SELECT value FROM json_each(?2))"
            " AND id NOT IN (SELECT max(id) FROM result WHERE assignment = ?1 GROUP BY files)",
            (self._id, in_use),
        )

    def history(self) -> list[MarkChange]:
        query = "SELECT details FROM grade_history WHERE assignment = ? ORDER BY id"
        return [_load(MarkChange, each) for (each,) in self._db.execute(query, (self._id,))]

    def add_history(self, changes: Iterable[MarkChange]) -> None:
        self._db.executemany(
            "INSERT INTO grade_history (assignment, details) VALUES (?, ?)",
            [(self._id, _dump(change)) for change in changes],
        )

    def _one(self, query: str, *values: object) -> Any:
        return (self._db.execute(query, values).fetchone() or [None])[0]


def assignments_in(db: sqlite3.Connection) -> list[str]:
    """Those that cardclass has prepared in this course."""
    return [name for (name,) in db.execute("SELECT assignment FROM assignment_state")]


def _dump(record: object) -> str:
    # Not pydantic's writer, which refuses the lone surrogates that students' text may hold.
    return json.dumps(
        record, default=lambda v: v.isoformat() if isinstance(v, datetime) else vars(v)
    )


def _load(kind: type[T], text: str) -> T:
    try:
        return from_json(kind, json.loads(text))
    except (TypeError, ValueError) as error:
        raise CardclassError("The course's cardclass.db is damaged. Restore a backup.") from error


def from_json(kind: type[T], data: object) -> T:
    record: T = _adapter(kind).validate_python(data)  # type: ignore[arg-type]
    return record


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)
