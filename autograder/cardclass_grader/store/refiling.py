"""Moves a submission in the gradebook, when its work turns out to be another student's."""

import sqlite3
from collections.abc import Mapping

_NOTEBOOKS = "(SELECT id FROM submitted_notebook WHERE assignment_id = ?)"


def refile(db: sqlite3.Connection, assignment: str, heirs: Mapping[str, str]) -> None:
    """`heirs` has, for each student who leaves the assignment, who has their work now."""

    def submission_of(student: str) -> str | None:
        row = db.execute(
            "SELECT id FROM submitted_assignment WHERE assignment_id = ? AND student_id = ?",
            (assignment, student),
        ).fetchone()
        return row[0] if row else None

    with db:
        leaving = {key: student for student in heirs if (key := submission_of(student))}
        # All leave before any arrives, since one's id may be the next one's heir.
        for key, student in leaving.items():
            db.execute("UPDATE submitted_assignment SET student_id = id WHERE id = ?", (key,))
            db.execute(
                "DELETE FROM student WHERE id = ?1 AND email IS NULL AND lms_user_id IS NULL"
                " AND NOT EXISTS (SELECT 1 FROM submitted_assignment WHERE student_id = ?1)",
                (student,),
            )
        for key, student in leaving.items():
            if heir_key := submission_of(heirs[student]):
                _hand_over(db, key, heir_key)
            else:
                db.execute("INSERT OR IGNORE INTO student (id) VALUES (?)", (heirs[student],))
                db.execute(
                    "UPDATE submitted_assignment SET student_id = ? WHERE id = ?",
                    (heirs[student], key),
                )


def _hand_over(db: sqlite3.Connection, old: str, new: str) -> None:
    """A mark by hand that is handed over is left unresolved, so that a person confirms it."""
    grades = db.execute(
        f"SELECT manual_score, extra_credit, cell_id FROM grade WHERE notebook_id IN {_NOTEBOOKS}"
        " AND coalesce(manual_score, extra_credit) IS NOT NULL",
        (old,),
    ).fetchall()
    db.executemany(
        "UPDATE grade SET manual_score = coalesce(manual_score, ?), needs_manual_grade = 1,"
        " extra_credit = coalesce(extra_credit, ?)"
        f" WHERE cell_id = ? AND notebook_id IN {_NOTEBOOKS}",
        [(*grade, new) for grade in grades],
    )
    comments = db.execute(
        "SELECT manual_comment, cell_id FROM comment"
        f" WHERE notebook_id IN {_NOTEBOOKS} AND manual_comment != ''",
        (old,),
    ).fetchall()
    db.executemany(
        "UPDATE comment SET manual_comment = coalesce(manual_comment || char(10), '') || ?"
        f" WHERE cell_id = ? AND notebook_id IN {_NOTEBOOKS}",
        [(*comment, new) for comment in comments],
    )
    for table in ("grade", "comment"):
        db.execute(f"DELETE FROM {table} WHERE notebook_id IN {_NOTEBOOKS}", (old,))
    db.execute("DELETE FROM submitted_notebook WHERE assignment_id = ?", (old,))
    db.execute("DELETE FROM submitted_assignment WHERE id = ?", (old,))
