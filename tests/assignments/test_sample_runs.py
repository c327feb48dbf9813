"""The reference, through the real command line, prints every recorded run byte for byte."""

import shutil

import pytest

from cardclass import catalog
from cardclass.assignment import flag_of
from cardclass.checking.transcripts.runs import read_run
from tests.support import ROOT, cardclass

HIDDEN = ROOT / "autograder" / "cardclass_grader" / "hidden"
RUNS = [*sorted(ROOT.glob("sample_io/*/*/")), *sorted(HIDDEN.glob("*/sample_io/*/*/"))]


def run_name(folder):
    return f"{'hidden-' * (HIDDEN in folder.parents)}{folder.parent.name}-{folder.name}"


@pytest.mark.parametrize("folder", RUNS, ids=run_name)
def test_run_matches(folder, tmp_path):
    _, program, _ = catalog.find_program(folder.parent.name)
    run = read_run(folder, program)
    arguments = [flag_of(name) for name, on in run.setup.switches.items() if not on]
    if (folder / "deck.txt").exists():
        arguments += ["--deck", folder / "deck.txt"]
    if "hall" in run.files:
        shutil.copy(folder / "hall.json", tmp_path / "hall_of_fame.json")
    stdin = (folder / "stdin.txt").read_bytes()

    played = cardclass("play", program.name, *arguments, stdin=stdin, cwd=tmp_path)

    assert played.stdout == (folder / "stdout.txt").read_bytes()
    input_ran_out = run.lines[-1].asked and run.lines[-1].answer is None
    assert played.returncode == input_ran_out
