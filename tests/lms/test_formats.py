"""Headings, cells and file names that could be taken for something else."""

import csv
import io
from datetime import UTC, datetime

import openpyxl
import pytest

from cardclass.assignment import Assignment
from cardclass.errors import CardclassError
from cardclass.limits import Limits
from cardclass_grader.commands.export import FORMATS
from cardclass_grader.lms.columns import enrolments, find_column, maximum_of
from cardclass_grader.lms.downloads import collect
from cardclass_grader.lms.moodle import read_status
from cardclass_grader.lms.roster import read_roster
from cardclass_grader.lms.sheet import readings
from cardclass_grader.lms.systems import SYSTEMS
from tests.lms.files import write_folder, write_zip

PLAYLIST = Assignment("playlist", "Playlist", [])
STUDENT_COLUMNS = {
    "canvas": {"Student": "Lee, Sam", "ID": "102", "Section": "A"},
    "blackboard": {"Username": "slee"},
    "brightspace": {"Username": "#slee", "End-of-Line Indicator": "#"},
    "plain": {"id": "102"},
}


@pytest.fixture
def roster(tmp_path):
    def roster(*rows):
        text = io.StringIO()
        csv.writer(text).writerows(rows)
        (tmp_path / "sheet.csv").write_bytes(text.getvalue().encode())
        return read_roster(tmp_path / "sheet.csv")

    return roster


@pytest.fixture
def gradebook(roster):
    def gradebook(system, columns):
        cells = STUDENT_COLUMNS[system] | columns
        return roster(cells, cells.values())

    return gradebook


@pytest.fixture
def workbook(tmp_path):
    def workbook(cells, **formats):
        book = openpyxl.Workbook()
        for place, value in cells.items():
            book.active[place] = value
        for place, number_format in formats.items():
            book.active[place].number_format = number_format
        book.save(tmp_path / "sheet.xlsx")
        return next(readings(tmp_path / "sheet.xlsx"))

    return workbook


@pytest.fixture
def senders(tmp_path):
    def senders(names, write=write_zip, known=()):
        download = write(tmp_path / "download", dict.fromkeys(names, ""))
        found = collect(download, "playlist", Limits(), tmp_path / "out", UTC, known.__contains__)
        return {each.attempt.sender.chief_id: each for each in found.deliveries}

    return senders


@pytest.mark.parametrize("cell", ["", "9", "EX"])
@pytest.mark.parametrize(
    "title",
    [
        *("Playlist quiz", "Quiz 2: Playlist", "Playlist 2", "Playlist B", "Playlist peer review"),
        *("Lab 1: Playlist (resubmission)", "Pre-lab: Playlist", "Tentti 2: Playlist"),
    ],
)
def test_a_heading_that_may_be_other_work_must_be_chosen(gradebook, title, cell):
    heading = f"{title} (70)"
    sheet = gradebook("canvas", {"Lab 1 (71)": "", heading: cell})
    for wanted in (None, "playlist"):
        with pytest.raises(CardclassError, match=r'other work.*--column.*"Lab 1 \(71\)"'):
            find_column(sheet, "canvas", PLAYLIST, wanted)
    assert enrolments(sheet, PLAYLIST)[0].excused is None
    assert sheet.headings[find_column(sheet, "canvas", PLAYLIST, title)] == heading
    assert enrolments(sheet, PLAYLIST, title)[0].excused == (cell == "EX")


