"""Fills the marks into an LMS's own sheet."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path

from cardclass.assignment import Assignment
from cardclass.errors import CardclassError
from cardclass_grader.lms.columns import Column, find_column, other_marks, read_number
from cardclass_grader.lms.enrolments import EXCUSED, enrolments, is_test_student
from cardclass_grader.lms.roster import Member, Roster, read_roster
from cardclass_grader.model.standing import Standing
from cardclass_grader.model.students import PLAIN, ClassList, Enrolment, Identity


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
) -> tuple[Roster, Column]:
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
    path: Path,
    system: str,
    standings: Sequence[Standing],
    assignment: Assignment,
    *,
    column_name: str | None = None,
    out_of: float | None = None,
) -> Upload:
    """The sheet with the marks scaled to its maximum, and without any other assignment."""
    roster, column = read_sheet(path, system, assignment, column_name, out_of)
    enrolled = enrolments(roster, assignment)
    rows = _rows_of(standings, roster, enrolled)
    claims = Counter(member for member, _ in rows.values())
    stated = out_of or _stated_maximum(column, path)
    maximum = stated or max(standing.max_score for standing in standings)
    decimal_mark = _decimal_mark(roster, column)

    written, concerns = 0, dict[str, list[Standing]]()
    for standing in standings:
        member, row = rows.get(standing.student, (None, Enrolment()))
        before = member.row[column.index] if member else ""
        concern = ""
        if before.casefold() in EXCUSED:
            concern = "Excused in the sheet, and left so"
        elif standing.status == "excused" and member and system == "canvas":
            roster.sheet.put(member.row, column.index, "EX")
            concern = "Excused, and entered as EX"
        elif standing.status == "excused":
            concern = "Excused, which you must also enter in the LMS"
        elif standing.score is None:
            fate = "the sheet's own entry stays" if before else "left empty"
            concern = f"{standing.status.capitalize()}, {fate}"
        elif member is None:
            concern = "Not found in the sheet, so enter these marks by hand"
        elif claims[member] > 1:
            concern = "One row fits several of these, so it got none of their marks"
        else:
            mark = _scaled(standing.score, standing.max_score, maximum)
            roster.sheet.put(member.row, column.index, mark.replace(".", decimal_mark))
            written += 1
            if row.locked:
                concern = "The grade cannot be changed in Moodle; unlock it, or it is passed over"
            elif read_number(before) not in (None, float(mark)):
                concern = "The sheet had another mark, now replaced"
        if concern:
            concerns.setdefault(concern, []).append(standing)

    warnings = [f"{concern}: {listed(students)}." for concern, students in concerns.items()]
    if absent := [
        row.name or row.chief_id
        for member, row in zip(roster.members, enrolled, strict=True)
        if not (member in claims or member.row[column.index] or is_test_student(row))
    ]:
        warnings.append(f"In the sheet with no work, left empty: {'; '.join(absent)}.")
    if not stated:
        warnings.append(
            f"The sheet states no maximum, so marks are out of {maximum:g}. --out-of sets another."
        )
    roster.sheet.remove(other_marks(roster, system, column))
    return Upload(roster.sheet.to_bytes(), column.heading, maximum, written, warnings)


def listed(standings: Sequence[Standing]) -> str:
    names = "; ".join(
        f"{each.name} ({each.student})" if each.name not in ("", each.student) else each.student
        for each in standings
    )
    return "".join(filter(str.isprintable, names))  # A name must not steer the terminal.


def _rows_of(
    standings: Sequence[Standing], roster: Roster, rows: Sequence[Enrolment]
) -> dict[str, tuple[Member, Enrolment]]:
    sheet = ClassList()
    members = dict(zip(sheet.add_rows(rows), roster.members, strict=True))
    found = sheet.recognise([Identity(s.lms_ids or {PLAIN: s.student}, s.name) for s in standings])
    return {
        standing.student: (members[each.student], each.student.rows[0])
        for standing, each in zip(standings, found, strict=True)
        if each.student in members
    }


def _stated_maximum(column: Column, path: Path) -> float | None:
    if not column.maximum:
        return None
    if maximum := read_number(column.maximum):
        return maximum
    raise CardclassError(
        f'{path} gives "{column.heading}" a maximum of {column.maximum}, which marks cannot '
        "safely be scaled to. State the maximum with --out-of."
    )


def _decimal_mark(roster: Roster, column: Column) -> str:
    """The one that the sheet's own numbers use."""
    cells = [column.maximum, *(cell for member in roster.members for cell in member.row.cells)]
    numbers = (re.fullmatch(r"[\d.,\s]*\d([.,])(\d\d?|\d{4,})", cell) for cell in cells)
    return next((number[1] for number in numbers if number and read_number(number[0])), ".")


def _scaled(score: float, max_score: float, maximum: float) -> str:
    exact = Decimal(str(score)) * Decimal(str(maximum)) / Decimal(str(max_score or 1))
    return f"{exact.quantize(Decimal('0.01'), ROUND_HALF_UP).normalize():f}"
