"""Every right answer gets the same visible marks in a real kernel as from `grade`.

Those in unusual_answers/ are model-written, from the lessons alone and without sight of the loader.
"""

import json
import shutil

import nbformat
import pytest
from nbclient import NotebookClient

from cardclass.catalog import ASSIGNMENTS
from cardclass.notebook.saved import saved_notebook
from cardclass_grader.grading.pipeline import grade
from tests.samples import notebook_bytes, worked_notebook
from tests.support import ROOT, answer

RESET = "%reset -f"
#: What the check cells find, for all steps at once.
REPORT = """
import json as _json, pathlib as _pathlib
from cardclass.catalog import visible_suite as _suite
from cardclass.notebook.cells import live_report as _report
_results = _report(_suite({assignment!r}, _pathlib.Path.cwd()), None).results
_pathlib.Path({out!r}).write_text(_json.dumps({{_r.id: _r.status for _r in _results}}))
"""


def cells_of(folder, assignment):
    """A script is run as a cell is, with what a script has and a cell lacks."""
    path = next(folder.glob(f"{assignment}.*"))
    if path.suffix == ".py":
        return [f"__file__ = {str(path)!r}", path.read_text(encoding="utf-8-sig")]
    return [cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]


def run_in_a_kernel(folder, sources):
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    resources = {"metadata": {"path": folder}}
    # Errors are allowed: a script that starts its game finds no keyboard.
    NotebookClient(notebook, timeout=600, allow_errors=True, resources=resources).execute()


@pytest.mark.slow
@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_a_kernel_and_grade_agree(assignment, tmp_path):
    work, plain = tmp_path / "work", []
    unusual = sorted((ROOT / "tests" / "unusual_answers").glob(f"{assignment}/*"))
    for folder in unusual:
        shutil.copytree(folder, work / folder.name)
    for path in (ROOT / "tests" / "answers" / assignment).glob("*.py"):
        (work / path.stem).mkdir(parents=True)
        shutil.copy(path, work / path.stem / f"{assignment}.py")
        plain.append(path.stem)
    standings = grade(tmp_path / "course", assignment, work, jobs=1).grades

    def sources(name):
        report = REPORT.format(assignment=assignment, out=str(tmp_path / f"{name}.json"))
        return [*cells_of(work / name, assignment), report]

    # The plain ones leave nothing behind that a reset does not clear, so they share a kernel.
    run_in_a_kernel(tmp_path, [cell for name in plain for cell in (RESET, *sources(name))])
    for folder in unusual:
        run_in_a_kernel(work / folder.name, sources(folder.name))

    assert len(standings) == len(plain) + len(unusual)
    for standing in standings:
        live = json.loads((tmp_path / f"{standing.student}.json").read_bytes())
        visible = {r.id: r.status for r in standing.report.results if not r.hidden}
        assert (standing.student, live) == (standing.student, visible)
        assert (standing.student, standing.status, standing.score) == (
            standing.student,
            "graded",
            100,
        )


#: For each way to hold on to the console: the line before the menu, and its parameters.
KEPT_CONSOLES = {
    "defaults": ("", "input=input, print=print"),
    "streams": (
        "from sys import stdin, stdout",
        "input=lambda p: (stdout.write(p), stdin.readline())[1], "
        "print=lambda text: stdout.write(text + '\\n')",
    ),
    "method": ("import sys", "print=lambda text, say=sys.stdout.write: say(text + '\\n')"),
}


def test_code_that_keeps_the_kernels_console_is_checked_at_the_checks_own(tmp_path):
    cells, cases = [], ["defaults", "streams", "streams", *KEPT_CONSOLES]
    for number, case in enumerate(cases):
        line, parameters = KEPT_CONSOLES[case]
        code = answer("playlist", ("def run_playlist()", f"{line}\ndef run_playlist({parameters})"))
        # The first two go without the lesson's first cell, and the third runs it after its code.
        start = ["import cardclass\ncardclass.start('playlist')"] * (number == 2)
        cells += [
            code,
            *start,
            REPORT.format(assignment="playlist", out=str(tmp_path / f"{number}.json")),
        ]
    run_in_a_kernel(tmp_path, cells)
    for number, case in enumerate(cases):
        statuses = json.loads((tmp_path / f"{number}.json").read_bytes()).values()
        assert set(statuses) == {"passed"}, (number, case)


def test_a_kernel_that_is_not_told_its_notebook_does_not_guess(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("JPY_SESSION_NAME", raising=False)
    for name, is_known in [("playlist (1).ipynb", True), ("playlist.ipynb", False)]:
        (tmp_path / name).write_bytes(notebook_bytes(worked_notebook("playlist")))
        assert (saved_notebook("playlist") is not None) == is_known
