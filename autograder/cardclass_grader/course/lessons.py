"""The lessons' source notebooks, and the students' copies that nbgrader makes of them."""

import copy
import re
from pathlib import Path
from typing import TYPE_CHECKING

from cardclass import catalog

if TYPE_CHECKING:
    from nbformat import NotebookNode

_PACKAGE = Path(__file__).parent.parent
_IS_CHECKOUT = _PACKAGE.parent.name == "autograder" and not (_PACKAGE / "source").is_dir()
#: Gradescope's copy has none: the course/source beside it holds a blank lesson, not the kit's.
SOURCES = _PACKAGE.parent.parent / "course" / "source" if _IS_CHECKOUT else _PACKAGE / "source"


def source_notebook(lesson: str) -> Path:
    return SOURCES / lesson / f"{lesson}.ipynb"


def read_source(lesson: str) -> "NotebookNode":
    import nbformat

    notebook: NotebookNode = nbformat.read(source_notebook(lesson), as_version=4)
    return notebook


def student_copy(source: "NotebookNode") -> "NotebookNode":
    """What `nbgrader generate_assignment` releases, made without a gradebook."""
    from nbgrader import preprocessors

    notebook = copy.deepcopy(source)
    for step in (
        preprocessors.LockCells,
        preprocessors.ClearSolutions,
        preprocessors.ClearOutput,
        preprocessors.ClearHiddenTests,
        preprocessors.ClearMarkScheme,
        preprocessors.ComputeChecksums,
    ):
        notebook, _ = step().preprocess(notebook, {})
    for cell in notebook.cells:
        cell.metadata.pop("cardclass", None)
    return notebook


def student_copy_text(lesson: str) -> str:
    """The student's notebook as a file's text, with links to the kit's other lessons."""
    import nbformat

    notebook = student_copy(read_source(lesson))
    for cell in notebook.cells:
        if cell.cell_type == "markdown" and "nbgrader" not in cell.metadata:
            cell.source = with_links(cell.source)
    return str(nbformat.writes(notebook)) + "\n"


def with_links(text: str) -> str:
    """Make a link of each lesson's title that stands in italics, as in *Playlist*.

    The sources have no such links, since nbgrader's Fetch brings one lesson in a folder of its own.
    """
    for name in catalog.LESSONS:
        title = catalog.find_assignment(name).title
        text = re.sub(rf"(?<!\*)\*{title}\*(?!\*)", f"[{title}]({name}.ipynb)", text)
    return text
