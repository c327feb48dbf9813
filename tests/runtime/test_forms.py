"""Valid ways to write a right answer, and what is said when a needed statement fails."""

import sys

import pytest

from cardclass.checking import Failure, Student, expect_members
from cardclass.feedback.display.text import report_text
from tests.grading.support import code_cell
from tests.objects.test_watch import names_after
from tests.runtime.support import CARD, CODE, edited, failures, notebook
from tests.samples import untouched_notebook
from tests.support import answer, mark, suite_of

FUTURE = "from __future__ import annotations\n"
WELCOME = 'print("Welcome to the game of BlackJoker!")'
WELCOME_IN_BYTES = r'sys.stdout.buffer.write(b"Welcome to the game of BlackJoker!\n")'
SUITS = "import enum\nclass Suit(enum.StrEnum):\n    S, H, D, C = 'shdc'\n"
HINT = ("def points(self)", "def points(self: Card)")
NESTED_QUOTES = ("{hand} Total", '{" ".join(map(str, self.cards))} Total')
DATACLASS = """\
import dataclasses, typing
@dataclasses.dataclass
class Rules:
    known: typing.ClassVar[list] = []
    limit: int = 20
"""
LATER = f"3.{sys.version_info.minor + 1}.0"

FORMS = {
    "future": FUTURE + edited(HINT),
    "future-in-another-cell": notebook(FUTURE, edited(HINT), python="3.11.2"),
    "future-dataclass": FUTURE + DATACLASS + edited(("> 20", "> Rules().limit")),
    "hint-of-3.14": notebook(edited(HINT), python="3.14.0"),
    "hint-of-no-version": edited(HINT),
    "numpy-sum": "import numpy as np\n" + edited(("return total", "return np.sum([total])")),
    "str-enum": SUITS + edited(('suits = ["s", "h", "d", "c"]', "suits = list(Suit)")),
    "colours": edited((WELCOME, 'print("\\033[1;32mWelcome\\033[0m to the game of BlackJoker!")')),
    "low-level-output": "import os, sys\n"
    + edited((WELCOME, f"os.isatty(sys.stdout.fileno()); {WELCOME_IN_BYTES}")),
    "clear-output": "from IPython.display import clear_output\n"
    + edited((WELCOME, f"clear_output()\n    {WELCOME}")),
    "display": notebook(
        "from IPython.display import HTML, display",
        edited((WELCOME, f"display(HTML('<hr>'))\n    {WELCOME}")),
    ),
    "file-name": "import os\nHERE = os.path.dirname(__file__)\n"
    + edited((WELCOME, f"assert HERE\n    {WELCOME}")),
    "pasted-prompts": notebook(">>> LIMIT = (\n...     20)", edited(("> 20", "> LIMIT"))),
    "timed-line": notebook("%time LIMIT = 20", edited(("> 20", "> LIMIT"))),
    "one-of-three-imports-missing": edited(("import random", "import os, no_such_one, random")),
    "nbformat-3": {
        "nbformat": 3,
        "worksheets": [
            {
                "cells": [
                    {"cell_type": "heading", "source": "A"},
                    {"cell_type": "code", "input": CODE},
                ]
            }
        ],
    },
}


@pytest.mark.parametrize("form", FORMS)
def test_a_right_answer_earns_everything(form):
    report = mark("blackjoker", FORMS[form])
    assert (report.score(), report.flags) == (100, []), report_text(report)


@pytest.mark.skipif(sys.version_info >= (3, 12), reason="this Python reads the line")
@pytest.mark.parametrize("python", ["3.12.4", None])
def test_later_syntax_goes_to_review_with_both_versions(python):
    (flag,) = mark("blackjoker", notebook(edited(NESTED_QUOTES), python=python)).flags
    assert "Python 3.12" in flag and "Python 3.11" in flag and "cell 1, line" in flag


@pytest.mark.skipif(sys.version_info >= (3, 12), reason="this Python reads the line")
def test_later_syntax_in_a_line_that_an_answer_needs_goes_to_review():
    code = "type Hand = list\n" + edited(("self.cards = []", "self.cards = Hand.__value__()"))
    assert "Python 3.12 or later" in mark("blackjoker", code).flags[0]


