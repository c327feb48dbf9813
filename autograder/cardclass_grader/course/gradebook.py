"""nbgrader's gradebook.db, read and written with plain SQL.

nbgrader's own interface takes seconds to import and commits once a cell. The caller makes the
transaction. A change that changes nothing writes nothing.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from cardclass.assignment import check_cell_id
from cardclass_grader.course.connection import has_tables
from cardclass_grader.course.names import name_key

_NEW_ID = "lower(hex(randomblob(16)))"
_SUBMISSION = (
    "(SELECT id FROM submitted_assignment WHERE assignment_id = :assignment"
    " AND student_id = :student)"
)
#: The assignment's notebooks, and a student's copies of them.
_LESSONS = "(SELECT id FROM notebook WHERE assignment_id = :assignment AND (:all OR name = :name))"
_OWN = f"notebook_id IN {_LESSONS} AND assignment_id = {_SUBMISSION}"
_NOTEBOOKS = f"(SELECT id FROM submitted_notebook WHERE {_OWN})"
_LESSON_OF_CELL = "(SELECT notebook_id FROM base_cell WHERE id = :cell)"
#: Picks a student's row for one cell, in `grade` or in `comment`.
_ROW = f"notebook_id IN {_NOTEBOOKS} AND cell_id = :cell"
# CROSS JOIN makes SQLite start from the cells, which is the only way that has an index.
_OF_CELLS = "x ON cell_id = c.id AND x.notebook_id = ? WHERE c.notebook_id = ?"
_MARKS = (
    "SELECT c.id, auto_score, manual_score, extra_credit,"
    f" needs_manual_grade AND manual_score NOTNULL FROM base_cell c CROSS JOIN grade {_OF_CELLS}"
)
_COMMENTS = f"SELECT c.id, manual_comment FROM base_cell c CROSS JOIN comment {_OF_CELLS}"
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
    penalty: float = 0

    @property
    def by_hand(self) -> dict[str, float]:
        """The score of each cell in which a person has entered one."""
        return {cell: grade.score or 0 for cell, grade in self.grades.items() if grade.is_by_hand}


class Gradebook:
    """The part of the gradebook that concerns one assignment."""

    def __init__(self, db: sqlite3.Connection, assignment_id: str, all_notebooks: bool) -> None:
        """Unless `all_notebooks`, only the one that has the assignment's name counts."""
        self._db = db
        self._values = {"name": assignment_id, "all": all_notebooks, "assignment": None}
        self.read_cells()

    def read_cells(self) -> None:
        """To be called again once nbgrader has entered the assignment."""
        cells = []
        if has_tables(self._db):
            found = self._run("SELECT id FROM assignment WHERE name = :name").fetchone()
            self._values["assignment"] = found and found[0]
            cells = self._run(
                "SELECT c.id, iif((SELECT count(*) FROM notebook WHERE id IN"
                f" {_LESSONS}) > 1, n.name || '/', '') || c.name, c.type,"
                " coalesce(g.max_score, t.max_score) FROM base_cell c"
                " JOIN notebook n ON n.id = c.notebook_id LEFT JOIN grade_cells g ON g.id = c.id"
                f" LEFT JOIN task_cells t ON t.id = c.id WHERE n.id IN {_LESSONS}"
                " ORDER BY n.name, c.rowid"
            ).fetchall()
        self._graded = {name: key for key, name, kind, _ in cells if kind != "SolutionCell"}
        self._commented = {name: key for key, name, kind, _ in cells if kind != "GradeCell"}
        #: What each graded cell is worth, by its id, which its notebook leads if there are several.
        #: Empty if the gradebook lacks the assignment.
        self.points: dict[str, float] = {n: worth for _, n, _, worth in cells if worth is not None}

    def takes_comment(self, cell: str) -> bool:
        return cell in self._commented

    def students(self) -> list[str]:
        query = "SELECT student_id FROM submitted_assignment WHERE assignment_id = :assignment"
        return [student for (student,) in self._select(query)]

    def entry(self, student: str) -> GradebookEntry | None:
        query = "SELECT id, notebook_id, flagged, late_submission_penalty FROM submitted_notebook"
        if not (notebooks := self._select(f"{query} WHERE {_OWN}", student=student)):
            return None
        marks, texts = dict[str, list[Any]](), dict[str, str]()
        for *ids, _, _ in notebooks:
            marks |= {key: row for key, *row in self._db.execute(_MARKS, ids)}
            texts |= {key: text or "" for key, text in self._db.execute(_COMMENTS, ids)}
        graded, commented = self._graded.items(), self._commented.items()
        return GradebookEntry(
            {c: CellGrade(self.points[c], *marks[key]) for c, key in graded if key in marks},
            {cell: texts[key] for cell, key in commented if texts.get(key, "").strip()},
            any(flagged for _, _, flagged, _ in notebooks),
            sum(penalty or 0 for *_, penalty in notebooks),
        )

    def extension(self, student: str) -> timedelta | None:
        query = f"SELECT (SELECT extension FROM submitted_assignment WHERE id = {_SUBMISSION})"
        (extra,) = self._run(query, student=student).fetchone() if self.points else [None]
        # SQLAlchemy stores a length of time as that long after 1970 began.
        return datetime.fromisoformat(extra) - datetime(1970, 1, 1) if extra else None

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
            f" SELECT {_NEW_ID}, id, {_SUBMISSION}, 0 FROM notebook WHERE id IN {_LESSONS}",
            student=student,
        )
        own = f"FROM submitted_notebook WHERE {_OWN} AND notebook_id = {_LESSON_OF_CELL}"
        upsert = "ON CONFLICT (cell_id, notebook_id) DO UPDATE SET"
        for name, cell in self._graded.items():
            self._run(
                "INSERT INTO grade (id, notebook_id, cell_id, auto_score, needs_manual_grade)"
                f" SELECT {_NEW_ID}, id, :cell, :score, :score ISNULL {own} {upsert}"
                " auto_score = :score, needs_manual_grade = :score ISNULL OR manual_score NOTNULL",
                student=student,
                cell=cell,
                score=scores.get(name),
            )
        for name, cell in self._commented.items():
            self._run(
                "INSERT INTO comment (id, notebook_id, cell_id, auto_comment)"
                f" SELECT {_NEW_ID}, id, :cell, :text {own} {upsert} auto_comment = :text",
                student=student,
                cell=cell,
                text="No response." if name in unanswered else None,
            )

    def set_mark(self, student: str, cell: str, mark: float | None) -> None:
        """Enter a mark by hand, or remove it. As in Formgrader, that also confirms it."""
        self._run(
            "UPDATE grade SET manual_score = :mark,"
            f" needs_manual_grade = coalesce(:mark, auto_score) IS NULL WHERE {_ROW}",
            student=student,
            cell=self._graded[cell],
            mark=mark,
        )

    def set_extra_credit(self, student: str, cell: str, points: float | None) -> None:
        query = f"UPDATE grade SET extra_credit = :points WHERE {_ROW}"
        self._run(query, student=student, cell=self._graded[cell], points=points)

    def make_stale(self, student: str, cells: Iterable[str]) -> None:
        """Ask for any marks by hand in these cells to be confirmed again."""
        query = f"UPDATE grade SET needs_manual_grade = 1 WHERE manual_score NOTNULL AND {_ROW}"
        for cell in cells:
            self._run(query, student=student, cell=self._graded[cell])

    def set_comment(self, student: str, cell: str, text: str) -> None:
        query = f"UPDATE comment SET manual_comment = :text WHERE {_ROW}"
        self._run(query, student=student, cell=self._commented[cell], text=text)

    def set_flag(self, student: str, flagged: bool) -> None:
        self._set("flagged", student, flagged)

    def set_penalty(self, student: str, points: float) -> None:
        self._set("late_submission_penalty", student, points or None)

    def _set(self, column: str, student: str, value: object) -> None:
        """A value goes on the student's first notebook only. An empty one clears them all."""
        if self.points:
            self._run(
                f"UPDATE submitted_notebook SET {column} = :value WHERE {column} IS NOT :value AND"
                f" id IN (SELECT id FROM submitted_notebook WHERE {_OWN} LIMIT iif(:value, 1, -1))",
                student=student,
                value=value,
            )

    def set_points(self, points: Mapping[str, float]) -> None:
        """Change what the gradebook's cells are worth. A question's marks by hand become stale.

        A step's do so only once its work is marked again, which an upgrade alone does not do.
        """
        for name, worth in points.items():
            if self.points.get(name, worth) != worth:
                self.points[name] = float(worth)
                for table in ("grade_cells", "task_cells"):
                    query = f"UPDATE {table} SET max_score = :worth WHERE id = :cell"
                    self._run(query, cell=self._graded[name], worth=worth)
                if not name.startswith(check_cell_id("")):
                    for student in self.students():
                        self.make_stale(student, [name])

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
        query = "SELECT first_name, last_name FROM gradebook.student WHERE id = :student"
        return next(iter(self._select(query, student=student)), (None, None))

    def remove(self, student: str) -> None:
        for query in (
            f"DELETE FROM grade WHERE notebook_id IN {_NOTEBOOKS}",
            f"DELETE FROM comment WHERE notebook_id IN {_NOTEBOOKS}",
            f"DELETE FROM submitted_notebook WHERE assignment_id = {_SUBMISSION}",
            f"DELETE FROM submitted_assignment WHERE id = {_SUBMISSION}",
            "DELETE FROM gradebook.student WHERE id = :student AND email IS NULL"
            " AND lms_user_id IS NULL AND id NOT IN (SELECT student_id FROM submitted_assignment)",
        ):
            self._run(query, student=student)

    def corrections(self, points: Mapping[str, Mapping[str, float]]) -> dict[str, dict[str, float]]:
        """What to add to the columns of Formgrader's lists. `points` has students' own maxima.

        nbgrader's totals leave in the late penalty, and any marks above a maximum. The keys are its
        ids of a student, a submission or a notebook. The class's mean is under the assignment's.
        """
        by_id: dict[str, dict[str, float]] = {}
        mean, students = defaultdict[str, float](float), self.students()
        for student in students:
            entry, added = self.entry(student) or GradebookEntry(), defaultdict[str, float](float)
            added["score"] -= entry.penalty
            for cell, grade in entry.grades.items():
                most = points.get(student, {}).get(cell, grade.max_score)
                added["score"] -= max(0, (grade.manual or 0) - most)
                kind = "written" if self.takes_comment(cell) else "code"
                added["max_score"] += most - grade.max_score
                added[f"max_{kind}_score"] += most - grade.max_score
            for column, amount in added.items():
                mean[column] += amount / len(students)
            ids = self._run(f"SELECT :student, {_SUBMISSION}, {_NOTEBOOKS}", student=student)
            by_id |= dict.fromkeys(ids.fetchone(), added)
        mean["average_score"] = mean.pop("score", 0)
        whole = self._run(f"SELECT :assignment, {_LESSONS}").fetchone() if students else ()
        return by_id | dict.fromkeys(whole, mean)

    def _select(self, sql: str, **values: object) -> list[Any]:
        """No rows if the gradebook lacks the assignment, since it may lack the tables too."""
        return self._run(sql, **values).fetchall() if self.points else []

    def _run(self, sql: str, **values: object) -> sqlite3.Cursor:
        return self._db.execute(sql, {**self._values, **values})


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
