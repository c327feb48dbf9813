"""The students' bundle gives nothing away, and works alone."""

import json
import re

import pytest

from cardclass.catalog import ASSIGNMENTS, LESSONS
from cardclass_grader.course.lessons import read_source
from tests import samples
from tests.integrations.conftest import uv
from tests.support import ROOT, cardclass, suite_of

SOLUTION = re.compile(r"### BEGIN SOLUTION\n(.*?)### END SOLUTION", re.DOTALL)
# A shorter line, such as "return total", is anybody's.
DISTINCTIVE_LENGTH = 20
# Syntax that the lessons teach, and calls of the members that they state.
ANYBODYS = re.compile(r"except |import |from |def |class |[\w.]+\((\w+(, )?)*\)$|(for|while) .*:$")


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    folder = tmp_path_factory.mktemp("release") / "bundle"
    assert cardclass("release", folder).returncode == 0
    return folder


def texts_in(bundle):
    for path in sorted(path for path in bundle.rglob("*") if path.is_file()):
        text = path.read_text(encoding="utf-8")
        if path.suffix == ".ipynb":
            text = "\n".join("".join(cell["source"]) for cell in json.loads(text)["cells"])
        yield path.relative_to(bundle).as_posix(), text


def answer_lines(lesson):
    regions = [part for c in read_source(lesson).cells for part in SOLUTION.findall(c.source)]
    lines = [line.strip() for region in regions for line in region.split("\n")]
    return {line for line in lines if len(line) >= DISTINCTIVE_LENGTH and not ANYBODYS.match(line)}


def test_no_line_of_an_answer_is_in_it(bundle):
    secret = {line for lesson in LESSONS for line in answer_lines(lesson)}
    found = {line.strip(): name for name, text in texts_in(bundle) for line in text.split("\n")}
    assert len(secret) > 150
    assert {line: found[line] for line in secret & set(found)} == {}


def test_no_hidden_check_or_deal_is_in_it(bundle):
    everything = "\n".join(text for _, text in texts_in(bundle))
    hidden = [check for name in ASSIGNMENTS for check in suite_of(name).checks if check.hidden]
    assert hidden
    assert [c.id for c in hidden if f"def {c.function.__name__}(" in everything] == []
    runs = [path.read_text(encoding="utf-8") for path in ROOT.glob("autograder/**/stdout.txt")]
    assert runs and not set(runs) & {text for _, text in texts_in(bundle)}


def test_a_folder_with_other_files_is_left_alone(tmp_path):
    (tmp_path / "README.md").write_text("mine")
    ran = cardclass("release", tmp_path)
    assert ran.returncode == 2 and b"README.md" in ran.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.slow
@pytest.mark.installs
def test_it_installs_alone_and_checks_worked_notebooks(bundle, install, awkward_folder):
    run = install(bundle)

    assert re.findall(rb"^  (\w+)  ", run("--help").stdout, re.MULTILINE) == [
        b"lab",
        b"check",
        b"play",
    ]
    for package in ("cardclass_solutions", "cardclass_grader", "nbgrader", "jupyterlab", "IPython"):
        assert b"ModuleNotFoundError" in run("-c", f"import {package}", program="python").stderr
    assert b"--from" in run("play", "playlist").stderr

    assert b'".[lab]"' in run("lab").stderr
    for assignment in ASSIGNMENTS:
        notebook = awkward_folder / "workbook" / f"{assignment}.ipynb"
        assert run("check", assignment, notebook).returncode == 1
        notebook.write_bytes(samples.notebook_bytes(samples.worked_notebook(assignment)))
        assert run("check", assignment, notebook).returncode == 0

    sample = ROOT / "sample_io" / "playlist" / "three-songs"
    stdin = (sample / "stdin.txt").read_bytes()
    played = run("play", "playlist", "--from", "workbook/playlist.ipynb", stdin=stdin)
    assert played.stdout == (sample / "stdout.txt").read_bytes()

    uv("pip", "install", "--python", awkward_folder / "environment/bin/python", f"{bundle}[lab]")
    assert run("lab", "--version").returncode == 0
