"""A student's code for the tables to run: the reference, with edits."""

import html
import inspect
import json
import re
from importlib import import_module
from pathlib import Path

import ipywidgets

from cardclass import catalog
from cardclass.runtime.source import register
from cardclass.tables.drawing import draw
from cardclass.tables.table import Table
from cardclass_solutions import asking

#: The example of an instructor's own assignment, which has the console for a table.
BANK = Path(__file__).parents[2] / "docs/examples/source/bank"

_IMPORT_OF_ASKING = re.compile(r"from cardclass_solutions\.asking import .*")


def source_of(program, *edits):
    """The reference as one cell, with each (old, new) of `edits` made."""
    source = _reference(program)
    for old, new in edits:
        assert source.count(old) == 1, old
        source = source.replace(old, new)
    return source


def _reference(program):
    if program == "bank":
        cells = json.loads((BANK / "bank.ipynb").read_bytes())["cells"]
        return "\n".join("".join(cell["source"]) for cell in cells if "answer" in cell["id"])
    package = program.removesuffix("-multi").replace("-", "_")
    source = inspect.getsource(import_module(f"cardclass_solutions.{package}"))
    return _IMPORT_OF_ASKING.sub(lambda _: inspect.getsource(asking), source)


def run_cell(source, names=None):
    names = {"__name__": "__main__"} if names is None else names
    exec(compile(source, register(f"cell {hash(source)}", source), "exec"), names)
    return names


GAMES = [program.name for program in catalog.kit_programs()]


def table_on(program, names, deal=None, seed=None, **switches):
    off = [name for name, on in switches.items() if not on]
    game = catalog.find_game(program, BANK if program == "bank" else None)
    return Table(game, names, deal or "", off, seed)


def table_of(program, *edits, deal=None, seed=0, **switches):
    return table_on(program, run_cell(source_of(program, *edits)), deal, seed, **switches)


def mendable(program, *edits, deal=None, seed=0, **switches):
    """A table, and a function that runs the reference's cell again, with other edits."""
    names = run_cell(source_of(program, *edits))
    table = table_on(program, names, deal, seed, **switches)
    return table, lambda *edits: run_cell(source_of(program, *edits), names)


def drawer(table):
    return [line.text for line in table.screen.conversation]


def play(table, *moves):
    """Make moves such as "hit" and ("bet", "10"), and return what the table then shows."""
    for move in moves:
        kind, *typed = [move] if isinstance(move, str) else move
        assert kind in table.screen.offered, (kind, shown(table))
        table.move(kind, *typed)
    return shown(table)


def shown(table):
    """The table as text, with a card as [Ace of Hearts]."""
    page = re.sub(
        r'<img [^>]*alt="([^"]+)"[^>]*>', r"[\1]", draw("still", screen=table.screen, tag="")
    )
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", page)).split())


def usable(widget):
    """The controls that a person can reach."""
    if widget.layout.display == "none" or getattr(widget, "disabled", False):
        return []
    if isinstance(widget, ipywidgets.Box):
        return [control for child in widget.children for control in usable(child)]
    return [] if isinstance(widget, ipywidgets.HTML) else [widget]


def press(control):
    if isinstance(control, ipywidgets.Checkbox):
        control.value = not control.value
    else:
        # Button.click() would log what a handler raises, and carry on.
        [handler] = control._click_handlers.callbacks
        handler(control)
