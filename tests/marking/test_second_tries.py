"""One slip costs little, with and without the help of the checks' author."""

from dataclasses import replace

import pytest

from cardclass import catalog
from cardclass.catalog import ASSIGNMENTS
from cardclass.checking import Assignment, Step, check, expect, expect_own_list
from cardclass.checking.checker import Checker
from cardclass.checking.student import load_student
from cardclass.checking.suite import Suite
from cardclass.errors import CardclassError
from cardclass.feedback.display.parts import overall
from cardclass.feedback.display.text import report_text
from cardclass.runtime.reader import parse_submission
from tests import samples
from tests.support import lost, mark, suite_of

SHOP = """
class Item:
    def __init__(self, price):
        self.price = price

    def __str__(self):
        return f"{self.price} each"

    def with_tax(self):
        return self.price * 2

class Basket:
    def __init__(self):
        self.items = []

    def add(self, item):
        self.items.append(item)

    def total(self):
        return sum(item.with_tax() for item in self.items)
"""
FILLED = "basket = Basket()\nbasket.add(Item(3))\n"
ASSIGNMENT = Assignment(
    "shop", "Shop", [Step("item", "An item", ["Item"]), Step("basket", "A basket", ["Basket"])]
)


def asking(name, step, code, value, **options):
    def function(student):
        """A claim."""
        expect(student.run(code), value)

    function.__name__ = name
    return check(step, **options)(function)


def own_list(student):
    """Each basket has its own list."""
    expect_own_list(student, "Basket()", "items")


def shop(tax=None, basket=None):
    """Checks as an author writes them who has never heard of second tries."""
    basket = basket or {}
    return Suite(ASSIGNMENT).with_checks(
        [
            asking("price", "item", "Item(3).price", 3),
            asking("text", "item", "str(Item(3))", "3 each", needs="price"),
            asking("texts", "item", "f'{Item(1)}, {Item(2)}'", "1 each, 2 each", needs="text"),
            asking("tax", "item", "Item(3).with_tax()", 6, **{"needs": "price", **(tax or {})}),
            check("basket")(own_list),
            asking("count", "basket", f"{FILLED}len(Basket().items), len(basket.items)", [0, 1]),
            asking("total", "basket", f"{FILLED}basket.total()", 6, **basket),
            asking("twice", "basket", f"{FILLED}basket.total() + basket.total()", 12, **basket),
        ]
    )


def marked(suite, *edits):
    code = SHOP
    for old, new in edits:
        assert old in code
        code = code.replace(old, new)
    return mark(suite, code)


def lost_ids(suite, *edits):
    return [result.id for result in lost(marked(suite, *edits))]


SHARED = ("    def __init__(self):\n        self.items = []", "    items = []")
LOOSE = ("    def total(self):\n    ", "def total(self):\n")


@pytest.mark.parametrize(
    ("edits", "slips"),
    [
        ([("__init__(self, price", "_init_(self, price")], 1),
        ([("__init__(self, price", "__init_(self, price")], 1),
        ([("__init__(self, price", "__int__(self, price")], 1),
        ([("__init__(self)", "init(self)")], 1),
        ([("__str__", "_str_")], 1),
        ([("class Item", "class item")], 1),
        ([("self.price = ", "self.prize = ")], 1),
        ([("def with_tax", "def withTax")], 1),
        ([("def add", "def Add")], 1),
        ([LOOSE], 1),
        ([SHARED], 1),
        ([SHARED, ("in self.items)", "in self.items)\nBasket().add(Item(9))")], 1),
        ([("(self):\n        self.items = []", "(self, i=[]):\n        self.items = i")], 1),
        ([("__init__", "_init_")], 1),
        ([("__init__", "_init_"), ("def add", "def Add")], 2),
        ([("__init__", "_init_"), ("* 2", "* 3")], 2),
    ],
)
def test_a_slip_of_naming_or_sharing_costs_a_tenth_without_stand_ins(edits, slips):
    report = marked(replace(shop(), most_per_slip=10), *edits)
    assert report.score() == pytest.approx(8 - 0.8 * slips), report_text(report)


def test_a_subject_is_never_replaced():
    suite = shop(tax={"subject": "Item", "stand_ins": {"Item.with_tax": lambda item: 6}})
    assert "tax" in lost_ids(suite, ("* 2", "* 3"), ("each", "apiece"))


