"""Worked and untouched notebooks, as plain JSON data, so that making thousands is quick."""

import json
import re
from collections.abc import Iterable, Sequence
from functools import cache

from cardclass.errors import CardclassError
from cardclass_grader.course.lessons import source_notebook, student_copy_text
from cardclass_grader.course.notebooks import Notebook, read_lesson, text_of


def untouched_notebook(assignment_id: str) -> Notebook:
    """The student's copy, with each cell's source as one string."""
    notebook: Notebook = json.loads(_untouched_text(assignment_id))
    return notebook


def worked_notebook(assignment_id: str, edits: Iterable[Sequence[str]] = ()) -> Notebook:
    """The student's copy with the reference's answers, and each (old, new) of `edits` made."""
    notebook, answers = untouched_notebook(assignment_id), dict(_answers(assignment_id))
    for old, new in edits:
        homes = [cell for cell, code in answers.items() for _ in range(code.count(old))]
        if len(homes) != 1:
            raise CardclassError(f"{old!r} stands {len(homes)} times in the answers, not once.")
        answers[homes[0]] = answers[homes[0]].replace(old, new)
    for cell in notebook["cells"]:
        cell["source"] = answers.get(cell["id"], cell["source"])
    return notebook


def notebook_bytes(notebook: Notebook) -> bytes:
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode("utf-8")


@cache
def _untouched_text(assignment_id: str) -> str:
    notebook = json.loads(student_copy_text(assignment_id))
    for cell in notebook["cells"]:
        cell["source"] = text_of(cell)
    return json.dumps(notebook)


@cache
def _answers(assignment_id: str) -> dict[str, str]:
    cells = read_lesson(source_notebook(assignment_id))["cells"]
    return {
        cell["id"]: re.sub(r"(?m)^ *### (BEGIN|END) SOLUTION\n?", "", text_of(cell)).rstrip()
        for cell in cells
        if "cardclass" in cell["metadata"]
    }
