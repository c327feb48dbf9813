"""A notebook and a file of plain pytest tests are an assignment."""

import json
import shutil

import pytest

from cardclass.errors import CardclassError
from cardclass.feedback.display.text import result_text
from cardclass.limits import Limits
from cardclass.marking.files import mark_submission
from cardclass.runtime.reader import read_submission
from cardclass_grader.course.suites import full_suite
from cardclass_grader.grading import prepare
from cardclass_grader.sandbox.pool import mark_each
from tests.grading.support import lesson_of, write_files
from tests.support import ROOT, cardclass
from tools.benchmarks.grading import read_marks

EXAMPLE = ROOT / "docs" / "examples" / "plain"
MORE = """
RATE = 2
def greet():
    print("Hello,", input("Name? "))
def save(garage, path="cars.txt"):
    with open(path, "w") as file:
        file.write(" ".join(car.plate for car in garage.cars))
def doubled(number):
    return RATE * number
def cheapest(fees):
    return min(fees)
"""
CONFTEST = """
import pytest
from garage import Car, Garage

@pytest.fixture(scope="module")
def parked():
    garage = Garage(2)
    garage.park(Car("A 1"))
    yield garage
"""
SHARED = """
import pytest
from garage import Garage

@pytest.fixture
def empty():
    return Garage(spaces=0)
"""
HIDDEN = """
import io
from unittest import mock

import garage
import pytest
from garage import *

from cardclass.checking import check, expect

VAN = Van("V 1")

def test_conversation(monkeypatch, capsys):
    monkeypatch.setattr("builtins.input", lambda prompt="": "Ann")
    greet()
    assert capsys.readouterr().out == "Hello, Ann\\n"

def test_mock(capsys):
    with mock.patch("builtins.input", side_effect=["Bob"]):
        garage.greet()
    assert "Bob" in capsys.readouterr().out

def test_stdin(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("Cy\\n"))
    greet()
    assert capsys.readouterr().out.startswith("Name? ")

def test_property(empty):
    with mock.patch.object(Car, "rate", new_callable=mock.PropertyMock, return_value=1):
        assert Car("A 1").fee(2) == 2 and "A 1" not in empty

def test_file(parked, tmp_path, monkeypatch):
    save(parked, tmp_path / "out.txt")
    monkeypatch.chdir(tmp_path)
    save(parked)
    assert (tmp_path / "out.txt").read_text() == "A 1" == (tmp_path / "cars.txt").read_text()

def test_constant(monkeypatch):
    monkeypatch.setattr(garage, "RATE", 3)
    assert doubled(2) == 6

def test_constant_is_back():
    assert doubled(2) == 4

class TestFees:
    @pytest.mark.parametrize("cars", [[Car("A 1"), VAN]])
    def test_cheapest(self, cars):
        fee = cheapest([car.fee(2) for car in cars])
        assert fee == 5

    def test_message(self, parked):
        parked.park(VAN)
        with pytest.raises(GarageFull, match="no space"):
            parked.park(VAN)

def test_with_the_kits_calls(student):
    expect(student.run("doubled(1)"), 2)

@check("tests")
def test_declared(student):
    '''`pytest.raises` works in a check too.'''
    with pytest.raises(ValueError):
        cheapest([])
"""
POINTS = 6 + 11
#: An edit of the right answer, the tests that it fails, and words of the first failure.
WRONG = {
    "rate": ("rate = 4", "rate = 3", ["test_fee_for_three_hours[Van-12]"], "gave 9, expected 12"),
    "base": ("Van(Car)", "Van(Car.__base__)", None, "Van() takes no arguments"),
    "raise": ("raise GarageFull(", "print(", ["test_full", "test_message"], "DID NOT RAISE"),
    "none": ("return min(fees)", "min(fees or [0])", ["declared", "test_cheapest[cars0]"], "NOT"),
    "print": ('"Hello,"', '"Hi,"', ["test_conversation"], "gave 'Hi, Ann\\n'"),
    "made": ("self, spaces", "self, size, spaces", None, "missing 1 required"),
    "missing": ("def save(", "def keep(", ["test_file"], "`save` is not written yet"),
}


