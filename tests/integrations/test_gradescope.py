"""The autograder's zip, in Gradescope's folder layout and run by its own two scripts."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from cardclass_grader.course.games import recorded_games
from cardclass_grader.course.suites import full_suite
from cardclass_grader.grading.pipeline import grade
from cardclass_grader.integrations.gradescope import results as gradescope_results
from cardclass_grader.integrations.gradescope.archive import write_autograder
from tests import samples
from tests.grading.support import grades_in
from tests.lms.files import write_folder
from tests.support import ROOT

PRIVATE_CHECK = '''\
from cardclass.checking import check, expect

@check("card", points=3)
def test_private_seven(student):
    """A seven counts 7."""
    expect(student.run('Card("7", "c").points()'), 7)
'''
SETTINGS = """\
time_zone = "UTC"
[assignments.blackjoker]
due = 2027-03-01
off = ["several-players"]
points.private_seven = 4.5
extensions.someone-in-particular = 2
"""
#: A test must not install anything on the machine.
APT = ("apt-get", "apt-cache", "add-apt-repository")


def stub_programs(folder, scripts):
    write_folder(folder, {name: f"#!/bin/sh\n{script}\n" for name, script in scripts.items()})
    for name in scripts:
        (folder / name).chmod(0o755)
    return folder


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    files = {"cardclass.toml": SETTINGS, "checks/blackjoker/private.py": PRIVATE_CHECK}
    return write_folder(tmp_path_factory.mktemp("course"), files)


@pytest.fixture(scope="module")
def autograder(course, tmp_path_factory):
    path = tmp_path_factory.mktemp("export") / "autograder.zip"
    write_autograder("blackjoker", course, path)
    return path


def test_the_zip_holds_no_answer_and_no_students_data(autograder):
    with zipfile.ZipFile(autograder) as archive:
        everything = b"".join(map(archive.read, archive.namelist())).decode(errors="replace")
        assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111
    given = samples.answer_code(samples.untouched_notebook("blackjoker"))
    worked = samples.answer_code(samples.worked_notebook("blackjoker"))
    answers = {line.strip() for line in worked.splitlines() if line.strip() not in given}
    # The rules' own words, and short lines such as "else:", are bound to stand in the checks.
    assert not [line for line in answers if len(line) > 45 and line in everything]
    assert "someone-in-particular" not in everything


def test_a_course_that_is_exported_first_has_games_of_its_own(course, autograder):
    with zipfile.ZipFile(autograder) as archive:
        packed = archive.read("course/games.json").decode()
    suite = full_suite("blackjoker", course)
    assert packed == recorded_games(suite, course) != recorded_games(suite, None)


def test_an_assignment_of_the_courses_own_goes_in_too(tmp_path):
    write_autograder("bank", ROOT / "docs" / "examples", tmp_path / "autograder.zip")
    shutil.unpack_archive(tmp_path / "autograder.zip", tmp_path / "source")
    lesson = ROOT / "docs" / "examples" / "source" / "bank" / "bank.ipynb"
    write_folder(tmp_path / "submission", {"mine.ipynb": lesson.read_bytes()})
    gradescope_results.main(tmp_path / "source", tmp_path / "submission", tmp_path / "results.json")
    results = json.loads((tmp_path / "results.json").read_bytes())
    assert results["score"] == 50
    assert {test["visibility"] for test in results["tests"]} == {"visible", "after_published"}


def test_the_cause_of_a_faulty_private_check_is_for_the_instructor_alone(
    autograder, tmp_path, capsys
):
    shutil.unpack_archive(autograder, tmp_path / "source")
    faulty = PRIVATE_CHECK.replace("    expect(", '    {}["private input"]\n    expect(')
    worked = samples.notebook_bytes(samples.worked_notebook("blackjoker"))
    files = {"source/course/checks/blackjoker/private.py": faulty, "submission/a.ipynb": worked}
    write_folder(tmp_path, files)
    gradescope_results.main(tmp_path / "source", tmp_path / "submission", tmp_path / "results.json")
    results = (tmp_path / "results.json").read_text("utf-8")
    assert "This check is faulty" in results and "private input" not in results
    assert "private input" in capsys.readouterr().out


def test_the_self_check_fails_where_no_file_can_be_marked(autograder, tmp_path):
    shutil.unpack_archive(autograder, tmp_path)
    gradescope_results.main(tmp_path)
    breaks_a_child = "import sys\nsys.addaudithook = None"
    write_folder(tmp_path, {"course/checks/blackjoker/more.py": breaks_a_child})
    command = [sys.executable, "-m", gradescope_results.__name__, tmp_path]
    ran = subprocess.run(command, capture_output=True, text=True)
    assert ran.returncode and "cannot run here: TypeError" in ran.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="Gradescope's scripts are for Linux")
def test_the_set_up_takes_the_newest_python_that_works(autograder, tmp_path):
    shutil.unpack_archive(autograder, tmp_path / "source")
    # Each stands in for a Python: its venv is a copy of itself, and pip fails in the newest.
    python = """case "$0 $*" in
        *"-m venv"*) mkdir -p "$4/bin"; ln -sf "$0" "$4/bin/python";;
        *"-m pip"*) [ "$(basename "$(readlink "$0")")" != python3.19 ];;
    esac"""
    offered = {"python3.19": python, "python3.18": python, "python3.17": python}
    stub_programs(tmp_path / "archive", offered)
    apt = {
        "apt-cache": f'[ -e "{tmp_path}/archive/${{2%-venv}}" ]',
        "apt-get": f'cp "{tmp_path}/archive/${{3%-venv}}" "{tmp_path}/tools"',
    }
    tools = stub_programs(tmp_path / "tools", dict.fromkeys(APT, "exit 1") | apt)
    environment = {"PATH": os.pathsep.join([str(tools), os.defpath])}
    subprocess.run(["bash", tmp_path / "source/setup.sh"], env=environment, check=True)
    assert (tmp_path / "source/venv/bin/python").readlink().name == "python3.18"


@pytest.mark.slow
@pytest.mark.installs
@pytest.mark.skipif(sys.platform != "linux", reason="Gradescope's scripts are for Linux")
def test_it_gives_the_same_marks_as_grade(course, autograder, tmp_path):
    def notebook(*mistakes):
        wrong = [samples.wrong_answers("blackjoker")[mistake] for mistake in mistakes]
        return samples.notebook_bytes(samples.worked_notebook("blackjoker", *wrong))

    blank = samples.notebook_bytes(samples.untouched_notebook("blackjoker"))
    work = write_folder(
        tmp_path / "work",
        {
            "right/blackjoker.ipynb": blank,
            "right/blackjoker (1).ipynb": notebook(),
            "slip/blackjoker.ipynb": notebook("dealer-wins-a-tie"),
            "veto/blackjoker.ipynb": notebook("plays-blackjack"),
            "pdf/blackjoker.pdf": b"%PDF-1.7",
        },
    )
    root = tmp_path / "auto grader"
    shutil.unpack_archive(autograder, root / "source")
    Path(shutil.copy(root / "source/run_autograder", root)).chmod(0o755)
    # The same Python, but not this environment: the zip must bring all that it needs.
    tools = stub_programs(tmp_path / "tools", dict.fromkeys(APT, "exit 1"))
    path = os.pathsep.join([str(tools), str(Path(sys.base_prefix, "bin")), os.defpath])
    environment = os.environ | {"PATH": path, "PIP_COMPILE": "0"}
    subprocess.run(["bash", root / "source/setup.sh"], env=environment, check=True)

    grade(course, "blackjoker", work, jobs=1)
    results = {}
    for standing in grades_in(course, "blackjoker"):
        shutil.rmtree(root / "submission", ignore_errors=True)
        shutil.copytree(work / standing.student, root / "submission")
        subprocess.run([root / "run_autograder"], cwd=root, env=environment, check=True)
        results[standing.student] = result = json.loads(
            (root / "results/results.json").read_bytes()
        )
        assert result["score"] == (standing.score or 0)
        assert sum(test["score"] for test in result["tests"]) == result["score"]

    suite, tests = full_suite("blackjoker", course), results["right"]["tests"]
    assert suite.points() == results["right"]["score"] > results["slip"]["score"] > 0
    assert results["veto"]["score"] == 0
    assert "PDF" in results["pdf"]["output"]
    assert [(test["visibility"], test["max_score"]) for test in tests] == [
        ("after_published" if check.hidden else "visible", check.points) for check in suite.checks
    ]
    assert [test["score"] for test in tests if test["name"].endswith("seven counts 7.")] == [4.5]
    assert not any("Several players" in test["name"] for test in tests)
