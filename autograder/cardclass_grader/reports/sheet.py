"""The grade sheet: a row a student."""

import csv
import io
import re
from collections.abc import Sequence

from cardclass_grader.model.standing import Standing

_COLUMNS = [
    *("student", "name", "status", "score", "max_score"),
    *("score_before_late", "days_late", "submitted", "note"),
]


def grade_sheet(standings: Sequence[Standing]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(_COLUMNS)
    for standing in standings:
        writer.writerow(
            [
                _as_text(standing.student),
                _as_text(standing.name),
                standing.status,
                _number(standing.score),
                _number(standing.max_score),
                _number(standing.score_before_late),
                "" if standing.score is None else standing.days_late,
                standing.submitted.isoformat(timespec="seconds") if standing.submitted else "",
                _as_text(" ".join(standing.notes)),
            ]
        )
    # Without a byte-order mark Excel garbles accents, and with one a script's first column has
    # the wrong name. Scripts win: Excel can be told the encoding when it opens the file.
    return text.getvalue().encode("utf-8", errors="replace")


def _number(points: float | None) -> str:
    return "" if points is None else f"{points:g}"


def _as_text(value: str) -> str:
    """Keep a spreadsheet from running the cell as a formula, even if it splits cells at ";"."""
    return re.sub(r"(^|;)(?=[ \"]*[=+@-])", r"\1'", " ".join(value.split()))
