"""What a roster or an LMS's sheet says about each student and one assignment."""

import re
from contextlib import suppress

from cardclass.assignment import Assignment
from cardclass.errors import CardclassError
from cardclass_grader.course.names import name_key, words
from cardclass_grader.course.records import MOODLE, Enrolment
from cardclass_grader.lms.columns import column_index, moodle_grade
from cardclass_grader.lms.headings import column_named
from cardclass_grader.lms.roster import ClassSheet
from cardclass_grader.lms.worksheet import means_no

EXCUSED = {"ex", "excused", "exempt"}
_GROUP = "group groupname team teamname gruppe groupe grupo gruppo groep"
_STATUS = "status statut estado stato"
#: No submission, draft, submitted and reopened.
_STATES = 4


def enrolments(
    roster: ClassSheet, assignment: Assignment, column_name: str | None = None
) -> list[Enrolment]:
    """One for each of the roster's members, in their order."""
    headings, system = roster.headings.row, roster.headings.system
    names, section = roster.headings.names, column_named(headings, "cohort section sections")
    group, marks = column_named(headings, _GROUP), None
    with suppress(CardclassError):
        marks = column_index(roster, system, assignment, column_name)
    rows = [
        Enrolment(
            dict(member.ids),
            member.name,
            group=member.row[group],
            section=member.row[section],
            last_name=member.row[names[1]] if names[1:] else "",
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


def _worksheet_columns(roster: ClassSheet) -> tuple[int | None, int | None, int | None]:
    """Status, Grade can be changed, and Last modified (submission)."""
    headings = roster.headings.row
    status, changeable = (
        column_named(headings, _STATUS),
        column_named(headings, "gradecanbechanged"),
    )
    if column_named(headings, "maximumgrade") is None:
        grade = len(headings.raw)
        with suppress(CardclassError):
            grade = moodle_grade(roster)
        if changeable is None and column_named(headings, "grade") is None:
            # In every language it follows the grade and its maximum.
            changeable = grade + 2
        if status is None:
            status = _status_by_its_cells(roster, grade)
    return status, changeable, column_named(headings, "lastmodifiedsubmission")


def _status_by_its_cells(roster: ClassSheet, grade: int) -> int | None:
    """In every language it stands before the grade, and reads "<state> - <remark> - <remark>".

    A department may stand before it, and a group or a marker after it.
    """
    about_students = {*roster.headings.ids.values(), *roster.headings.names}
    evidence: dict[int, tuple[bool, bool, bool]] = {}
    for column in range(grade):
        cells = [member.row[column] for member in roster.members]
        states = {cell.partition(" - ")[0] for cell in cells}
        if column in about_students or len(states) > _STATES:
            continue
        if all(words(state) and not re.search(r"[\d@]", state) for state in states):
            text = "\n".join(cells)
            # A number with its unit, as in "3 päivää" or "3日", and not "2nd year".
            has_span = re.search(r" - .*\d(\s[^\W\d]|[^\x00-\x7f])", text)
            evidence[column] = bool(has_span), " - " in text, " " in text
    return max(evidence, key=evidence.__getitem__, default=None)
