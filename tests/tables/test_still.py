"""A table in a notebook that nobody is playing."""

import nbformat
from nbclient import NotebookClient
from nbconvert import HTMLExporter

from cardclass.notebook.table_view import show_table
from tests.tables.support import GAMES, source_of


def test_a_grading_run_gets_one_still_picture_a_table_and_nothing_else(monkeypatch, tmp_path):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    showing = {program: f"import cardclass\ncardclass.table({program!r})" for program in GAMES}
    sources = [*showing.values()]
    for program in GAMES:
        sources += [source_of(program), showing[program]]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    NotebookClient(notebook, kernel_name="python3").execute()

    outputs = [cell.outputs for cell in notebook.cells if cell.source in showing.values()]
    assert [[set(output.data) for output in cell] for cell in outputs] == [
        [{"text/html", "text/plain"}]
    ] * 10
    unfinished = ["Finish step" in cell[0].data["text/html"] for cell in outputs]
    assert unfinished == [True] * 5 + [False] * 5
    page, _ = HTMLExporter(template_name="basic").from_notebook_node(notebook)
    assert page.count('class="cc-felt"') == 10
    assert not list(tmp_path.iterdir())


def test_a_switch_of_another_program_is_refused():
    cell = nbformat.v4.new_code_cell('import cardclass\ncardclass.table("playlist", jokers=False)')
    NotebookClient(nbformat.v4.new_notebook(cells=[cell]), kernel_name="python3").execute()
    assert "playlist has no switch jokers" in cell.outputs[0].data["text/plain"]


def test_outside_a_notebook_a_table_does_nothing(capsys):
    show_table("blackjoker")
    assert capsys.readouterr() == ("", "")