@pytest.mark.parametrize("cell", ["", "9", "EX"])
@pytest.mark.parametrize(
    ("system", "heading"),
    [
        ("canvas", "Lab 2: Playlist (71)"),
        ("canvas", "Lab 2：Playlist（71）"),
        ("canvas", "HW3b - Play List (71)"),
        ("canvas", "Week 4 Playlist lab (71)"),
        ("canvas", "Playlist (20 pts) (71)"),
        ("blackboard", "02 Playlist [Total Pts: 10 Score] |71"),
        ("brightspace", "A2 Playlist Points Grade <Numeric MaxPoints:10>"),
        ("plain", "Lab 2: Playlist (71)"),
    ],
)
def test_a_heading_that_only_numbers_the_assignment_is_found(gradebook, system, heading, cell):
    sheet = gradebook(system, {heading: cell})
    to = "canvas" if system == "plain" else system
    assert sheet.headings[find_column(sheet, to, PLAYLIST, None)] == heading
    assert enrolments(sheet, PLAYLIST)[0].excused == (cell == "EX")


def test_a_column_added_by_hand_wins_over_one_that_holds_the_name(gradebook):
    sheet = gradebook("canvas", {"Playlist quiz (70)": "9", "Playlist": ""})
    assert sheet.headings[find_column(sheet, "canvas", PLAYLIST, None)] == "Playlist"


@pytest.mark.parametrize(
    ("system", "suffix", "kind"),
    [
        *(
            ("blackboard", f"[Total Pts: 10 {kind}] |71", kind)
            for kind in ("Percentage", "Letter", "Text", "Complete/Incomplete", "UK Letter 2027")
        ),
        ("blackboard", "[Gesamtpunktzahl: 10,5 Prozentsatz] |71", "Prozentsatz"),
        ("blackboard", "[Puntos totales: 10 Porcentaje] |71", "Porcentaje"),
        ("brightspace", "Points Grade <PassFail MaxPoints:10>", "PassFail"),
        ("brightspace", "Grade <Selectbox>", "Selectbox"),
        ("brightspace", "Text Grade <Text>", "Text Grade"),
        ("brightspace", "Weighted Grade <Numeric MaxPoints:10 Weight:5>", "Weighted Grade"),
        ("brightspace", "Scheme Symbol", "Scheme Symbol"),
    ],
)
def test_a_column_that_is_not_in_points_is_refused_but_still_excuses(
    gradebook, system, suffix, kind
):
    sheet = gradebook(system, {f"Playlist {suffix}": "EX"})
    for wanted in (None, f"Playlist {suffix}"):
        with pytest.raises(CardclassError, match=f"kind {kind}, not of points"):
            find_column(sheet, system, PLAYLIST, wanted)
    assert enrolments(sheet, PLAYLIST)[0].excused


@pytest.mark.parametrize("word", ["Score", "Puntuación", "Punktzahl", "Pisteet", "分数", ""])
def test_any_word_for_score_will_do(gradebook, word):
    sheet = gradebook("blackboard", {f"Text [2 letters] [Total Pts: 10 {word}] |71": ""})
    assert (
        maximum_of(sheet, "blackboard", find_column(sheet, "blackboard", PLAYLIST, "Text")) == "10"
    )


def test_of_one_brightspace_items_columns_the_points_are_taken(gradebook):
    points = "Playlist Points Grade <Numeric MaxPoints:10 Category:Text Grade>"
    sheet = gradebook("brightspace", {"Playlist Scheme Symbol": "", points: ""})
    assert sheet.headings[find_column(sheet, "brightspace", PLAYLIST, None)] == points


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (0.8, "0%", "80%"),
        (0.07, "0.00%", "7%"),
        (0.855, "0%", "85.5%"),
        (1, "0 %", "100%"),
        (8, '0"%"', "8%"),
        (0.8, "0.00", "0.8"),
        ("EX", "0%", "EX"),
        (None, "0%", ""),
    ],
)
def test_a_percentage_in_a_workbook_keeps_its_sign(workbook, value, number_format, text):
    assert workbook({"A1": "mark", "B1": value}, B1=number_format).rows[0][1] == text


