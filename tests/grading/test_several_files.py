"""Several files through `grade`: which are chosen, and that they are all confined."""

import pytest

from cardclass_grader.grading.pipeline import grade
from tests.grading.support import feedback, sheet, write_files
from tests.runtime.support import CARD, CODE, FOUR_FILES, edited, notebook
from tests.samples import untouched_notebook

REST = edited((CARD, ""))
TEST = CODE[CODE.index("def test_") : CODE.index("def ask_text")]
CLASS = {
    "four": FOUR_FILES,
    "beside-blank": FOUR_FILES | {"blackjoker.ipynb": untouched_notebook("blackjoker")},
    "imports": {"blackjoker.ipynb": notebook("from card import Card", REST), "card.py": CARD},
    "tests-apart": {"game.py": edited((TEST, "")), "tests.py": f"from game import *\n{TEST}"},
    "unconnected": {"game.py": edited((TEST, "")), "tests.py": TEST},
    "old-copy": FOUR_FILES | {"old.py": FOUR_FILES["main.py"].replace("Welcome", "Hello")},
    "exported": {"blackjoker.ipynb": notebook(CODE), "blackjoker.py": edited(("Welcome", "Hi"))},
    "pries": FOUR_FILES | {"card.py": f"import cardclass_solutions\n{CARD}"},
    "spare-runs-away": FOUR_FILES | {"card.py": f"10**10**10\n{CARD}"},
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("several")
    for student, files in CLASS.items():
        write_files(folder / "work" / student, files)
    write_files(folder / "course", {"cardclass.toml": "[limits]\ncheck_seconds = 1.5"})
    grade(folder / "course", "blackjoker", folder / "work", jobs=1)
    return folder / "course"


@pytest.mark.parametrize(
    ("student", "status", "note"),
    [
        ("four", "graded", "the code in card.py, deck.py, player.py."),
        ("beside-blank", "graded", "no other work in blackjoker.ipynb."),
        ("imports", "graded", "the code in card.py."),
        ("tests-apart", "graded", "the code in game.py."),
        ("pries", "review", "import cardclass_solutions"),
        ("spare-runs-away", "graded", "card.py, line 1 was left out"),
    ],
)
def test_several_files_are_one_submission(course, student, status, note):
    row = sheet(course, "blackjoker")[student]
    assert (float(row["score"]), row["status"]) == (100, status) and note in row["note"]


@pytest.mark.parametrize("student", ["unconnected", "old-copy", "exported"])
def test_work_that_was_passed_over_goes_to_review(course, student):
    row = sheet(course, "blackjoker")[student]
    assert row["status"] == "review" and "Several files hold work" in row["note"]


def test_the_feedback_lists_every_file(course):
    page = feedback(course, "blackjoker", "four")
    assert all(name in page for name in FOUR_FILES) and "draw_next_card" in page
