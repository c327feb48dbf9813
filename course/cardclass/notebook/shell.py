"""The running notebook: its names and cells, and values that show themselves in a cell."""

import os
import sys
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup

from cardclass.feedback.display.html import notice_html
from cardclass.notebook.output_limit import limit_output
from cardclass.results import Status
from cardclass.runtime.source import SkipPlaceholders


@dataclass(eq=False, repr=False)
class Shown:
    """A cell's value. nbgrader reads a check's marks from `text`, so there it is a number."""

    text: str
    html: Markup

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return str(self.html)


def notice(status: Status, title: str, text: str = "") -> Shown:
    """A short message in the colours of a result's status."""
    return Shown(f"{title} {text}".strip(), notice_html(status, title, text))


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
