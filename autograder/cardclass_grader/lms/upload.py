"""Fills the marks into an LMS's own sheet."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path

from cardclass.assignment import Assignment
from cardclass.errors import CardclassError
from cardclass_grader.course.records import PLAIN
from cardclass_grader.course.student_grade import StudentGrade, listed
from cardclass_grader.lms.columns import Column, find_column, other_marks, read_number
from cardclass_grader.lms.enrolments import EXCUSED, enrolments, is_test_student
from cardclass_grader.lms.roster import ClassSheet, read_roster

_LOCKED = "The grade cannot be changed in Moodle; unlock it, or it is passed over"


@dataclass
class Upload:
    content: bytes
    heading: str
    maximum: float
    #: How many marks were written.
    marks: int
    #: What the instructor should know before uploading.
    warnings: list[str]


def read_sheet(
    path: Path,
    system: str,
    assignment: Assignment,
    column_name: str | None = None,
    out_of: float | None = None,
) -> tuple[ClassSheet, Column]:
    """The sheet, if marks can go into it, and the column for them."""
    roster = read_roster(path)
    actual = roster.headings.system
    if actual not in (system, PLAIN):
        raise CardclassError(
            f"{path} is a sheet from {actual.capitalize()}. Use --to {actual}, or another sheet."
        )
    column = find_column(roster, system, assignment, column_name)
    if not out_of:
        _stated_maximum(column, path)
    return roster, column


def fill_sheet(
    roster: ClassSheet,
    column: Column,
    system: str,
    assignment: Assignment,
    places: Sequence[tuple[StudentGrade, int | None]],
    *,
    out_of: float | None = None,
    provisional: bool = False,
) -> Upload:
    """The sheet with the marks scaled to its maximum. `places` has each student's row in it.

    Every row without a mark goes, and every other assignment, since an LMS would write them back:
    Canvas erases a mark whose cell is blank.
    """
    enrolled, claims = enrolments(roster, assignment), Counter(at for _, at in places)
    stated = out_of or _stated_maximum(column, roster.sheet.path)
    maximum = stated or max(grade.max_score for grade, _ in places)
    decimal_mark = _decimal_mark(roster, column)
    cells, concerns = dict[int, str | None](), defaultdict(list)
    for grade, at in places:
        if at is not None and roster.members[at].row[column.index].casefold() in EXCUSED:
            cells[roster.members[at].row.number] = None
            concerns["Excused in the sheet, and left so"].append(grade)
        elif grade.status == "excused" and at is not None and system == "canvas":
            cells[roster.members[at].row.number] = "EX"
            concerns["Excused, and entered as EX"].append(grade)
        elif grade.status == "excused":
            concerns["Excused, which you must also enter in the LMS"].append(grade)
        elif grade.score is None or (grade.hold and not provisional):
            continue
        elif at is None:
            concerns["Not found in the sheet, so enter these marks by hand"].append(grade)
        elif claims[at] > 1:
            concerns["One row fits several of these, so it got none of their marks"].append(grade)
        else:
            row, mark = roster.members[at].row, _scaled(grade.score, grade.max_score, maximum)
            cells[row.number] = mark.replace(".", decimal_mark)
            if enrolled[at].locked:
                concerns[_LOCKED].append(grade)
            elif read_number(row[column.index]) not in (None, float(mark)):
                concerns["The sheet had another mark, now replaced"].append(grade)

    warnings = [f"{concern}: {listed(students)}." for concern, students in concerns.items()]
    if absent := [
        row.name or row.chief_id
        for at, row in enumerate(enrolled)
        if not (at in claims or roster.members[at].row[column.index] or is_test_student(row))
    ]:
        warnings.append(f"In the sheet with no work, left out: {'; '.join(absent)}.")
    if not stated:
        warnings.append(
            f"The sheet states no maximum, so marks are out of {maximum:g}. --out-of sets another."
        )
    sheet, headings = roster.sheet, roster.headings
    others = other_marks(roster, system, column)
    for row in sheet.rows[headings.row.number :]:
        if cell := cells.get(row.number):
            sheet.put(row, column.index, cell)
    sheet.rows = [
        row
        for row in sheet.rows
        if row.number in cells or row.number <= headings.row.number or not headings.ids_in(row)
    ]
    sheet.remove(others)
    marks = sum(cell not in (None, "EX") for cell in cells.values())
    return Upload(sheet.to_bytes(), column.heading, maximum, marks, warnings)


def _stated_maximum(column: Column, path: Path) -> float | None:
    if not column.maximum:
        return None
    if maximum := read_number(column.maximum):
        return maximum
    raise CardclassError(
        f'{path} gives "{column.heading}" a maximum of {column.maximum}, which marks cannot '
        "safely be scaled to. State the maximum with --out-of."
    )


def _decimal_mark(roster: ClassSheet, column: Column) -> str:
    """The one that the sheet's own numbers use."""
    cells = [column.maximum, *(cell for member in roster.members for cell in member.row.cells)]
    numbers = (re.fullmatch(r"[\d.,\s]*\d([.,])(\d\d?|\d{4,})", cell) for cell in cells)
    return next((number[1] for number in numbers if number and read_number(number[0])), ".")


def _scaled(score: float, max_score: float, maximum: float) -> str:
    exact = Decimal(str(score)) * Decimal(str(maximum)) / Decimal(str(max_score or 1))
    return f"{exact.quantize(Decimal('0.01'), ROUND_HALF_UP).normalize():f}"
