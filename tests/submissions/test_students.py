"""One person is one student, under whichever id their work comes. A group's work is everyone's."""

import shutil
import zipfile

import pytest

from cardclass.errors import CardclassError
from tests.grading.support import feedback, query, write_files
from tests.grading.term import (
    PENALTY,
    A,
    Term,
    canvas_sheet,
    make_course,
    moodle_row,
    moodle_sheet,
    reuse_reports,
    table,
    work,
)

CLASS = canvas_sheet(
    ("Lee, Sam", 101, "slee"), ("Sample, Bo", 102, "bo"), ("Sample, Cy", 103, "cy")
)
COLUMN = "Sums (71)"
TEAMS = moodle_sheet(
    moodle_row(1, "Ann Sample", group="Team B"),
    moodle_row(2, "Bo Sample", group="Team A"),
    moodle_row(3, "Cy Sample", group="Team A"),
    moodle_row(4, "Di Sample", group="Team B"),
    moodle_row(5, "Ed Sample", group="Default group"),
)
TEAM_WORK = {
    "Team A_1_assignsubmission_file/sums.ipynb": work(3),
    "Team B_2_assignsubmission_file/sums.ipynb": work(1),
    "Default group_assignsubmission_file/sums.ipynb": work(2),
}


@pytest.mark.parametrize("label", ["slee", "SLee", "S101", "0101", "Sam Lee", "slee_sums"])
def test_any_id_in_a_students_row_is_that_student(term, label):
    term.settings(roster=CLASS)
    term.grade({"leesam_101_9001_sums.ipynb": work(0)})
    term.grade({f"{label}.ipynb": work(3)})
    term.export("canvas")
    assert term.marks() == {"101": "3", "102": "missing", "103": "missing"}
    assert (term.sent(), term.in_gradebook()) == ({"101": "3"}, ["101"])


def test_two_ids_become_one_student_when_the_sheet_shows_it(term):
    term.grade({"leesam_101_9001_sums.ipynb": work(0)})
    term.grade({"slee.ipynb": work(3)})
    term.mark_by_hand("slee", 2.5)
    said = term.export("canvas", CLASS, provisional=True)
    assert (term.marks(), term.in_gradebook()) == ({"101": "2.5"}, ["101"])
    assert term.uploaded(COLUMN)[1] == "2.5" and "By hand." in feedback(term.course, A, "101")
    assert "The work that was filed as slee is 101's." in said
    assert query(term.course, "PRAGMA foreign_key_check") == []


def test_marks_of_two_ids_that_become_one_student_are_reviewed(term):
    term.grade({"leesam_101_9001_sums.ipynb": work(0)})
    term.grade({"slee.ipynb": work(3)})
    term.mark_by_hand("101", 1)
    term.mark_by_hand("slee", 2.5)
    term.export("canvas", CLASS)
    assert term.marks()["101"].endswith("review") and term.sent() == {}


def test_two_marked_folders_of_one_student_with_no_order_wait_for_a_person(term):
    term.grade({"slee.ipynb": work(3)})
    term.grade({"leesam_101_9001_sums.ipynb": work(0)})
    assert "One row fits several" in term.export("canvas", CLASS, provisional=True)
    assert (term.marks(), term.sent()) == ({"101": "0 review", "slee": "3 review"}, {})
    shutil.rmtree(term.course / "submitted/101")
    term.export("canvas", CLASS)
    assert (term.marks(), term.uploaded(COLUMN)[1]) == ({"slee": "3"}, "3")


def test_a_corrected_roster_moves_the_work(term):
    term.settings(roster=canvas_sheet(("Lee, Sam", 101, "bo"), ("Sample, Bo", 102, "x")))
    term.grade({"leesam_101_9001_sums.ipynb": work(1)})
    term.grade({"bo.ipynb": work(3)})
    term.settings(roster=CLASS)
    term.grade()
    assert term.marks() == {"101": "1", "bo": "3", "103": "missing"}


def test_a_name_or_an_id_that_fits_two_students_is_reviewed_at_every_run(term):
    term.settings(roster="id,login,name\n1,2,Sam Lee\n2,b,Sam Lee\n")
    term.grade({"Sam Lee.ipynb": work(3), "2.ipynb": work(1)})
    term.grade()
    assert term.marks() == {"1": "missing", "2": "1 review", "Sam Lee": "3 review"}


