"""The part of the gradebook that a person enters: marks, comments and the flag.

Each method does what the same act does in Formgrader. The caller makes the transaction.
"""

import sqlite3

_SUBMISSION = (
    "(SELECT n.id FROM submitted_notebook n JOIN submitted_assignment s ON s.id = n.assignment_id"
    " WHERE n.notebook_id = :notebook AND s.student_id = :student)"
)
_CELL = "(SELECT id FROM base_cell WHERE notebook_id = :notebook AND name = :cell)"
#: What the cell of a row of `grade` is worth.
POINTS = (
    "(SELECT max_score FROM grade_cells WHERE id = grade.cell_id"
    " UNION SELECT max_score FROM task_cells WHERE id = grade.cell_id)"
)


class HandMarks:
    def __init__(self, db: sqlite3.Connection, notebook: str | None) -> None:
        self._db, self._notebook = db, notebook

    def set_mark(self, student: str, cell: str, mark: float | None) -> None:
        self._run(
            "UPDATE grade SET manual_score = :mark,"
            " needs_manual_grade = coalesce(:mark, auto_score) IS NULL"
            f" WHERE notebook_id = {_SUBMISSION} AND cell_id IN {_CELL}",
            student=student,
            cell=cell,
            mark=mark,
        )

    def set_comment(self, student: str, cell: str, text: str) -> None:
        self._run(
            "UPDATE comment SET manual_comment = :text"
            f" WHERE notebook_id = {_SUBMISSION} AND cell_id IN {_CELL}",
            student=student,
            cell=cell,
            text=text,
        )

    def set_flag(self, student: str, flagged: bool) -> None:
        self._run(
            f"UPDATE submitted_notebook SET flagged = :flagged WHERE id = {_SUBMISSION}",
            student=student,
            flagged=flagged,
        )

    def resolve(self, student: str) -> None:
        """Confirm each mark by hand as it counts now."""
        self._run(
            f"UPDATE grade SET needs_manual_grade = 0, manual_score = min(manual_score, {POINTS})"
            f" WHERE notebook_id = {_SUBMISSION} AND manual_score IS NOT NULL AND {POINTS} > 0",
            student=student,
        )

    def set_points(self, cell: str, points: float) -> None:
        """A mark that was given out of other points then needs another look."""
        for table in ("grade_cells", "task_cells"):
            sql = f"UPDATE {table} SET max_score = :points WHERE id IN {_CELL}"
            self._run(sql, cell=cell, points=points)
        self._run(
            "UPDATE grade SET needs_manual_grade = 1"
            f" WHERE manual_score IS NOT NULL AND cell_id IN {_CELL}",
            cell=cell,
        )

    def _run(self, sql: str, **values: object) -> None:
        self._db.execute(sql, {"notebook": self._notebook, **values})
