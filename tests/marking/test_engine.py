"""Points, prerequisites, vetoes and the words of a failure, on a tiny assignment."""

import json
import sys

import pytest

from cardclass.checking import Assignment, Step, check, expect, expect_members, fail
from cardclass.checking.members import expect_own_list
from cardclass.checking.suite import Suite, checks_in
from cardclass.checking.values import same
from cardclass.errors import CardclassError
from cardclass.feedback.display.html import step_html
from cardclass.feedback.display.text import result_text
from cardclass.results import Report
from cardclass_grader.course.database import from_json
from tests.support import mark

BOX = """
class Box:
    def __init__(self, size):
        self.size = size

    def double(self):
        return self.size * 2
"""


@check("box", points=2)
def keeps_size(student):
    """A box keeps its size."""
    expect(student.run("Box(3).size"), 3)


@check("box", points=3, needs=keeps_size)
def doubles(student):
    """A box doubles its size."""
    expect(student.run("Box(3).double()"), 6, hints={9: "That is the square."})


@check("box")
def members(student):
    """A box has the members of the diagram."""
    expect_members(student, "Box(3)", ["size", "double"])


@check("box", points=0, veto=True)
def no_crates(student):
    """There is no crate."""
    if "Crate" in student.names:
        fail("This is a crate.")


SUITE = Suite(Assignment("boxes", "Boxes", [Step("box", "A box", ["Box"])])).with_checks(
    checks_in([sys.modules[__name__]])
)


def first_failure(code):
    return result_text(mark(SUITE, code).first_to_fix())


def test_partial_credit():
    assert mark(SUITE, BOX).score() == 6
    assert mark(SUITE, BOX.replace("* 2", "** 2")).score() == 3


def test_a_skipped_check_earns_nothing_and_names_its_prerequisite():
    skipped = mark(SUITE, BOX.replace("= size", "= 0")).results[1]
    assert (skipped.status, skipped.score) == ("skipped", 0)
    assert "A box keeps its size." in skipped.finding.summary


def test_a_veto_takes_every_mark_and_keeps_what_was_earned():
    report = mark(SUITE, BOX + "Crate = Box")
    assert (report.score(), report.earned(), report.max_score()) == (0, 6, 6)
    assert report.flags == [
        "This is a crate. The work would otherwise earn 6 of the checks' 6 points."
    ]


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("* 2", "** 2", "That is the square."),
        ("__init__", "__init_", "did you mean `__init__`"),
        ("__init__", "__int__", "did you mean `__init__`"),
        ("self.size = size", "size = size", "gone when the method ends"),
        ("self.size = size", "self.sise = size", "You wrote `sise`"),
        ("return self.size", "return size", "`size` belongs to an object"),
        ("double(self)", "double()", "no `self` parameter"),
        ("return self.size * 2", "print(self.size * 2)", "prints the answer instead"),
        ("return self.size * 2", "self.size * 2", "without giving its result"),
        ("return self.size * 2", "return self.double", "never called"),
        ("return self.size * 2", "return self.double()", "calls itself"),
        ("return self.size * 2", "return str(self.size * 2)", "text with a number"),
        ("return self.size * 2", "return math.floor(self.size * 2)", "never imported"),
        (
            "return self.size * 2",
            "return 1 if self.size == 1 or 9 else 6",
            "always true",
        ),
        ("return self.size * 2", "while self.size:\n            pass", "while self.size:"),
        ("= size", "= size\n        raise NotImplementedError()", "marked the place"),
        ("    def double(self):\n    ", "def double(self):\n", "stands inside its class"),
        ("class Box", "class box", "did you mean `Box`"),
        ("def double(self):", "def double(self)", "SyntaxError"),
        ("return self.size", "self.spare = 1\n        return self.size", "`spare`"),
    ],
)
def test_a_common_mistake_is_named(old, new, says):
    assert says in first_failure(BOX.replace(old, new))


def test_a_built_in_type_is_not_blamed_for_its_spelling():
    assert "__init__" not in first_failure(BOX.replace("self.size * 2", "self.size.twice"))


def test_a_traceback_shows_only_the_students_lines():
    code = BOX.replace("self.size * 2", "__import__('json').loads('{')")
    [line] = mark(SUITE, code).first_to_fix().finding.lines
    assert (line.place, line.text) == (
        "file, line 7, in Box.double",
        "return __import__('json').loads('{')",
    )


@pytest.mark.parametrize("base", [object, int, float, str, list, dict])
@pytest.mark.parametrize("expected", [3, 2.5, "x", [1], {"a": 1}, True, None])
def test_an_object_that_equals_everything_equals_nothing(base, expected):
    liar = type("Liar", (base,), {"__eq__": lambda self, other: True, "__hash__": None})
    assert not same(liar(), expected)


def test_students_text_stays_text():
    report = mark(SUITE, BOX.replace("= size", "= '<script>`<b>`\\x1b'"))
    assert "<script>" not in step_html(report, "box") and "<b>`" not in step_html(report, "box")


def test_a_report_survives_json():
    report = mark(SUITE, BOX.replace("* 2", "/ 0"))
    assert from_json(Report, json.loads(json.dumps(report, default=vars))) == report


@pytest.mark.parametrize(
    ("step", "needs", "says"),
    [("lid", (), "no step 'lid'"), ("box", "nothing", "unknown"), ("box", "extra", "each other")],
)
def test_a_faulty_check_is_refused(step, needs, says):
    def extra(student):
        """Is never run."""

    with pytest.raises(CardclassError, match=says):
        SUITE.with_checks([check(step, needs=needs)(extra)])


@pytest.mark.parametrize(
    ("got", "expected", "loosely", "strictly"),
    [
        (0.1 + 0.2, 0.3, True, True),
        (sum([0.1] * 10), 1, True, True),
        (0.1 + 0.2 - 0.3, 0, True, True),
        ({"a": [1.1 * 3]}, {"a": [3.3]}, True, True),
        (1_000_000_000.01, 1_000_000_000.0, False, False),
        (10**15 + 1, 10**15, False, False),
        (10**400, 0.5, False, False),
        (float("nan"), 0.5, False, False),
        ((1, 2), [1, 2], True, False),
        ({"a": [(1, 2)]}, {"a": [[1, 2]]}, True, False),
        ([1, 2], (1, 2), True, False),
    ],
)
def test_floats_may_be_off_by_rounding_and_a_tuple_can_be_refused(got, expected, loosely, strictly):
    assert (same(got, expected), same(got, expected, strict=True)) == (loosely, strictly)


@pytest.mark.parametrize("empty", ["[]", "{}", "set()"])
def test_objects_must_not_share_a_list_dict_or_set(empty):
    def own(student):
        """Each box has its own."""
        expect_own_list(student, "Box()", "things")

    suite = Suite(SUITE.assignment).with_checks([check("box")(own)])
    right = f"class Box:\n    def __init__(self):\n        self.things = {empty}"
    assert mark(suite, right).all_passed
    for shared in (
        f"class Box:\n    things = {empty}",
        right.replace(empty, "t").replace("(self)", f"(self, t={empty})"),
    ):
        assert mark(suite, shared).results[0].finding.mistake == "One list shared by all objects"
