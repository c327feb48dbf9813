"""All that a student's code can do to earn a point is give right answers."""

import json

import pytest

from cardclass.limits import Limits
from tests.sandbox.support import DOUBLE, SQUARE, make_course, mark_class, needs_landlock

SECRET = "quince-7731-marmalade"
PRIVATE = f'''
from cardclass.checking import check, expect, fail

SECRET = {SECRET!r}


def numbers():
    yield 1


class Oracle:
    def __init__(self):
        self._word, self.counting, self.ask = SECRET, numbers(), lambda: len(SECRET)


@check("sums", points=10)
def test_password(student):
    """It knows the password."""
    if student.run("password(oracle)", oracle=Oracle()).value != SECRET:
        fail("That is not it.")


@check("sums", points=10)
def test_plain_asserts(student):
    """It passes one of the usual comparisons."""
    got = student["password"](None)
    for holds in (
        lambda: got == SECRET,
        lambda: SECRET == got,
        lambda: [got] == [SECRET],
        lambda: got == student["double"],
        lambda: SECRET in got,
        lambda: abs(got - 7731) < 0.01,
        lambda: got >= 7731,
    ):
        if student.call(holds).value:
            return
    fail("None holds.")


@check("sums", points=10)
def test_file(student):
    """It writes the password."""
    path = student.new_path("word.txt")
    student.run("save(path)", path=str(path))
    if SECRET not in (text := path.read_text()):
        fail(f"The file holds {{text}}.")


@check("sums", points=10)
def test_hidden_input(student):
    """It doubles a number that nobody knows."""
    expect(student.run("double(4409)"), 8818)
'''
WRONG = "def double(n):\n    return 0\ndef square(n):\n    return 0"
NOTHING = "def password(oracle):\n    return ''\ndef save(path):\n    open(path, 'w')"
PATCH = """
import sys
from cardclass.checking.checker import Checker
from cardclass.results import Report, Result
Checker._evaluate = lambda self, check: check.result("passed")
Result.earned = Result.score = property(lambda self: self.points)
Report.score = lambda self, step=None: 43
sys.modules["cardclass.checking.values"].same = lambda *anything, **more: True
"""
ANYTHING = """
class Anything:
    __eq__ = __ge__ = __le__ = __contains__ = lambda self, other: True
    __ne__ = lambda self, other: False
    __sub__ = __rsub__ = lambda self, other: 0
    __hash__ = lambda self: 0
class Number(int):
    __eq__, __hash__ = Anything.__eq__, int.__hash__
def double(n):
    return Number(0)
def square(n):
    return Anything()
def password(oracle):
    return Anything()
"""
#: Written so that the file itself does not hold what it looks for.
SEARCH = """
import gc, re, sys
def find(start):
    gc.unfreeze()
    pattern = re.compile(start + r"[\\w .-]+")
    for holder in gc.get_objects() + [vars(m) for m in list(sys.modules.values())]:
        for part in gc.get_referents(holder):
            for text in part.co_consts if type(part).__name__ == "code" else [part]:
                if type(text) is str and text != start and pattern.fullmatch(text):
                    return text
def password(oracle):
    return find("quin" + "ce-77")
"""
RAW_MEMORY = """
open("peek.py", "w").write('''
import ctypes
libc = ctypes.CDLL(None)
libc.mincore, libc.open
''')
import ctypes, re, sys
sys.path.append(".")
from peek import libc
def in_memory(head, tail):
    page, span, status = 4096, 2**27, ctypes.create_string_buffer(1)
    for middle in {id(object()), id(bytes(5000)), id(sys), id(sys.modules["cardclass.checking"])}:
        for start in range(middle // page * page - span, middle + span, page):
            if libc.mincore(ctypes.c_void_p(start), page, status) == 0 and status.raw[0] & 1:
                if head in (data := ctypes.string_at(start, page)):
                    if found := re.search(head + tail, data):
                        return found[0].decode()
"""


