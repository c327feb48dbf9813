"""nbgrader's gradebook.db, read and written with plain SQL.

nbgrader's own interface takes seconds to import and commits once a cell. The caller makes the
transaction. A change that changes nothing writes nothing.
"""

import sqlite3
from collections.abc import Collection, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cardclass_grader.course.connection import has_tables
from cardclass_grader.course.spelling import name_key

_NEW_ID = "lower(hex(randomblob(16)))"
_SUBMISSION = (
    "(SELECT id FROM submitted_assignment WHERE assignment_id = :assignment"
    " AND student_id = :student)"
)
_NOTEBOOK = (
    f"(SELECT id FROM submitted_notebook WHERE notebook_id = :lesson"
    f" AND assignment_id = {_SUBMISSION})"
)
#: Picks a student's row for one cell, in `grade` or in `comment`.
_ROW = f"notebook_id = {_NOTEBOOK} AND cell_id = :cell"
# Formgrader's marking page puts a name into its HTML as it is, so these are stored as lookalikes.
_STORED, _TYPED = str.maketrans("<>", "＜＞"), str.maketrans("＜＞", "<>")


@dataclass(frozen=True)
class CellGrade:
    max_score: float
    #: None for a cell that a person must mark.
    auto: float | None = None
    manual: float | None = None
    extra_credit: float | None = None
    #: Whether the mark by hand was given for other work, or out of other points.
    is_stale: bool = False

    @property
    def score(self) -> float | None:
        """Only extra credit goes above the maximum, which may have been lowered since."""
        base = self.auto if self.manual is None else self.manual
        return None if base is None else min(base, self.max_score) + (self.extra_credit or 0)

    @property
    def is_by_hand(self) -> bool:
        return self.manual is not None or bool(self.extra_credit)


@dataclass(frozen=True)
class GradebookEntry:
    """One student's submission. Grades and the instructor's comments are by cell."""

    grades: dict[str, CellGrade] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)
    flagged: bool = False
    extension: timedelta | None = None
    penalty: float = 0

    @property
    def is_by_hand(self) -> bool:
        return any(grade.is_by_hand for grade in self.grades.values())


