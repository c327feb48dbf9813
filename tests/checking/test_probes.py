"""The probes for misconceptions, and other faults, in an assignment of one's own."""

import pytest

from cardclass.checking import (
    Assignment,
    Step,
    check,
    expect,
    expect_argument_used,
    expect_raises,
    expect_same_twice,
    expect_unchanged,
)
from cardclass.checking.suite import Suite
from cardclass.feedback.display.text import report_text
from cardclass.limits import Limits
from cardclass.marking.files import mark_submission
from cardclass.runtime.reader import parse_submission
from tests.support import lost

GARAGE = """
import random

class GarageFull(Exception):
    pass

class Garage:
    def __init__(self):
        self.cars = [3, 1]
        self.fees = 0

    def park(self, car):
        raise GarageFull

    def total(self):
        return sum(self.cars)

    def show(self):
        print(self.cars)

    def fee(self, rate):
        return self.total() * rate

def smallest(cars):
    return sorted(cars)[0]
"""
NEW = "garage = Garage()\n"


@check("garage")
def test_twice(student):
    """Asked twice."""
    expect_same_twice(student, NEW + "garage.total()")
    expect_same_twice(student, NEW + "garage.show()")


@check("garage")
def test_left_alone(student):
    """Left alone."""
    expect_unchanged(student, "cars = [3, 1]\nsmallest(cars)", "cars")


@check("garage")
def test_used(student):
    """Used."""
    expect_argument_used(student, NEW + "garage.fee(rate)", rate=(1, 2))


@check("garage")
def test_full(student):
    """Full."""
    expect_raises(student, NEW + "garage.park(1)", student["GarageFull"])


@check("garage")
def test_fee(student):
    """Fee."""
    expect(student.run(NEW + "garage.fee(2)"), 8)


STEP = Step("garage", "A garage", ["GarageFull", "Garage", "smallest"])
SUITE = Suite(Assignment("garage", "Garage", [STEP]), most_per_slip=1).with_checks(
    [test_twice, test_left_alone, test_used, test_full, test_fee]
)


def marked(old="", new="", limits=None):
    assert old in GARAGE
    return mark_submission(
        SUITE, parse_submission(GARAGE.replace(old, new).encode(), "a.py"), limits
    )


def test_right_code_passes_every_probe():
    assert marked().all_passed


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        (
            "return sum(self.cars)",
            "self.fees += sum(self.cars)\n        return self.fees",
            "gave 4 the first time, and 8 the second",
        ),
        ("print(self.cars)", "print(self.cars.pop())", "printed '1\\n' the first time"),
        ("return sorted(cars)[0]", "cars.sort()\n    return cars[0]", "but it was [3, 1] before"),
        ("* rate", "* 2", "gave 8, whichever `rate`"),
        ("* rate", "* random.random()", "whichever `rate`"),
    ],
)
def test_a_probe_names_its_misconception_and_no_points_come_back(old, new, says):
    first = lost(marked(old, new))[0]
    assert says in first.finding.summary and first.finding.mistake and not first.refund


def test_an_exception_without_its_base_is_not_called_unwritten():
    report = marked("GarageFull(Exception)", "GarageFull")
    [result] = lost(report)
    assert (result.status, result.finding.mistake) == ("failed", "Not an exception class")
    assert "not written" not in report_text(report)


def test_an_exception_that_holds_only_the_placeholder_is_unwritten():
    [result] = lost(marked("(Exception):\n    pass", ":\n    raise NotImplementedError()"))
    assert (result.status, result.score) == ("not started", 0)


@pytest.mark.parametrize(
    ("old", "new", "source"),
    [
        ("return sum(self.cars)", "sum(self.cars)", "sum(self.cars)"),
        ("self.fees = 0", "self.cars = self.cars.sort()", "self.cars = self.cars.sort()"),
    ],
)
def test_a_none_is_explained_and_traced_to_where_it_came_from(old, new, source):
    finding = marked(old, new, Limits(search_tries=1)).results[-1].finding
    assert finding.lines[0].text == source and "`NoneType` means" in finding.hint
