"""The grade sheet: a row a student. The history: a row a change of mark."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from cardclass_grader.course.records import MarkChange
from cardclass_grader.course.student_grade import StudentGrade

_COLUMNS = [
    *("student", "name", "status", "score", "max_score"),
    *("score_before_late", "days_late", "submitted", "note"),
]


def grade_sheet(grades: Sequence[StudentGrade]) -> bytes:
    rows = []
    for grade in grades:
        days_late = None if grade.score is None else grade.days_late
        marks = grade.score, grade.max_score, grade.score_before_late, days_late
        time = grade.submitted.isoformat(timespec="seconds") if grade.submitted else ""
        row = grade.student, grade.name, grade.status, *marks, time, " ".join(grade.notes)
        rows.append([_cell(value) for value in row])
    return csv_bytes(_COLUMNS, rows)


def history_sheet(changes: Sequence[MarkChange]) -> bytes:
    columns = ["time", "student", "name", "before", "after", "why"]
    return csv_bytes(columns, ([_cell(getattr(c, name)) for name in columns] for c in changes))


def csv_bytes(columns: list[str], rows: Iterable[list[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([columns, *rows])
    # Without a byte-order mark, Excel garbles accents.
    return text.getvalue().encode("utf-8-sig", errors="replace")


def _cell(value: str | float | None) -> str:
    if value is None:
        return ""
    return as_text(value) if isinstance(value, str) else f"{value:g}"


def as_text(value: str) -> str:
    """Keep a spreadsheet from running the cell as a formula, even if it splits cells at ";"."""
    return re.sub(r"(^|;)(?=[ \"]*[=+@-])", r"\1'", " ".join(value.split()))
