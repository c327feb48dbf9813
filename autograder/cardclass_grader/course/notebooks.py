"""A lesson's notebook as plain JSON, which is read a hundred times faster than by nbformat."""

import json
import re
from pathlib import Path
from typing import Any

from cardclass.errors import CardclassError
from cardclass_grader.course.files import write_whole

Notebook = dict[str, Any]
JsonCell = dict[str, Any]

_MARKER = re.compile(r"(?m)^.*(BEGIN|END) (SOLUTION|MARK SCHEME).*$")


def read_lesson(path: Path) -> Notebook:
    try:
        notebook: Notebook = json.loads(path.read_bytes())
        for cell in notebook["cells"]:
            text_of(cell), grade_id(cell)
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise CardclassError(
            f"{path} is not a whole notebook. Mend it, or delete its folder and run "
            "`cardclass init` for a new copy."
        ) from error
    return notebook


def write_lesson(path: Path, notebook: Notebook) -> None:
    write_whole(path, json.dumps(notebook, indent=1, ensure_ascii=False) + "\n")


def text_of(cell: JsonCell) -> str:
    return "".join(cell["source"])


def role_of(cell: JsonCell) -> dict[str, Any]:
    """nbgrader's metadata: `grade`, `solution`, `locked`, `task`, `points`, `grade_id`."""
    role: dict[str, Any] = cell["metadata"].get("nbgrader", {})
    return role


def grade_id(cell: JsonCell) -> str:
    return str(role_of(cell).get("grade_id", ""))


def roles_in(notebook: Notebook) -> dict[str, dict[str, Any]]:
    """By grade id. Changing one changes the notebook."""
    return {grade_id(cell): role_of(cell) for cell in notebook["cells"]}


def answer_code(notebook: Notebook) -> list[str]:
    """The code in each answer cell."""
    code = (cell for cell in notebook["cells"] if cell["cell_type"] == "code")
    return [text_of(cell) for cell in code if role_of(cell).get("solution")]


def question_points(notebook: Notebook) -> dict[str, float]:
    """The points of the cells that only a person marks. Unlike a step's, the source sets them."""
    roles = roles_in(notebook)
    return {
        cell: points
        for cell, points in points_of(notebook).items()
        if roles[cell].get("solution") or roles[cell].get("task")
    }


def set_question_points(path: Path, question: str, points: float) -> None:
    notebook = read_lesson(path)
    if question not in question_points(notebook):
        raise CardclassError(f"{path} has no written question with the id {question}.")
    for cell in notebook["cells"]:
        if grade_id(cell) == question:
            role_of(cell)["points"] = points
    write_lesson(path, notebook)


def marking_guides(source: Notebook) -> dict[str, str]:
    """What the source has in each question's cell: the model answer, and how to mark."""
    questions = question_points(source)
    return {
        grade_id(cell): _MARKER.sub("", text_of(cell)).strip()
        for cell in source["cells"]
        if grade_id(cell) in questions
    }


def points_of(notebook: Notebook) -> dict[str, float]:
    """What each graded cell is worth."""
    return {
        grade_id(cell): role.get("points", 0)
        for cell in notebook["cells"]
        if (role := role_of(cell)).get("grade") or role.get("task")
    }
