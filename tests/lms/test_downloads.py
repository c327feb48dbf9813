"""Downloads are sorted by student, whatever system made them."""

import re
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardclass.errors import CardclassError
from cardclass.limits import Limits
from cardclass_grader.course.names import safe_id
from cardclass_grader.lms.downloads import collect
from tests.lms.files import DOWNLOADS, IDS, write_folder, write_zip


@pytest.fixture
def take(tmp_path):
    def take(files, write=write_zip, zone=None, known=(), **limits):
        download = write(tmp_path / "download", files)
        scratch = tmp_path / "scratch"
        return collect(download, "playlist", Limits(**limits), scratch, zone, known.__contains__)

    return take


def latest_deliveries(intake):
    by_sender = {}
    for delivery in sorted(intake.deliveries, key=lambda each: each.attempt.order or 0):
        by_sender[delivery.attempt.sender.chief_id] = delivery
    return dict(sorted(by_sender.items()))


def attempts(intake):
    return [delivery.attempt for delivery in latest_deliveries(intake).values()]


def systems(intake):
    return {delivery.attempt.source for delivery in intake.deliveries}


def contents(intake):
    return {
        sender: {file.name: file.read_text(encoding="utf-8") for file in delivery.files}
        for sender, delivery in latest_deliveries(intake).items()
    }


@pytest.mark.parametrize("wrapper", ["", "week 3/submissions/"])
@pytest.mark.parametrize("write", [write_zip, write_folder])
@pytest.mark.parametrize("system", DOWNLOADS)
def test_each_system_is_recognised(take, system, write, wrapper):
    files = DOWNLOADS[system]("full", "part", "blank") | {".DS_Store": "", "__MACOSX/._x": ""}
    intake = take({wrapper + name: content for name, content in files.items()}, write)

    assert systems(intake) == {system}
    assert intake.strays == [f"{wrapper}rubric.txt"]
    found = contents(intake)
    assert sorted(found) == sorted(IDS[system][:5])
    work = [list(found[student].values()) for student in IDS[system][:4]]
    assert work == [["full"], ["part"], ["blank"], ["full"]]


def test_attempts_are_never_mixed_even_if_the_latest_has_no_file(take):
    intake = take(
        {
            "Lab_al_attempt_2027-03-01-10-00-00_playlist.ipynb": "old",
            "Lab_al_attempt_2027-03-02-10-00-00_notes.py": "new",
            "Lab_b_o_attempt_2027-03-01-10-00-00_playlist.ipynb": "old",
            "Lab_b_o_attempt_2027-03-02-10-00-00.txt": "a comment",
        },
        zone=ZoneInfo("America/Chicago"),
    )
    assert contents(intake) == {"al": {"notes.py": "new"}, "b_o": {}}
    assert len(intake.deliveries) == 4
    assert attempts(intake)[0].submitted == datetime(2027, 3, 2, 16, tzinfo=UTC)
    assert attempts(intake)[1].notes == ["No file was attached to the attempt."]


def test_canvas_names_flags_and_anonymous_names(take):
    intake = take(
        {
            "al_7_100_helper-3.py": "a module",
            "al_7_1000_playlist-2.ipynb": "one",
            "al_7_200_playlist-1.ipynb": "another",
            "bo_late_8_300_lab_1_2_final.ipynb": "late",
            "LATE_anon_12345_400_playlist.ipynb": "anonymous",
            "anon_aB3xZ_text.html": "typed",
        }
    )
    assert contents(intake) == {
        "7": {"helper.py": "a module", "playlist-1.ipynb": "another", "playlist-2.ipynb": "one"},
        "8": {"lab_1_2_final.ipynb": "late"},
        "12345": {"playlist.ipynb": "anonymous"},
        "aB3xZ": {"text.html": "typed"},
    }
    assert [each.sender.chief_id for each in attempts(intake) if each.late_flag] == ["12345", "8"]


@pytest.mark.parametrize(
    ("name", "known", "is_sure"),
    [
        ("team_1_4022_9001_work.ipynb", (), True),
        ("team_1_2_b_4022_9001_work.ipynb", (), True),
        ("team_101_LATE_4022_9001_work.ipynb", (), True),
        ("team_101_4022_9001_work.ipynb", ("4022",), True),
        ("lee_4022_9001_2027_03_01.ipynb", (), True),
        ("lee_4022_9001_20270301_work.ipynb", ("4022",), True),
        ("lee_4022_9001_20270301_work.ipynb", (), False),
    ],
)
def test_numbers_in_a_groups_name_or_a_files_are_not_taken_for_the_id(take, name, known, is_sure):
    (attempt,) = attempts(take({name: ""}, known=known))
    assert (attempt.sender.ids, not attempt.doubts) == ({"canvas": "4022"}, is_sure)


@pytest.mark.parametrize("word", ["poging", "Versuch", "tentative", "intento", "尝试"])
def test_blackboard_in_another_language(take, word):
    english = DOWNLOADS["blackboard"]("full", "part", "blank")
    translated = {name.replace("attempt", word): each for name, each in english.items()}
    assert contents(take(translated)) == contents(take(english))