def make_course(folder, hidden=HIDDEN):
    course = shutil.copytree(EXAMPLE, folder / "course")
    lesson = course / "source" / "garage" / "garage.ipynb"
    notebook = json.loads(lesson.read_text(encoding="utf-8"))
    notebook["cells"][1]["source"].insert(1, MORE)
    notebook["cells"][1]["source"].insert(-1, "Garage.__contains__ = lambda self, plate: False\n")
    lesson.write_text(json.dumps(notebook), encoding="utf-8")
    (private := course / "checks" / "garage").mkdir(parents=True)
    (private / "test_garage.py").write_text(hidden, encoding="utf-8")
    (lesson.with_name("conftest.py")).write_text(SHARED, encoding="utf-8")
    (private / "conftest.py").write_text(CONFTEST, encoding="utf-8")
    return course


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = make_course(tmp_path_factory.mktemp("plain"))
    assert prepare.init(course, ["garage"]) == {"garage": []}
    return course


@pytest.fixture(scope="module")
def work(course):
    right = (course / "source" / "garage" / "garage.ipynb").read_text(encoding="utf-8")
    (folder := course.with_name("work")).mkdir()
    (folder / "right.ipynb").write_text(right, encoding="utf-8")
    for name, (old, new, *_) in WRONG.items():
        old, new = (json.dumps(text)[1:-1] for text in (old, new))
        assert old in right
        (folder / f"{name}.ipynb").write_text(right.replace(old, new), encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def reports(course, work):
    files = [(path.stem, path) for path in work.iterdir()]
    return dict(mark_each("garage", course, files, limits=Limits(), jobs=1))


def test_right_work_passes_every_test_and_each_has_its_points(reports):
    report = reports["right"]
    assert (report.score(), report.max_score(), report.flags) == (POINTS, POINTS, [])
    assert [(r.claim, r.points) for r in report.results if not r.hidden] == [
        ("Fee for three hours. [Car-7.5]", 1),
        ("Fee for three hours. [Van-12]", 1),
        ("A van is a car.", 1),
        ("A full garage turns a car away.", 3),
    ]


@pytest.mark.parametrize("name", WRONG)
def test_wrong_work_fails_the_same_in_one_process_and_in_two(course, work, reports, name):
    *_, failing, words = WRONG[name]
    lost = [result for result in reports[name].results if result.status != "passed"]
    assert words in result_text(reports[name].first_to_fix()) and not reports[name].flags
    assert failing in (None, [result.id.rpartition("::")[2] for result in lost])
    together = mark_submission(
        full_suite("garage", course), read_submission(work / f"{name}.ipynb")
    )
    assert together == reports[name]


def test_a_failure_shows_the_test_and_the_faulty_line(reports):
    visible = reports["rate"].first_to_fix().finding
    (hidden,) = (r.finding for r in reports["none"].results if "cheapest" in r.id)
    assert visible.tried == "kind = Van\nkind('A 1').fee(3)"
    assert visible.slip and visible.lines[0].text == "rate = 3"
    assert hidden.lines[-1].text == "min(fees or [0])"


def test_an_error_in_a_fixture_shows_the_fixture(reports):
    assert reports["made"].first_to_fix().finding.tried == "return Garage(spaces=1)"


def test_students_get_the_visible_tests_and_a_cell_that_runs_them(course, work):
    released = course / "release" / "garage"
    assert "cardclass.check(" in (released / "garage.ipynb").read_text(encoding="utf-8")
    assert not list(course.rglob("__pycache__"))
    shutil.copy(work / "rate.ipynb", released / "mine.ipynb")
    checked = cardclass("check", "garage", released / "mine.ipynb")
    (released / "mine.ipynb").unlink()
    assert checked.returncode == 1 and b"5 of 6" in checked.stdout


@pytest.mark.slow
def test_grade_needs_no_init_and_no_visible_test(tmp_path, work):
    course = make_course(tmp_path)
    (course / "source" / "garage" / "test_garage.py").unlink()
    graded = cardclass("grade", "garage", work, "--course", course)
    assert graded.returncode == 0, graded.stderr
    marks = read_marks(course / "grades" / "garage.csv", "student")
    assert (marks["right"], marks["print"]) == (11, 10)


@pytest.mark.parametrize(
    ("test", "words"),
    [
        ("@pytest.mark.skip\ndef test_it(): pass", "test_it cannot be a check: it is marked skip"),
        ("pytestmark = pytest.mark.xfail\ndef test_it(): pass", "it is marked xfail"),
        ("def test_it(capfd): pass", "test_it cannot be a check: capfd"),
        ("async def test_it(): pass", "test_it cannot be a check: it is async"),
        ("class Fake(Car): pass", "line 3: A test cannot inherit from the student's Car"),
        ("@pytest.mark.parametrize('a', [1])\ndef test_it(): pass", "uses no argument 'a'"),
        ("class TestIt:\n    def __init__(self): pass\n    def test_it(self): pass", "line 5: py"),
        ("def test_it(): pass\ndef test_it(): pass", "line 3: pytest would not run test_it"),
        ("import unittest\nclass It(unittest.TestCase):\n    def test_it(self): pass", "unittest"),
    ],
)
def test_what_cannot_be_a_check_is_refused_by_name(tmp_path, test, words):
    course = make_course(tmp_path, f"import pytest\nfrom garage import Car\n{test}")
    with pytest.raises(CardclassError, match=words):
        prepare.init(course, ["garage"])


def test_a_test_that_turns_out_not_to_run_is_named(tmp_path):
    tests = """
import pytest
from garage import Car
def test_skips():
    pytest.skip()
def test_fixture(nowhere):
    pass
def test_inherits():
    class Fake(Car):
        pass
"""
    warnings = prepare.init(make_course(tmp_path, tests), ["garage"])["garage"]
    words = ["skips itself", "no fixture called nowhere", "Fake can inherit"]
    assert [said in warning for said, warning in zip(words, warnings, strict=True)] == [True] * 3


def test_a_plain_nbgrader_assignment_with_tests_of_its_own_is_left_alone(tmp_path):
    course = shutil.copytree(EXAMPLE, tmp_path / "course")
    (course / "source" / "garage" / "garage.py").touch()
    assert "garage" not in prepare.init(course, ["playlist"])
    assert not list(course.glob("source/garage/*_checks.py"))


def test_so_is_one_that_has_test_cells_and_hands_out_a_file_of_tests(tmp_path):
    lesson = lesson_of("def half(n):\n    return n / 2", "assert half(4) == 2", "half")
    tests = "from quiz import half\ndef test_it():\n    assert half(4) == 2"
    folder = write_files(tmp_path / "source/quiz", {"quiz.ipynb": lesson, "test_quiz.py": tests})
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert "quiz" not in prepare.init(tmp_path, ["playlist"])
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_an_assignment_may_have_the_name_of_one_of_pythons_modules(tmp_path):
    answer = "### BEGIN SOLUTION\ndef half(n):\n    return n / 2\n### END SOLUTION"
    lesson = lesson_of(answer, "", "half")
    del lesson["cells"][1:]
    tests = "from fractions import Fraction, half\ndef test_it(): assert half(1) == Fraction(1, 2)"
    write_files(tmp_path / "source/fractions", {"fractions.ipynb": lesson, "test_it.py": tests})
    work = write_files(tmp_path / "work", {"ann.py": answer})
    graded = cardclass("grade", "fractions", work, "--course", tmp_path)
    assert read_marks(tmp_path / "grades/fractions.csv", "student") == {"ann": 1}, graded.stderr
