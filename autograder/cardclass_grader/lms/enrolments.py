"""What a roster or an LMS's sheet says about each student and one assignment."""

from contextlib import suppress

from cardclass.assignment import Assignment
from cardclass.errors import CardclassError
from cardclass_grader.lms.columns import find_column, moodle_grade
from cardclass_grader.lms.headings import column_named
from cardclass_grader.lms.roster import Roster
from cardclass_grader.lms.worksheet import means_no
from cardclass_grader.model.spelling import name_key
from cardclass_grader.model.students import MOODLE, Enrolment

EXCUSED = {"ex", "excused", "exempt"}
_GROUP = "group groupname team teamname gruppe groupe grupo gruppo groep"
_STATUS = "status statut estado stato"


def enrolments(
    roster: Roster, assignment: Assignment, column_name: str | None = None
) -> list[Enrolment]:
    """One for each of the roster's members, in their order."""
    headings, system = roster.headings.row, roster.headings.system
    group, marks = column_named(headings, _GROUP), None
    with suppress(CardclassError):
        marks = find_column(roster, system, assignment, column_name).index
    rows = [
        Enrolment(
            dict(member.ids),
            member.name,
            group=member.row[group],
            excused=None if marks is None else member.row[marks].casefold() in EXCUSED,
        )
        for member in roster.members
    ]
    if system == MOODLE:
        status, changeable, modified = _worksheet_columns(roster)
        for row, member in zip(rows, roster.members, strict=True):
            row.status = None if status is None else member.row[status]
            row.modified, row.locked = member.row[modified], means_no(member.row[changeable])
    return rows


def is_test_student(row: Enrolment) -> bool:
    return "canvas" in row.ids and name_key(row.name) == ("student", "test")


def _worksheet_columns(roster: Roster) -> tuple[int | None, int | None, int | None]:
    """Status, Grade can be changed, and Last modified (submission)."""
    headings = roster.headings.row
    changeable = column_named(headings, "gradecanbechanged")
    if changeable is None and column_named(headings, "grade") is None:
        # In every language it follows the grade and its maximum.
        with suppress(CardclassError):
            changeable = moodle_grade(roster) + 2
    modified = column_named(headings, "lastmodifiedsubmission")
    return column_named(headings, _STATUS), changeable, modified
