"""From each system's download to its upload, with real notebooks and the real commands."""

import shutil
import zipfile
from functools import partial

import nbformat
import pytest
from nbgrader.api import Gradebook

from cardclass.errors import CardclassError
from tests import samples, support
from tests.grading.support import grades_in
from tests.lms.files import DOWNLOADS, IDS, sheet_bytes, upload_bytes, write_zip

SETTINGS = """\
time_zone = "America/Chicago"
roster = "sheet.csv"
[assignments.playlist]
due = 2027-03-01
penalty_per_day = "10%"
late_flag_days = 1
"""
FEEDBACK_OF_JOSE = {
    "canvas": "feedback_101_9001_playlist.ipynb",
    "moodle": "José Núñez_101_assignsubmission_file_/playlist-feedback.html",
    "blackboard": "j_nunez/playlist-feedback.html",
}


run = partial(support.run, status=0)


@pytest.fixture(scope="module")
def notebooks():
    slip = next(each for each in samples.wrong_answers("playlist").values() if each.slip)
    full, part = samples.worked_notebook("playlist"), samples.worked_notebook("playlist", slip)
    return [samples.notebook_bytes(n) for n in (full, part, samples.untouched_notebook("playlist"))]


@pytest.fixture(scope="module")
def new_course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("new") / "course"
    run("init", folder, "playlist")
    return folder


@pytest.fixture(scope="module", params=DOWNLOADS)
def graded(request, tmp_path_factory, new_course, notebooks):
    system, folder = request.param, tmp_path_factory.mktemp(request.param)
    course = shutil.copytree(new_course, folder / "course")
    (course / "cardclass.toml").write_text(SETTINGS, encoding="utf-8")
    (course / "sheet.csv").write_bytes(sheet_bytes(system))
    download = write_zip(folder / "download.zip", DOWNLOADS[system](*notebooks))
    assert "rubric.txt" in run("grade", "playlist", download, "--course", course, "--jobs", 1)
    return system, course


def test_the_sheet_comes_back_with_the_marks(graded, tmp_path):
    system, course = graded[0], shutil.copytree(graded[1], tmp_path / "course")
    export = ["export", "playlist", "--course", course, "--to", system, "--out", tmp_path / "u"]
    assert "A 0 that nobody has seen: " in run(*export)
    run("confirm", "playlist", "--course", course, "--zeros")
    said = run(*export)

    by_id = {each.student: each for each in grades_in(course, "playlist")}
    students = [by_id.pop(student) for student in IDS[system]]
    assert not by_id
    assert [each.status for each in students] == ["graded"] * 4 + ["unreadable", "missing"]
    assert 0 < students[1].score < 100
    late = "20" if system == "moodle" else "18"  # Moodle's download says nothing of times.
    marks = ("20", f"{students[1].score / 5:g}", "0", late)
    assert (tmp_path / "u").read_bytes() == upload_bytes(system, marks)
    assert "Unreadable: T" in said
    assert "Missing: Ab" in said


def test_each_student_gets_their_own_feedback(graded, tmp_path):
    system, course = graded
    options = ["--to", system, "--out", tmp_path / "u.csv", "--provisional"]
    run("export", "playlist", "--course", course, *options)
    with zipfile.ZipFile(tmp_path / "u-feedback.zip") as archive:
        assert len(set(archive.namelist())) == 5
        page = archive.read(FEEDBACK_OF_JOSE[system]).decode()
    if system == "canvas":
        notebook = nbformat.reads(page, as_version=4)
        nbformat.validate(notebook)
        page = notebook.cells[0].outputs[0].data["text/html"]
    assert "Núñez" in page
    assert "Every check passes" in page


def test_marks_and_comments_entered_by_hand_are_exported(graded, tmp_path):
    system, original = graded
    course, student = shutil.copytree(original, tmp_path / "course"), IDS[system][2]
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as gradebook:
        notebook = gradebook.find_submission_notebook("playlist", "playlist", student)
        next(grade for grade in notebook.grades if grade.max_score >= 5).manual_score = 5
        gradebook.find_comment("question", "playlist", "playlist", student).manual_comment = "Hm?"
        gradebook.db.commit()

    run("export", "playlist", "--course", course, "--to", system, "--out", tmp_path / "u")
    run("export", "playlist", "--course", course, "--to", "feedback", "--out", tmp_path / "f")

    part = next(s for s in grades_in(course, "playlist") if s.student == IDS[system][1]).score
    marks = ("20", f"{part / 5:g}", "1", "20" if system == "moodle" else "18")
    assert (tmp_path / "u").read_bytes() == upload_bytes(system, marks)
    with zipfile.ZipFile(tmp_path / "f") as archive:
        assert b"Hm?" in archive.read(f"{student}/playlist-feedback.html")


def test_export_asks_for_the_sheet(new_course, tmp_path):
    with pytest.raises(CardclassError, match=r"grading worksheet.*--sheet"):
        run("export", "playlist", "--course", new_course, "--to", "moodle", "--out", tmp_path / "u")
