"""The notebooks themselves: in step with the reference, complete, and runnable."""

import ast
import re
import subprocess
import sys

import nbformat
import pytest
from nbclient import NotebookClient

from cardclass import catalog
from cardclass.catalog import ASSIGNMENTS, LESSONS
from cardclass_grader.course.lessons import read_source, source_notebook, student_copy
from tests import samples
from tests.support import suite_of
from tools.authoring.answers import Reference
from tools.authoring.sync import synced


def markdown_of(notebook):
    return "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")


def members_of(definition):
    """The public members of a class of the reference."""
    names = set()
    for node in definition.body:
        targets = getattr(node, "targets", [getattr(node, "target", None)])
        names |= {getattr(node, "name", None), *(getattr(t, "id", None) for t in targets)}
    for node in ast.walk(definition):
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
            names.add(node.attr if getattr(node.value, "id", "") == "self" else None)
    return {name for name in names if name and not name.startswith("_")}


@pytest.mark.parametrize("lesson", LESSONS)
def test_notebook_is_in_step_with_reference_and_checks(lesson):
    assert synced(lesson) == read_source(lesson), "run: python -m tools.authoring"


@pytest.mark.parametrize("lesson", LESSONS)
def test_source_folder_holds_one_clean_notebook(lesson):
    assert [path.name for path in source_notebook(lesson).parent.iterdir()] == [f"{lesson}.ipynb"]
    notebook = read_source(lesson)
    nbformat.validate(notebook)
    assert not any(cell.get("outputs") for cell in notebook.cells)


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_lesson_has_every_part(assignment):
    notebook, suite = read_source(assignment), suite_of(assignment)
    text = markdown_of(student_copy(notebook))
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    steps = suite.assignment.steps

    assert 6 <= len(steps) <= 12
    headings = re.findall(r"^## (Step \d+: .*)$", text, re.MULTILINE)
    assert headings == [suite.assignment.heading(step.id) for step in steps]
    assert {check.step for check in suite.checks if not check.hidden} == {s.id for s in steps}
    assert text.count("<details>") > 2 * len(steps)
    assert "glossary" in text.lower()
    asked = re.findall(r'cardclass\.predict\(\s*"[\w-]+",\s*"([\w-]+)"', code)
    given = suite.assignment.predictions
    predictions = given(**suite.assignment.numbers) if callable(given) else given
    assert asked and sorted(asked) == sorted(predictions)
    assert "cardclass.summary(" in code and "cardclass.table(" in code
    assert "cardclass.experiment(" in code or assignment == "playlist"
    [question] = [cell for cell in notebook.cells if cell.id == "question"]
    assert question.metadata.nbgrader.points == 0
    assert "marking guide" in question.source.lower() and "marking guide" not in text.lower()


@pytest.mark.parametrize("lesson", LESSONS)
def test_links_within_a_lesson_lead_to_one_heading_each(lesson):
    text = markdown_of(read_source(lesson))
    anchors = [heading.replace(" ", "-") for heading in re.findall(r"(?m)^#+ (.*)$", text)]
    links = re.findall(r"\]\(#(.*?)\)", text)
    # JupyterLab does not find a heading that has a comma.
    assert [link for link in links if anchors.count(link) != 1 or "," in link] == []


@pytest.mark.parametrize("lesson", LESSONS)
def test_each_cell_that_calls_the_kit_can_be_run_first(lesson):
    code = [cell.source for cell in read_source(lesson).cells if cell.cell_type == "code"]
    assert [text for text in code if "cardclass." in text and "import cardclass" not in text] == []


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_class_diagram_shows_the_reference(assignment):
    text = markdown_of(read_source(assignment))
    diagram = "\n".join(re.findall(r"```mermaid\n(.*?)```", text, re.DOTALL))
    drawn = {
        name: set(re.findall(r"^\s*\+?([A-Za-z]\w*)", body, re.MULTILINE))
        for name, body in re.findall(r"class (\w+) \{(.*?)\}", diagram, re.DOTALL)
    }
    answers = ast.parse(samples.answer_code(samples.worked_notebook(assignment)))
    classes = {node.name: node for node in answers.body if isinstance(node, ast.ClassDef)}
    written = set(classes) & set(catalog.find_assignment(assignment).names)

    assert written and written <= set(drawn)
    assert text.count("```mermaid") == text.count("accTitle:")
    in_words = text.partition("The diagram in words")[2].partition("</details>")[0]
    said = re.findall(r"- `(\w+)` has (.*)", in_words)
    assert {name: set(re.findall(r"`([A-Za-z]\w*)", rest)) for name, rest in said} == drawn
    for name in set(drawn) & set(Reference.of(assignment).definitions) & set(classes):
        assert drawn[name] == members_of(classes[name]), name


@pytest.mark.slow
@pytest.mark.parametrize("lesson", LESSONS)
def test_nbval_runs_the_source_notebook(lesson, tmp_path):
    copy = tmp_path / f"{lesson}.ipynb"
    copy.write_bytes(source_notebook(lesson).read_bytes())
    command = [sys.executable, "-m", "pytest", "--nbval-lax", "--nbval-current-env", "-q", copy]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout


def run_all(notebook, folder):
    notebook = nbformat.from_dict(notebook)
    NotebookClient(notebook, timeout=120, resources={"metadata": {"path": folder}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert not [output for output in outputs if output.get("name") == "stderr"]
    return {c.id: c.outputs[-1].data for c in notebook.cells if c.id.startswith("check-")}


@pytest.mark.slow
@pytest.mark.parametrize("lesson", LESSONS)
def test_run_all_on_an_untouched_lesson_says_not_started(lesson, tmp_path):
    for cell, shown in run_all(samples.untouched_notebook(lesson), tmp_path).items():
        assert shown["text/plain"] == "0.0", cell
        assert "not started" in shown["text/html"] and "✗" not in shown["text/html"], cell


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_run_all_on_a_worked_lesson_passes_every_check_cell(assignment, tmp_path):
    visible = [check for check in suite_of(assignment).checks if not check.hidden]
    for cell, shown in run_all(samples.worked_notebook(assignment), tmp_path).items():
        points = sum(check.points for check in visible if f"check-{check.step}" == cell)
        assert float(shown["text/plain"]) == points, cell
