"""Fills the marks into an LMS's own sheet."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path

from cardclass.assignment import Assignment
from cardclass.errors import CardclassError
from cardclass_grader.lms.columns import Column, find_column, read_number
from cardclass_grader.lms.roster import Member, Roster, read_roster
from cardclass_grader.model.standing import Standing

_EXCUSED = {"ex", "excused", "exempt"}


@dataclass
class Upload:
    content: bytes
    heading: str
    maximum: float
    #: How many marks were written.
    marks: int
    #: Each student's row, by their id here.
    members: dict[str, Member]
    #: What the instructor should know before uploading.
    warnings: list[str]


def fill_sheet(
    path: Path,
    system: str,
    standings: Sequence[Standing],
    assignment: Assignment,
    *,
    column_name: str | None = None,
    out_of: float | None = None,
) -> Upload:
    """The sheet with the marks scaled to its maximum. No other cell changes."""
    roster = read_roster(path)
    members = _match(roster, system, standings)
    column = find_column(roster, system, assignment, column_name)
    stated = out_of or _stated_maximum(column, path)
    maximum = stated or max(standing.max_score for standing in standings)
    decimal_mark = _decimal_mark(roster, column)

    written, concerns = 0, dict[str, list[Standing]]()
    for standing in standings:
        member = members.get(standing.student)
        before = member.row[column.index] if member else ""
        concern = ""
        if standing.score is None:
            fate = "the sheet's own entry stays" if before else "left empty"
            concern = f"{standing.status.capitalize()}, {fate}"
        elif member is None:
            concern = "Not found in the sheet, so enter these marks by hand"
        elif before.casefold() in _EXCUSED:
            concern = "Excused in the sheet, and left so"
        else:
            mark = _scaled(standing.score, standing.max_score, maximum)
            roster.sheet.put(member.row, column.index, mark.replace(".", decimal_mark))
            written += 1
            if read_number(before) not in (None, float(mark)):
                concern = "The sheet had another mark, now replaced"
        if concern:
            concerns.setdefault(concern, []).append(standing)

    warnings = [f"{concern}: {listed(students)}." for concern, students in concerns.items()]
    if not stated:
        warnings.append(
            f"The sheet states no maximum, so marks are out of {maximum:g}. --out-of sets another."
        )
    return Upload(roster.sheet.to_bytes(), column.heading, maximum, written, members, warnings)


def listed(standings: Sequence[Standing]) -> str:
    names = "; ".join(
        f"{each.name} ({each.student})" if each.name not in ("", each.student) else each.student
        for each in standings
    )
    return "".join(filter(str.isprintable, names))  # A name must not steer the terminal.


def _match(roster: Roster, system: str, standings: Sequence[Standing]) -> dict[str, Member]:
    path, actual = roster.sheet.path, roster.headings.system
    if actual not in (system, "plain"):
        raise CardclassError(
            f"{path} is a sheet from {actual.capitalize()}. Use --to {actual}, or another sheet."
        )
    participants = {s.student for s in standings if s.lms_ids.get("moodle") == s.student}
    participants -= {s.student for s in standings if s.status == "missing"}
    if actual == "moodle" and participants:
        in_sheet = {member.student for member in roster.members}
        if not participants & in_sheet:
            raise CardclassError(
                f"{path} has none of the download's participant numbers, so it belongs to "
                "another assignment. Download this assignment's grading worksheet."
            )
    members = roster.match(standings)
    if not members:
        raise CardclassError(
            f"No student in {path} has the id or the name of one who was graded, such as "
            f"{listed(standings[:1])}. Use this class's sheet; an anonymous download fits none."
        )
    return members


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
