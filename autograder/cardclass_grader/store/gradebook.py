"""nbgrader's gradebook.db, read and written with plain SQL.

nbgrader's own interface takes seconds to import and commits once a cell, so that a run that is
killed leaves a student half marked. Here a group of students is one transaction.
"""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from cardclass_grader.model.standing import Standing
from cardclass_grader.store import names
from cardclass_grader.store.database import connect, is_ready
from cardclass_grader.store.hand_marks import POINTS, HandMarks
from cardclass_grader.store.refiling import refile

_NEW_ID = "lower(hex(randomblob(16)))"


@dataclass(frozen=True)
class Grade:
    max_score: float
    auto: float | None
    manual: float | None
    extra_credit: float | None
    #: Whether Formgrader shows it as needing a person.
    unresolved: bool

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

    submitted: datetime | None
    flagged: bool
    grades: dict[str, Grade]
    comments: dict[str, str]

    @property
    def is_by_hand(self) -> bool:
        return any(grade.is_by_hand for grade in self.grades.values())


@dataclass(frozen=True)
class Marks:
    """What autograding puts into an entry. What was entered by hand is never touched."""

    student: str
    submitted: datetime | None
    flagged: bool
    #: None for a cell that a person must mark.
    scores: Mapping[str, float | None]
    #: The cells whose answer is still the stub.
    unanswered: frozenset[str]
    #: Whether these are other files than the ones that were graded before.
    resubmitted: bool


