"""What differs between the sheets of the systems to which grades can be exported."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from cardclass_grader.lms import moodle
from cardclass_grader.lms.roster import ClassSheet
from cardclass_grader.lms.sheet import NUMBER


@dataclass(frozen=True)
class System:
    #: Where in the LMS an instructor gets the sheet, and where they upload the feedback, if at all.
    sheet_menu: str
    feedback_menu: str
    #: What follows an assignment's name in a heading, as in "Playlist (71)". Columns that have
    #: it are left out of the upload. None if a sheet is for one assignment only.
    suffix: re.Pattern[str] | None
    #: The texts that state a column's maximum.
    maxima: Callable[[ClassSheet, int], list[str]]
    #: Finds a heading's word for another unit than points, and what to do about that.
    not_points: re.Pattern[str] | None = None
    to_get_points: str = ""


def _in_heading(pattern: str, sheet: ClassSheet, column: int) -> list[str]:
    return re.findall(pattern, sheet.headings[column], re.IGNORECASE)


def _points_possible(sheet: ClassSheet, column: int) -> list[str]:
    """That row is the one with a label but no student."""
    return [row[column] for row in sheet.body if row[0] and not sheet.ids_in(row)]


SYSTEMS = {
    "canvas": System(
        sheet_menu="Grades > Export",
        feedback_menu="the assignment's Re-Upload Submissions",
        suffix=re.compile(r"\s*[(（]\d+[)）]$"),
        maxima=_points_possible,
    ),
    "moodle": System(
        sheet_menu="the assignment's Download grading worksheet",
        feedback_menu="the assignment's Upload multiple feedback files in a zip. Upload the "
        "worksheet first, or Moodle takes its grades for outdated",
        suffix=None,
        maxima=moodle.maxima,
    ),
    # "Playlist [Total Pts: 10 Score] |71"
    "blackboard": System(
        sheet_menu="the gradebook's Download",
        feedback_menu="",
        suffix=re.compile(r"\s*(\[[^\[\]]*\]\s*(\|\d+)?|\|\d+)$"),
        maxima=partial(_in_heading, rf"\[[^\[\]\d]*({NUMBER})[^\[\]]*\][^\[\]]*$"),
        # "Score" is translated, so it is the other ways to show a grade that are listed.
        not_points=re.compile(
            rf"\[[^\[\]\d]*{NUMBER}\s+(?=[^\[\]]*(?:[/%]|p(?:er|ou?r|ro)[csz]ent|lett?er|lett?r[ae]"
            r"|buchstabe|te(?:x|ks|s)t|complet|pass|scale|schema))([^\[\]]+)\][^\[\]]*$",
            re.IGNORECASE,
        ),
        to_get_points="set the column's primary display to Score (Points in Ultra)",
    ),
    # "Playlist Points Grade <Numeric MaxPoints:10>"
    "brightspace": System(
        sheet_menu="Grades > Enter Grades > Export",
        feedback_menu="the assignment's Add Feedback Files",
        suffix=re.compile(
            r"\s*((Points|Weighted|Text) Grade|Scheme Symbol|Grade(?= <))\s*(<.*>)?$", re.IGNORECASE
        ),
        maxima=partial(_in_heading, r"MaxPoints:\s*(\d(?:[\d.,]*\d)?)"),
        not_points=re.compile(
            r"((?:Weighted|Text) Grade|Scheme Symbol)\s*(?:<.*>)?$"
            r"|<(Select ?Box|Pass\W?Fail|Text|Formula|Calculated)\b.*>$",
            re.IGNORECASE,
        ),
        to_get_points="make the item Numeric, with Points grade ticked for the export",
    ),
}
