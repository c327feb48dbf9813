"""Puts a table under a notebook's cell."""

import os
from pathlib import Path
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import display

from cardclass import catalog
from cardclass.errors import CardclassError
from cardclass.notebook.shell import notice
from cardclass.tables.drawing import draw
from cardclass.tables.table import Table
from cardclass.tables.widget import TableWidget

_WIDGET = "application/vnd.jupyter.widget-view+json"


def show_table(program: str, deal: str | None = None, **switches: bool) -> None:
    """Show the table of `program`, which runs the notebook's code. `deal` lists the top cards."""
    shell = get_ipython()
    if shell is None:
        return
    grading = "NBGRADER_EXECUTION" in os.environ
    try:
        table = _new_table(program, shell.user_ns, str(deal or ""), switches, grading)
    except CardclassError as error:
        display(notice("failed", "This table cannot be shown.", str(error)))
        return
    if grading:
        display(_still(table), raw=True)
    else:
        show_live(table)


def _new_table(
    program: str, names: dict[str, Any], deal: str, switches: dict[str, bool], grading: bool
) -> Table:
    game = catalog.find_game(program, Path.cwd())
    if unknown := switches.keys() - game.program.switches.keys():
        raise CardclassError(f"{program} has no switch {min(unknown)}.")
    off = [name for name, on in switches.items() if not on]
    return Table(game, names, deal, off, seed=0 if grading else None)


def show_live(table: Table) -> TableWidget:
    # A widget dies with its kernel, so a still picture is kept up to date in an output of its
    # own. Each of the two carries a style that hides the other when its turn comes.
    widget = TableWidget(table)
    view = widget.box._repr_mimebundle_()[_WIDGET]
    display({_WIDGET: view, "text/html": "<span></span>", "text/plain": ""}, raw=True)
    still = display(_still(table, widget.tag), raw=True, display_id=True)
    widget.on_redraw = lambda: still.update(_still(table, widget.tag), raw=True)
    return widget


def _still(table: Table, tag: str = "") -> dict[str, str]:
    return {
        "text/html": draw("still", screen=table.screen, tag=tag),
        "text/plain": f"The {table.game.assignment.title} table",
    }
