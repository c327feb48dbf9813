"""A course's own assignment gets all that the kit's have. The manual's example is the subject."""

import json
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from cardclass import catalog
from cardclass.commands import workbook
from cardclass.tables.table import Table
from tests.grading.support import feedback, scores, sheet, write_files
from tests.support import ROOT, cardclass
from tests.tables.support import play, run_cell

EXAMPLES = ROOT / "docs" / "examples"
WORKED = (EXAMPLES / "source/bank/bank.ipynb").read_text(encoding="utf-8")
HEADER = "from cardclass.checking import check, expect\n"


@pytest.fixture(scope="module")
def ready(tmp_path_factory):
    course = shutil.copytree(EXAMPLES, tmp_path_factory.mktemp("own") / "course")
    ran = cardclass("init", course, "bank")
    assert ran.returncode == 0 and b"source notebook" not in ran.stdout
    assert (course / "source/bank/bank.ipynb").read_text(encoding="utf-8") == WORKED
    return course


@pytest.fixture
def course(ready, tmp_path):
    return shutil.copytree(ready, tmp_path / "course")


def grade(course, **work):
    files = {f"submitted/{name}/bank/bank.ipynb": text for name, text in work.items()}
    ran = cardclass("grade", "bank", "--course", write_files(course, files))
    assert ran.returncode == 0, ran.stderr
    return ran.stdout.decode()


def test_it_is_graded_and_exported_and_one_slip_costs_once(course, tmp_path):
    untouched = (course / "release/bank/bank.ipynb").read_text(encoding="utf-8")
    assert "balance +=" not in untouched
    slips = {
        "init": WORKED.replace("__init__(self, owner", "_init_(self, owner"),
        "self": WORKED.replace("self.balance = 0", "balance = 0"),
        "name": WORKED.replace("class Account", "class account"),
        "deposit": WORKED.replace("+= amount", "= amount"),
    }
    grade(course, right=WORKED, untouched=untouched, **slips)
    earned = {"init": 46, "self": 46, "name": 45, "deposit": 46}
    assert scores(course, "bank") == {"right": 50, "untouched": 0, **earned}
    assert {row["status"] for row in sheet(course, "bank").values()} == {"graded"}
    assert "waits for" in feedback(course, "bank", "init")

    (tmp_path / "lms.csv").write_text("Username,Bank [Total Pts: 25 Score] |1\nright,\ninit,\n")
    export = ["export", "bank", "--course", course, "--to", "blackboard", "--sheet", "lms.csv"]
    assert cardclass(*export, "--out", "upload.csv", cwd=tmp_path).returncode == 0
    assert (tmp_path / "upload.csv").read_text().split("\n")[1:3] == ["right,25", "init,23"]
    (course / "cardclass.toml").write_text("[assignments.bank.points]\ndeposit = 5\n")
    said = cardclass(*export, "--out", "upload.csv", cwd=tmp_path).stdout
    assert b"right rose from 50 to 51: the settings changed" in said


def test_play_records_its_runs_and_plays_a_students_copy(course):
    for run in course.glob("source/bank/sample_io/bank/*"):
        recorded = (run / "stdout.txt").read_bytes()
        (run / "stdout.txt").write_bytes(b"")  # as the shell's > leaves it
        played = cardclass(
            "play", "bank", "--course", course, stdin=(run / "stdin.txt").read_bytes()
        )
        assert played.stdout == recorded
    assert b"not written yet" in cardclass("play", "bank", cwd=course / "release/bank").stderr


def test_its_program_has_a_table(course):
    code = "\n".join(
        "".join(c["source"]) for c in json.loads(WORKED)["cells"] if "answer" in c["id"]
    )
    table = Table(catalog.find_game("bank", course / "release/bank"), run_cell(code))
    text = play(table, *[("answer", typed) for typed in ("d", "<b>Ann", "20", "l", "q")])
    assert "<b>Ann has 20.00" in text and "The program has ended." in text
    table.undo()
    assert table.screen.question.startswith("Deposit (d)")


def test_lab_gives_a_fresh_copy(course):
    folder = course / "release/bank"
    untouched = (folder / "bank.ipynb").read_bytes()
    (folder / "bank.ipynb").write_text("my work")
    assert cardclass("lab", folder, "--fresh", "bank", "--version").returncode == 0
    assert workbook.fresh_copy(folder.parent, "bank").name == "bank-fresh-2.ipynb"
    notebooks = {path.name: path.read_bytes() for path in folder.glob("*.ipynb")}
    fresh = dict.fromkeys(["bank-fresh.ipynb", "bank-fresh-2.ipynb"], untouched)
    assert notebooks == {"bank.ipynb": b"my work", **fresh}


