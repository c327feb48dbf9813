"""However a notebook's cells are mangled, the autograded one has each graded cell once."""

import copy
import html
import re

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cardclass.catalog import find_assignment
from cardclass.limits import Limits
from cardclass.results import Finding, Report, Result
from cardclass.runtime.reader import parse_submission
from cardclass_grader.course.lessons import source_notebook
from cardclass_grader.course.notebooks import grade_id, read_lesson, text_of
from cardclass_grader.grading.match_cells import Matcher
from cardclass_grader.grading.restore_cells import CellRestorer
from cardclass_grader.submissions.main_file import Chooser
from tests.grading.support import answered, cells_of, code_cell, question_of, stripped, write_files
from tests.samples import notebook_bytes, untouched_notebook, worked_notebook

A = "playlist"
EDITS = ["move", "copy", "strip", "delete", "add", "retype", "relabel"]


def repair(notebook):
    submission = parse_submission(notebook_bytes(notebook), "work.ipynb")
    return CellRestorer(find_assignment(A), untouched_notebook(A)).restore(
        submission.cells, None, ["A note"]
    )


def labelled(notebook):
    return {grade_id(cell): cell for cell in notebook["cells"] if grade_id(cell)}


def edit(cells, kind, one, other):
    one, other = one % len(cells), other % len(cells)
    if kind == "move":
        cells.insert(other, cells.pop(one))
    elif kind == "copy":
        cells.insert(other, copy.deepcopy(cells[one]))
    elif kind == "strip":
        cells[one] = stripped({"cells": [cells[one]]})["cells"][0]
    elif kind == "delete":
        del cells[one]
    elif kind == "add":
        cells.insert(one, code_cell(f"print({other})"))
    elif kind == "retype":
        cells[one]["cell_type"] = ("code", "markdown", "raw")[other % 3]
    else:
        cells[one]["metadata"] = copy.deepcopy(cells[other]["metadata"])


@settings(max_examples=60)
@given(st.lists(st.tuples(st.sampled_from(EDITS), *[st.integers(0, 500)] * 2), max_size=25))
def test_graded_cells_come_once_and_no_code_is_dropped(edits):
    notebook = worked_notebook(A)
    # Without most of the prose, more of the edits hit a cell that matters.
    notebook["cells"] = [c for n, c in enumerate(notebook["cells"]) if grade_id(c) or n % 4 == 0]
    for each in edits:
        edit(notebook["cells"], *each)
    made = repair(notebook).notebook
    nbformat.validate(nbformat.from_dict(made))
    lesson = labelled(untouched_notebook(A))
    assert sorted(filter(None, map(grade_id, made["cells"]))) == sorted(lesson)
    for name, cell in labelled(made).items():
        assert cell["metadata"] == lesson[name]["metadata"]
        assert name.startswith(("answer-", "question")) or cell["source"] == lesson[name]["source"]
    shown = html.unescape("\n".join(map(text_of, made["cells"])))
    shown += lesson["question"]["source"]  # Text found elsewhere takes the place of this stub.
    for cell in notebook["cells"]:
        assert html.unescape(cell["source"]).strip() in shown or cell["source"].strip() in shown


def test_answers_find_their_cells_again_without_any_metadata():
    worked = answered(worked_notebook(A), "My reason.")
    repaired = repair(stripped(worked))
    found = labelled(repaired.notebook)
    for cell in cells_of(worked, "answer-"):
        assert found[cell["id"]]["source"] == cell["source"]
    assert "My reason." in found["question"]["source"]
    assert repaired.unanswered == set()


def test_a_second_try_shows_only_for_the_student_who_needed_it():
    assignment = find_assignment(A)
    restorer, step = CellRestorer(assignment, untouched_notebook(A)), assignment.steps[-1].id
    for waits_for in ("Ann's fault.", "", "Bob's fault."):
        result = Result("c", step, "It works.", 1, "passed", second_try=bool(waits_for))
        result.finding = Finding(waits_for) if waits_for else None
        made = restorer.restore([], Report(A, {step: "A step"}, [result]), []).notebook
        (output,) = labelled(made)[f"check-{step}"]["outputs"]
        shown = html.unescape(output["data"]["text/html"])
        assert re.findall(r"\w+'s fault\.", shown) == ([waits_for] if waits_for else [])


def test_a_written_answer_in_a_new_cell_is_left_to_a_person():
    notebook = worked_notebook(A)
    assert repair(notebook).unanswered == {"question"}
    notebook["cells"].append({"cell_type": "markdown", "metadata": {}, "source": "My reason."})
    assert repair(notebook).unanswered == set()


@pytest.mark.parametrize("save", [stripped, lambda notebook: notebook])
@pytest.mark.parametrize("place", ["own cell", "new cell", "code cell", "question's", "the end"])
def test_a_written_answer_is_found_wherever_it_was_typed(place, save):
    notebook, answer = worked_notebook(A), "It's because of `self`."
    cells = notebook["cells"]
    at, new = cells.index(question_of(notebook)), {"cell_type": "markdown", "metadata": {}}
    if place == "own cell":
        cells[at]["source"] += f"\n{answer}"
    elif place == "question's":
        cells[at - 1]["source"] += f"\n\n{answer}"
    else:
        cell = code_cell(answer) if place == "code cell" else new | {"source": answer}
        cells.insert(len(cells) if place == "the end" else at + 1, cell)
    cells.insert(at + 1, code_cell("print('an experiment')"))
    submission = parse_submission(notebook_bytes(save(notebook)), "work.ipynb")
    matcher = Matcher(find_assignment(A), untouched_notebook(A)["cells"])
    assert matcher.written_answers(submission.cells)["question"] == answer
    assert answer in labelled(repair(save(notebook)).notebook)["question"]["source"]


@pytest.mark.parametrize(
    ("others", "worked"),
    [
        ({f"{A}.ipynb": b""}, "work.ipynb"),
        ({f"{A}.ipynb": b"%PDF", "a.py": "print('hello')"}, "final.ipynb.txt"),
        ({f"copy{number}.ipynb": "blank" for number in range(5)}, "deep/down/z.ipynb"),
        ({f"{A}.ipynb": "blank with a prediction"}, "Untitled.ipynb"),
    ],
)
def test_the_worked_file_is_chosen_without_a_review(tmp_path, others, worked):
    predicted = untouched_notebook(A)
    predicted["cells"].append(code_cell("guess = 42"))
    kinds = {"blank": untouched_notebook(A), "blank with a prediction": predicted}
    files = {name: kinds.get(content, content) for name, content in others.items()}
    files[worked] = worked_notebook(A)
    write_files(tmp_path, files)
    chooser = Chooser(find_assignment(A), read_lesson(source_notebook(A)), Limits())
    choice = chooser.choose({name: tmp_path / name for name in files})
    assert (choice.file, choice.flags) == (worked, [])
