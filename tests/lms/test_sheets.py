"""Rosters are read, and sheets filled, as people really save them."""

import csv
import io
from datetime import timedelta
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardclass.assignment import Assignment
from cardclass.errors import CardclassError
from cardclass_grader.course.records import Identity
from cardclass_grader.course.student_grade import StudentGrade
from cardclass_grader.lms.columns import enrolments
from cardclass_grader.lms.moodle import read_status
from cardclass_grader.lms.roster import read_roster
from cardclass_grader.lms.sheet import readings
from cardclass_grader.lms.upload import Upload
from cardclass_grader.submissions.roster import match_rows
from tests.lms.files import IDS, NO_MARKS, SHEETS, sheet_bytes, upload_text

PLAYLIST = Assignment("playlist", "Playlist", [])
MARKS = ("20", "13.33", "0", "18")


def grades_of(system):
    return [
        StudentGrade(student, status, 100, score=score, lms_ids={system: student})
        for student, status, score in zip(
            IDS[system],
            ["graded"] * 4 + ["unreadable", "missing"],
            [100, 66.625, 0, 90, None, None],
            strict=True,
        )
    ]


@pytest.fixture
def save(tmp_path):
    def save(content):
        path = tmp_path / "sheet.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


def filled(path, system, column_name=None, out_of=None):
    upload, grades = Upload(path, system, PLAYLIST, column_name, out_of), grades_of(system)
    rows = match_rows(upload.enrolments, [Identity(each.lms_ids) for each in grades])
    return upload.fill(list(zip(grades, rows, strict=True)))


@pytest.fixture
def fill(save):
    return lambda system, content, **options: filled(save(content), system, **options)


def rows_found(path, identities):
    """The chief id of the row that each identity is, or None."""
    rows = enrolments(read_roster(path), PLAYLIST)
    return [None if at is None else rows[at].chief_id for at in match_rows(rows, identities)]


def resaved(text, **style):
    rows = csv.reader(io.StringIO(text), delimiter="\t" if "\t" in text else ",")
    out = io.StringIO()
    csv.writer(out, **style).writerows(rows)
    return out.getvalue()


WAYS_TO_SAVE = {
    "as downloaded": lambda text: text.encode(),
    "semicolons": lambda text: resaved(text, delimiter=";").encode("cp1252"),
    "sep line": lambda text: ("sep=;\r\n" + resaved(text, delimiter=";")).encode("utf-8-sig"),
    "tabs": lambda text: resaved(text, delimiter="\t").encode("utf-16"),
    "big-endian": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "all quoted": lambda text: resaved(text, quoting=csv.QUOTE_ALL).encode(),
    "old Mac": lambda text: resaved(text, lineterminator="\r\n").replace("\r\n", "\r").encode(),
    "title": lambda text: f"Student\nMarks; spring term, room 4\n\n{text}".encode(),
    "empty rows": lambda text: text.replace("\n", "\n,,,\n\n", 1).encode() + b"\n,,\n",
    "no last newline": lambda text: text.rstrip("\n").encode(),
    "capitals": lambda text: text.upper().encode(),
}


@pytest.mark.parametrize("way", WAYS_TO_SAVE)
@pytest.mark.parametrize("system", SHEETS)
def test_only_the_marks_change(fill, system, way):
    before, after = (WAYS_TO_SAVE[way](upload_text(system, m)) for m in (NO_MARKS, MARKS))
    assert fill(system, before).content == after


@pytest.mark.parametrize("system", SHEETS)
def test_no_other_assignment_goes_into_the_upload(fill, system):
    upload = fill(system, SHEETS[system].format(*NO_MARKS))
    assert upload.content.decode() == upload_text(system, MARKS)