TAXED = {"stand_ins": {"Item.with_tax": lambda item: 6}}


def test_stand_ins_forgive_only_the_fault_of_other_code():
    assert lost_ids(shop(), ("* 2", "* 3")) == ["tax", "total", "twice"]
    assert lost_ids(shop(basket=TAXED), ("* 2", "* 3")) == ["tax"]
    both = [("* 2", "* 3"), ("return sum", "return 1 + sum")]
    assert lost_ids(shop(basket=TAXED), *both) == ["tax", "total", "twice"]


def loaded(code):
    return load_student(parse_submission(code.encode(), "a.py"), ASSIGNMENT)[0]


def test_the_failure_that_is_reported_is_that_of_the_students_own_code():
    code = SHOP.replace("* 2", "* 3").replace("return sum", "return 1 + sum")
    report = Checker(shop(basket=TAXED), loaded(code)).report()
    assert report.results[-2].finding.summary == "gave 10, expected 6"


def test_a_check_that_needs_stand_ins_has_no_tick_and_names_the_fault_that_it_waits_for():
    student = loaded(SHOP.replace("* 2", "* 3").replace("each", "apiece"))
    before = dict(vars(student["Item"]))
    suite = shop(basket=TAXED)
    suite = replace(suite, checks=tuple(replace(c, claim=f"{c.id}.") for c in suite.checks))
    report = Checker(suite, student).report()
    text = report_text(report)
    assert "◐ total." in text and "◐ twice." in text and report.score("basket") == 4
    assert text.count("waits for: “tax.” (step 1)") == 1
    assert overall(report.of_step("basket")) == "waiting"
    assert dict(vars(student["Item"])) == before


def test_a_fault_that_no_other_check_finds_is_not_forgiven():
    once = ("return self.price * 2", "self.price *= 2\n        return self.price")
    assert lost_ids(shop(basket=TAXED), once) == ["twice"]


def test_a_fault_is_forgiven_where_the_course_turns_its_own_check_off():
    report = mark(shop(basket=TAXED).adjusted({}, ["tax"]), SHOP.replace("* 2", "* 3"))
    assert report.all_passed and not report.flags


def test_stand_ins_alone_never_give_full_marks():
    suite = shop(tax={"stand_ins": [lambda s: s.stand_in(TAXED["stand_ins"])]}, basket=TAXED)
    assert lost_ids(suite, ("* 2", "* 3")) == ["tax"]


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_a_step_checked_alone_gets_the_marks_that_it_gets_among_all(assignment):
    suite = catalog.visible_suite(assignment)
    wrong = samples.wrong_answers(assignment)
    slip = wrong.get("init-misspelt") or wrong["round-init-misspelt"]
    notebook = samples.worked_notebook(assignment, slip)
    whole = {result.id: result.status for result in mark(assignment, notebook).results}
    student, _ = load_student(
        parse_submission(samples.notebook_bytes(notebook), "a"), suite.assignment
    )
    for step in suite.assignment.steps:
        alone = Checker(suite, student).report([c for c in suite.checks if c.step == step.id])
        assert [r.status for r in alone.results] == [whole[r.id] for r in alone.results]


def test_no_stand_ins_name_reaches_a_message():
    edit = (
        '== "h":\n            player.draw_a_card(deck)',
        '== "h":\n            player.draw_a_card()',
    )
    slip = samples.WrongAnswer("", [edit], "")
    text = report_text(mark(suite_of("blackjoker"), samples.worked_notebook("blackjoker", slip)))
    assert "Player.draw_a_card() missing" in text and "<locals>" not in text


def test_stand_ins_alone_earn_nothing_for_unwritten_code():
    @check("s", stand_ins={"double": lambda n: 2 * n})
    def test_stood_in(student):
        """It doubles."""
        expect(student.run("double(2)"), 4)

    @check("s")
    def test_own(student):
        """It doubles again."""
        expect(student.run("double(3)"), 6)

    suite = Suite(Assignment("a", "A", [Step("s", "S", ["double"])]))
    assert mark(suite.with_checks([test_stood_in, test_own]), "pass").score() == 0
    with pytest.raises(CardclassError, match="no step's id"):
        suite.with_checks([replace(test_own, hint="See {step:z}.")])
