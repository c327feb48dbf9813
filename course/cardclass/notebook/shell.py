"""The running notebook: the student's live code, and values that show themselves in a cell."""

import os
import sys
from pathlib import Path
from typing import Any

from cardclass import catalog
from cardclass.checking.student import Student
from cardclass.notebook.output_limit import limit_output
from cardclass.runtime.namespaces import with_own_modules
from cardclass.runtime.source import SkipPlaceholders


class Shown:
    """A cell's value. nbgrader reads a check's marks from `text`, so there it is a number."""

    def __init__(self, text: str, html: str) -> None:
        self.text, self.html = text, str(html)

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return self.html


def live_student(assignment_id: str) -> Student:
    """The classes and functions as the cells that have been run have left them."""
    names = with_own_modules(live_names(), Path.cwd())
    limits = catalog.find_scheme(assignment_id, Path.cwd()).all_limits()
    return Student(catalog.course_assignment(assignment_id, Path.cwd()), names, limits)


def live_names() -> dict[str, Any]:
    shell = _shell()
    return shell.user_ns if shell else vars(sys.modules["__main__"])


def display(shown: Shown) -> None:
    """Show it at once, wherever in a cell this is called. Outside a notebook, print its text."""
    if _shell():
        import IPython.display

        IPython.display.display(shown)
    else:
        print(shown.text)


def cells_run() -> list[str]:
    """The text of each cell that has been run, at its execution count."""
    shell = _shell()
    return list(shell.history_manager.input_hist_raw) if shell else []


def is_grading() -> bool:
    return os.environ.get("NBGRADER_EXECUTION") == "autograde"


def prepare_shell() -> None:
    """Let placeholders pass, and keep a printing loop from flooding the page."""
    shell = _shell()
    if shell and not any(isinstance(other, SkipPlaceholders) for other in shell.ast_transformers):
        shell.ast_transformers.append(SkipPlaceholders())
        limit_output(shell)


def _shell() -> Any:
    ipython = sys.modules.get("IPython")
    return ipython.get_ipython() if ipython else None