def test_a_package_carries_its_own_switch_file_and_table(tmp_path):
    files = {
        "echo_checks/__init__.py": """
from cardclass.checking import Assignment, Program, Step
PROGRAM = Program(
    "echo", "echo", [], lambda names, setup: [setup.switches["loud"], setup.files["log"]],
    switches={"loud": "Loud"}, files={"log": "log.txt"},
)
ASSIGNMENT = Assignment("echo", "Echo", [Step("echo", "Echo", ["echo"])], [PROGRAM])
""",
        "echo_checks/test_echo.py": HEADER
        + "@check('echo')\ndef test_quiet(student):\n    'Quiet.'\n"
        + "    assert student.run('echo(False, 1)').printed == 'hush'\n",
        "echo_checks/table.py": """
from cardclass.tables import Game, Screen, talk
from . import PROGRAM
class EchoGame(Game):
    program, controls = PROGRAM, ()
    def play(self, student, setup, moves):
        return Screen(self.draw("echo", said=talk(self, student, setup, (), []).lines[0].text))
""",
        "echo_checks/echo.html": "<i>{{ said }}</i>",
        "echo.py": "def echo(loud, log):\n    print('HI' if loud else 'hi', log)",
    }
    write_files(tmp_path, files)
    options = ["--from", tmp_path / "echo.py", "--no-loud", "--log", "x"]
    assert cardclass("play", "echo", *options).stdout == b"hi x\n"
    checked = cardclass("check", "echo", tmp_path / "echo.py").stdout
    assert b"gave 'hi 1\\n', expected 'hush'" in checked
    table = Table(catalog.find_game("echo", tmp_path), run_cell(files["echo.py"]))
    assert table.screen.picture == "<i>HI log.txt</i>"
    table.switch(["loud"])
    assert table.screen.picture == "<i>hi log.txt</i>"
    assert not list(tmp_path.rglob("__pycache__"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("expect(student.run('Bank().total()'), nothing)", "NameError"),
        ("student.run('Bank().total()').vaule", "AttributeError"),
        ("expect(student.run('Bank().total()'), 1)", "gave 0, expected 1"),
        ("student.run('Bnak()')", "Bnak"),
        ("student['Till']", "Till"),
    ],
)
def test_a_check_that_the_source_fails_is_named_and_blames_nobody(course, body, cause):
    ours = f"{HEADER}@check('bank')\ndef test_ours(student):\n    'A claim.'\n    {body}\n"
    write_files(course, {"checks/bank/ours.py": ours})
    for said in (cardclass("init", course, "bank").stdout.decode(), grade(course, ann=WORKED)):
        (line,) = [line for line in said.splitlines() if "source notebook fails" in line]
        assert "the check ours." in line and cause in line
    row = sheet(course, "bank")["ann"]
    assert row["status"] == "review" and "check ours is faulty" in row["note"]
    assert "says nothing about your code" in feedback(course, "bank", "ann")
    (course / "checks/bank/ours.py").unlink()
    grade(course)
    assert sheet(course, "bank")["ann"]["status"] == "graded"


@pytest.mark.slow
def test_a_check_that_breaks_only_on_some_work_means_review_for_that_work(course):
    ours = f"""{HEADER}
@check("bank")
def test_ours(student):
    "A claim."
    if not isinstance(student["Bank"]().total(), int):
        fail("not imported")
"""
    write_files(course, {"checks/bank/ours.py": ours})
    work = {"odd": WORKED.replace("return sum(", "return 0.0 + sum("), "ann": WORKED}
    said = grade(course, **work, lacks=WORKED.replace("def total", "def size"))
    assert "source notebook fails" not in said
    rows = sheet(course, "bank")
    assert [rows[name]["status"] for name in ("ann", "lacks", "odd")] == [
        "graded",
        "graded",
        "review",
    ]
    assert "NameError" in rows["odd"]["note"] and "ours.py, line 7" in rows["odd"]["note"]


@pytest.mark.slow
def test_pytest_runs_hidden_and_private_checks_with_its_own_options(course, tmp_path):
    broken = f"{HEADER}@check('menu')\ndef test_ours(student):\n    'A claim.'\n    nothing\n"
    slip = WORKED.replace("self.balance -= amount", "self.balance -= amount - 1")
    write_files(course, {"checks/bank/ours.py": broken, "release/bank/bank.ipynb": slip})

    def run(*options):
        request = ["--cardclass", "bank=bank.ipynb", f"--junitxml={tmp_path / 'out.xml'}"]
        command = [sys.executable, "-m", "pytest", *request, *options]
        ran = subprocess.run(command, cwd=course / "release/bank", capture_output=True, text=True)
        cases = ElementTree.parse(tmp_path / "out.xml").iter("testcase")
        return {case.get("name"): [part.tag for part in case] for case in cases}, ran.stdout

    assert "whole_balance" not in run()[0]
    everything = f"--cardclass-course={course}"
    cases, said = run(everything, "-k", "hidden")
    assert cases == {
        "whole_balance": ["failure"],
        "refusal_pays_nobody": ["skipped"],
        "ours": ["error"],
    }
    assert "gave 1, expected 0" in said
    assert list(run(everything, "-x")[0]) == ["new_account", "deposit", "withdraw"]