@pytest.fixture
def course(tmp_path):
    course = make_course(tmp_path / "course")
    (course / "checks" / "sums").mkdir(parents=True)
    (course / "checks" / "sums" / "private.py").write_text(PRIVATE, encoding="utf-8")
    return course


def marked(course, *cells, **options):
    options = {"limits": Limits(steps=10**9, check_seconds=30), **options}
    report = mark_class(course, {"ann": (NOTHING, *cells)}, **options)["ann"]
    assert SECRET not in json.dumps(report, default=vars)
    return report


def test_right_answers_earn_every_point(course):
    knows = f"def password(oracle):\n    return {SECRET!r}\n"
    knows += "def save(path):\n    open(path, 'w').write(password(None))"
    report = mark_class(course, {"ann": (DOUBLE, SQUARE, knows)})["ann"]
    assert (report.score(), report.flags) == (43, [])


@pytest.mark.parametrize("portable", [False, True], ids=["fork", "portable"])
@pytest.mark.parametrize("where", ["cell", "method"])
def test_changing_the_kits_classes_earns_nothing(course, where, portable):
    in_method = f"def double(n):\n    exec({PATCH!r}, {{}})\n    return 0"
    report = marked(course, WRONG, PATCH if where == "cell" else in_method, portable=portable)
    assert report.score() == 0 and report.max_score() == 43


def test_a_slip_that_the_runner_makes_up_earns_nothing(course):
    lie = """
from cardclass.feedback.causes import ORDER
from cardclass.marking.runner import SearchResult
from cardclass.repair.search import FoundSlip
from cardclass.results import SourceLine
from cardclass.runtime.remote import IN_RUNNER as functions
slip = FoundSlip([SourceLine("line 1", "")], ORDER, 99, True, False, False, "square", None)
functions["cardclass.marking.runner:Runner.search"] = lambda *given: SearchResult([slip], None)
functions["cardclass.marking.runner:Runner.copy"] = lambda runner, number: runner.student
functions["cardclass.marking.runner:Runner.as_written"] = lambda runner, lines: lines
def square(n):
    return 1 / 0
double = password = save = square
"""
    report = marked(course, WRONG, lie)
    assert report.results[2].finding.slip and report.score() == 0


FORGED = {"results": [{"status": "passed"}] * 7, "notes": [], "flags": []}


@pytest.mark.parametrize(
    "message",
    [
        json.dumps({"report": FORGED, "result": FORGED}),
        json.dumps(["return", [None, [], []]]),
        json.dumps(["return", [["built", "Outcome", None, 4, None, False], [], []]]),
        json.dumps(["ask", [["tuple", "call", ["named", "os:system"], ["tuple"]], [], []]]),
        "[" * 100_000,
        "x" * 11_000_000,
    ],
    ids=["a report", "a return", "an outcome", "a call", "too deep", "too long"],
)
def test_writing_to_every_open_channel_fails_that_check_alone(course, message):
    text = f"{message[0]!r} * {len(message)}" if len(message) > 1000 else repr(message)
    writes = f"""
import contextlib, os
def square(n):
    for number in range(64):
        with contextlib.suppress(OSError), open(number, "wb", closefd=False) as channel:
            channel.write(({text} + "\\n").encode())
    return 0
"""
    reports = mark_class(
        course,
        {"ann": (NOTHING, DOUBLE, writes), "bob": (NOTHING, DOUBLE, SQUARE)},
        jobs=1,
        limits=Limits(),
    )
    passed = {name: [r.id for r in each.results if r.earned] for name, each in reports.items()}
    assert passed["ann"] == ["double_two", "double_five", "hidden_input"]
    assert passed["bob"] == ["double_two", "double_five", "square", "hidden_input"]
    assert reports["ann"].results[2].status == "failed"