@pytest.mark.parametrize(
    ("name", "ids", "time"),
    [
        ("71-9 - Sam Lee - Dec 5, 2024 1149 AM/a.py", {}, "2024-12-05 11:49"),
        ("71-9 - Sam Lee - Dec 5, 2024 1205 AM - a.py", {}, "2024-12-05 00:05"),
        ("71-9 - Sam Lee - 5 December, 2024 949 PM/x - y/a.py", {}, "2024-12-05 21:49"),
        ("71-9 - 300123 - Sam Lee - 5 Dec 2024 1749/a.py", {"id": "300123"}, "2024-12-05 17:49"),
        ("71-9 - Sam Lee - 5 mrt 2024 1749/a.py", {}, None),
    ],
)
def test_brightspaces_names(take, name, ids, time):
    intake = take({name: "work", "index.html": ""}, zone=UTC)
    (attempt,) = attempts(intake)
    assert (contents(intake), intake.strays) == ({"71": {"a.py": "work"}}, [])
    assert (attempt.sender.name, attempt.sender.ids) == ("Sam Lee", {"brightspace": "71", **ids})
    assert attempt.submitted == (time and datetime.fromisoformat(f"{time}Z"))
    assert bool(attempt.doubts) == (time is None)


@pytest.mark.parametrize(
    ("names", "known", "students"),
    [
        ("Section A/ann.py, Section A/al.py, Section B/bo.py", "", "al ann bo"),
        ("x/Sec 1/ann/playlist.ipynb, x/Sec 1/al/playlist.ipynb, x/Sec 2/bo/a.py", "", "al ann bo"),
        ("Mon/ann.ipynb, Mon/al.ipynb, Tue/bo.ipynb, Tue/bea.ipynb", "", "al ann bea bo"),
        ("mail/ann.py, bo.py", "ann", "ann bo"),
        ("ann/main.py, ann/cards.py", "ann", "ann"),
        ("ann/main.py, ann/cards.py, bo/game.py, bo/deck.py", "", "ann bo"),
        ("ann/a.ipynb, ann/b.ipynb, bo/a.ipynb, bo/b.ipynb", "", "ann bo"),
        ("ann/playlist.ipynb, ann/notes.ipynb, bo/playlist (1).ipynb, bo/x.ipynb", "", "ann bo"),
        ("ann_playlist.ipynb, Copy of playlist - bo.ipynb", "ann bo", "ann bo"),
        ("playlist-ann/playlist.ipynb, playlist-bo-b/playlist.ipynb", "", "ann bo-b"),
        ("w-2-ann/a.py, w-2-ann/.git/HEAD, w-2-bo/a.py, w-2-bo/.git/HEAD", "", "ann bo"),
        ("sample-ann/a.py, sample-bo/a.py", "", "sample-ann sample-bo"),
    ],
)
@pytest.mark.parametrize("write", [write_zip, write_folder])
def test_folders_of_sections_of_students_and_of_clones(take, write, names, known, students):
    intake = take(dict.fromkeys(names.split(", "), ""), write, known=known.split())
    assert (list(contents(intake)), intake.strays) == (students.split(), [])


@pytest.mark.parametrize(
    "name",
    [
        *("Copy of playlist.ipynb", "Copy of playlist(1).ipynb", "Kopie van playlist.ipynb"),
        *("playlist - Copy (2).py", "Playlist_final_v2.ipynb", "Untitled3.ipynb", "hw2.py"),
        "playlist/playlist.ipynb",
    ],
)
def test_a_name_that_only_describes_the_work_is_nobodys(take, name):
    intake = take({name: "", "al.py": "", "playlist_4021.py": ""})
    assert (list(contents(intake)), intake.strays) == (["al", "playlist_4021"], [name])


def test_a_file_name_cannot_claim_a_classmate(take):
    intake = take({"Al_7_assignsubmission_file/Bo_8_assignsubmission_file_playlist.ipynb": "x"})
    assert list(contents(intake)) == ["7"]


@pytest.mark.parametrize("wrapper", ["", "class/"])
def test_plain_files_and_folders(take, wrapper):
    names = ["al.ipynb", "al (1).ipynb", "j.doe.py", "cy.pdf", "di/work/playlist.ipynb"]
    names += ["ed.ipynb.txt", "playlist.ipynb", "roster.csv", "di/.ipynb_checkpoints/old.ipynb"]
    intake = take({wrapper + name: "" for name in names}, write_folder)

    assert systems(intake) == {"plain"}
    assert {student: sorted(files) for student, files in contents(intake).items()} == {
        "al": ["al (1).ipynb", "al.ipynb"],
        "cy": ["cy.pdf"],
        "di": ["playlist.ipynb"],
        "ed": ["ed.ipynb.txt"],
        "j.doe": ["j.doe.py"],
    }
    assert intake.strays == [f"{wrapper}playlist.ipynb", f"{wrapper}roster.csv"]
    assert all(each.submitted is None and each.late_flag is None for each in attempts(intake))