@pytest.mark.parametrize("system", SHEETS)
def test_a_workbook_is_read_as_its_csv_is(save, tmp_path, system):
    text = SHEETS[system].format(*NO_MARKS)
    workbook = openpyxl.Workbook()
    workbook.active.append(["Notes on the term"])
    page = workbook.create_sheet()
    for row in csv.reader(io.StringIO(resaved(text))):
        page.append([int(cell) if cell in IDS["canvas"] else cell or None for cell in row])
    workbook.save(tmp_path / "class.xlsx")
    from_csv, from_workbook = (read_roster(path) for path in (save(text), tmp_path / "class.xlsx"))
    assert enrolments(from_workbook, PLAYLIST) == enrolments(from_csv, PLAYLIST)
    assert filled(tmp_path / "class.xlsx", system).marks == 4


def test_a_sheet_that_excel_holds_is_said_to_be_open(save, monkeypatch):
    def held(path):
        raise PermissionError(13, "Permission denied", str(path))

    path = save("id\n1\n")
    monkeypatch.setattr(Path, "read_bytes", held)
    with pytest.raises(CardclassError, match="open in Excel"):
        read_roster(path)


@pytest.mark.parametrize(
    ("status", "hours", "is_draft"),
    [
        ("Submitted for grading - 3 days 2 hours late - Graded", 74, False),
        ("Draft (not submitted) - 1 hour 30 mins late", 1.5, True),
        ("Zur Bewertung abgegeben - 2 Tage 1 Stunde später", 49, False),
        ("Ingestuurd om te beoordelen - 1 dag 3 uren laat", 27, False),
        ("Brouillon (non remis)", 0, True),
        ("Entwurf (nicht abgegeben) - Abgabe ist überfällig seit: 9 Tage 1 Stunde", 0, True),
        ("Submitted for grading - Extension granted until: Monday, 8 March 2027, 12:00", 0, False),
        ("No submission - Assignment is overdue by: 5 days 1 hour", 0, False),
    ],
)
def test_moodles_status(status, hours, is_draft):
    read = read_status(status)
    assert (read.late_by or timedelta(), read.is_draft) == (timedelta(hours=hours), is_draft)


@pytest.mark.parametrize("way", WAYS_TO_SAVE)
@pytest.mark.parametrize("system", SHEETS)
def test_a_sheet_serves_as_the_roster(save, system, way):
    path = save(WAYS_TO_SAVE[way](SHEETS[system].format(*NO_MARKS)))
    found = rows_found(path, [Identity({system: each}) for each in IDS[system]])
    assert [each.lower() for each in found] == IDS[system]
    assert "núñez" in enrolments(read_roster(path), PLAYLIST)[0].name.lower()


@given(st.text(alphabet='a é,;\t"\r\n'), st.sampled_from(["utf-8", "utf-16", "cp1252"]))
def test_any_text_is_written_back_as_it_was(tmp_path_factory, text, encoding):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_bytes(text.encode(encoding))
    assert {sheet.to_bytes(sheet.rows) for sheet in readings(path)} == {path.read_bytes()}


@pytest.mark.parametrize(
    "sheet",
    [
        "ID;Vollständiger Name;E-Mail-Adresse;Gruppe;Bewertung;Bestwertung;Änderbar\n"
        "Teilnehmer/in102;Sam Lee;s@example.edu;3;{};20,00;Ja\n",
        "Identifiant,Statut,Note,Note maximale,Modifiable,Dernière modification (note)\n"
        'Participant102,Remis,{},"20,00",Oui,-\n',
    ],
)
def test_moodle_in_the_teachers_language(fill, sheet):
    mark = "13,33" if ";" in sheet else '"13,33"'
    assert fill("moodle", sheet.format("")).content.decode() == sheet.format(mark)


def test_entries_already_in_the_sheet(fill):
    sheet = upload_text("canvas", [f"{{{n}}}" for n in range(4)])
    absent = '"Absent, Abe",106,0076,aabsent,B,7\n'
    upload = fill("canvas", sheet.format("EX", "2", "", "18.00") + absent)
    assert upload.content.decode() == sheet.format("EX", *MARKS[1:])
    assert upload.warnings == [
        "Excused in the sheet, and left so: 101.",
        "The sheet had another mark, now replaced: 102.",
    ]


def test_a_student_who_is_not_in_the_sheet_is_reported(fill):
    upload = fill("canvas", sheet_bytes("canvas").replace(b",103,", b",903,"))
    assert upload.marks == 3
    assert "Not found in the sheet, so enter these marks by hand: 103." in upload.warnings


