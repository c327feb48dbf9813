"""A check does the same through handles as it does beside the student's code."""

import json
import os
import re

import pytest

from cardclass.limits import Limits
from cardclass.marking.files import mark_submission
from cardclass.runtime.reader import read_submission
from cardclass_grader.course.suites import full_suite
from cardclass_grader.sandbox.pool import mark_each
from tests import samples
from tests.assignments.test_answers import RIGHT
from tests.sandbox.support import hand_in, make_course
from tests.support import suite_of

CODE = """
from collections import Counter, deque, namedtuple
from dataclasses import dataclass
from enum import Enum, IntEnum

Point = namedtuple("Point", "x y")
Suit = Enum("Suit", "HEARTS CLUBS")
Level = IntEnum("Level", "LOW HIGH")

class Full(ValueError):
    def __init__(self, size):
        super().__init__(f"Only {size} fit.")
        self.size = size

@dataclass(order=True, unsafe_hash=True)
class Car:
    plate: str
    def fee(self):
        return 2
    def __mul__(self, times):
        return [self] * times

class Van(Car):
    pass

class Garage:
    def __init__(self, size=2):
        self.cars, self.size, self.queue, self.by_suit = [], size, deque(), {Suit.CLUBS: 1}
    def park(self, car):
        if len(self.cars) == self.size:
            raise Full(self.size)
        self.cars.append(car)
    def __len__(self):
        return len(self.cars)
    def __iter__(self):
        yield from self.cars
    def __str__(self):
        return f"{len(self)} cars"
    @property
    def takings(self):
        return sum(car.fee() for car in self.cars)

def double(n):
    return 2 * n
def square(n):
    return n * n
def sort(items):
    items.sort()
def greet():
    print("Hello,", input("Name? "))
def forever(function):
    while True:
        function()
def deeper(function):
    return function() + deeper(function)
def caught(function):
    try:
        function()
    except KeyError as error:
        return error.args[0]
"""
HEAD = """
import copy, io, pathlib, random, sys
from collections import abc, deque
from datetime import date
from decimal import Decimal
from types import SimpleNamespace
from unittest.mock import Mock
from cardclass.checking import *
sys.path.insert(0, str(pathlib.Path(__file__).parents[2]))
from shared_by_checks import seven

class Plain:
    def __init__(self, plate="X"):
        self.plate = plate
    def fee(self):
        return 5

@in_runner
def private_helper(student):
    return 1
"""
START = "Car, Van, Garage, Full = (student[name] for name in ('Car', 'Van', 'Garage', 'Full'))"
PASSING = {
    "types": "assert type(Van('a')) is Van and isinstance(Van('a'), Car) and issubclass(Van, Car)"
    "; assert not isinstance(Car('a'), Van) and isinstance(Car, type) and Car.__name__ == 'Car'",
    "its class": "p = student.run('Point(1, 2)').value; assert type(p)._fields[0] == 'x'"
    "; assert isinstance(p, abc.Collection) and isinstance(iter(Garage()), abc.Iterator)",
    "inherited": "assert Garage.__repr__ is object.__repr__ and Car.__eq__ is not object.__eq__",
    "a view of keys": "expect(student.run('Counter([7]).keys()'), {7})",
    "a helper's function": "student.swap('Car.fee', seven); expect(student.run('Car(1).fee()'), 7)",
    "identity": "g, c = Garage(), Car('a'); g.park(c); assert g.cars[0] is c and g.cars is g.cars",
    "a list of theirs": "g = Garage(); g.cars.append(Car('a')); g.cars += [Van('b')]"
    "; assert len(g) == 2 and g.takings == 4",
    "a list of ours": "items = [3, 1, 2]; student['sort'](items); assert items == [1, 2, 3]",
    "a list that is kept": "g, cars = Garage(), []; g.cars = cars; g.park(1); cars.append(2)"
    "; assert list(g) == [1, 2] == cars",
    "a cycle": "loop = student.run('a = []; a.append(a); a').value; assert loop[0] is loop",
    "a deque": "g = Garage(); g.queue.append(1); assert g.queue == deque([1])",
    "keys": "suit = student['Suit']; assert Garage().by_suit[suit.CLUBS] == 1 and len(suit) == 2"
    "; assert [s.name for s in suit] == ['HEARTS', 'CLUBS'] and suit['CLUBS'] is suit(2)",
    "subclasses": "tried = student.run('Point(1, 2), Level.HIGH, Counter([7, 7])')"
    "; expect(tried, [[1, 2], 2, {7: 2}])"
    "; assert student['Point'](1, 2) == (1, 2) and student['Level'].LOW < 2",
    "operators": "assert Car('a') == Car('a') != Car('b') and Car('a') < Car('b')"
    "; assert len({Car('a'), Car('a')}) == 1 and len(Car('a') * 3) == 3 and not Garage()",
    "in": "g = Garage(); g.park(Car('a')); g.park(7); assert Car('a') in g and 7 in g",
    "text": "assert f'{Garage()}' == '0 cars' and repr(Car('a')) == \"Car(plate='a')\"",
    "members": "c = Car('a'); c.more = 1; assert vars(c) == {'plate': 'a', 'more': 1}; del c.more"
    "; assert not hasattr(c, 'more') and 'fee' in dir(c) and 'fee' in vars(Car)"
    "; assert isinstance(Garage.takings, property) and callable(c.fee) and not callable(c)",
    "copies": "g = Garage(); assert copy.copy(g).cars is g.cars is not copy.deepcopy(g).cars",
    "exceptions": "error = student.call(lambda: Garage(0).park(1)).error"
    "; assert isinstance(error, Full) and isinstance(error, ValueError) and error.size == 0"
    "; assert str(error) == 'Only 0 fit.'; expect_raises(student, 'Garage(0).park(1)', Full)",
    "our exception": "assert student['caught'](lambda: {}['key']) == 'key'",
    "values": "given = (2**80, b'x', date(2030, 1, 2), Decimal('1.5'), {1}, range(3), 'é', 1j)"
    "; assert student.run('given', given=given).value == given",
    "a long list": "assert sum(student.run('list(range(200_000))').value[:3]) == 3",
    "a function": "student.swap('Car.fee', lambda car: len(car.plate)); g = Garage()"
    "; g.park(Van('abc')); assert g.takings == 3",
    "a property": "student.swap('Garage.takings', property(lambda g: g.size))"
    "; expect(student.run('Garage(7).takings'), 7)",
    "a class": "student.swap('Car', Plain)"
    "; expect(student.run('g = Garage(); g.park(Car()); g.takings, isinstance(g.cars[0], Car)'),"
    " [5, True])",
    "a stand-in": "student.stand_in({'Car.fee': lambda car, more=1: print('paid') or more})"
    "; expect_printed(student.run('Car(1).fee(more=2)'), 'paid')",
    "our objects": "box, mock, file = SimpleNamespace(), Mock(), io.StringIO()"
    "; student.run('box.n = dice.randint(1, 1); mock.go(2); print(3, file=file)', box=box,"
    " mock=mock, file=file, dice=random.Random()); mock.go.assert_called_once_with(2)"
    "; assert (box.n, file.getvalue()) == (1, '3\\n')",
    "a deck": "deck = Deck('2s 3h')"
    "; expect(student.run('deck.draw_next_card()', deck=deck), Deck('2s').cards[0])"
    "; assert len(deck.cards) == 1 and isinstance(student.run('Deck()', Deck=Deck).value, Deck)",
    "a conversation": "outcome = student.call(student['greet'], ['Ann'])"
    "; assert outcome.console.printed == 'Name? Hello, Ann\\n'"
    "; assert student.call(student['greet']).waiting",
}
FAILING = {
    "assert": "assert Garage().takings == 1",
    "a member": "Car('a').colour",
    "arguments": "Car()",
    "no len": "len(Car('a'))",
    "raised": "Garage(0).park(1)",
    "a stand-in that raises": "student.swap('Car.fee', lambda car: 1 / 0); g = Garage()"
    "; g.park(Car('a')); g.takings",
    "an endless loop": "student['forever'](lambda: None)",
    "an endless recursion": "student['deeper'](lambda: 1)",
    "an object": "expect(student.run('Garage()'), 3)",
    "a method": "expect(student.run('Car(1).fee'), 2)",
}
FAULTY = {"a name": "unknown", "in a stand-in": "student['forever'](lambda: unknown)"}
CHECKS = {**PASSING, **FAILING, **FAULTY, "in_runner": "private_helper(student)"}


