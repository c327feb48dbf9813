"""Moodle's grading worksheet: its columns in any language, its statuses, and its numbers.

A participant's number holds for one assignment only, and may be a group's or a person's.
"""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import takewhile

from dateutil import parser

from cardclass.errors import CardclassError
from cardclass_grader.course.names import id_key, may_be_one_name, name_forms, squashed, words
from cardclass_grader.course.records import MOODLE, Enrolment, Identity
from cardclass_grader.lms.roster import ClassSheet
from cardclass_grader.lms.sheet import NUMBER

#: How a unit begins in English, German, French, Spanish, Portuguese, Italian and Dutch.
_UNITS = {
    r"year|jahr|ans?$|an[no]|jaar|jaren": timedelta(days=365),
    r"da[yg]|tag|jour|dia|giorn": timedelta(days=1),
    r"hour|stunde|heure|hora|or[ae]$|uur|uren": timedelta(hours=1),
    r"min": timedelta(minutes=1),
    r"se[ckg]|s$": timedelta(seconds=1),
}
_DRAFT = {"draft", "entwurf", "brouillon", "borrador", "rascunho", "bozza", "concept", "ontwerp"}
_NO = {"no", "nein", "non", "nao", "nee"}
#: The first word of "No submission".
_NONE = {"no", "keine", "pas", "aucun", "sin", "nenhum", "nenhuma", "nessuna", "geen"}
_STATUS = "status statut estado stato"
#: No submission, draft, submitted and reopened.
_STATES = 4


@dataclass(frozen=True)
class SubmissionStatus:
    late_by: timedelta | None = None
    #: Words that may say how late it is, in a language that is not known here.
    unread: str = ""
    is_draft: bool = False
    has_extension: bool = False
    has_work: bool = True


def read_status(text: str) -> SubmissionStatus:
    """Of a cell such as "Submitted for grading - 3 days 2 hours late - Graded"."""
    if not _NONE.isdisjoint(words(text)[:1]):
        return SubmissionStatus(has_work=False)
    is_draft = not _DRAFT.isdisjoint(words(text))
    # Only an extension has a date, and it comes last. Only lateness has other numbers.
    numbered = [part.strip() for part in text.split(" - ") if re.search(r"\d", part)]
    spans = list(takewhile(lambda part: not re.search(r"\d{4}", part), numbered))
    has_extension = len(spans) < len(numbered)
    spans = [span for span in spans if not {"early", "overdue"} & {*words(span)}]
    # A draft's span says how long it has been overdue, and grows until it is submitted.
    if is_draft and not any("late" in words(span) for span in spans):
        spans = []
    if not spans:
        return SubmissionStatus(None, "", is_draft, has_extension)
    late_by = _duration(spans[0])
    return SubmissionStatus(late_by, spans[0] if late_by is None else "", is_draft, has_extension)


def read_modified(text: str) -> datetime | None:
    """The local time in "Monday, 1 March 2027, 6:30 PM". None in another language."""
    with suppress(ValueError, OverflowError):
        return parser.parse(text, ignoretz=True) if re.search(r"\d{4}", text) else None
    return None


def _duration(text: str) -> timedelta | None:
    total = timedelta()
    for count, word in re.findall(r"(\d+) ?([^\d ]*)", " ".join(words(text))):
        unit = next((unit for start, unit in _UNITS.items() if re.match(start, word)), None)
        if unit is None:
            return None
        total += int(count) * unit
    return total


def grade_column(roster: ClassSheet) -> int:
    named = roster.headings.find("grade")
    if named is not None:
        return named
    # In every language, the grade stands just before its maximum, which is the same in each row.
    for index in reversed(range(1, len(roster.headings.raw))):
        maxima = {member[index] for member in roster.members}
        grades = [member[index - 1] for member in roster.members if member[index - 1]]
        is_maximum = len(maxima) == 1 and re.fullmatch(NUMBER, maxima.pop())
        if is_maximum and all(re.fullmatch(NUMBER, grade) for grade in grades):
            return index - 1
    raise CardclassError(
        f"{roster.sheet.path} has no column of grades beside a maximum. Name it with --column."
    )