@pytest.mark.parametrize("place", ["G1048576", "XFD1", "XFD1048576"])
def test_a_stray_space_or_format_adds_no_rows_or_cells(workbook, place):
    cells = {"A2": "id", "B2": "name", "A4": 7}
    for sheet in (workbook(cells | {place: " "}), workbook(cells, **{place: "0%"})):
        rows = [(row.number, row.cells) for row in sheet.rows]
        assert rows == [(1, []), (2, ["id", "name"]), (3, []), (4, ["7", ""])]
        assert [each.number for each in read_roster(sheet.path).members] == [4]


@pytest.mark.parametrize(
    ("stored", "text"),
    [
        ("Good._x000D_\nBut slow._x000d_", "Good.\nBut slow."),
        ("a_x0009_b", "a\tb"),
        ("_xD83D__xDE00_ _xD83D_", "😀 \ufffd"),
        ("max_x_value", "max_x_value"),
    ],
)
def test_excels_escapes_are_read(workbook, stored, text):
    assert workbook({"A1": stored}).rows[0][0] == text


def test_a_cells_indent_can_be_had(workbook, tmp_path):
    texts = ["    x = 1", '  say("a, b")\n  stop()', ""]
    path = tmp_path / "sheet.csv"
    path.write_bytes(b'    x = 1, "  say(""a, b"")\n  stop()" ,  \n')
    for sheet in (next(readings(path)), workbook({"A1": texts[0], "B1": texts[1], "C1": " "})):
        row = sheet.rows[0]
        assert [row.verbatim(column) for column in (0, 1, 2, 9, None)] == [*texts, "", ""]
        assert row[0] == "x = 1"


def test_a_row_of_totals_is_no_student(roster):
    rows = [["id", "name", "quiz"], ["total", "Tom Otal", 4], ["Total:", "", 4], ["Average", "", 4]]
    assert [each.name for each in enrolments(roster(*rows), PLAYLIST)] == ["Tom Otal"]


FINNISH = {
    "Tunniste": ["Osallistuja 1", "Osallistuja 2", "Osallistuja 3"],
    "Koko nimi": ["Aino Aho", "Eero Eskola", "Ilona Ilves"],
    "Sähköpostiosoite": ["aino@example.fi", "eero@example.fi", "ilona@example.fi"],
    "Osasto": ["Fysiikan laitos", "Kemia - 2nd year", "Kemia"],
    "Tila": None,
    "Ryhmä": ["Ryhmä - 1", "Ryhmä - 2", "Oletusryhmä"],
    "Arvosana": ["", "7,00", ""],
    "Enimmäisarvosana": ["10,00"] * 3,
    "Arvosanaa voi muuttaa": ["Kyllä"] * 3,
    "Viimeksi muutettu (palautus)": ["torstai, 4. maaliskuuta 2027, 14:05", "-", "-"],
    "Palaute": ["Hyvä - 2 virhettä"] * 3,
}


@pytest.mark.parametrize(
    "without",
    [(), ("Osasto",), ("Osasto", "Ryhmä"), ("Koko nimi", "Sähköpostiosoite", "Osasto")],
)
@pytest.mark.parametrize(
    ("state", "late"),
    [
        ("Palautettu arvioitavaksi", "3 päivää 2 tuntia myöhässä"),
        ("Отправлено для оценивания", "опоздание на 3 дн."),
        ("評定のために提出済み", "3日 遅く提出"),
    ],
)
def test_lateness_in_an_unknown_language_is_unread(roster, state, late, without):
    statuses = [f"{state} - {late}", f"{state} - Arvioitu", state]
    columns = {name: cells or statuses for name, cells in FINNISH.items() if name not in without}
    rows = enrolments(roster(columns, *zip(*columns.values(), strict=True)), PLAYLIST)
    assert [row.status for row in rows] == statuses
    assert [read_status(row.status).unread for row in rows] == [late, "", ""]


