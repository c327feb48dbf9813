"""Courses that a release graded from LMS downloads keep their marks, and know those downloads."""

import zipfile
from pathlib import Path

import pytest

from tests.grading.support import read_rows, sheet
from tests.grading.term import Term
from tests.releases.conftest import unpack

A = "tally"
#: Who is now in review: two ids of one student, and work that Moodle's worksheet calls late.
NEWLY_REVIEWED = {"canvas": {"104", "d"}, "moodle": {"12"}, "blackboard": set()}


@pytest.fixture
def graded(tmp_path):
    folder = unpack(Path(__file__).parent / "954fcbb/downloads.tar.xz", tmp_path)
    return lambda system: Term(folder / system / "course")


def marks(term):
    columns = ("score", "score_before_late", "days_late", "submitted")
    return {key: [row[c] for c in columns] for key, row in sheet(term.course, A).items()}


def submitted(term):
    return {path: path.read_bytes() for path in term.course.glob("submitted/*/*/*")}


@pytest.mark.parametrize("system", NEWLY_REVIEWED)
def test_no_mark_moves_at_an_export_nor_when_the_downloads_come_again(graded, system):
    term = graded(system)
    before = (
        marks(term),
        {path: each for path, each in submitted(term).items() if path.suffix != ".py"},
    )
    said = term.export(system, assignment=A)
    assert marks(term) == before[0]
    for download in sorted(term.folder.glob("?.zip"), reverse=True):
        said += term.grade(download, A)
        assert marks(term) == before[0]
    assert before[1].items() <= submitted(term).items()
    assert "Changed" not in said and "Marks changed" not in said
    reviewed = {key for key, row in sheet(term.course, A).items() if row["status"] == "review"}
    assert reviewed == NEWLY_REVIEWED[system]


def test_a_migrated_course_goes_on_from_what_it_had(graded):
    term = graded("canvas")
    term.export("canvas", assignment=A)
    with zipfile.ZipFile(term.folder / "upload-feedback.zip") as archive:
        assert "feedback_LATE_102_9003_tally.ipynb" in archive.namelist()
    slip = (term.course / "submitted/104" / A / f"{A}.ipynb").read_bytes()
    term.grade({"samplea_101_9100_tally.ipynb": slip, "sampleb_102_8000_tally.ipynb": slip}, A)
    assert [term.marks(A)[student] for student in ("101", "102")] == ["5", "7.2"]
    history = read_rows(term.course / "grades" / f"{A}-history.csv")
    assert [row["after"] for row in history if row["student"] == "101"] == ["8", "5"]
