"""Whatever happened to a notebook, the answers in it get the same marks."""

import copy
import json

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from cardclass.catalog import ASSIGNMENTS
from cardclass.errors import Unreadable
from cardclass.limits import Limits
from cardclass.runtime.reader import parse_submission, read_submission
from tests import samples
from tests.support import mark

SPARE_CELLS = [
    "1 / 0",
    "def broken(:\n    pass",
    "%pip install cards\n!ls",
    "%%bash\nrm -r nothing",
    "name = input('Who? ')",
    "while True:\n    pass",
    "hoard = []\nwhile True:\n    hoard.append(0)",
    "import sys\nsys.exit()",
    "import sys, warnings\nprint('oops', file=sys.stderr)\nwarnings.warn('hm')",
    "import cardclass\ncardclass = check = None",
    "import random\nrandom.seed(1)",
    "print('x' * 10**7)",
    "'''\nnever closed",
    "return 3",
    "len = str = int = 0",
    "input = lambda prompt='': 'h'",
    "import builtins\nbuiltins.len = None",
]


def code_cell(source):
    return {"cell_type": "code", "source": source, "metadata": {}, "outputs": []}


def statuses(report):
    return [(result.id, result.status) for result in report.results]


def slipped(assignment):
    slip = next(wrong for wrong in samples.wrong_answers(assignment).values() if wrong.slip)
    return samples.worked_notebook(assignment, slip)


def edit(cells, blank, draw):
    """One accident that keeps the answers."""
    answers = [cell for cell in cells if "class " in cell["source"] or "def " in cell["source"]]
    cell = draw(st.sampled_from(answers) | st.sampled_from(cells))
    place = draw(st.integers(0, len(cells)))
    match draw(st.sampled_from(["move", "copy", "strip", "add", "paste the blank"])):
        case "move":
            cells.remove(cell)
            cells.insert(place, cell)
        case "copy":
            cells.insert(place, copy.deepcopy(cell))
        case "strip":
            cell["metadata"] = {}
            cell.pop("id", None)
        case "add":
            cells.insert(place, code_cell(draw(st.sampled_from(SPARE_CELLS))))
        case "paste the blank":
            cells.insert(place, copy.deepcopy(draw(st.sampled_from(blank))))


@pytest.mark.slow
@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_random_edits_never_change_the_marks(assignment):
    clean = statuses(mark(assignment, slipped(assignment)))
    untouched = samples.untouched_notebook(assignment)["cells"]
    blank = [cell for cell in untouched if cell["id"].startswith("answer-")]

    # Each example marks a whole notebook, which is too slow for shrinking.
    @settings(max_examples=8, phases=[Phase.generate])
    @given(st.data())
    def holds(data):
        notebook = slipped(assignment)
        for _ in range(data.draw(st.integers(3, 12))):
            edit(notebook["cells"], blank, data.draw)
        assert statuses(mark(assignment, notebook)) == clean

    holds()


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_cells_in_reverse_order_among_spare_ones_earn_everything(assignment):
    notebook = samples.worked_notebook(assignment)
    notebook["cells"] = [*map(code_cell, SPARE_CELLS), *reversed(notebook["cells"])]
    assert mark(assignment, notebook).score() == 100


@pytest.mark.parametrize(
    "around",
    [
        "{}\nrun_playlist()",
        "run_playlist()\n{}",
        "%%time\n{}",
        "%load_ext nothing\n{}\n!ls",
        "{}\nthis is not Python",
        "{}\nPlaylist = Playlist()",
        "{}\nif __name__ == '__main__':\n    run_playlist()",
    ],
)
def test_what_a_troubled_cell_defines_still_counts(around):
    code = samples.answer_code(samples.worked_notebook("playlist"))
    report = mark("playlist", {"cells": [code_cell(around.replace("{}", code))]})
    assert report.score() == 100


def test_another_assignments_notebook_is_flagged_even_without_its_check_cells():
    notebook = samples.worked_notebook("twentyone")
    for work in (notebook, samples.answer_code(notebook)):
        assert mark("blackjoker", work).flags == [
            "This looks like work for twentyone, not for blackjoker."
        ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings_and_line_endings(encoding):
    text = json.dumps({"cells": [code_cell("é = 1\r\ny = 2")]}, ensure_ascii=False, indent=1)
    submission = parse_submission(text.replace("\n", "\r\n").encode(encoding), "a.ipynb")
    assert submission.cells[0].source == "é = 1\ny = 2"
    assert bool(submission.notes) == (encoding != "utf-8")


@pytest.mark.parametrize(
    ("data", "says"),
    [
        (b"", "empty"),
        (b" \n\0\0", "empty"),
        (b'{"cells": [{"source": "cla', "cut off"),
        (b'{"cells": [\n<<<<<<< HEAD\n], "metadata": {}}', "damaged at line 2"),
        (b"%PDF-1.7", "a PDF"),
        (b"<!DOCTYPE html><html>", "HTML"),
        (b"PK\x03\x04", "zip"),
        (b'{"a": 1}', "no cells"),
        (b'{"a":' * 100_000, "notebook"),
        (b"Dear teacher, sorry.", "not a notebook"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_an_unreadable_file_is_said_to_be_what_it_is(data, says):
    with pytest.raises(Unreadable, match=says):
        parse_submission(data, "work.ipynb")


def test_a_file_over_the_limit_is_refused(tmp_path):
    path = tmp_path / "big.py"
    path.write_bytes(b"#" * 1_000_001)
    with pytest.raises(Unreadable, match="limit of 1 MB"):
        read_submission(path, Limits(file_mb=1))


@given(st.recursive(st.none() | st.integers() | st.text(), st.lists, max_leaves=4))
def test_cells_of_any_shape_are_read(junk):
    cell = {"cell_type": junk, "source": junk, "metadata": {"nbgrader": junk}, "id": junk}
    data = json.dumps({"cells": [junk, cell], "metadata": junk}).encode()
    assert [type(cell.source) for cell in parse_submission(data, "a.ipynb").cells] == [str, str]
