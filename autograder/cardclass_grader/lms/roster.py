"""A class list: an LMS's own sheet, or any table with a column of ids."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from cardclass.errors import CardclassError
from cardclass_grader.lms.headings import Headings, find_headings
from cardclass_grader.lms.names import name_key, run_together, safe_id
from cardclass_grader.lms.sheet import Row, Sheet
from cardclass_grader.model.standing import Standing

NO_WORK = "Nothing was handed in."
# The LMS's own number for a student. It means nothing to another LMS.
_OWN_NUMBERS = {"canvas", "moodle"}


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
class Roster:
    sheet: Sheet
    headings: Headings
    members: list[Member]

    def match(self, standings: Sequence[Standing]) -> dict[str, Member]:
        """The member that each student is, by id, or else by a name that nobody shares."""
        by_id: dict[str, list[Member]] = defaultdict(list)
        for member in self.members:
            for key in {_id_key(each) for each in member.ids.values()}:
                by_id[key].append(member)
        matches: dict[str, Member] = {}
        taken: set[Member] = set()
        # Exact ids go first, so that a looser match cannot take their row.
        exact = {member.student: member for member in self.members}
        for standing in sorted(standings, key=lambda standing: standing.student not in exact):
            ids = (standing.student, *standing.lms_ids.values())
            found = [m for each in ids for m in by_id[_id_key(each)] if _may_be(standing, m)]
            if exact.get(standing.student) in found:
                found = [exact[standing.student]]
            if len(set(found)) == 1 and found[0] not in taken:
                matches[standing.student] = found[0]
                taken.add(found[0])
        return matches | dict(self._match_names(standings, matches))

    def _match_names(
        self, standings: Sequence[Standing], matches: dict[str, Member]
    ) -> Iterator[tuple[str, Member]]:
        taken = set(matches.values())
        keys = {each.student: name_key(each.name or each.student) for each in standings}
        students = Counter(keys.values())
        by_name = defaultdict(list)
        for member in self.members:
            for key in {name_key(member.name), *((each,) for each in run_together(member.name))}:
                by_name[key].append(member)
        for standing in standings:
            key = keys[standing.student]
            if standing.student in matches or not key or students[key] > 1:
                continue
            members = by_name[key]
            # Moodle numbers the participants anew for each assignment; other ids must agree.
            fixed_ids = standing.lms_ids.keys() - {"moodle"}
            if len(members) == 1 and members[0] not in taken and not fixed_ids & {*members[0].ids}:
                taken.add(members[0])
                yield standing.student, members[0]


def read_roster(path: Path) -> Roster:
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
    return Roster(sheet, headings, _without_repeats(members, path))


def apply_roster(standings: Sequence[Standing], roster: Roster, max_score: float) -> list[Standing]:
    """Give the standings their names and other ids, and add those who handed nothing in."""
    matches = roster.match(standings)
    for standing in standings:
        if member := matches.get(standing.student):
            standing.name = member.name or standing.name
            standing.lms_ids = member.ids | standing.lms_ids
        elif standing.status != "missing":
            standing.notes.append("Not found on the roster.")
    found = set(matches.values())
    missing = [
        Standing(m.student, "missing", max_score, m.name, lms_ids=dict(m.ids), notes=[NO_WORK])
        for m in roster.members
        if m not in found and not _is_canvas_test_student(m)
    ]
    return sorted([*standings, *missing], key=lambda standing: standing.student)


def _may_be(standing: Standing, member: Member) -> bool:
    """Whether no id rules it out: one student's Canvas number can be another's student number."""
    return all(
        _id_key(standing.lms_ids[system]) == _id_key(member.ids[system])
        for system in _OWN_NUMBERS & standing.lms_ids.keys() & member.ids.keys()
    )


def _id_key(text: str) -> str:
    """A spreadsheet drops an id's leading zeros."""
    number = re.fullmatch(r"0*(\d+)", text)
    return number[1] if number else unicodedata.normalize("NFC", text).casefold()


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


def _is_canvas_test_student(member: Member) -> bool:
    return "canvas" in member.ids and name_key(member.name) == ("student", "test")
