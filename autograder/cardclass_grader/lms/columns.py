"""Reads one assignment's part of an LMS's sheet: its column, its maximum, and who is excused."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations

from cardclass.assignment import Assignment
from cardclass.errors import CardclassError
from cardclass_grader.course.names import name_key, squashed, words
from cardclass_grader.course.records import MOODLE, Enrolment
from cardclass_grader.lms import moodle
from cardclass_grader.lms.roster import ClassSheet
from cardclass_grader.lms.systems import SYSTEMS

EXCUSED = {"ex", "excused", "exempt"}
_GROUP = "group groupname team teamname gruppe groupe grupo gruppo groep"
_SUFFIXES = {name: system.suffix for name, system in SYSTEMS.items() if system.suffix}
_ANY_SUFFIX = re.compile("|".join(each.pattern for each in _SUFFIXES.values()) + "|$", re.I)
# Words that number an assignment or give its worth. Any other, such as "quiz" or "resubmission",
# may make it another thing.
_LABEL = re.compile(
    r"\d+|[a-dlp]|lab|laboratory|hw|homework|assignment|project|exercise|problem|set|pset|ps|pa"
    r"|task|practical|programming|notebook|week|unit|module|lesson|chapter|pts|points|marks?|score"
    r"|grade|aufgabe|ubung|blatt|tp|devoir|tarea|practica|opdracht"
)


def enrolments(
    roster: ClassSheet, assignment: Assignment, column_name: str | None = None
) -> list[Enrolment]:
    """What the sheet says about the assignment and each of its members, in their order."""
    section, group = roster.headings.find("cohort section sections"), roster.headings.find(_GROUP)
    marks = None
    with suppress(CardclassError):
        marks = column_index(roster, roster.system, assignment, column_name)
    found = [
        Enrolment(
            roster.ids_in(row),
            roster.name_in(row),
            group=row[group],
            section=row[section],
            last_name=row[roster.names[1]] if roster.names[1:] else "",
            excused=None if marks is None else row[marks].casefold() in EXCUSED,
        )
        for row in roster.members
    ]
    if roster.system == MOODLE:
        moodle.add_statuses(roster, found)
    return found


def is_test_student(row: Enrolment) -> bool:
    return "canvas" in row.ids and name_key(row.name) == ("student", "test")


def find_column(roster: ClassSheet, system: str, assignment: Assignment, wanted: str | None) -> int:
    """The column that marks can be written to. One that is not in points is refused."""
    index = column_index(roster, system, assignment, wanted)
    heading = roster.headings[index]
    if kind := _other_than_points(system, heading):
        raise CardclassError(
            f'In {roster.sheet.path}, "{heading}" is a column of the kind {kind}, not of points. '
            f"In {system.capitalize()}, {SYSTEMS[system].to_get_points}, and download the sheet "
            "again."
        )
    return index


def column_index(
    roster: ClassSheet, system: str, assignment: Assignment, wanted: str | None
) -> int:
    """Where the assignment's column is, whatever it holds. `wanted` is what --column says."""
    if system == "moodle" and wanted is None:
        return moodle.grade_column(roster)
    suffix = _SUFFIXES.get(system, _ANY_SUFFIX)
    headings = {
        index: heading
        for index, heading in enumerate(roster.headings.cells)
        if heading and index not in roster.about_students
    }
    # Canvas adds totals such as "Playlist Current Score", which have no suffix.
    assignments = {i: each for i, each in headings.items() if suffix.search(each)} or headings
    titles = {index: words(suffix.sub("", heading)) for index, heading in assignments.items()}
    name, own_keys = wanted or assignment.id, {squashed(assignment.id), squashed(assignment.title)}
    keys = {squashed(wanted)} if wanted else own_keys
    exact = (
        [index for index, heading in headings.items() if heading == name]
        or [index for index, title in titles.items() if "".join(title) in keys]
        or [index for index, heading in headings.items() if squashed(heading) in keys]
    )
    found = exact or [index for index, title in titles.items() if any(_around(title, keys))]
    if system == "brightspace" and len({tuple(titles.get(index, ())) for index in found}) == 1:
        # One item may be exported as points, as a weight and as a symbol, side by side.
        found = [i for i in found if not _other_than_points(system, headings[i])] or found[:1]

    if len(found) != 1:
        problem = f"{'several columns' if found else 'no column'} for {name}"
    elif exact or not keys <= own_keys or _only_labels(titles[found[0]], keys):
        return found[0]
    else:
        problem = f'no column that is surely for {name}: "{headings[found[0]]}" may be other work'
    choices = ", ".join(f'"{headings[index]}"' for index in (found if found[1:] else assignments))
    raise CardclassError(
        f"{roster.sheet.path} has {problem}. "
        + (f"Choose with --column from: {choices}." if choices else "Download the full sheet.")
    )


def other_marks(roster: ClassSheet, system: str, column: int) -> set[int]:
    """The columns of other assignments and of totals, which an upload would write back too."""
    if system not in _SUFFIXES:
        return set()
    headings = roster.headings
    is_graded = re.compile(f"{_SUFFIXES[system].pattern}|<.*>$", re.IGNORECASE).search
    first = next((at for at, cell in enumerate(headings.cells) if is_graded(cell)), column)
    needed = {column, *roster.about_students}
    ending = headings.find("endoflineindicator")
    return {at for at in range(first, len(headings.raw)) if at not in needed and at != ending}


def read_number(text: str) -> float | None:
    """A number with a decimal point or comma. None for anything else, and for "1,000"."""
    digits = "".join(unicodedata.normalize("NFKC", text).split())
    parts = re.fullmatch(r"(\d+|\d{1,3}(?:[.,]\d{3})+)(?:[.,](\d+))?", digits)
    if not parts or re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", digits):
        return None
    return float(f"{re.sub('[.,]', '', parts[1])}.{parts[2] or 0}")


def _other_than_points(system: str, heading: str) -> str:
    """The heading's own word for it, such as "Percentage"."""
    pattern = SYSTEMS[system].not_points
    found = pattern.search(heading) if pattern else None
    return (found[1] or found[2]) if found else ""


def _around(title: list[str], keys: set[str]) -> Iterator[tuple[list[str], list[str]]]:
    """The words before and after a name, so that "Lab 2: Black Joker" holds "blackjoker"."""
    for start, end in combinations(range(len(title) + 1), 2):
        if "".join(title[start:end]) in keys:
            yield title[:start], title[end:]


def _only_labels(title: list[str], keys: set[str]) -> bool:
    """True of "Lab 2: Playlist". False of "Playlist quiz", and of a sequel, "Playlist 2"."""
    for before, after in _around(title, keys):
        others = re.findall(r"\d+|[^\d ]+", " ".join(before + after))
        is_sequel = re.match(r"(\d+|\w)\b(?! (pts|points|marks))", " ".join(after))
        if not is_sequel and all(map(_LABEL.fullmatch, others)):
            return True
    return False


def maximum_of(roster: ClassSheet, system: str, index: int) -> str:
    """A column's maximum as the sheet writes it, or empty if the sheet does not."""
    cells = SYSTEMS[system].maxima(roster, index)
    # If no cell is a number, the first goes back all the same, to be refused by name.
    return max(filter(None, cells), key=lambda cell: read_number(cell) is not None, default="")
