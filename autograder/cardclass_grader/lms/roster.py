"""A class list: an LMS's own sheet, or any table with a column of ids."""

from dataclasses import dataclass
from pathlib import Path

from cardclass.errors import CardclassError
from cardclass_grader.course.names import name_key
from cardclass_grader.lms.headings import Headings, find_headings
from cardclass_grader.lms.names import safe_id
from cardclass_grader.lms.sheet import Row, Sheet


@dataclass(frozen=True, eq=False)
class Member:
    name: str
    #: Every id in the row, by its kind. The first is the one that the LMS's downloads use.
    ids: dict[str, str]
    row: Row

    @property
    def student(self) -> str:
        return safe_id(next(iter(self.ids.values())))


@dataclass
class ClassSheet:
    sheet: Sheet
    headings: Headings
    members: list[Member]


def read_roster(path: Path) -> ClassSheet:
    sheet, headings = find_headings(path)
    members = []
    for row in sheet.rows[headings.row.number :]:
        if row.cells == headings.row.cells:
            continue
        ids = headings.ids_in(row)
        if ids:
            members.append(Member(headings.name_in(row), ids, row))
        if ids and any(row.cells[len(headings.row.raw) :]):
            raise CardclassError(
                f"{path}, row {row.number} has more cells than there are headings. "
                f"Put quotes around any cell that holds {sheet.separator!r}."
            )
    return ClassSheet(sheet, headings, _without_repeats(members, path))


def _without_repeats(members: list[Member], path: Path) -> list[Member]:
    first: dict[str, Member] = {}
    for member in members:
        earlier = first.setdefault(member.student, member)
        # Where names serve as ids, a name that comes twice may well be two people.
        may_be_namesake = earlier is not member and member.name in member.ids.values()
        if may_be_namesake or name_key(earlier.name) != name_key(member.name):
            raise CardclassError(
                f"{path}: rows {earlier.row.number} and {member.row.number} give the id "
                f"{member.student} to two people. Give each an id of their own."
            )
    return list(first.values())
