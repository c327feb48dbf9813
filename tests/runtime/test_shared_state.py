"""What a beginner does to modules, to their own classes and to chance costs nothing."""

import random
import subprocess
import sys
import threading

import pytest

from cardclass.checking import Student
from cardclass.checking.checker import Checker
from cardclass.checking.student import load_student
from cardclass.feedback.display.text import report_text
from cardclass.runtime.reader import parse_submission
from tests.runtime.support import CODE, edited, notebook
from tests.support import mark, suite_of

SHUFFLE = "random.shuffle(self.cards)"


@pytest.mark.parametrize(
    ("spare", "named"),
    [
        ("random.seed = 42", "random.seed"),
        ("random.shuffle = [1, 2]", "random.shuffle"),
        ("del random.getstate", "random.getstate"),
        ("import math as m\nsetattr(m, 'isclose', 3)", "math.isclose"),
        ("random.Random.shuffle = random.Random.seed = None", "Random.s"),
        ("import os\nos.path.join = 'cards'", "path.join"),
        ("import sys\nsys.stdout = None", "sys.stdout"),
        ("from unittest import mock\nmock.patch('builtins.input').start()", "Python's input"),
        ("import sys\nsys.setrecursionlimit(50)", "recursion limit"),
        ("Card.points = 5", "Card.points"),
        ("Card.points = lambda self: 0", "Card.points"),
        ("del Player.hand_value", "Player.hand_value"),
        ("CardDeck.ranks = ['A']", "CardDeck.ranks"),
        ("CardDeck().suits.append('x')", "CardDeck.suits"),
        ("Player.age = 20", "Player.age"),
        ("random = random.randint(1, 6)", "random"),
    ],
)
def test_a_spare_line_that_overwrites_is_undone_and_named(spare, named):
    before = dict(vars(random)), sys.getrecursionlimit()
    report = mark("blackjoker", notebook(CODE, spare))
    assert (report.score(), report.flags) == (100, [])
    assert named in report.notes[-1] and report.notes[-1].startswith("Cell 2, line")
    assert (dict(vars(random)), sys.getrecursionlimit()) == before


def test_lines_that_complete_a_class_are_kept_beside_one_that_spoils_it():
    code = edited(('suits = ["s", "h", "d", "c"]', "suits = []"))
    completed = "CardDeck.suits = ['s', 'h', 'd', 'c']"
    report = mark("blackjoker", notebook(code, completed, "Card.points = 5", "Player.age = 1"))
    assert report.score() == 100
    assert [note[:6] for note in report.notes if "overwrites" in note] == ["Cell 3", "Cell 4"]


def test_pytest_leaves_such_a_line_out_too(tmp_path):
    (tmp_path / "work.py").write_text(f"{CODE}Card.points = 5", encoding="utf-8")
    command = [sys.executable, "-m", "pytest", "--cardclass=blackjoker=work.py"]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 0


def test_a_method_that_overwrites_a_module_harms_no_other_check():
    code = edited((SHUFFLE, f"random.seed = random.setstate = 42\n        {SHUFFLE}"))
    assert mark("blackjoker", code).score() == 100


def test_a_running_notebook_that_overwrote_the_seed_is_still_checked(monkeypatch):
    suite, names = suite_of("blackjoker"), {"__name__": "__main__"}
    exec(compile(CODE, "<cell>", "exec"), names)
    monkeypatch.setattr(random, "seed", 42)
    assert Checker(suite, Student(suite.assignment, names)).report().score() == 100


def test_a_timer_from_a_spare_cell_takes_no_part_in_a_conversation(monkeypatch):
    done = threading.Event()
    monkeypatch.setattr(threading, "test_is_done", done, raising=False)
    chatter = (
        "import threading, time\n"
        "def chatter(done):\n"
        "    while not done.is_set():\n"
        "        time.sleep(0.0001)\n"
        "        print('tick')\n"
        "threading.Timer(0, chatter, [threading.test_is_done]).start()"
    )
    try:
        assert mark("blackjoker", notebook(CODE, chatter)).score() == 100
    finally:
        done.set()


def test_a_function_that_another_thread_calls_just_after_a_check_does_no_harm(monkeypatch):
    suite = suite_of("blackjoker")
    student, _ = load_student(parse_submission(CODE.encode(), "a.py"), suite.assignment)

    def interrupted(name):
        student.guard.count(f"spare_{len(student.guard.ran)}")
        return name

    monkeypatch.setattr("cardclass.checking.checker.function_name", interrupted)
    assert Checker(suite, student).report().score() == 100


@pytest.mark.parametrize(
    "chance",
    [
        "random.seed(); chance = random",
        "chance = random.Random()",
        "chance = random.SystemRandom()",
        "import os; chance = random.Random(os.urandom(8))",
        "import time; random.seed(time.time()); chance = random",
        "from datetime import datetime; chance = random.Random(datetime.now().microsecond)",
        "import numpy; chance = random.Random(int(numpy.random.default_rng().integers(10**9)))",
    ],
)
def test_a_weak_shuffle_gets_the_same_report_every_time(chance):
    # The report has the count that was seen, so two that agree do not do so by luck.
    weak = "self.cards.sort(key=lambda card: chance.randrange(40))"
    code = edited((SHUFFLE, f"{chance}\n        {weak}"))
    first, second = (report_text(mark("blackjoker", code)) for _ in range(2))
    assert first == second and "where a fair shuffle" in first


def test_fresh_chance_is_still_fair_and_a_fixed_seed_is_still_a_fault():
    def score(seed):
        code = edited((SHUFFLE, f"random.seed({seed})\n        {SHUFFLE}"))
        return mark("blackjoker", code).score()

    assert score("") == 100 > score("42")
