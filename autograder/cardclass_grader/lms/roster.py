"""A class list: an LMS's own sheet, or any table with a column of ids."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from cardclass.errors import CardclassError
from cardclass_grader.course.names import name_key, safe_id, squashed, words
from cardclass_grader.lms.sheet import Row, Sheet, readings

# Headings are compared without case, accents, spaces or punctuation. Within a kind, the
# earlier spelling wins.
_ID_HEADINGS = {
    "id": "id studentid studentnumber studentno idnumber sisuserid orgdefinedid matrikelnummer",
    "login": "username userid login loginid sisloginid netid user benutzername nombredeusuario "
    "nomdutilisateur gebruikersnaam",
    "email": "email emailaddress mail emailadresse adressedecourriel direcciondecorreo",
    "github": "githubusername github",
}
_FULL_NAME = "fullname name studentname student"
_FIRST_NAME = "firstname givenname first forename vorname prenom nombre voornaam"
_LAST_NAME = "lastname surname familyname last nachname nom apellidos achternaam"

# "Participant 123", in the teacher's language.
_PARTICIPANT = re.compile(r"[^\d@]*[^\W\d_][^\d@]*?(\d+)")
_ROWS_ABOVE_HEADINGS = 30
#: What an instructor writes under the last student, beside a formula.
_SUMMARIES = {"total", "totals", "grandtotal", "average", "classaverage", "median"}


@dataclass
class ClassSheet:
    """A sheet, and which of its columns say who a student is."""

    sheet: Sheet
    headings: Row
    #: "canvas", "moodle", "blackboard", "brightspace" or "plain".
    system: str
    #: The column of each kind of id. The first is the one that the LMS's downloads use.
    ids: dict[str, int]
    #: The column of the whole name, or those of its parts.
    names: list[int]
    #: A row for each student.
    members: list[Row] = field(default_factory=list)

    @property
    def body(self) -> list[Row]:
        return self.sheet.rows[self.headings.number :]

    @property
    def about_students(self) -> set[int]:
        return {*self.ids.values(), *self.names}

    def ids_in(self, row: Row) -> dict[str, str]:
        # A spreadsheet may have made 4021.0 of an id, and Brightspace leads one with "#".
        ids = {
            kind: re.sub(r"^(\d+)[.,]0+$", r"\1", row[column].removeprefix("#"))
            for kind, column in self.ids.items()
            if words(row[column])
        }
        if set(map(squashed, ids.values())) <= _SUMMARIES and not self.name_in(row):
            return {}
        if self.system == "moodle":
            participant = _PARTICIPANT.fullmatch(ids.get("moodle", ""))
            return ids | {"moodle": participant[1]} if participant else {}
        # Canvas's "Points Possible" row has no ID.
        return ids if self.system != "canvas" or "canvas" in ids else {}

    def name_in(self, row: Row) -> str:
        name = " ".join(filter(None, (row[column] for column in self.names)))
        # GitHub Classroom's identifier is often the name, and its name whatever a profile says.
        identifier = row[self.ids.get("student")] if "github" in self.ids else ""
        return identifier if " " in identifier else name


def read_roster(path: Path) -> ClassSheet:
    """Read a class list. A student who is listed twice counts once."""
    roster, first_rows = _find_headings(path), dict[str, Row]()
    for row in roster.body:
        ids, name = roster.ids_in(row), roster.name_in(row)
        if not ids or row.cells == roster.headings.cells:
            continue
        if any(row.cells[len(roster.headings.raw) :]):
            raise CardclassError(
                f"{path}, row {row.number} has more cells than there are headings. "
                f"Put quotes around any cell that holds {roster.sheet.separator!r}."
            )
        student = safe_id(next(iter(ids.values())))
        first = first_rows.setdefault(student, row)
        # Where names serve as ids, a name that comes twice may well be two people.
        may_be_namesake = first is not row and name in ids.values()
        if may_be_namesake or name_key(roster.name_in(first)) != name_key(name):
            raise CardclassError(
                f"{path}: rows {first.number} and {row.number} give the id "
                f"{student} to two people. Give each an id of their own."
            )
    return replace(roster, members=list(first_rows.values()))


def _find_headings(path: Path) -> ClassSheet:
    found = [
        roster
        for sheet in readings(path)
        for row in sheet.rows[:_ROWS_ABOVE_HEADINGS]
        if (roster := _canvas(sheet, row) or _moodle(sheet, row) or _other(sheet, row))
    ]
    if not found:
        raise CardclassError(
            f"{path} has no column of students' ids. Use the sheet as your LMS gives it, "
            "or head a column id, username or email."
        )
    # A title can pass for a heading, but the true row and separator make sense of more columns.
    return max(found, key=lambda each: len(each.ids) + len(each.names))


def _canvas(sheet: Sheet, row: Row) -> ClassSheet | None:
    # The export of a set of groups.
    if ids := _id_columns(row, {"canvas": "canvasuserid"}):
        ids |= _id_columns(row, {"id": "userid", "login": "loginid"})
        return ClassSheet(sheet, row, "plain", ids, _names(row))
    needed = "id", "sisuserid sisloginid section", "student sisuserid sisloginid"
    if None in map(row.find, needed):
        return None
    ids = _id_columns(row, {"canvas": "id", "id": "sisuserid", "login": "sisloginid"})
    return ClassSheet(sheet, row, "canvas", ids, _names(row))


def _moodle(sheet: Sheet, row: Row) -> ClassSheet | None:
    if row.find("githubusername endoflineindicator") is not None:
        return None
    column = row.find("identifier")
    below = [each for each in sheet.rows[row.number : row.number + 5] if any(each.cells)]
    if column is None:
        # In another language, the worksheet is known by its first column: a word and a number.
        is_wide = sum(map(bool, row.cells)) >= 6
        if not is_wide or re.search(r"\d", row[0]) or not below:
            return None
        if not all(re.fullmatch(r"\D{4,}\s\d+|\D{8,}\d+|[^\x00-\x7f]+ ?\d+", r[0]) for r in below):
            return None
        column = 0
    elif below and not any(_PARTICIPANT.fullmatch(each[column]) for each in below):
        return None
    names = _names(row)
    # The full name follows the identifier, unless the marking is blind; then there is no e-mail.
    if not names and any("@" in cell for each in below for cell in each.cells):
        names = [column + 1]
    others = {kind: i for kind, i in _id_columns(row, _ID_HEADINGS).items() if i != column}
    return ClassSheet(sheet, row, "moodle", {"moodle": column} | others, names)


def _other(sheet: Sheet, row: Row) -> ClassSheet | None:
    ids, names = _id_columns(row, _ID_HEADINGS), _names(row)
    if "login" in ids and any(re.search(r"\] *\|\d+$", cell) for cell in row.cells):
        return ClassSheet(sheet, row, "blackboard", {"blackboard": ids.pop("login")} | ids, names)
    if ids and row.find("endoflineindicator") is not None:
        return ClassSheet(sheet, row, "brightspace", ids, names)
    # "student" heads the ids in our own grade sheet, and the names in Canvas's.
    student = row.find("student identifier rosteridentifier")
    if student is not None and (not ids or student not in names):
        ids = {"student": student} | ids
    if not ids and len(names) == 1:
        ids = {"student": names[0]}
    return ClassSheet(sheet, row, "plain", ids, names) if ids else None


def _id_columns(row: Row, headings: dict[str, str]) -> dict[str, int]:
    columns = {kind: row.find(spellings) for kind, spellings in headings.items()}
    return {kind: column for kind, column in columns.items() if column is not None}


def _names(row: Row) -> list[int]:
    first, last = row.find(_FIRST_NAME), row.find(_LAST_NAME)
    if first is not None and last is not None:
        return [first, last]
    whole = row.find(f"{_FULL_NAME} {_LAST_NAME} {_FIRST_NAME}")
    return [] if whole is None else [whole]