def test_sections_are_not_students_and_namesakes_in_two_are_reviewed(term):
    names = ["A/ann", "A/al", "B/bo", "B/bea", "A/sam", "B/sam"]
    term.grade({f"Section {name}.ipynb": work(3, name) for name in names})
    assert term.marks() == dict.fromkeys(["al", "ann", "bea", "bo"], "3") | {"sam": "3 review"}


def test_folders_that_may_be_sections_are_reviewed(term):
    term.grade({f"{name}.ipynb": work(3, name) for name in ["Mon/ann", "Mon/al", "Tue/bo"]})
    assert term.marks() == {"Mon": "3 review", "Tue": "3 review"}


@pytest.mark.parametrize("roster", ["list", "first worksheet", "none"])
def test_moodles_new_numbers_for_each_assignment_are_the_same_students(
    tiny_course, tmp_path, monkeypatch, roster
):
    assignments, names = [A, "two", "three", "four"], ["Ann", "Bo", "Cy", "Di", "Ed"]
    term = Term(make_course(tmp_path / "course", assignments))
    reuse_reports(monkeypatch, tiny_course[1])
    for turn, assignment in enumerate(assignments):
        # The third assignment even has the first one's numbers, for other people.
        numbers = {name: turn % 2 * turn * 10 + (at + turn) % 5 for at, name in enumerate(names)}
        late = "Submitted - 1 day late" if turn == 0 else "Submitted"
        worksheet = moodle_sheet(*(moodle_row(numbers[n], f"{n} Sample", late) for n in names))
        if turn == 0:
            listing = table([["id", "name"], *([at, f"{n} Sample"] for at, n in enumerate(names))])
            term.settings(roster={"list": listing, "first worksheet": worksheet}.get(roster))
        files = {
            f"{name} Sample_{numbers[name]}_assignsubmission_file/a.ipynb": work(at % 4)
            for at, name in enumerate(names)
        }
        term.grade(files, assignment)
        assert term.marks(assignment) == dict(zip("01234", "01230", strict=True))
        term.export("moodle", worksheet, assignment=assignment, provisional=True)
        assert term.uploaded("Grade") == [*"01230"]
    assert term.in_gradebook() == [*"01234"]


@pytest.mark.parametrize("as_roster", [True, False])
def test_each_member_of_a_moodle_group_gets_its_mark_and_feedback(term, as_roster):
    term.settings(roster=TEAMS if as_roster else None)
    term.grade(TEAM_WORK)
    term.mark_by_hand("3" if as_roster else "1", 2.5)
    term.export("moodle", None if as_roster else TEAMS)
    assert term.uploaded("Grade") == ["1", "2.5", "2.5", "1", "2"]
    assert list(term.marks()) == term.in_gradebook() == [*"12345"]
    with zipfile.ZipFile(term.folder / "upload-feedback.zip") as archive:
        assert len(archive.namelist()) == 5
        page = archive.read("Bo Sample_2_assignsubmission_file_/sums-feedback.html").decode()
    assert "Team A" in page and "By hand." in page
    assert "Marks changed" not in term.grade(TEAM_WORK)


def test_a_groups_number_is_never_taken_for_a_participants(term):
    term.grade(TEAM_WORK)
    with pytest.raises(CardclassError, match="participant numbers or groups"):
        term.export("moodle", TEAMS.replace("Team ", "Squad "))
    term.export("moodle", TEAMS.replace("Team A", "Squad A"))
    assert term.sent("Full name", "Grade") == {
        "Ann Sample": "1",
        "Di Sample": "1",
        "Ed Sample": "2",
    }
    assert "members are not known" in term.note("1") and term.marks()["1"] == "3 review"


@pytest.mark.parametrize(
    "name",
    [
        "team_1_101_9001_sums.ipynb",
        "Sums_Team 1_attempt_2027-03-01-12-00-00_sums.ipynb",
        "77-9 - Team 1 - Sam Lee - Mar 1, 2027 1200 PM/sums.ipynb",
        "sums-team-1/sums.ipynb",
        "Team 1.ipynb",
    ],
)
def test_work_under_a_groups_name_is_its_members(term, name):
    rows = "101,Sam Lee,Team 1\n102,Bo Sample,Team 1\n103,Cy Sample,Team 2\n"
    term.settings(roster=f"id,name,group\n{rows}")
    term.grade({name: work(3)})
    assert term.marks() == {"101": "3", "102": "3", "103": "missing"}


def test_a_rosters_groups_do_not_share_work_that_was_handed_in_alone(term):
    term.settings(roster="id,group\nann,Monday\nbo,Monday\n")
    term.grade({"ann.ipynb": work(3)})
    assert term.marks() == {"ann": "3", "bo": "missing"}


