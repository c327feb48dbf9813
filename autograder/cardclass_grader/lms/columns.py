"""Finds the column for an assignment's marks in an LMS's sheet, and that column's maximum."""

import re
import unicodedata
from dataclasses import dataclass

from cardclass.assignment import Assignment
from cardclass.errors import CardclassError
from cardclass_grader.lms.headings import column_named
from cardclass_grader.lms.roster import Roster
from cardclass_grader.model.spelling import words

# What follows an assignment's name: "Playlist (71)", "Playlist [Total Pts: 10 Score] |71".
_SUFFIXES = {
    "canvas": re.compile(r"\s*\(\d+\)$"),
    "blackboard": re.compile(r"\s*(\[[^\[\]]*\]\s*(\|\d+)?|\|\d+)$"),
    "brightspace": re.compile(r"\s*Points Grade\s*(<.*>)?$", re.IGNORECASE),
}
_NUMBER = r"\d(?:[\d.,\s]*\d)?"


@dataclass(frozen=True)
class Column:
    index: int
    heading: str
    #: As the sheet writes it, or empty if the sheet does not.
    maximum: str


def find_column(roster: Roster, system: str, assignment: Assignment, wanted: str | None) -> Column:
    headings = roster.headings.row.cells
    if system == "moodle" and wanted is None:
        index = moodle_grade(roster)
    else:
        index = _by_name(roster, system, [wanted] if wanted else [assignment.id, assignment.title])
    return Column(index, headings[index], _maximum(roster, system, index))


def other_marks(roster: Roster, system: str, column: Column) -> set[int]:
    """The columns of other assignments and of totals, which an upload would write back too."""
    if system not in _SUFFIXES:
        return set()
    headings = roster.headings.row
    is_graded = re.compile(f"{_SUFFIXES[system].pattern}|<.*>$", re.IGNORECASE).search
    first = next((at for at, cell in enumerate(headings.cells) if is_graded(cell)), column.index)
    needed = {column.index, *roster.headings.ids.values(), *roster.headings.names}
    ending = column_named(headings, "endoflineindicator")
    return {at for at in range(first, len(headings.raw)) if at not in needed and at != ending}


def read_number(text: str) -> float | None:
    """A number with a decimal point or comma. None for anything else, and for "1,000"."""
    digits = "".join(unicodedata.normalize("NFKC", text).split())
    parts = re.fullmatch(r"(\d+|\d{1,3}(?:[.,]\d{3})+)(?:[.,](\d+))?", digits)
    if not parts or re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", digits):
        return None
    return float(f"{re.sub('[.,]', '', parts[1])}.{parts[2] or 0}")


def _by_name(roster: Roster, system: str, names: list[str]) -> int:
    suffix = _SUFFIXES.get(system, re.compile("$"))
    about_students = {*roster.headings.ids.values(), *roster.headings.names}
    headings = {
        index: heading
        for index, heading in enumerate(roster.headings.row.cells)
        if heading and index not in about_students
    }
    # Canvas adds totals such as "Playlist Current Score", which have no suffix.
    assignments = {i: each for i, each in headings.items() if suffix.search(each)} or headings
    titles = {index: words(suffix.sub("", heading)) for index, heading in assignments.items()}
    keys = {"".join(words(name)) for name in names}
    found = (
        [index for index, heading in headings.items() if heading == names[0]]
        or [index for index, title in titles.items() if "".join(title) in keys]
        or [index for index, title in titles.items() if keys & _runs_of(title)]
        or [index for index, heading in headings.items() if "".join(words(heading)) in keys]
    )
    if len(found) == 1:
        return found[0]
    choices = ", ".join(f'"{headings[index]}"' for index in found or assignments)
    raise CardclassError(
        f"{roster.sheet.path} has {'several columns' if found else 'no column'} for {names[0]}. "
        + (f"Choose with --column from: {choices}." if choices else "Download the full sheet.")
    )


def _runs_of(title: list[str]) -> set[str]:
    """Each run of whole words, joined, so that "Lab 2: Black Joker" holds "blackjoker"."""
    places = range(len(title))
    return {"".join(title[first : last + 1]) for first in places for last in places[first:]}


def moodle_grade(roster: Roster) -> int:
    named = column_named(roster.headings.row, "grade")
    if named is not None:
        return named
    # In every language, the grade stands just before its maximum, which is the same in each row.
    for index in reversed(range(1, len(roster.headings.row.raw))):
        maxima = {member.row[index] for member in roster.members}
        grades = [member.row[index - 1] for member in roster.members if member.row[index - 1]]
        is_maximum = len(maxima) == 1 and re.fullmatch(_NUMBER, maxima.pop())
        if is_maximum and all(re.fullmatch(_NUMBER, grade) for grade in grades):
            return index - 1
    raise CardclassError(
        f"{roster.sheet.path} has no column of grades beside a maximum. Name it with --column."
    )


def _maximum(roster: Roster, system: str, index: int) -> str:
    headings = roster.headings.row
    if system == "blackboard":
        found = re.search(rf"\[[^\[\]\d]*({_NUMBER})[^\[\]]*\][^\[\]]*$", headings[index])
        return found[1] if found else ""
    if system == "brightspace":
        found = re.search(r"MaxPoints:\s*(\d(?:[\d.,]*\d)?)", headings[index], re.IGNORECASE)
        return found[1] if found else ""
    if system == "moodle":
        if column_named(headings, "scale") is not None:
            raise CardclassError(
                f"{roster.sheet.path} grades on a scale of words. In Moodle, set the "
                "assignment's grade type to Point, and download the worksheet again."
            )
        named = column_named(headings, "maximumgrade")
        cells = [member.row[index + 1 if named is None else named] for member in roster.members]
    else:
        # Canvas's "Points Possible" row is the one with a label but no student.
        rows = roster.sheet.rows[headings.number :]
        cells = [row[index] for row in rows if row[0] and not roster.headings.ids_in(row)]
    # If no cell is a number, the first goes back all the same, to be refused by name.
    return max(filter(None, cells), key=lambda cell: read_number(cell) is not None, default="")
