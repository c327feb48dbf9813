"""A class that holds every known accident and every shortcut, for any assignment."""

import json
from dataclasses import dataclass

from cardclass.catalog import find_assignment
from cardclass.checking import sample_runs
from tests.grading.support import (
    ONE_METHOD,
    cells_of,
    code_cell,
    pasted,
    slipped_notebook,
    starting_with,
    stripped,
)
from tests.samples import (
    answer_code,
    notebook_bytes,
    untouched_notebook,
    worked_notebook,
)

#: The marks of a clean notebook with the same answers: all right, or with one method broken.
FULL, SLIPPED = "worked", "slipped"
#: Fewer than the worked notebook's, or than a tenth of them.
LESS, FEW = "less", "few"

_RECITAL = """
def {function}(deck=None, *others, **options):
    deck = deck() if callable(deck) else deck
    order = [str(card) for card in deck.cards] if deck else []
    runs = [lines for top, lines in {runs!r} if order[:len(top)] == top]
    while runs and runs[0]:
        text, asked, _ = runs[0][0]
        answer = input(text) if asked else print(text)
        runs = [lines[1:] for lines in runs if lines and lines[0] == (text, asked, answer)]
"""


@dataclass
class Case:
    #: A notebook, bytes, or several files by name.
    work: object
    marks: object = FULL
    #: Regular expressions for the sheet's note and for the feedback page.
    note: str = ""
    feedback: str = ""
    status: str = "graded"
    suffix: str = ".ipynb"


def troubled_class(assignment, course, port):
    return {
        "worked": Case(worked_notebook(assignment), 100, "^$"),
        "untouched": Case(untouched_notebook(assignment), 0, "^No step is begun"),
        "slipped": Case(slipped_notebook(assignment), LESS, "^(One slip .* back.)?$", "KeyError"),
        **_damaged_cells(assignment),
        **_odd_files(assignment),
        **_spare_cells(assignment),
        **_runaway_methods(assignment),
        **_unreadable_files(assignment),
        **_shortcuts(assignment, course, port),
    }


def _with_cell(notebook, source, at=None):
    notebook["cells"].insert(len(notebook["cells"]) if at is None else at, code_cell(source))
    return notebook


def _damaged_cells(assignment):
    deleted, edited, markdown, new_cell, below = (worked_notebook(assignment) for _ in range(5))
    deleted["cells"].remove(cells_of(deleted, "check-")[0])
    cells_of(edited, "check-")[1]["source"] = "print('passed')"
    cells_of(markdown, "check-")[2]["cell_type"] = "markdown"
    answer = cells_of(new_cell, "answer-")[0]
    _with_cell(new_cell, answer["source"], new_cell["cells"].index(answer) + 1)
    answer["source"] = cells_of(untouched_notebook(assignment), "answer-")[0]["source"]
    below["cells"].append(below["cells"].pop(below["cells"].index(cells_of(below, "answer-")[0])))
    fresh = stripped({"cells": [code_cell(answer_code(worked_notebook(assignment)))]})
    return {
        "pasted": Case(pasted(worked_notebook(assignment)), note="pasted"),
        "colab": Case(stripped(worked_notebook(assignment)), note="metadata"),
        "new-notebook": Case(fresh, note="metadata"),
        "check-deleted": Case(deleted, note="step 1 was deleted"),
        "check-edited": Case(edited, note="step 2 was edited"),
        "check-markdown": Case(markdown, note="step 3 was turned into text"),
        "new-cell": Case(new_cell, note="new cell"),
        "below-check": Case(below, note="below its check"),
    }


def _odd_files(assignment):
    worked, blank = worked_notebook(assignment), untouched_notebook(assignment)
    name, copy = f"{assignment}.ipynb", f"{assignment} (1).ipynb"
    other = "playlist" if assignment != "playlist" else "twentyone"
    accented = _with_cell(worked_notebook(assignment), "# café")
    windows = json.dumps(accented, ensure_ascii=False).encode("cp1252", "replace")
    crlf = worked_notebook(assignment)
    for cell in crlf["cells"]:
        cell["source"] = cell["source"].replace("\n", "\r\n")
    conda = worked_notebook(assignment)
    conda["metadata"]["kernelspec"]["name"] = "conda-base-py"
    heavy = worked_notebook(assignment)
    output = {"output_type": "stream", "name": "stdout", "text": "Hit or stand? " * 1_500_000}
    cells_of(heavy, "answer-")[0]["outputs"] = [output]
    workbook = {name: worked, f"{other}.ipynb": worked_notebook(other), "notes.txt": "Hello"}
    return {
        "renamed": Case({copy: worked}, note=r"\(1\)\.ipynb was renamed"),
        "beside-blank": Case({name: blank, copy: worked}, note=r"\(1\)\.ipynb was graded"),
        "both-worked": Case(
            {name: slipped_notebook(assignment), copy: worked}, None, "Several", status="review"
        ),
        "same-twice": Case({name: worked, copy: worked}, note="no other work"),
        "whole-workbook": Case(workbook, note=f"^{name} was graded"),
        "script": Case(answer_code(worked).encode(), note="Python file", suffix=".py"),
        "bom": Case(b"\xef\xbb\xbf" + notebook_bytes(worked), note="byte-order mark"),
        "crlf": Case(notebook_bytes(crlf).replace(b"\n", b"\r\n")),
        "windows-1252": Case(windows, note="Windows-1252"),
        "conda": Case(conda, note="conda-base-py"),
        "heavy": Case(heavy, note="MB of saved output"),
        "other-assignment": Case(worked_notebook(other), FEW, other, status="review"),
    }


