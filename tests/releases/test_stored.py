"""What users stored with a release opens whole, and what they wrote against it keeps working."""

import json
import zipfile

import nbformat
import pytest
from nbclient import NotebookClient

from cardclass.catalog import ASSIGNMENTS, LESSONS
from cardclass_grader.course.lessons import read_source
from tests import samples
from tests.grading.support import exported, feedback, nbgrader, query, sheet
from tests.support import ROOT, cardclass, suite_of

GRADED = (*ASSIGNMENTS, "tally")
BY_HAND = "SELECT id, manual_score FROM grade WHERE manual_score IS NOT NULL"


def marks(course):
    columns = ("status", "score", "max_score", "score_before_late", "days_late")
    return {
        (assignment, student): [row[column] for column in columns]
        for assignment in GRADED
        for student, row in sheet(course, assignment).items()
    }


def submitted(course):
    return {path: path.read_bytes() for path in course.glob("submitted/*/*/*")}


@pytest.mark.slow
@pytest.mark.parametrize("command", ["export", "grade"])
def test_no_mark_in_a_course_moves(stored, command):
    course = stored / "course"
    before = marks(course), query(course, BY_HAND), submitted(course)
    assert len(before[0]) == 25 and len(before[1]) == 1
    for assignment in GRADED:
        (course / "grades" / f"{assignment}.csv").unlink()
        more = ["--to", "feedback", "--out", stored / f"{assignment}.zip", "--provisional"]
        more *= command == "export"
        ran = cardclass(command, assignment, "--course", course, *more)
        assert ran.returncode == 0 and b"source notebook fails" not in ran.stdout, ran
    assert (marks(course), query(course, BY_HAND), submitted(course)) == before
    page = feedback(course, "blackjoker", "sample-ace-is-eleven")
    for kept in ("Look up the ace again.", "The ten of clubs counts 10.", "not Blackjack"):
        assert kept in page
    if command == "export":
        assert len(zipfile.ZipFile(stored / "blackjoker.zip").namelist()) == 6


def test_a_courses_nbgrader_config_still_works(stored):
    course = stored / "course"
    with (course / "cardclass.toml").open("a") as settings:
        settings.write('[assignments.tally]\nmost_per_slip = "off"\n')
    nbgrader(course, "autograde", "tally", "--force")
    nbgrader(course, "generate_feedback", "tally", "--force")
    assert float(exported(course)["tally", "sample-slip"]["score"]) == 5
    assert "The first thing to fix" in feedback(course, "tally", "sample-slip")


def test_no_id_of_a_check_or_a_cell_has_changed(stored):
    for assignment in ASSIGNMENTS:
        records = stored / "course/.cardclass/assignments" / assignment / "records"
        results = json.loads((records / "sample-right.json").read_bytes())["report"]["results"]
        private = {"ten_of_clubs", "blackjoker/five-cards"}
        then = {(result["id"], result["step"]) for result in results if result["id"] not in private}
        assert then <= {(check.id, check.step) for check in suite_of(assignment).checks}
    for lesson in LESSONS:
        cells = nbformat.read(stored / "workbook" / f"{lesson}.ipynb", as_version=4).cells
        graded = {cell.id for cell in cells if "nbgrader" in cell.metadata}
        assert graded and graded <= {cell.id for cell in read_source(lesson).cells}


@pytest.mark.slow
@pytest.mark.parametrize("lesson", LESSONS)
def test_a_worked_notebook_runs_to_the_same_marks(stored, lesson):
    def check_cells(notebook):
        cells = [cell for cell in notebook.cells if cell.id.startswith("check-")]
        return [cell.outputs[-1].data["text/plain"] for cell in cells]

    path = stored / "workbook" / f"{lesson}.ipynb"
    notebook = nbformat.read(path, as_version=4)
    before = check_cells(notebook)
    NotebookClient(notebook, resources={"metadata": {"path": path.parent}}).execute()
    assert check_cells(notebook) == before
    assert cardclass("check", lesson, path).returncode == 0


def test_a_hall_of_fame_keeps_its_entries(stored):
    win = ROOT / "sample_io/house-of-cards/first-win"
    options = ["--deck", win / "deck.txt", "--hall", stored / "workbook/hall_of_fame.json"]
    ran = cardclass("play", *options, "house-of-cards", stdin=(win / "stdin.txt").read_bytes())
    *_, first, second, third = ran.stdout.decode().splitlines()
    assert [first, second] == ["1. Sample Zoë 620", "2. Sample Ann 620"] and third.startswith("3.")


def test_a_private_check_still_finds_the_kits_programs(stored):
    (stored / "course/checks/blackjoker/runs.py").write_text(
        "from cardclass.checking import check, expect_run, sample_runs\n"
        "from cardclass.assignments.blackjoker import ONE_PLAYER\n"
        "RUNS = sample_runs(ONE_PLAYER)\n"
        "@check('ending')\n"
        "def test_all_samples(student):\n"
        "    'Every sample run.'\n"
        "    expect_run(student, RUNS, about=['wins'])\n"
    )
    notebook = stored / "workbook/blackjoker.ipynb"
    ran = cardclass("check", "blackjoker", notebook, "--course", stored / "course")
    assert ran.stdout.split()[-3:] == [b"104", b"of", b"104"], ran.stderr


@pytest.mark.slow
def test_new_work_has_the_limit_on_a_slip_and_the_two_versions_are_named(stored):
    course, before = stored / "course", marks(stored / "course")
    slip = samples.WrongAnswer("", [("< 17:", "< 17")], "")
    notebook = samples.notebook_bytes(samples.worked_notebook("blackjoker", slip))
    (handed_in := stored / "sample-new.ipynb").write_bytes(notebook)
    ran = cardclass("grade", "blackjoker", handed_in, "--course", course)
    assert b"marked by 2 versions of cardclass: 6 by 0.1.0, 1 by " in ran.stdout
    row = sheet(course, "blackjoker")["sample-new"]
    assert 0.89 <= float(row["score"]) / float(row["max_score"]) <= 0.91
    assert before.items() <= marks(course).items()
    assert b"versions" not in cardclass("grade", "blackjoker", "--force", "--course", course).stdout