def test_a_later_pythons_library_goes_to_review():
    code = edited(("random.shuffle(", "random.shuffle_of_the_future("))
    (flag,) = mark("blackjoker", notebook(code, python=LATER)).flags
    assert f"written with Python {LATER[:-2]}" in flag


@pytest.mark.parametrize("slip", [("> 20", "> 22"), ("int(self.rank)", "int(rank)")])
def test_a_plain_slip_is_not_put_down_to_the_version(slip):
    report = mark("blackjoker", notebook(edited(slip), python=LATER))
    assert report.score() < 100 and not report.flags


@pytest.mark.parametrize(
    ("before", "says"),
    [
        ("from no_such_one import LIMIT", "a module that is neither installed"),
        ("from no_such_one import *", "a module that is neither installed"),
        ("LIMIT = int(open('no such limit.txt').read())", "a file that is not there"),
        ("LIMIT = int(input('Limit? '))", "an answer that is typed"),
    ],
)
def test_what_only_the_students_computer_has_goes_to_review(before, says):
    report = mark("blackjoker", notebook(before, edited(("> 20", "> LIMIT"))))
    assert says in report.flags[0] and "cell 1, line 1" in report.flags[0]
    assert mark("blackjoker", notebook(before, CODE)).flags == []


@pytest.mark.parametrize(("saved", "doubts"), [("full", 1), ("0.0", 0), ("1000", 0)])
def test_a_step_that_was_green_when_saved_and_fails_now_goes_to_review(saved, doubts):
    work = notebook(edited(("return 10", "return 11")), 'cardclass.check("blackjoker", "card")')
    visible = [c.points for c in suite_of("blackjoker").checks if c.step == "card" and not c.hidden]
    shown = str(float(sum(visible))) if saved == "full" else saved
    work["cells"][1]["outputs"] = [{"data": {"text/plain": [shown]}}]
    report = mark("blackjoker", work)
    assert report.score() < 100
    assert ["as passed (cell 2)" in flag for flag in report.flags] == [True] * doubts


@pytest.mark.parametrize(
    ("card", "error"),
    [
        ("class Card:\n    ace = Card()", "NameError"),
        ("class Card(Base):\n    rank = 1", "NameError"),
        ("Card = namedtuple('Card', 'rank suit')", "NameError"),
        ("from cards_of_mine import Card", "ModuleNotFoundError"),
        ("if 1 / 0:\n    class Card:\n        rank = 1", "ZeroDivisionError"),
        (CARD.replace("class Card", "Class Card"), "SyntaxError"),
        (CARD.replace("int(self.rank)", "int(self.rank))"), "SyntaxError"),
    ],
)
def test_a_statement_that_failed_is_never_called_not_written(card, error):
    beside_the_blank = untouched_notebook("blackjoker")
    beside_the_blank["cells"].append(code_cell(card))
    for work in (notebook(edited((CARD, "")), card), beside_the_blank):
        report = mark("blackjoker", work)
        assert "not started" not in [result.status for result in report.of_step("card")]
        assert failures(report)[0].error == error and failures(report)[0].lines


@pytest.mark.parametrize("terms", [290, 1000, 5000])
@pytest.mark.parametrize("sign", [" + ", " if 0 else ", " ** "])
def test_a_spare_line_of_any_depth_costs_nothing(terms, sign):
    report = mark("playlist", f"{answer('playlist')}\nspare = {sign.join('1' * terms)}\n")
    assert report.score() == 100


def test_a_property_may_keep_its_value_under_a_private_name():
    code = """
class Song:
    def __init__(self):
        self.__duration = 3

    @property
    def duration(self):
        return self.__duration
"""
    student = Student(suite_of("playlist").assignment, names_after(code))
    expect_members(student, "Song()", ["duration"])
    with pytest.raises(Failure, match="_Song__duration"):
        expect_members(student, "Song()", [])
