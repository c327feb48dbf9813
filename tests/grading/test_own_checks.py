"""A course's private checks, weights and own assignments count in both routes of grading."""

import shutil

import pytest

from cardclass.checking.transcripts.runs import SAMPLE_IO
from cardclass_grader.course.suites import full_suite
from cardclass_grader.grading.pipeline import grade
from cardclass_grader.grading.prepare import init
from tests.grading.support import (
    code_cell,
    exported,
    feedback,
    lesson_of,
    nbgrader,
    query,
    scores,
    sheet,
    write_files,
)
from tests.samples import worked_notebook, wrong_answers

PRIVATE_CHECK = '''
from cardclass.checking import check, expect

@check("{step}", points=6)
def test_house_rule(student):
    """Our course also wants a mascot."""
    the_secret_line = student.run("MASCOT")
    expect(the_secret_line, "owl")
'''

DICE_CHECKS = '''
from cardclass.assignment import Assignment, Step
from cardclass.checking import check, expect

ASSIGNMENT = Assignment("dice", "Dice", [Step("total", "Add the dice", ["total"])])

@check("total", points=2)
def test_two_dice(student):
    """A 3 and a 4 make 7."""
    expect(student.run("total([3, 4])"), 7)

@check("total", points=3)
def test_three_dice(student):
    """Three ones make 3."""
    expect(student.run("total([1, 1, 1])"), 3)
'''


def dice_notebook(body):
    test = 'import cardclass\n\ncardclass.check("dice", "total")'
    return lesson_of(f"def total(dice):\n    {body}", test, "total")


@pytest.mark.slow
def test_private_checks_weights_and_an_own_assignment_count_in_both_routes(course, tmp_path):
    first = full_suite("playlist").checks[0]
    with_mascot = worked_notebook("playlist")
    with_mascot["cells"].append(code_cell("MASCOT = 'owl'"))
    files = {
        "checks/playlist/ours.py": PRIVATE_CHECK.format(step=first.step),
        "cardclass.toml": f"[assignments.playlist.points]\n{first.id} = {first.points + 0.5}",
        "source/dice/dice_checks.py": DICE_CHECKS,
        "source/dice/dice.ipynb": dice_notebook("return sum(dice)"),
        "submitted/ann/playlist/playlist.ipynb": with_mascot,
        "submitted/bob/playlist/playlist.ipynb": worked_notebook("playlist"),
        "submitted/ann/dice/dice.ipynb": dice_notebook("return dice[0] + dice[1]"),
    }
    write_files(course, files)
    a_run = min((SAMPLE_IO / "playlist").iterdir())
    shutil.copytree(a_run, course / "checks/playlist/sample_io/playlist/ours")
    assert list(init(course))[-1] == "dice"
    assert not list(course.glob("release/**/ours*"))
    # Without its config, nbgrader runs the notebooks in a kernel.
    plain = shutil.copytree(course, tmp_path / "plain")
    (plain / "nbgrader_config.py").unlink()

    grade(course, "playlist")
    grade(course, "dice")
    assert scores(course, "playlist") == {"ann": 107.5, "bob": 101.5}
    assert (scores(course, "dice"), sheet(course, "dice")["ann"]["max_score"]) == ({"ann": 2}, "5")
    assert "Three ones make 3." in (course / "grades/dice.html").read_text(encoding="utf-8")
    notebook = (course / "autograded/bob/playlist/playlist.ipynb").read_text(encoding="utf-8")
    for shown in (feedback(course, "playlist", "bob"), notebook):
        assert "wants a mascot" in shown
        assert "the_secret_line" not in shown

    nbgrader(plain, "autograde", "*")
    theirs = {key: float(row["score"]) for key, row in exported(plain).items()}
    assert [theirs["playlist", "ann"], theirs["playlist", "bob"]] == [107.5, 101.5]
    assert theirs["dice", "ann"] == 2

    (course / "checks/playlist/ours.py").unlink()
    assert grade(course, "playlist").marked == 2
    assert scores(course, "playlist") == {"ann": 101.5, "bob": 101.5}


def test_blackjack_earns_nothing_in_both_routes_until_the_course_turns_that_off(course):
    blackjack = worked_notebook("blackjoker", wrong_answers("blackjoker")["plays-blackjack"])
    write_files(course, {"submitted/ann/blackjoker/blackjoker.ipynb": blackjack})
    nbgrader(course, "autograde", "blackjoker")
    assert query(course, "SELECT sum(auto_score) FROM grade") == [(0,)]
    (ann,) = grade(course, "blackjoker").grades
    assert (ann.status, ann.score) == ("review", 0)
    earned = ann.report.earned()
    assert earned > 50
    assert f"{earned:g}" in sheet(course, "blackjoker")["ann"]["note"]

    settings = '[assignments.blackjoker]\noff = ["not_blackjack", "several-players"]'
    write_files(course, {"cardclass.toml": settings})
    (lenient,) = grade(course, "blackjoker").grades
    assert lenient.status == "graded"
    assert lenient.max_score == 100 - ann.report.max_score("several-players")
    assert lenient.score == pytest.approx(earned - ann.report.earned("several-players"))
    assert not lenient.needs_hand_marking