def test_the_column_is_asked_for_when_the_name_does_not_settle_it(fill, save):
    sheet = SHEETS["canvas"].format(*NO_MARKS)
    two = sheet.replace("Quiz", "Playlist quiz")
    with pytest.raises(CardclassError, match=r'several.*--column.*"Playlist quiz \(70\)"'):
        fill("canvas", two)
    with pytest.raises(CardclassError, match=r'no column.*"Lab 1 \(71\)"'):
        fill("canvas", sheet.replace(": Playlist", ""))
    assert b"Lab 1: Playlist (71)" in fill("canvas", two, column_name="lab 1").content
    assert Upload(save(two), "canvas", PLAYLIST, "lab 1").heading == "Lab 1: Playlist (71)"


def test_the_maximum_when_the_sheet_has_none_or_an_unclear_one(fill):
    sheet = "Student,ID,Section,Playlist (71)\n{}Lee,102,A,{}\n"
    upload = fill("canvas", sheet.format("", ""))
    assert upload.content.decode() == sheet.format("", "66.63")
    assert "states no maximum" in upload.warnings[-1]
    assert fill("canvas", sheet.format("", ""), out_of=8).content.endswith(b",5.33\n")
    assert fill("canvas", sheet.format('Points,,,"1,000.00"\n', "")).maximum == 1000
    for unclear in ("0.00", '"1,500"', "#REF!"):
        with pytest.raises(CardclassError, match="--out-of"):
            fill("canvas", sheet.format(f"Points Possible,,,{unclear}\n", ""))


@pytest.mark.parametrize(
    ("system", "content", "cause"),
    [
        ("canvas", sheet_bytes("moodle"), "Use --to moodle"),
        ("moodle", sheet_bytes("moodle").replace(b"Maximum Grade", b"Scale"), "scale of words"),
        ("canvas", b"PK\x03\x04 a workbook", "Save it as CSV"),
        ("canvas", "", "no column of students' ids"),
        ("canvas", "id,name\n1,Al\n1,Bo\n", "rows 2 and 3"),
        ("canvas", "name\nSam Lee\nSam Lee\n", "an id of their own"),
        ("canvas", "name,id\nLee, Sam,1\n", "row 2 has more cells"),
    ],
)
def test_a_sheet_that_does_not_fit_is_refused_with_the_cause(fill, system, content, cause):
    with pytest.raises(CardclassError, match=cause):
        fill(system, content)


def test_plain_files_find_their_rows_by_any_id_or_a_name_that_nobody_shares(save):
    students = ["JNunez", "72", "Abe_Absent", "Sam Lee", "stranger"]
    found = rows_found(save(sheet_bytes("canvas")), [Identity({"plain": s}) for s in students])
    assert found == ["101", "102", "106", None, None]


def test_a_plain_roster_that_a_spreadsheet_touched(save):
    roster = read_roster(save("Student No.;Surname;First name\n4021.0;Lee;Sam\n----;;\n"))
    assert [(each.chief_id, each.name) for each in enrolments(roster, PLAYLIST)] == [
        ("4021", "Sam Lee")
    ]


def test_canvass_names_find_their_rows_in_a_roster_without_its_ids(save):
    roster = save("login,name\njn,José Núñez\nsl1,Sam Lee\nsl2,Sam Lee\n")
    senders = [Identity({"canvas": "1"}, "núñezjosé"), Identity({"canvas": "2"}, "leesam")]
    assert rows_found(roster, senders) == ["jn", None]


def test_one_systems_number_is_not_taken_for_another_students_number(save):
    roster = save("Student,ID,SIS User ID\nAl,1,2\nBo,2,3\n")
    assert rows_found(roster, [Identity({"canvas": each}) for each in "23"]) == ["2", None]
    senders = [Identity({"moodle": "1"}, "Bo Sample"), Identity({"moodle": "2"}, "Cy Sample")]
    assert rows_found(save("id,name\n1,Al Sample\n2,Bo Sample\n"), senders) == ["2", None]
