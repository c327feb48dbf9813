"""`export` writes only what it should, and only where it may."""

from pathlib import Path

import pytest

from cardclass.errors import CardclassError
from tests.grading.term import A, canvas_sheet, moodle_row, moodle_sheet, work

SHEET = canvas_sheet(("Lee, Sam", 101, "slee"), ("Sample, Bo", 102, "bo"))


def test_the_terms_first_sheet_as_the_roster_uploads_only_this_assignment(term):
    head = "Student,ID,Section,Quiz (70),Sums (71),Exam (72),Current Score\n"
    term.settings(roster=f"{head}Points Possible,,,5,3,50,\nSam,101,A,,,,\nBo,102,A,,,,\n")
    term.grade({"101.ipynb": work(2)})
    term.export("canvas")
    expected = "Student,ID,Section,Sums (71)\nPoints Possible,,,3\nSam,101,A,2\n"
    assert term.upload.read_text() == expected


@pytest.mark.parametrize("system", ["canvas", "feedback", "gradescope"])
def test_only_an_earlier_export_is_written_over(term, system):
    term.settings(roster=SHEET)
    download = term.zipped({"101.ipynb": work(2)})
    term.grade(download)
    (term.folder / "thesis.docx").write_text("Chapter 1")
    own = ["gradebook.db", "cardclass.toml", "roster.csv", f"grades/{A}.csv"]
    own += [f"submitted/101/{A}/{A}.ipynb", "cardclass.db"]
    for out in [download, term.folder / "thesis.docx", *(term.course / name for name in own)]:
        before = out.read_bytes()
        with pytest.raises(CardclassError, match="Nothing was written"):
            term.export(system, out=out)
        assert out.read_bytes() == before
    assert ["Wrote" in term.export(system) for _ in range(2)] == [True, True]


def test_neither_the_sheet_nor_a_download_beside_the_upload_is_written_over(term):
    download = term.zipped({"101.ipynb": work(2)}).rename(term.folder / "upload-feedback.zip")
    term.grade(download)
    for out in (term.folder / "lms.csv", term.upload):
        with pytest.raises(CardclassError, match="Nothing was written"):
            term.export("canvas", SHEET, out)
    assert not term.upload.exists()


@pytest.mark.parametrize(
    ("system", "lms_sheet", "cause"),
    [
        ("moodle", moodle_sheet(moodle_row(8, "Sam Lee", "- 9 days late")), "another assignment"),
        ("canvas", canvas_sheet(("Nobody", 9, "n")), "No student"),
    ],
    ids=["moodle", "canvas"],
)
def test_a_sheet_that_does_not_fit_is_refused_and_changes_nothing(term, system, lms_sheet, cause):
    term.grade({"Sam Lee_7_assignsubmission_file/a.ipynb": work(2)})
    database = term.course / "cardclass.db"
    before = database.read_bytes()
    with pytest.raises(CardclassError, match=cause):
        term.export(system, lms_sheet)
    assert database.read_bytes() == before


def test_a_sheet_that_excel_holds_is_said_to_be_open_and_no_change_goes_untold(term, monkeypatch):
    replace = Path.replace

    def as_on_windows(draft, target):
        if target.suffix == ".csv":
            raise PermissionError(13, "Access is denied", str(draft), None, str(target))
        return replace(draft, target)

    term.grade({"101.ipynb": work(1)})
    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", as_on_windows)
        with pytest.raises(CardclassError, match=r"sums\.csv\. If it is open in Excel, close it"):
            term.grade({"101.ipynb": work(2)})
    assert "rose from 1 to 2" in term.grade()


def test_those_in_the_sheet_who_have_no_work_are_named_without_a_roster(term):
    term.grade({"ann.ipynb": work(3)})
    rows = [("Ann", 1, "ann"), ("Pia Sample", 2, "pia"), ("Bo", 3, "bo", "2")]
    said = term.export("canvas", canvas_sheet(*rows, ("Student, Test", 4, "test")))
    assert "with no work, left out: Pia Sample." in said