@pytest.mark.parametrize(
    "name", ["al/playlist.ipynb", "al/mine.ipynb", "al/playlist/x.py", "class/al/playlist.ipynb"]
)
def test_a_class_of_one(take, name):
    assert list(contents(take({name: ""}))) == ["al"]


@pytest.mark.parametrize(
    "names", [("al_2027_03_01.py", "bo_2027_03_02.py"), ("al/hw_1_2_a.py", "bo/hw_1_2_a.py")]
)
def test_plain_names_that_look_like_canvass_are_not_merged(take, names):
    intake = take(dict.fromkeys(names, ""))
    assert (systems(intake), len(intake.deliveries)) == ({"plain"}, 2)


def test_nbgraders_own_layout(take):
    intake = take(
        {
            "al/playlist/playlist.ipynb": "this",
            "al/playlist/timestamp.txt": "2027-03-01 10:00:00.000001 UTC",
            "al/blackjoker/blackjoker.ipynb": "another",
            "al/blackjoker/timestamp.txt": "2027-04-01 10:00:00.000001 UTC",
        }
    )
    assert contents(intake) == {"al": {"playlist.ipynb": "this"}}
    assert attempts(intake)[0].submitted == datetime(2027, 3, 1, 10, 0, 0, 1, tzinfo=UTC)


def test_a_zip_that_a_student_made_is_unpacked_within_limits(take, tmp_path):
    small = write_zip(tmp_path / "small", {"x/playlist.ipynb": "work"}).read_bytes()
    large = write_zip(tmp_path / "large", {"playlist.ipynb": " " * 2**21}).read_bytes()
    al, bo = take({"al.zip": small, "bo.zip": large}, file_mb=1).deliveries
    assert [file.name for file in al.files] == ["al.zip", "playlist.ipynb"]
    assert [file.name for file in bo.files] == ["bo.zip"]
    assert "more than 1 MB" in bo.attempt.notes[0]


@pytest.mark.parametrize("outside", ["../up.py", "al/../../up.py", "..\\up.py", "C:/up.py"])
def test_an_entry_that_points_outside_is_refused(take, tmp_path, outside):
    intake = take({outside: "x", "al.py": "x"})
    assert list(contents(intake)) == ["al"]
    assert "points outside" in intake.strays[0]
    assert not list(tmp_path.rglob("up.py"))


def test_a_link_is_refused(tmp_path):
    folder = write_folder(tmp_path / "class", {"al.py": "x"})
    (folder / "bo.py").symlink_to(folder / "al.py")
    intake = collect(folder, "playlist", Limits(), tmp_path / "scratch")
    assert intake.strays == ["bo.py (refused: it is a link)"]


@pytest.mark.parametrize("limit", ["zip_entries", "zip_mb"])
def test_a_zip_past_a_limit_is_refused(take, limit):
    with pytest.raises(CardclassError, match=limit):
        take({"al.py": " " * 2**20, "bo.py": " "}, **{limit: 1})


def test_a_damaged_entry_costs_only_its_student(tmp_path):
    path = write_zip(tmp_path / "class.zip", {"al.py": "x = 1\n" * 50, "bo.py": "fine"})
    data = bytearray(path.read_bytes())
    data[40] ^= 0xFF
    path.write_bytes(data)
    intake = collect(path, "playlist", Limits(), tmp_path / "scratch")
    assert contents(intake) == {"al": {}, "bo": {"bo.py": "fine"}}
    assert attempts(intake)[0].notes == ["al.py is damaged inside the zip."]

    path.write_bytes(data[:-30])
    with pytest.raises(CardclassError, match="fetch it again"):
        collect(path, "playlist", Limits(), tmp_path / "scratch")


def test_ids_that_differ_only_in_case_or_signs_stay_apart(take):
    intake = take({"Al.py": "", "al.py": "", "a+l.py": "", "a*l.py": ""})
    assert len({safe_id(sender).casefold() for sender in contents(intake)}) == 4


def test_names_are_plain_where_the_locale_cannot_store_them(take, monkeypatch):
    monkeypatch.setattr("sys.getfilesystemencoding", lambda: "ascii")
    intake = take({"Иван.py": "1", "Анна.py": "2"})
    assert len(contents(intake)) == 2
    assert all((safe_id(sender) + min(own)).isascii() for sender, own in contents(intake).items())


@given(st.text() | st.sampled_from(["..", "CON", "nul.x", "-rf", "=1+1", "a b ", "x" * 300]))
def test_any_id_is_safe_as_a_folder_and_for_nbgrader(wanted):
    student = safe_id(wanted)
    assert re.fullmatch(r"[^\x00-\x1f<>:\"/\\|?*+\[\]#%=]{1,70}", student)
    assert student == student.strip(" .")
    assert student.split(".")[0].upper() not in ("CON", "NUL")
