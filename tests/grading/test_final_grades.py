"""An upload holds only final grades, and says what the others wait for."""

import re
import shlex
import subprocess
import zipfile

import pytest

from cardclass.errors import CardclassError
from tests.grading.support import query, set_question_points
from tests.grading.term import DUE, A, canvas_sheet, moodle_row, moodle_sheet, work

NAMES = ["done", "unmarked", "zero", "flagged", "pdf", "absent", "excused"]
CLASS = canvas_sheet(*((name, at, name) for at, name in enumerate(NAMES, start=1)))


@pytest.fixture
def mixed(term):
    set_question_points(term.course, A, 3)
    term.settings('excused = ["excused"]', CLASS)
    files = {"done": work(3, answer="So."), "unmarked": work(3, answer="Thus."), "zero": work(0)}
    files |= {"flagged": work(2), "pdf": b"%PDF"}
    term.grade({f"{name}.ipynb": content for name, content in files.items()})
    term.mark_by_hand("done", 3, "question")
    term.toggle_flag("flagged")
    return term


def with_feedback(term):
    with zipfile.ZipFile(term.folder / "upload-feedback.zip") as archive:
        return {name.partition("/")[0] for name in archive.namelist()}


def test_the_others_are_left_out_and_named_with_what_to_do(mixed):
    left_out = mixed.export("canvas").partition("Left out:")[2]
    assert mixed.uploaded("Sums (71)") == ["3", "3", "EX"] and mixed.sent() == {"1": "3", "7": "EX"}
    assert with_feedback(mixed) == {"done"}
    for line in (
        "In review: flagged. The class report says why. To agree: ",
        "A 0 that nobody has seen: zero. Look at the work",
        "A written answer still to mark: unmarked. Mark it in Formgrader",
        "Unreadable: pdf. Grade a good file",
        "Missing: absent (6). Grade their work",
    ):
        assert line in left_out


def test_the_commands_that_are_advised_run_as_printed(mixed, monkeypatch):
    mixed.course = mixed.course.rename(mixed.folder / "Sam's course")
    monkeypatch.setenv("PATH", "")  # As after the README's install, which activates nothing.
    said = mixed.export("canvas") + mixed.export("marking", out=mixed.folder / "marks.xlsx")
    confirm, enter = re.findall(r"(?:Look at the work. To agree|Once marked): (.*)", said)
    enter = enter.replace("SHEET...", shlex.quote(str(mixed.folder / "marks.xlsx")))
    assert "Confirmed: 1." in subprocess.check_output(confirm, shell=True, text=True)
    assert "Entered: marks 0" in subprocess.check_output(enter, shell=True, text=True)


def test_provisional_includes_whoever_has_a_score(mixed):
    included, _, left_out = mixed.export("canvas", provisional=True).partition("Left out:")
    assert mixed.sent() == {"1": "3", "2": "1.5", "3": "0", "4": "1", "7": "EX"}
    assert with_feedback(mixed) == {"done", "unmarked", "zero", "flagged", "pdf"}
    assert "Included, though not final:\n  In review: flagged" in included
    assert "Unreadable: pdf" in left_out and "flagged" not in left_out


@pytest.mark.parametrize(
    ("arguments", "confirmed"),
    [(["--zeros"], {"3"}), (["S4"], {"4"}), (["zero", "4"], {"3", "4"}), (["--all"], {"3", "4"})],
)
def test_grades_are_confirmed_by_any_id_or_many_at_once(mixed, arguments, confirmed):
    mixed.run("confirm", *arguments)
    mixed.export("canvas")
    assert mixed.sent().keys() == {"1", "7", *confirmed}


def test_nothing_is_confirmed_unseen_or_for_nobody(mixed):
    with pytest.raises(CardclassError, match="No student has the id typo"):
        mixed.run("confirm", "zero", "typo")
    (mixed.course / "submitted/done" / A / f"{A}.ipynb").write_bytes(work(0))
    with pytest.raises(CardclassError, match="nothing was confirmed"):
        mixed.run("confirm", "--all")
    mixed.export("canvas")
    assert mixed.sent() == {"7": "EX"}


def test_a_confirmation_does_not_cover_new_work_or_a_later_zero(term):
    term.settings(DUE, canvas_sheet(("Ann", 1, "ann")))
    term.grade({"ann_LATE_1_91_sums.ipynb": work(3)})
    term.run("confirm", "--all")
    term.settings(f"{DUE}days_late.ann = 10", canvas_sheet(("Ann", 1, "ann")))
    assert "A 0 that nobody has seen: Ann" in term.export("canvas")
    term.settings(DUE, canvas_sheet(("Ann", 1, "ann")))
    term.grade({"ann_LATE_1_92_sums.ipynb": work(2)})
    assert "In review: Ann" in term.export("canvas") and term.sent() == {}


def test_an_ex_in_a_fresh_sheet_lasts_until_a_fresher_one_ends_it(term):
    rows = [("Ann", 1, "ann"), ("Bo", 2, "bo")]
    term.settings(roster=canvas_sheet(*rows))
    term.grade({"ann.ipynb": work(1), "bo.ipynb": work(2)})
    term.export("canvas", canvas_sheet((*rows[0], "EX"), rows[1]))
    term.export("canvas", canvas_sheet(rows[1]))
    for roster in (rows, [*rows, ("Cy", 3, "cy")]):
        term.settings(roster=canvas_sheet(*roster))
        term.export("canvas")
        assert term.sent() == {"1": "EX", "2": "2"}
    assert "The LMS's sheet has EX. To end that" in term.note("ann")
    assert "EX" not in term.feedback("ann").text
    term.export("canvas", canvas_sheet(*rows))
    assert term.sent() == {"1": "1", "2": "2"}


def test_moodle_users_are_told_to_upload_the_worksheet_first(term):
    term.grade({"Ann Sample_1_assignsubmission_file/a.ipynb": work(3)})
    said = term.export("moodle", moodle_sheet(moodle_row(1, "Ann Sample")))
    assert "Upload the worksheet first" in said


def test_names_reach_formgrader_and_excel_as_the_roster_has_them(term):
    term.settings(roster="id,Last name,First name\nann,García Márquez,José María\n")
    term.grade({"ann.ipynb": work(3)})
    names = query(term.course, "SELECT last_name, first_name FROM student")
    assert names == [("García Márquez", "José María")]
    for name in (f"{A}.csv", f"{A}-history.csv"):
        written = (term.course / "grades" / name).read_bytes()
        assert written.startswith(b"\xef\xbb\xbf") and "José María García".encode() in written
