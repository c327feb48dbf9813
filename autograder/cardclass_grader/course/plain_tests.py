"""Makes an assignment of a notebook and a file of plain tests, by writing what else one needs."""

import json
from pathlib import Path

from cardclass import catalog
from cardclass.assignment import Assignment, check_cell_id
from cardclass.errors import CardclassError
from cardclass.runtime.source import defined_names
from cardclass_grader.course.files import write_whole
from cardclass_grader.course.layout import Course
from cardclass_grader.course.notebooks import (
    answer_code,
    grade_id,
    read_lesson,
    role_of,
    text_of,
    write_lesson,
)
from cardclass_grader.course.suites import plain_tests_in

_STEP = "tests"
_HEADING = "# `cardclass init` writes this file anew for as long as it starts with this line.\n"
_DECLARATION = """from cardclass.checking import Assignment, Step

ASSIGNMENT = Assignment({name}, {title}, [Step("{step}", "The tests", {names})])
"""


def declare(course: Course, name: str) -> None:
    """Nothing is done for one of the kit's, one that declares itself, or one without tests."""
    folder, lesson = course.folder("source", name), course.notebook("source", name)
    path = folder / f"{name}{catalog.OWN}.py"
    is_ours = path.is_file() and path.read_bytes().startswith(_HEADING.encode())
    has_visible = plain_tests_in(folder) and (is_ours or not _has_test_cells(folder))
    has_tests = has_visible or any((course.root / "checks" / name).glob("[!.]*.py"))
    is_declared = name in (*catalog.LESSONS, *catalog.own_assignments(folder))
    if not has_tests or (is_declared and not is_ours):
        return
    if not lesson.is_file():
        raise CardclassError(f"The assignment {name} has no notebook. Put it at {lesson}.")
    notebook = read_lesson(lesson)
    answers = "\n".join(answer_code(notebook))
    if not (names := list(dict.fromkeys(defined_names(answers)))):
        raise CardclassError(
            f"{lesson} has no class or function in an answer cell. In Jupyter, mark those cells "
            "as nbgrader's “Autograded answer”, so that students get them without the answers."
        )
    values = {"name": name, "title": name.replace("-", " ").capitalize(), "names": names}
    quoted = {key: json.dumps(value, ensure_ascii=False) for key, value in values.items()}
    text = _HEADING + _DECLARATION.format(step=_STEP, **quoted)
    if not is_ours or path.read_bytes() != text.encode():
        write_whole(path, text)
    if (cell_id := check_cell_id(_STEP)) not in map(grade_id, notebook["cells"]):
        role = {"grade": True, "solution": False, "locked": True, "task": False, "points": 0}
        cell: dict[str, object] = {
            "cell_type": "code",
            "execution_count": None,
            "metadata": {"nbgrader": {**role, "grade_id": cell_id, "schema_version": 3}},
            "outputs": [],
            "source": Assignment(name, name, []).check_cell_source(_STEP),
        }
        has_ids = notebook.get("nbformat_minor", 0) >= 5
        notebook["cells"].append({**cell, "id": cell_id} if has_ids else cell)
        write_lesson(lesson, notebook)


def _has_test_cells(folder: Path) -> bool:
    """An ordinary nbgrader assignment has its own, and may hand out a file of tests as well."""
    cells = (cell for path in folder.glob("[!.]*.ipynb") for cell in read_lesson(path)["cells"])
    graded = (cell for cell in cells if role_of(cell).get("grade"))
    tests = (cell for cell in graded if not role_of(cell).get("solution"))
    return any("cardclass.check(" not in text_of(cell) for cell in tests)
