"""cardclass.db: what a course knows that nbgrader's gradebook has no place for.

Each table holds the records of `records.py` as JSON, by assignment and key.
"""

import json
import sqlite3
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from functools import cache, lru_cache
from typing import Any, Generic, TypeVar

from pydantic import TypeAdapter

from cardclass.errors import CardclassError
from cardclass_grader.course.gradebook import Gradebook
from cardclass_grader.course.records import (
    AssignmentState,
    Attempt,
    Download,
    Identity,
    ImportedValue,
    MarkChange,
    Memory,
    Owner,
    Review,
    StoredResult,
)

T = TypeVar("T")


class KeyedTable(Generic[T]):
    """One assignment's part of a table."""

    def __init__(self, db: sqlite3.Connection, name: str, assignment: str, kind: type[T]) -> None:
        self._db, self._name, self._assignment, self._kind = db, name, assignment, kind

    def read(self) -> dict[str, T]:
        """In the order in which the keys were first written."""
        return {key: _load(self._kind, each) for key, each in self._select("key, details", "1")}

    def get(self, key: str) -> T | None:
        rows = self._select("details", "key = ?", key).fetchall()
        return _load(self._kind, rows[0][0]) if rows else None

    def names(self) -> list[str]:
        return [key for (key,) in self._select("key", "1")]

    def write(self, records: Mapping[str, T | None]) -> None:
        """An empty record removes its key. Keys that are not named stay as they are."""
        self._db.executemany(
            f"INSERT INTO main.{self._name} VALUES (?, ?, ?) ON CONFLICT (assignment, key)"
            " DO UPDATE SET details = excluded.details WHERE details != excluded.details",
            [(self._assignment, key, _dump(each)) for key, each in records.items() if each],
        )
        self._db.executemany(
            f"DELETE FROM main.{self._name} WHERE assignment = ? AND key = ?",
            [(self._assignment, key) for key, each in records.items() if not each],
        )

    def next_number(self) -> int:
        return len(self.names()) + 1

    def append(self, record: T) -> None:
        """For a table that is only added to, whose keys count from 1."""
        self.write({str(self.next_number()): record})

    def _select(self, columns: str, condition: str, *values: str) -> sqlite3.Cursor:
        query = f"SELECT {columns} FROM main.{self._name} WHERE assignment = ? AND {condition}"
        return self._db.execute(f"{query} ORDER BY rowid", (self._assignment, *values))


class Database:
    """The part that concerns one assignment. Every change is made inside a `transaction`."""

    def __init__(self, db: sqlite3.Connection, assignment_id: str = "") -> None:
        self._db, self.id = db, assignment_id
        #: These two are the whole course's, so that a student has one id in all assignments.
        self.students = KeyedTable(db, "student", "", Identity)
        self.assignments = KeyedTable(db, "assignment_state", "", AssignmentState)
        self.downloads = KeyedTable(db, "download", assignment_id, Download)
        self.results = KeyedTable(db, "result", assignment_id, StoredResult)
        self.history = KeyedTable(db, "grade_history", assignment_id, list[MarkChange])
        #: By student.
        self.owners = KeyedTable(db, "owner", assignment_id, Owner)
        self.reviews = KeyedTable(db, "review", assignment_id, list[Review])
        self.hand_marks = KeyedTable(db, "hand_mark", assignment_id, Memory)
        #: By a row's place in a marking sheet.
        self.imported = KeyedTable(db, "imported", assignment_id, list[ImportedValue])
        self.gradebook = Gradebook(db, assignment_id, self.state().is_plain)
        #: Reports are large, and are asked for again and again.
        self.result = lru_cache(maxsize=None)(self.results.get)

    def of(self, assignment_id: str) -> "Database":
        """The part that concerns another assignment."""
        return Database(self._db, assignment_id)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Both files get all of its changes, or none. Formgrader waits meanwhile.

        Both count the transactions, which shows if either is replaced by an older copy.
        """
        with self._db:
            self._db.execute("BEGIN IMMEDIATE")
            before = self._db.total_changes
            (ours,) = self._db.execute("SELECT number FROM revision").fetchone()
            (theirs,) = self._db.execute("PRAGMA gradebook.user_version").fetchone()
            for name, state in self.assignments.read().items() if ours != theirs else ():
                is_lost = ours < theirs or state.older == "database"
                self.of(name).set_state(older="database" if is_lost else "gradebook")
            yield
            if self._db.total_changes != before:
                self._db.execute("UPDATE revision SET number = ?", (max(ours, theirs) + 1,))
                self._db.execute(f"PRAGMA gradebook.user_version = {max(ours, theirs) + 1}")

    def state(self) -> AssignmentState:
        return self.assignments.get(self.id) or AssignmentState()

    def set_state(self, **changes: Any) -> None:
        self.assignments.write({self.id: replace(self.state(), **changes)})

    def attempts(self) -> dict[str, Attempt]:
        """By key, in the order in which they were taken in, as the last download has each."""
        downloads = (each for each in self.downloads.read().values() if not each.is_undone)
        return {attempt.key: attempt for each in downloads for attempt in each.attempts}

    def set_reviews(self, student: str, reviews: list[Review]) -> None:
        """Store them, and raise Formgrader's flag if any is open."""
        self.reviews.write({student: reviews})
        self.gradebook.set_flag(student, any(not review.resolved for review in reviews))

    def forget_students(self, students: Collection[str]) -> None:
        """Drop these students' ids, unless they have work in another assignment."""
        others = (self.of(name) for name in self.assignments.names() if name != self.id)
        elsewhere = {each for db in others for each in db.owners.names()} if students else ()
        self.students.write({student: None for student in students if student not in elsewhere})


def _dump(record: object) -> str:
    # Not pydantic's writer, which refuses the lone surrogates that students' text may hold.
    return json.dumps(record, default=lambda v: v.isoformat() if type(v) is datetime else vars(v))


def _load(kind: type[T], text: str) -> T:
    try:
        return from_json(kind, json.loads(text))
    except (TypeError, ValueError) as error:
        raise CardclassError("The course's cardclass.db is damaged. Restore a backup.") from error


def from_json(kind: type[T], data: object) -> T:
    record: T = _adapter(kind).validate_python(data)  # type: ignore[arg-type]
    return record


_adapter = cache(TypeAdapter)