@pytest.mark.parametrize(
    "groups", ['groups = [["slee", 102]]', 'groups.Pair = "slee, bo"', 'groups = "groups.csv"']
)
def test_pairs_from_the_settings_share_the_mark_and_an_extension(term, groups):
    canvas_groups = "name,canvas_user_id,user_id,login_id,group_name\nS,101,,,P\nB,102,,,P\n"
    write_files(term.course, {"groups.csv": canvas_groups})
    term.settings(f"{PENALTY}{groups}\nextensions.bo = 1", CLASS)
    term.grade({"leesam_LATE_101_9001_sums.ipynb": work(3)})
    assert term.marks() == {"101": "3", "102": "3", "103": "missing"}
    term.settings(PENALTY, CLASS)
    assert "went from 3 to no mark" in term.grade()
    assert term.marks() == {"101": "2.7", "102": "missing", "103": "missing"}


def test_partners_who_hand_in_different_work_are_reviewed(term):
    term.settings('groups = [["101", "102", "nobody"]]', CLASS)
    said = term.grade({"leesam_101_9001_a.ipynb": work(3), "samplebo_102_9002_a.ipynb": work(0)})
    assert term.marks() == {"101": "0 review", "102": "0 review", "103": "missing"}
    assert "'nobody' under groups" in said
    term.settings('groups = [["101", "102"], ["slee", "103"]]', CLASS)
    with pytest.raises(CardclassError, match="two groups"):
        term.grade()


def test_an_excused_student_needs_no_look(term):
    roster = canvas_sheet(("A", 101, "a"), ("B", 102, "b", "EX"), ("C", 103, "c"), ("D", 104, "d"))
    term.settings('excused = ["c", "104", "typo"]', roster)
    said = term.grade({"101.ipynb": work(3), "104.pdf": b"%PDF"})
    assert "1 graded, 3 excused." in said and "'typo' under excused" in said
    assert "<b>0</b> to look at" in (term.course / "grades" / f"{A}.html").read_text("utf-8")
    term.export("canvas")
    assert term.uploaded(COLUMN) == ["3", "3", "EX", "EX", "EX"]


def test_brightspace_in_and_out(term):
    column = "Sums Points Grade <Numeric MaxPoints:30 Weight:5>"
    head = "OrgDefinedId,Username,Last Name,First Name,{}" + f"{column},End-of-Line Indicator\n"
    rows = "#0071,#slee,Lee,Sam,{0}{1},#\n#0072,#bo,Sample,Bo,{0}{2},#\n"
    lms_sheet = head.format("Quiz Points Grade <Numeric MaxPoints:5>,") + rows.format("4,", "", "")
    term.settings(PENALTY, lms_sheet)
    first, second = (f"501-9 - Sam Lee - Mar {day}, 2027 949 AM/" for day in (1, 2))
    files = {f"{first}a.ipynb": work(1), f"{second}a.ipynb": work(3), "index.html": b""}
    assert "nobody" not in term.grade(files)
    assert term.marks() == {"0071": "2.7", "0072": "missing"}
    term.export("brightspace")
    assert term.upload.read_text() == head.format("") + "#0071,#slee,Lee,Sam,27,#\n"
    with zipfile.ZipFile(term.folder / "upload-feedback.zip") as archive:
        assert archive.namelist() == [f"{second}sums-feedback.html"]


def test_github_classrooms_clones_and_roster(term):
    rows = "slee,sam-codes,1,\nBo Sample,bo99,2,Bobo\ncy,,,\n"
    term.settings(roster=f"identifier,github_username,github_id,name\n{rows}")
    kit = [".git/HEAD", "cardclass/__init__.py", "cardclass/cards.py", "sample_io/x/stdin.txt"]
    files = {"README.md": b"", "lessons/other.ipynb": work(0)[:9], **dict.fromkeys(kit, b"")}
    clones = {
        f"week-2-{user}/{name}": content
        for user, points in (("sam-codes", 3), ("bo99", 2))
        for name, content in (files | {"lessons/sums.ipynb": work(points)}).items()
    }
    term.grade(write_files(term.folder / "week-2-submissions", clones))
    assert term.marks() == {"bo99": "2", "cy": "missing", "sam-codes": "3"}
    assert "cards.py" not in term.note("bo99")
    term.export("canvas", CLASS)
    assert term.uploaded(COLUMN) == ["3", "3", "2"]