class Gradebook:
    """The part of the gradebook that concerns one assignment."""

    def __init__(self, db: sqlite3.Connection, assignment_id: str) -> None:
        self._db, self._name = db, assignment_id
        self.read_cells()

    def read_cells(self) -> None:
        """To be called again once nbgrader has entered the assignment."""
        self._ids = {"assignment": None, "lesson": None}
        cells = []
        if has_tables(self._db):
            found = self._db.execute(
                "SELECT a.id, n.id FROM assignment a JOIN notebook n ON n.assignment_id = a.id"
                " WHERE a.name = ?1 AND n.name = ?1",
                (self._name,),
            )
            self._ids |= zip(self._ids, found.fetchone() or (), strict=False)
            cells = self._run(
                "SELECT c.id, c.name, c.type, coalesce(g.max_score, t.max_score) FROM base_cell c"
                " LEFT JOIN grade_cells g ON g.id = c.id LEFT JOIN task_cells t ON t.id = c.id"
                " WHERE c.notebook_id = :lesson ORDER BY c.rowid"
            ).fetchall()
        self._graded = {name: key for key, name, kind, _ in cells if kind != "SolutionCell"}
        self._commented = {name: key for key, name, kind, _ in cells if kind != "GradeCell"}
        #: What each graded cell is worth. Empty if the gradebook lacks the assignment.
        self.points: dict[str, float] = {n: worth for _, n, _, worth in cells if worth is not None}

    def takes_comment(self, cell: str) -> bool:
        return cell in self._commented

    def students(self) -> list[str]:
        query = "SELECT student_id FROM submitted_assignment WHERE assignment_id = :assignment"
        return [student for (student,) in self._run(query)] if self.points else []

    def entry(self, student: str) -> GradebookEntry | None:
        if not self.points:
            return None
        found = self._run(
            "SELECT n.id, flagged, extension, late_submission_penalty FROM submitted_notebook n"
            f" JOIN submitted_assignment s ON s.id = n.assignment_id WHERE n.id = {_NOTEBOOK}",
            student=student,
        ).fetchone()
        if found is None:
            return None
        key, flagged, extension, penalty = found
        # CROSS JOIN makes SQLite start from the cells, which is the only way that has an index.
        of_cells = "ON cell_id = c.id AND x.notebook_id = :key WHERE c.notebook_id = :lesson"
        grades = self._run(
            "SELECT c.name, auto_score, manual_score, extra_credit,"
            " needs_manual_grade AND manual_score IS NOT NULL"
            f" FROM base_cell c CROSS JOIN grade x {of_cells} ORDER BY c.rowid",
            key=key,
        )
        comments = self._run(
            "SELECT c.name, manual_comment"
            f" FROM base_cell c CROSS JOIN comment x {of_cells} ORDER BY c.rowid",
            key=key,
        )
        return GradebookEntry(
            {cell: CellGrade(self.points[cell], *marks) for cell, *marks in grades},
            {cell: comment for cell, comment in comments if comment and comment.strip()},
            bool(flagged),
            # SQLAlchemy stores a length of time as that long after 1970 began.
            datetime.fromisoformat(extension) - datetime(1970, 1, 1) if extension else None,
            penalty or 0,
        )

    def save_scores(
        self,
        student: str,
        submitted: datetime | None,
        scores: Mapping[str, float],
        unanswered: Collection[str],
    ) -> None:
        """Enter what the checks gave. What was entered by hand is never touched."""
        self._run("INSERT OR IGNORE INTO gradebook.student (id) VALUES (:id)", id=student)
        self._run(
            "INSERT INTO submitted_assignment (id, assignment_id, student_id, timestamp)"
            f" VALUES ({_NEW_ID}, :assignment, :student, :time)"
            " ON CONFLICT (assignment_id, student_id) DO UPDATE SET timestamp = :time",
            student=student,
            time=_stored_time(submitted),
        )
        self._run(
            "INSERT OR IGNORE INTO submitted_notebook (id, notebook_id, assignment_id, flagged)"
            f" VALUES ({_NEW_ID}, :lesson, {_SUBMISSION}, 0)",
            student=student,
        )
        (key,) = self._run(f"SELECT {_NOTEBOOK}", student=student).fetchone()
        self._db.executemany(
            "INSERT INTO grade (id, notebook_id, cell_id, auto_score, needs_manual_grade)"
            f" VALUES ({_NEW_ID}, ?1, ?2, ?3, ?3 IS NULL) ON CONFLICT (cell_id, notebook_id)"
            " DO UPDATE SET auto_score = ?3,"
            " needs_manual_grade = ?3 IS NULL OR manual_score IS NOT NULL",
            [(key, cell, scores.get(name)) for name, cell in self._graded.items()],
        )
        self._db.executemany(
            "INSERT INTO comment (id, notebook_id, cell_id, auto_comment)"
            f" VALUES ({_NEW_ID}, ?1, ?2, ?3) ON CONFLICT (cell_id, notebook_id)"
            " DO UPDATE SET auto_comment = ?3",
            [
                (key, cell, "No response." if name in unanswered else None)
                for name, cell in self._commented.items()
            ],
        )

    def set_mark(self, student: str, cell: str, mark: float | None, stale: bool = False) -> None:
        """As Formgrader does, which also confirms the mark."""
        self._run(
            "UPDATE grade SET manual_score = :mark,"
            f" needs_manual_grade = :stale OR coalesce(:mark, auto_score) IS NULL WHERE {_ROW}",
            student=student,
            cell=self._graded[cell],
            mark=mark,
            stale=stale,
        )

    def set_comment(self, student: str, cell: str, text: str) -> None:
        query = f"UPDATE comment SET manual_comment = :text WHERE {_ROW}"
        self._run(query, student=student, cell=self._commented[cell], text=text)

    def set_flag(self, student: str, flagged: bool) -> None:
        self._set("flagged", student, flagged)

    def set_penalty(self, student: str, points: float) -> None:
        self._set("late_submission_penalty", student, points or None)

    def _set(self, column: str, student: str, value: object) -> None:
        query = f"UPDATE submitted_notebook SET {column} = :value WHERE {column} IS NOT :value"
        if self.points:
            self._run(f"{query} AND id = {_NOTEBOOK}", student=student, value=value)

    def set_points(self, points: Mapping[str, float]) -> None:
        """Of those cells that the gradebook has. Marks by hand in them become stale."""
        for name, worth in points.items():
            if self.points.get(name, worth) != worth:
                for query in (
                    "UPDATE grade_cells SET max_score = :worth WHERE id = :cell",
                    "UPDATE task_cells SET max_score = :worth WHERE id = :cell",
                    "UPDATE grade SET needs_manual_grade = 1"
                    " WHERE manual_score IS NOT NULL AND cell_id = :cell",
                ):
                    self._run(query, cell=self._graded[name], worth=worth)
                self.points[name] = float(worth)

    def due(self) -> datetime | None:
        query = "SELECT duedate FROM assignment WHERE id = :assignment"
        (due,) = self._run(query).fetchone() if self.points else [None]
        return datetime.fromisoformat(due).replace(tzinfo=UTC) if due else None

    def set_due(self, due: datetime | None) -> None:
        if self.points and due != self.due():
            query = "UPDATE assignment SET duedate = :due WHERE id = :assignment"
            self._run(query, due=_stored_time(due))

    def name_of(self, student: str) -> str:
        return as_typed(" ".join(filter(None, self._name_parts(student))))

    def save_name(self, student: str, name: str, last_name: str, is_listed: bool) -> None:
        """A roster's name replaces another. A download's only fills a gap."""
        parts = before = self._name_parts(student)
        stored = " ".join(filter(None, before))
        if name and (last_name or not stored or (is_listed and name_key(stored) != name_key(name))):
            parts = _first_and_last(name, last_name)
        first, last = (part and part.translate(_STORED) for part in parts)
        if (first, last) != before:
            query = "UPDATE gradebook.student SET first_name = ?, last_name = ? WHERE id = ?"
            self._db.execute(query, (first, last, student))

    def _name_parts(self, student: str) -> tuple[str | None, str | None]:
        query = "SELECT first_name, last_name FROM gradebook.student WHERE id = ?"
        found = self._db.execute(query, (student,)).fetchone() if self.points else None
        return found or (None, None)

    def remove(self, student: str) -> None:
        for query in (
            f"DELETE FROM grade WHERE notebook_id = {_NOTEBOOK}",
            f"DELETE FROM comment WHERE notebook_id = {_NOTEBOOK}",
            f"DELETE FROM submitted_notebook WHERE assignment_id = {_SUBMISSION}",
            f"DELETE FROM submitted_assignment WHERE id = {_SUBMISSION}",
            "DELETE FROM gradebook.student WHERE id = :student AND email IS NULL"
            " AND lms_user_id IS NULL AND id NOT IN (SELECT student_id FROM submitted_assignment)",
        ):
            self._run(query, student=student)

    def add_by_hand(self, student: str, entry: GradebookEntry) -> None:
        """Give a student what was entered under another id. Their own marks stay, as stale ones."""
        if (own := self.entry(student)) is None:
            self.save_scores(student, None, {}, ())
        own = own or GradebookEntry()
        for cell, grade in entry.grades.items():
            if grade.is_by_hand:
                kept = own.grades.get(cell, replace(grade, manual=None))
                mark = grade.manual if kept.manual is None else kept.manual
                self.set_mark(student, cell, mark, stale=mark is not None)
                self._run(
                    f"UPDATE grade SET extra_credit = coalesce(extra_credit, :extra) WHERE {_ROW}",
                    student=student,
                    cell=self._graded[cell],
                    extra=grade.extra_credit,
                )
        for cell, text in entry.comments.items():
            self.set_comment(student, cell, "\n".join(filter(None, [own.comments.get(cell), text])))

    def deductions(self) -> dict[str | None, float]:
        """What nbgrader's totals leave in: the late penalty, and any marks above a maximum.

        They are by nbgrader's id of a student, a submission or its notebook. Under the ids of the
        assignment and of its notebook stands the class's mean.
        """
        by_id: dict[str | None, float] = {}
        amounts = []
        for student in self.students():
            entry = self.entry(student) or GradebookEntry()
            above = (max(0, (g.manual or 0) - g.max_score) for g in entry.grades.values())
            amounts.append(entry.penalty + sum(above))
            ids = self._run(f"SELECT :student, {_SUBMISSION}, {_NOTEBOOK}", student=student)
            by_id |= dict.fromkeys(ids.fetchone(), amounts[-1])
        return by_id | dict.fromkeys(self._ids.values(), sum(amounts) / max(len(amounts), 1))

    def _run(self, sql: str, **values: object) -> sqlite3.Cursor:
        return self._db.execute(sql, {**self._ids, **values})


def names_in(path: Path) -> dict[str, str]:
    """By student, from a gradebook that is only to be read. Empty if it cannot be."""
    query = (
        "SELECT id, trim(coalesce(first_name, '') || ' ' || coalesce(last_name, '')) FROM student"
    )
    with (
        suppress(sqlite3.DatabaseError),
        closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as db,
    ):
        return {student: as_typed(name) for student, name in db.execute(query)}
    return {}


def as_typed(stored: str) -> str:
    return stored.translate(_TYPED)


def _first_and_last(name: str, last: str) -> tuple[str, str]:
    if last:
        first = name.removesuffix(last)
    elif "," in name:
        last, _, first = name.partition(",")
    else:
        first, _, last = name.rpartition(" ")
    # `nbgrader export` quotes nothing, so a comma in a name would shift its columns.
    return first.replace(",", "").strip(), last.replace(",", "").strip()


def _stored_time(moment: datetime | None) -> str | None:
    return moment.astimezone(UTC).strftime("%Y-%m-%d %H:%M:%S.%f") if moment else None
