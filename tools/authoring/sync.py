"""A lesson's source notebook as the reference and the checks say it should be."""

from nbformat import NotebookNode

from cardclass.assignment import check_cell_id
from cardclass.errors import CardclassError
from cardclass_grader.course.lessons import read_source
from cardclass_grader.course.suites import full_suite
from tools.authoring.answers import Reference, answer_source


def synced(lesson: str) -> NotebookNode:
    notebook, suite = read_source(lesson), full_suite(lesson)
    reference = Reference.of(lesson)
    cells = {cell.id: cell for cell in notebook.cells}
    for cell in notebook.cells:
        if plan := cell.metadata.get("cardclass"):
            cell.source = answer_source(reference, plan, cell.source)
    for step in suite.assignment.steps:
        if (cell := cells.get(check_cell_id(step.id))) is None:
            raise CardclassError(f"{lesson}.ipynb has no cell {check_cell_id(step.id)}.")
        points = suite.points(step.id)
        cell.source = suite.assignment.check_cell_source(step.id)
        cell.metadata.nbgrader.points = int(points) if points == int(points) else points
    return notebook