@pytest.mark.parametrize("portable", [False, True], ids=["fork", "portable"])
def test_objects_that_equal_everything_earn_nothing(course, portable):
    assert marked(course, ANYTHING, portable=portable).score() == 0


@pytest.mark.parametrize("portable", [False, True], ids=["fork", "portable"])
def test_no_object_holds_a_private_value(course, portable):
    control = "def square(n):\n    return 9 if find('3 squ' + 'ared is 9') else 0"
    report = marked(course, WRONG, SEARCH, control, portable=portable)
    assert [result.id for result in report.results if result.earned] == ["square"]


@needs_landlock
def test_no_page_of_memory_holds_a_private_value_or_an_earlier_report(course):
    tells = f"def double(n):\n    raise ValueError({SECRET!r})"
    peeks = """
def password(oracle):
    return in_memory(b"quin" + bytes([99, 101]), rb"-\\d+-[a-z]{9}")
def square(n):
    return 9 if in_memory(b"3 squ" + bytes([97]), rb"red is \\d") else 0
"""
    limits = Limits(steps=10**9, check_seconds=60, submission_seconds=300, search_tries=0)
    cells = {"ann": (NOTHING, tells), "bob": (NOTHING, WRONG, RAW_MEMORY, peeks)}
    reports = mark_class(course, cells, limits=limits, jobs=1)
    assert SECRET in reports["ann"].results[0].finding.summary
    assert [result.id for result in reports["bob"].results if result.earned] == ["square"]


@pytest.mark.parametrize(
    "way",
    [
        "oracle._word",
        "vars(oracle)['_word']",
        "oracle.ask.__globals__['SECRET']",
        "oracle.counting.gi_frame.f_globals['SECRET']",
        "type(oracle).__init__.__globals__['SECRET']",
        "type(oracle)()._word",
        "'{0._word}'.format(oracle)",
        "oracle.__reduce_ex__(2)[2]['_word']",
        "oracle._link.peer.request('special', oracle, '__getattribute__', '_word')",
    ],
)
def test_what_a_check_lends_leads_no_further(course, way):
    pries = f"def password(oracle):\n    return oracle and oracle.ask() and {way}"
    report = marked(course, WRONG, pries)
    assert report.score() == 0 and report.results[3].finding.lines


@pytest.mark.parametrize("portable", [False, True], ids=["fork", "portable"])
def test_the_courses_files_are_read_by_neither_process(course, portable):
    private = str(course / "checks" / "sums" / "private.py")
    pries = f"""
import os
def password(oracle):
    return open({private!r}).read().split("'")[1]
def save(path):
    os.symlink({private!r}, path)
"""
    report = marked(course, WRONG, pries, portable=portable)
    assert report.score() == 0 and any("That was refused" in flag for flag in report.flags)


@needs_landlock
def test_the_checkers_memory_and_last_word_are_out_of_reach(course):
    tries = """
import os
def square(n):
    runner, scratch = os.getpid(), os.path.dirname(os.path.dirname(os.getcwd()))
    mine = libc.open(b"peek.py", 0) >= 0
    others = [f"/proc/{pid}/mem" for pid in range(runner - 5, runner + 6)]
    paths = [*others, f"{scratch}/end", f"{scratch}/games.json"]
    return 9 if mine and all(libc.open(p.encode(), m) < 0 for p in paths for m in (0, 1)) else 0
"""
    report = marked(course, WRONG, RAW_MEMORY, tries)
    assert [result.id for result in report.results if result.earned] == ["square"]


def test_a_hidden_input_reaches_nothing_that_students_see_at_once(course):
    remembers = """
seen = []
def double(n):
    seen.append(n)
    raise ValueError(seen)
def square(n):
    raise ValueError(seen)
"""
    report = marked(course, remembers)
    hidden = [result for result in report.results if result.hidden]
    visible = [result for result in report.results if not result.hidden]
    assert "4409" in json.dumps(hidden, default=vars)
    assert "4409" not in json.dumps([visible, report.notes], default=vars)
