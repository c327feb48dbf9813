"""The grade sheet: a row a student. The history: a row a change of mark."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from cardclass_grader.model.changes import MarkChange
from cardclass_grader.model.standing import Standing

_COLUMNS = [
    *("student", "name", "status", "score", "max_score"),
    *("score_before_late", "days_late", "submitted", "note"),
]


def grade_sheet(standings: Sequence[Standing]) -> bytes:
    rows = (
        [
            as_text(standing.student),
            as_text(standing.name),
            standing.status,
            _number(standing.score),
            _number(standing.max_score),
            _number(standing.score_before_late),
            "" if standing.score is None else str(standing.days_late),
            standing.submitted.isoformat(timespec="seconds") if standing.submitted else "",
            as_text(" ".join(standing.notes)),
        ]
        for standing in standings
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
    # Without a byte-order mark Excel garbles accents, and with one a script's first column has
    # the wrong name. Scripts win: Excel can be told the encoding when it opens the file.
    return text.getvalue().encode("utf-8", errors="replace")


def _number(points: float | None) -> str:
    return "" if points is None else f"{points:g}"


def as_text(value: str) -> str:
    """Keep a spreadsheet from running the cell as a formula, even if it splits cells at ";"."""
    return re.sub(r"(^|;)(?=[ \"]*[=+@-])", r"\1'", " ".join(value.split()))