@pytest.fixture(scope="module")
def both(tmp_path_factory):
    """Each check's result in one process, and through the checker."""
    course = make_course(tmp_path_factory.mktemp("course"))
    checks = "".join(
        f'@check("sums")\ndef test_{number}(student):\n    "{claim}"\n    {START}\n    {body}\n'
        for number, (claim, body) in enumerate(CHECKS.items())
    )
    (course / "checks" / "sums").mkdir(parents=True)
    (course / "shared_by_checks.py").write_text("def seven(car):\n    return 7", encoding="utf-8")
    (course / "checks" / "sums" / "live.py").write_text(HEAD + checks, encoding="utf-8")
    name, path = hand_in(course, "ann", CODE)
    ((_, apart),) = mark_each("sums", course, [(name, path)], limits=Limits(), jobs=1)
    together = mark_submission(full_suite("sums", course), read_submission(path))
    return {a.claim: (a, b) for a, b in zip(together.results, apart.results, strict=True)}


@pytest.mark.parametrize(
    ("claim", "status"),
    [
        *((claim, "passed") for claim in PASSING),
        *((claim, "failed") for claim in FAILING),
        *((claim, "broken") for claim in FAULTY),
    ],
)
def test_a_use_of_live_objects(both, claim, status):
    together, apart = both[claim]
    assert together.status == status
    if "recursion" in claim:  # It is chance on which line the count runs out.
        del together.finding.lines[1:], apart.finding.lines[1:]
    assert apart == together


def test_a_private_helper_is_not_run_beside_the_students_code(both):
    apart = both["in_runner"][1]
    assert apart.status == "broken" and "private_helper is `in_runner`" in apart.finding.fault


@pytest.mark.slow
@pytest.mark.parametrize("assignment", ["playlist", "blackjoker", "house-of-cards", "twentyone"])
def test_samples_get_the_visible_results_of_a_check_cell(tmp_path, assignment):
    """CARDCLASS_SAMPLE_STEP=1 takes every wrong sample."""
    files = {path.stem: path for path in RIGHT if path.parent.name == assignment}
    step = int(os.environ.get("CARDCLASS_SAMPLE_STEP", "3"))
    for name, wrong in list(samples.wrong_answers(assignment).items())[::step]:
        files[name] = tmp_path / name / "work.ipynb"
        files[name].parent.mkdir()
        files[name].write_bytes(samples.notebook_bytes(samples.worked_notebook(assignment, wrong)))
    suite = suite_of(assignment).visible

    def visible(report):
        shown = [(r.id, r.status, r.second_try, r.finding) for r in report.results if not r.hidden]
        return re.sub(r"'/[^']*/hall", "", json.dumps(shown, default=vars))

    for name, report in mark_each(assignment, None, files.items(), limits=Limits(), jobs=1):
        assert visible(report) == visible(mark_submission(suite, read_submission(files[name]))), (
            name
        )