class Gradebook:
    """The part of the gradebook that concerns one assignment."""

    def __init__(self, db: sqlite3.Connection, assignment_id: str) -> None:
        self._db = db
        #: What each graded cell is worth. Empty if the gradebook lacks the assignment.
        self.points: dict[str, float] = {}
        self._assignment: str | None = None
        self._notebook: str | None = None
        self._graded: dict[str, str] = {}
        self._commented: dict[str, str] = {}
        if is_ready(db):
            self._read_cells(assignment_id)

    def _read_cells(self, assignment_id: str) -> None:
        found = self._db.execute(
            "SELECT a.id, n.id FROM assignment a JOIN notebook n ON n.assignment_id = a.id"
            " WHERE a.name = ?1 AND n.name = ?1",
            (assignment_id,),
        ).fetchone()
        self._assignment, self._notebook = found or (None, None)
        cells = self._db.execute(
            "SELECT c.id, c.name, c.type, coalesce(g.max_score, t.max_score) FROM base_cell c"
            " LEFT JOIN grade_cells g ON g.id = c.id LEFT JOIN task_cells t ON t.id = c.id"
            " WHERE c.notebook_id = ? ORDER BY c.rowid",
            (self._notebook,),
        ).fetchall()
        self._graded = {name: key for key, name, kind, _ in cells if kind != "SolutionCell"}
        self._commented = {name: key for key, name, kind, _ in cells if kind != "GradeCell"}
        self.points = {name: points for _, name, _, points in cells if points is not None}

    def students(self) -> list[str]:
        if not self.points:
            return []
        rows = self._db.execute(
            "SELECT student_id FROM submitted_assignment WHERE assignment_id = ?",
            (self._assignment,),
        )
        return [student for (student,) in rows]

    def name_of(self, student: str) -> str:
        return names.name_of(self._db, student)

    def takes_comment(self, cell: str) -> bool:
        return cell in self._commented

    def entry(self, student: str) -> GradebookEntry | None:
        if not self.points:
            return None
        found = self._db.execute(
            "SELECT n.id, s.timestamp, n.flagged FROM submitted_assignment s"
            " JOIN submitted_notebook n ON n.assignment_id = s.id AND n.notebook_id = ?"
            " WHERE s.assignment_id = ? AND s.student_id = ?",
            (self._notebook, self._assignment, student),
        ).fetchone()
        if found is None:
            return None
        key, timestamp, flagged = found
        # CROSS JOIN makes SQLite start from the cells, which is the only way that has an index.
        of_cells = "ON x.cell_id = c.id AND x.notebook_id = ? WHERE c.notebook_id = ?"
        grades = self._db.execute(
            "SELECT c.name, auto_score, manual_score, extra_credit, needs_manual_grade"
            f" FROM base_cell c CROSS JOIN grade x {of_cells} ORDER BY c.rowid",
            (key, self._notebook),
        ).fetchall()
        comments = self._db.execute(
            "SELECT c.name, manual_comment"
            f" FROM base_cell c CROSS JOIN comment x {of_cells} ORDER BY c.rowid",
            (key, self._notebook),
        ).fetchall()
        return GradebookEntry(
            datetime.fromisoformat(timestamp).replace(tzinfo=UTC) if timestamp else None,
            bool(flagged),
            {
                cell: Grade(self.points[cell], auto, manual, extra, bool(unresolved))
                for cell, auto, manual, extra, unresolved in grades
            },
            {cell: comment for cell, comment in comments if comment and comment.strip()},
        )

    def save(self, group: Iterable[Marks]) -> None:
        with self._db:
            for marks in group:
                key = self._save_submission(marks)
                self._save_grades(key, marks)
                self._save_comments(key, marks)

    def save_standings(self, standings: Sequence[Standing], due: datetime | None) -> None:
        """Enter what nbgrader's own screens and export show: names, the due date and penalties."""
        with self._db:
            names.save_names(self._db, standings)
            self._db.execute(
                "UPDATE assignment SET duedate = coalesce(?, duedate) WHERE id = ?",
                (_stored_time(due), self._assignment),
            )
            self._db.executemany(
                "UPDATE submitted_notebook"
                " SET late_submission_penalty = nullif(round(?1 - ?2, 6), 0)"
                " WHERE notebook_id = ?3 AND assignment_id = (SELECT id FROM submitted_assignment"
                " WHERE assignment_id = ?4 AND student_id = ?5)",
                [
                    (s.score_before_late, s.score, self._notebook, self._assignment, s.student)
                    for s in standings
                ],
            )

    @contextmanager
    def by_hand(self) -> Iterator[HandMarks]:
        """One transaction, so that nobody in Formgrader gets between a look and a change."""
        with self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield HandMarks(self._db, self._notebook)

    def set_points(self, points: Mapping[str, float]) -> None:
        """Of those cells that the gradebook has."""
        changed = {c: worth for c, worth in points.items() if self.points.get(c, worth) != worth}
        if changed:
            with self.by_hand() as hand:
                for cell, worth in changed.items():
                    hand.set_points(cell, worth)
            self.points |= changed

    def deductions(self) -> dict[str | None, float]:
        """What nbgrader's totals leave in: the late penalty, and any marks above a maximum.

        They are by nbgrader's id of a student, a submission or its notebook. Under the ids of the
        assignment and of its notebook stands the class's mean.
        """
        if not self.points:
            return {}
        rows = self._db.execute(
            "SELECT s.student_id, s.id, n.id, coalesce(n.late_submission_penalty, 0)"
            f" + (SELECT total(max(0, manual_score - {POINTS})) FROM base_cell c CROSS JOIN grade"
            " ON cell_id = c.id AND grade.notebook_id = n.id WHERE c.notebook_id = ?1)"
            " FROM submitted_notebook n JOIN submitted_assignment s ON s.id = n.assignment_id"
            " WHERE n.notebook_id = ?1",
            (self._notebook,),
        ).fetchall()
        mean = sum(amount for *_, amount in rows) / max(len(rows), 1)
        own = {each: amount for *ids, amount in rows for each in ids}
        return own | {self._assignment: mean, self._notebook: mean}

    def refile(self, heirs: Mapping[str, str]) -> None:
        """Take these students' submissions out. What was entered by hand goes to each heir."""
        if self._assignment:
            refile(self._db, self._assignment, heirs)

    def _save_submission(self, marks: Marks) -> str:
        self._db.execute("INSERT OR IGNORE INTO student (id) VALUES (?)", (marks.student,))
        self._db.execute(
            "INSERT INTO submitted_assignment (id, assignment_id, student_id, timestamp)"
            f" VALUES ({_NEW_ID}, ?, ?, ?) ON CONFLICT (assignment_id, student_id)"
            " DO UPDATE SET timestamp = excluded.timestamp",
            (self._assignment, marks.student, _stored_time(marks.submitted)),
        )
        (submission,) = self._db.execute(
            "SELECT id FROM submitted_assignment WHERE assignment_id = ? AND student_id = ?",
            (self._assignment, marks.student),
        ).fetchone()
        self._db.execute(
            "INSERT INTO submitted_notebook (id, notebook_id, assignment_id, flagged)"
            f" VALUES ({_NEW_ID}, ?, ?, ?) ON CONFLICT (notebook_id, assignment_id)"
            " DO UPDATE SET flagged = excluded.flagged",
            (self._notebook, submission, marks.flagged),
        )
        (key,) = self._db.execute(
            "SELECT id FROM submitted_notebook WHERE notebook_id = ? AND assignment_id = ?",
            (self._notebook, submission),
        ).fetchone()
        return str(key)

    def _save_grades(self, key: str, marks: Marks) -> None:
        # A mark by hand needs another look only if what it was given for has changed.
        self._db.executemany(
            "INSERT INTO grade (id, notebook_id, cell_id, auto_score, needs_manual_grade)"
            f" VALUES ({_NEW_ID}, ?1, ?2, ?3, ?3 IS NULL) ON CONFLICT (cell_id, notebook_id)"
            " DO UPDATE SET auto_score = ?3, needs_manual_grade = CASE"
            " WHEN manual_score IS NULL THEN ?3 IS NULL"
            " ELSE needs_manual_grade OR ?4 OR auto_score IS NOT ?3 END",
            [
                (key, cell, marks.scores.get(name), marks.resubmitted)
                for name, cell in self._graded.items()
            ],
        )

    def _save_comments(self, key: str, marks: Marks) -> None:
        self._db.executemany(
            "INSERT INTO comment (id, notebook_id, cell_id, auto_comment)"
            f" VALUES ({_NEW_ID}, ?1, ?2, ?3) ON CONFLICT (cell_id, notebook_id)"
            " DO UPDATE SET auto_comment = ?3",
            [
                (key, cell, "No response." if name in marks.unanswered else None)
                for name, cell in self._commented.items()
            ],
        )


@contextmanager
def open_gradebook(path: Path, assignment_id: str) -> Iterator[Gradebook]:
    with connect(path) as db:
        yield Gradebook(db, assignment_id)


def _stored_time(moment: datetime | None) -> str | None:
    return moment.astimezone(UTC).strftime("%Y-%m-%d %H:%M:%S.%f") if moment else None