def maxima(roster: ClassSheet, column: int) -> list[str]:
    if roster.headings.find("scale") is not None:
        raise CardclassError(
            f"{roster.sheet.path} grades on a scale of words. In Moodle, set the "
            "assignment's grade type to Point, and download the worksheet again."
        )
    named = roster.headings.find("maximumgrade")
    return [member[column + 1 if named is None else named] for member in roster.members]


def add_statuses(roster: ClassSheet, enrolments: Sequence[Enrolment]) -> None:
    """Give the enrolment of each of a worksheet's members what it says about their submission."""
    headings = roster.headings
    status, changeable = headings.find(_STATUS), headings.find("gradecanbechanged")
    modified = headings.find("lastmodifiedsubmission")
    if headings.find("maximumgrade") is None:
        grade = len(headings.raw)
        with suppress(CardclassError):
            grade = grade_column(roster)
        if changeable is None and headings.find("grade") is None:
            # In every language it follows the grade and its maximum.
            changeable = grade + 2
        if status is None:
            status = _status_by_its_cells(roster, grade)
    for enrolment, row in zip(enrolments, roster.members, strict=True):
        enrolment.status = None if status is None else row[status]
        enrolment.modified, enrolment.locked = row[modified], squashed(row[changeable]) in _NO


def _status_by_its_cells(roster: ClassSheet, grade: int) -> int | None:
    """In every language it stands before the grade, and reads "<state> - <remark> - <remark>".

    A department may stand before it, and a group or a marker after it.
    """
    evidence: dict[int, tuple[bool, bool, bool]] = {}
    for column in range(grade):
        cells = [member[column] for member in roster.members]
        states = {cell.partition(" - ")[0] for cell in cells}
        if column in roster.about_students or len(states) > _STATES:
            continue
        if all(words(state) and not re.search(r"[\d@]", state) for state in states):
            text = "\n".join(cells)
            # A number with its unit, as in "3 päivää" or "3日", and not "2nd year".
            has_span = re.search(r" - .*\d(\s[^\W\d]|[^\x00-\x7f])", text)
            evidence[column] = bool(has_span), " - " in text, " " in text
    return max(evidence, key=evidence.__getitem__, default=None)


def are_groups(
    senders: Sequence[Identity], group_names: Collection[str], rows: Sequence[Enrolment]
) -> bool:
    """An assignment in Moodle is for groups or is not, so one group's folder shows them all."""
    people = {form for row in rows for form in name_forms(row.name)}
    return any(
        squashed(who.name) in group_names and not name_forms(who.name) & people for who in senders
    )


def numbers_fit(rows: Sequence[Enrolment], participants: Sequence[Identity]) -> bool:
    """False for the worksheet of another assignment, which numbers the same people anew."""
    by_number = {id_key(row.ids[MOODLE]): row.name for row in rows if MOODLE in row.ids}
    if not (by_number and participants):
        return True
    names = {form for name in by_number.values() for form in name_forms(name)}
    pairs = [
        (who.name, by_number[number])
        for who in participants
        if (number := id_key(who.ids[MOODLE])) in by_number
    ]
    is_moved = any(name_forms(a) & names and not name_forms(a) & name_forms(b) for a, b in pairs)
    return not is_moved and any(may_be_one_name(a, b) for a, b in pairs)


def without_numbers(rows: Sequence[Enrolment]) -> list[Enrolment]:
    """Who is in the class, without what the worksheet says about its own assignment."""
    kept = (
        Enrolment({kind: each for kind, each in row.ids.items() if kind != MOODLE}, row.name)
        for row in rows
    )
    return [row for row in kept if row.ids or row.name]
