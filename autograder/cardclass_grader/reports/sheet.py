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
    rows = (
        [
            as_text(grade.student),
            as_text(grade.name),
            grade.status,
            _number(grade.score),
            _number(grade.max_score),
            _number(grade.score_before_late),
            "" if grade.score is None else str(grade.days_late),
            grade.submitted.isoformat(timespec="seconds") if grade.submitted else "",
            as_text(" ".join(grade.notes)),
        ]
        for grade in grades
    )
    return csv_bytes(_COLUMNS, rows)


def history_sheet(changes: Sequence[MarkChange]) -> bytes:
    rows = (
        [
            c.time,
            *map(as_text, (c.student, c.name)),
            *map(_number, (c.before, c.after)),
            as_text(c.why),
        ]
        for c in changes
    )
    return csv_bytes(["time", "student", "name", "before", "after", "why"], rows)


def csv_bytes(columns: list[str], rows: Iterable[list[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([columns, *rows])
    # Without a byte-order mark, Excel garbles accents.
    return text.getvalue().encode("utf-8-sig", errors="replace")


def _number(points: float | None) -> str:
    return "" if points is None else f"{points:g}"


def as_text(value: str) -> str:
    """Keep a spreadsheet from running the cell as a formula, even if it splits cells at ";"."""
    return re.sub(r"(^|;)(?=[ \"]*[=+@-])", r"\1'", " ".join(value.split()))