@pytest.mark.parametrize("date", ["8. maaliskuuta 2027, 12:00", "8. maaliskuuta 2027 - 12:00"])
def test_an_extension_in_an_unknown_language_is_not_lateness(date):
    status = read_status(f"Palautettu arvioitavaksi - Lisäaikaa myönnetty: {date}")
    assert (status.unread, status.late_by, status.has_extension) == ("", None, True)


def test_a_worksheet_without_a_status_has_none(roster):
    columns = {k: v for k, v in FINNISH.items() if k not in ("Osasto", "Tila", "Ryhmä")}
    rows = enrolments(roster(columns, *zip(*columns.values(), strict=True)), PLAYLIST)
    assert [row.status for row in rows] == [None] * 3


@pytest.mark.parametrize("write", [write_zip, write_folder])
@pytest.mark.parametrize("known", [(), ("ann", "bo-b", "cy")])
@pytest.mark.parametrize("beside", ["README.md", ".git/HEAD"])
@pytest.mark.parametrize(
    "start",
    [
        "playlist-submissions/playlist",
        "cs101/playlist-submissions/playlist",
        "playlist-03-04-2027-14-05-00/playlist",
        "playlist-spring/playlist",
        "Playlist submissions (1)/playlist",
        "songs-2-submissions/songs-2",
        "submissions/playlist",
    ],
)
def test_repositories_in_a_wrapper_are_students(senders, write, start, beside, known):
    users = ["ann", "bo-b", "cy"]
    names = [f"{start}-{user}/{file}" for user in users for file in ("playlist.ipynb", beside)]
    assert sorted(senders(names, write, known)) == users


@pytest.mark.parametrize(
    ("folders", "students"),
    [
        ("playlist-submissions/playlist-ann", "ann"),
        ("playlist-mon/playlist-a playlist-mon/playlist-b", "a b"),
        (
            "playlist-mon/playlist-a playlist-mon/playlist-b "
            "playlist-tue/playlist-c playlist-tue/playlist-d",
            "a b c d",
        ),
        ("playlist-ann/playlist-main", "ann"),
        ("playlist-ann/playlist-part1 playlist-ann/playlist-part2 playlist-bo", "ann bo"),
        (
            "playlist-ann/playlist-a playlist-ann/playlist-b "
            "playlist-bo/playlist-a playlist-bo/playlist-b",
            "ann bo",
        ),
    ],
)
def test_a_wrapper_is_told_from_a_repository_with_folders(senders, folders, students):
    names = [f"{folder}/playlist.ipynb" for folder in folders.split()]
    assert sorted(senders(names)) == students.split()


@pytest.mark.parametrize("end", [" - work.ipynb", "- work.ipynb", "/work.ipynb"])
@pytest.mark.parametrize("dash", [" - ", "- ", " -"])
@pytest.mark.parametrize(
    ("who", "name", "ids"),
    [
        ("Sam Lee", "Sam Lee", {"brightspace": "501"}),
        ("Mary-Jo Lee-Park", "Mary-Jo Lee-Park", {"brightspace": "501"}),
        ("300123 - Sam Lee", "Sam Lee", {"brightspace": "501", "id": "300123"}),
        ("Sam Lee - 300123", "Sam Lee", {"brightspace": "501", "id": "300123"}),
        ("Team 1 - Sam Lee", "Sam Lee", {"group": "Team 1"}),
    ],
)
def test_brightspaces_names_with_a_space_left_out(senders, who, name, ids, dash, end):
    (delivery,) = senders([f"501-9 - {who}{dash}4 March, 2027 205 PM{end}"]).values()
    attempt = delivery.attempt
    assert (attempt.sender.name, attempt.sender.ids) == (name, ids)
    assert (attempt.submitted, attempt.doubts) == (datetime(2027, 3, 4, 14, 5, tzinfo=UTC), [])
    assert [file.name for file in delivery.files] == ["work.ipynb"]


def test_export_offers_exactly_the_systems_that_are_described():
    assert set(FORMATS) - {"gradescope", "feedback", "marking"} == set(SYSTEMS)
