"""Finds a sheet's row of headings, and in it the columns that say who a student is."""

import re
from dataclasses import dataclass
from pathlib import Path

from cardclass.errors import CardclassError
from cardclass_grader.course.names import squashed, words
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


@dataclass(frozen=True)
class Headings:
    row: Row
    #: "canvas", "moodle", "blackboard", "brightspace" or "plain".
    system: str
    #: The column of each kind of id, the chief one first.
    ids: dict[str, int]
    #: The column of the whole name, or those of its parts.
    names: list[int]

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


def column_named(row: Row, spellings: str) -> int | None:
    keys = ["".join(words(cell)) for cell in row.cells]
    return next((keys.index(each) for each in spellings.split() if each in keys), None)


def find_headings(path: Path) -> tuple[Sheet, Headings]:
    found = [
        (sheet, headings)
        for sheet in readings(path)
        for row in sheet.rows[:_ROWS_ABOVE_HEADINGS]
        if (headings := _canvas(row) or _moodle(row, sheet) or _other(row))
    ]
    if not found:
        raise CardclassError(
            f"{path} has no column of students' ids. Use the sheet as your LMS gives it, "
            "or head a column id, username or email."
        )
    # A title can pass for a heading, but the true row and separator make sense of more columns.
    return max(found, key=lambda each: len(each[1].ids) + len(each[1].names))


def _canvas(row: Row) -> Headings | None:
    # The export of a set of groups.
    if (own_id := column_named(row, "canvasuserid")) is not None:
        others = {"id": "userid", "login": "loginid"}
        return Headings(row, "plain", {"canvas": own_id} | _id_columns(row, others), _names(row))
    own_id = column_named(row, "id")
    if own_id is None or column_named(row, "sisuserid sisloginid section") is None:
        return None
    if column_named(row, "student sisuserid sisloginid") is None:
        return None
    others = {"id": "sisuserid", "login": "sisloginid"}
    return Headings(row, "canvas", {"canvas": own_id} | _id_columns(row, others), _names(row))


def _moodle(row: Row, sheet: Sheet) -> Headings | None:
    if column_named(row, "githubusername endoflineindicator") is not None:
        return None
    column = column_named(row, "identifier")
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
    return Headings(row, "moodle", {"moodle": column} | others, names)


def _other(row: Row) -> Headings | None:
    ids, names = _id_columns(row, _ID_HEADINGS), _names(row)
    if "login" in ids and any(re.search(r"\] *\|\d+$", cell) for cell in row.cells):
        return Headings(row, "blackboard", {"blackboard": ids.pop("login")} | ids, names)
    if ids and column_named(row, "endoflineindicator") is not None:
        return Headings(row, "brightspace", ids, names)
    # "student" heads the ids in our own grade sheet, and the names in Canvas's.
    student = column_named(row, "student identifier rosteridentifier")
    if student is not None and (not ids or student not in names):
        ids = {"student": student} | ids
    if not ids and len(names) == 1:
        ids = {"student": names[0]}
    return Headings(row, "plain", ids, names) if ids else None


def _id_columns(row: Row, headings: dict[str, str]) -> dict[str, int]:
    columns = {kind: column_named(row, spellings) for kind, spellings in headings.items()}
    return {kind: column for kind, column in columns.items() if column is not None}


def _names(row: Row) -> list[int]:
    first, last = column_named(row, _FIRST_NAME), column_named(row, _LAST_NAME)
    if first is not None and last is not None:
        return [first, last]
    whole = column_named(row, f"{_FULL_NAME} {_LAST_NAME} {_FIRST_NAME}")
    return [] if whole is None else [whole]
