"""What the notebook's saved file shows and the kernel cannot: text cells, and code not yet run."""

import ast
import os
from contextlib import suppress
from pathlib import Path

from cardclass.errors import Unreadable
from cardclass.notebook.shell import live_names
from cardclass.results import Report
from cardclass.runtime import source
from cardclass.runtime.reader import read_submission
from cardclass.runtime.submission import Submission


def saved_notebook(assignment_id: str) -> Submission | None:
    """JupyterLab and VS Code name the file. Elsewhere only one may have the lesson's name."""
    names = live_names()
    told = names.get("__vsc_ipynb_file__") or names.get("__session__")
    name = Path(str(told or os.environ.get("JPY_SESSION_NAME") or "")).name
    files = [Path(name)] if name.endswith(".ipynb") else [*Path().glob(f"*{assignment_id}*.ipynb")]
    with suppress(Unreadable):
        return read_submission(files[0]) if len(files) == 1 else None
    return None


def mention_unrun_cells(report: Report) -> None:
    """Code that is "not written yet" in the kernel may stand finished on the screen."""
    findings = [r.finding for r in report.results if r.status == "not started" and r.finding]
    submission = saved_notebook(report.assignment) if findings else None
    written = _written_in(submission) if submission else set()
    for finding in findings:
        if finding.missing in written:
            finding.summary = f"`{finding.missing}` is in your notebook, but its cell has not run."
        elif finding.missing:
            finding.summary = f"`{finding.missing}` is not written yet, or its cell has not run."


def _written_in(submission: Submission) -> set[str]:
    """Such as "Card" and "Card.points", for all that is more than the lesson's placeholder."""
    written = set()
    for cell in submission.code_cells:
        with suppress(SyntaxError, ValueError, RecursionError):
            for node in ast.parse(cell.source).body:
                if isinstance(node, source.Function) and not source.is_unwritten(node):
                    written.add(node.name)
                elif isinstance(node, ast.ClassDef):
                    methods = [part for part in node.body if isinstance(part, source.Function)]
                    done = [method.name for method in methods if not source.is_unwritten(method)]
                    written |= {f"{node.name}.{name}" for name in done}
                    if done or not (methods or any(map(source.is_placeholder, node.body))):
                        written.add(node.name)
    return written
