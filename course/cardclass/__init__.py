"""What a lesson's cells call. Each function imports its work when it runs, so start-up is quick.

While a notebook's file is being loaded for marking, they all do nothing.
"""

import importlib
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from cardclass.cards import Deck
from cardclass.runtime.guard import Guard as _Guard

__all__ = ["Deck", "check", "experiment", "predict", "show", "start", "summary", "table", "watch"]


def start(assignment: str) -> object:
    """Get a lesson ready. This is its first cell."""
    return None if _Guard.depth else _notebook("cells").start(assignment)


def check(assignment: str, step: str) -> object:
    """Run the checks of one step on the code in this notebook, and show the result."""
    return None if _Guard.depth else _notebook("cells").check(assignment, step)


def predict(assignment: str, question: str, guess: object = ...) -> object:
    """Say whether a guess about the rules is right. It earns no marks."""
    return None if _Guard.depth else _notebook("cells").predict(assignment, question, guess)


def summary(assignment: str) -> object:
    """Show the marks of every step so far."""
    return None if _Guard.depth else _notebook("cells").summary(assignment)


def show(*objects: object) -> None:
    """Draw objects as boxes, and what they refer to as arrows: `show(north, south)`."""
    if not _Guard.depth:
        _notebook("object_view").show(objects, sys._getframe(1))


def watch(code: str, answers: Iterable[str] = ()) -> None:
    """Step through some lines of code, and the notebook's functions that they call.

    `answers` are typed at its prompts: `watch("run_playlist()", answers=["3", "4"])`.
    """
    if not _Guard.depth:
        _notebook("object_view").watch(code, answers)


def table(program: str, deal: str | None = None, **switches: bool) -> None:
    """Play the code in this notebook on a table. `deal` lists the top cards, as in "10d Ks Ah".

    `switches` turn rules of the program off, as the lesson says.
    """
    if not _Guard.depth:
        _notebook("table_view").show_table(program, deal, **switches)


def experiment(
    assignment: str,
    measure: Callable[[], object],
    *,
    needs: Sequence[str] = (),
    title: str = "",
    x_label: str = "",
    y_label: str = "",
) -> object:
    """Plot the numbers that `measure()` returns in a dict, once the steps `needs` are written."""
    if _Guard.depth:
        return None
    return _notebook("cells").experiment(assignment, measure, needs, title, x_label, y_label)


def _notebook(module: str) -> Any:
    return importlib.import_module(f"cardclass.notebook.{module}")