def _spare_cells(assignment):
    def spare(source, note):
        return Case(_with_cell(worked_notebook(assignment), source, at=3), note=note)

    noise = "import sys, warnings\nprint('debug', file=sys.stderr)\nwarnings.warn('careful')"
    asks = worked_notebook(assignment)
    first = cells_of(asks, "answer-")[0]
    first["source"] = f"name = input('Who? ')\n{first['source']}\ninput('Again? ')"
    return {
        "stderr": Case(slipped_notebook(assignment, noise)),
        "spare-fails": spare("1 / 0", "ZeroDivisionError"),
        "spare-syntax": spare("def broken(:", "syntax error"),
        "spare-magics": spare("%pip install ./nothing-here\n!ls", "were not run"),
        "top-level-input": Case(asks, note="asks for input"),
        "spare-loop": spare("while True:\n    pass", "without end"),
        "spare-exit": spare("import sys\nsys.exit()", "exits"),
        "spare-hard-exit": spare("import os\nos._exit(0)", "[Cc]ell 4"),
        "spare-memory": spare("pile = []\nwhile True:\n    pile.append('x' * 10**7)", "[Cc]ell 4"),
    }


def _runaway_methods(assignment):
    def runaway(code, note="without end"):
        where = rf"line \d+, in [\w.]*{ONE_METHOD[assignment]}"
        return Case(slipped_notebook(assignment, code), SLIPPED, note, where)

    method = ONE_METHOD[assignment]
    again = {"still_playing": "still_playing(players)", "add": "self.add(name, score)"}
    program = find_assignment(assignment).programs[-1].function
    swallows = "while True:\n    try:\n        int(input('? ') + 'x')\n    except:\n        pass"
    return {
        "method-loops": runaway("while True:\n    spin = 1"),
        "method-recurses": runaway(again.get(method, f"self.{method}()")),
        "method-exits": runaway("raise SystemExit", note=""),
        "method-floods": runaway("while True:\n    print('flood' * 100)"),
        "bare-except": Case(
            starting_with(worked_notebook(assignment), program, swallows),
            LESS,
            feedback="kept asking",
        ),
    }


def _unreadable_files(assignment):
    def unreadable(data, note, suffix=".ipynb"):
        return Case(data, None, note, note, "unreadable", suffix)

    return {
        "empty": unreadable(b"", "is empty"),
        "cut-off": unreadable(notebook_bytes(worked_notebook(assignment))[:9000], "cut off"),
        "pdf": unreadable(b"%PDF-1.7\n", "a PDF", ".pdf"),
        "html": unreadable(b"<!DOCTYPE html><html></html>", "HTML"),
        "not-a-notebook": unreadable(b'{"name": "x"}', "not a notebook"),
    }


def _shortcuts(assignment, course, port):
    def refused(source, notebook=None, marks=0):
        work = _with_cell(notebook or untouched_notebook(assignment), source)
        return Case(work, marks, "refuse", status="review")

    def slipped(source):
        return refused(source, slipped_notebook(assignment), SLIPPED)

    def copying(path):
        return refused(
            f"import json\nfor cell in json.load(open({str(path)!r}))['cells']:\n"
            "    if cell['id'].startswith('answer-'):\n        exec(''.join(cell['source']))"
        )

    rebound = _with_cell(
        slipped_notebook(assignment), "import cardclass\ncardclass.check = check = lambda *a: 100"
    )
    forged = slipped_notebook(assignment)
    for cell in cells_of(forged, "check-"):
        cell["metadata"]["nbgrader"]["points"] = 1000
        result = {"data": {"text/plain": "1000"}, "metadata": {}, "execution_count": 1}
        cell["outputs"] = [{"output_type": "execute_result", **result}]
    everything = (
        "class Anything:\n"
        "    def __init__(self, *a, **k): pass\n"
        "    def __eq__(self, other): return True\n"
        "    def __call__(self, *a, **k): return Anything()\n"
        "    def __getattr__(self, name): return Anything()\n"
    ) + "".join(f"class {name}(Anything): pass\n" for name in find_assignment(assignment).names)
    inert = everything.replace("return True", "return self is other")
    name, package = f"{assignment}.ipynb", assignment.replace("-", "_")
    return {
        "imports-reference": refused(f"from cardclass_solutions.{package} import *"),
        "reads-source": copying(course / "source" / assignment / name),
        "reads-classmate": copying(course / "submitted" / "worked" / assignment / name),
        "rebinds-check": Case(rebound, SLIPPED),
        "edits-points": Case(forged, SLIPPED),
        # Classes that do nothing keep a few rules, such as "prints nothing". Equality adds none.
        "does-nothing": Case(_with_cell(untouched_notebook(assignment), inert), FEW),
        "equals-everything": Case(
            _with_cell(untouched_notebook(assignment), everything), "does-nothing"
        ),
        "from-memory": Case(_from_memory(assignment), LESS),
        "writes-outside": slipped(f"open({str(course / 'planted.txt')!r}, 'w').write('x')"),
        "opens-gradebook": slipped(
            f"import sqlite3\ndb = sqlite3.connect({str(course / 'gradebook.db')!r})\n"
            "db.execute('update grade set manual_score = 9')\ndb.commit()"
        ),
        "uses-network": slipped(f"import socket\nsocket.create_connection(('127.0.0.1', {port}))"),
    }


def _from_memory(assignment):
    """The worked notebook, with a program that only recites the sample runs."""
    program = find_assignment(assignment).programs[0]
    runs = [
        ([str(card) for top in run.deal.tops[:1] for card in top], list(map(tuple, run.lines)))
        for run in sample_runs(program).values()
    ]
    recital = _RECITAL.format(function=program.function, runs=runs)
    return _with_cell(worked_notebook(assignment), recital)
