"""Says where marks may have been lost only because this Python is not the student's own."""

import re
import sys
from collections.abc import Iterator

from cardclass.results import Finding, Report
from cardclass.runtime.submission import Submission

_CHECK_CALL = re.compile(r"""cardclass\.check\([^,]+, *["']([\w-]+)""")
_HERE = "{}.{}".format(*sys.version_info)
#: What the syntax and the libraries of a later Python raise in an earlier one.
_ERRORS_OF_AN_OLD_PYTHON = ("SyntaxError", "ImportError", "ModuleNotFoundError", "AttributeError")
#: These too, unless the finding names a known mistake, such as a misspelt name.
_ERRORS_OF_ANY_PYTHON = ("NameError", "TypeError")
#: For a file that names no version: how a line looks that only a later Python can read.
_LATER_SYNTAX = {
    (3, 12): r"""\b[rR]?[fF][rR]?(["'])(?:(?!\1).)*\{[^}]*(\1.*\}|\\|$)"""
    r"|^type \w+.*=|^(def|class) \w+\[",
    (3, 14): r"""^except\*? [\w.]+ *,.*:|\bt["']""",
}
#: What a statement raises for want of something that the student's own computer has.
_NEEDS = {
    "ModuleNotFoundError": "a module that is neither installed here nor among the files",
    "ImportError": "something that cannot be imported here",
    "PermissionError": "something that is refused in marking",
}
_NEEDS_IN_LOADING = {
    "FileNotFoundError": "a file that is not there in marking",
    "EOFError": "an answer that is typed before the program starts",
}


def review_reasons(submission: Submission, report: Report, unloaded: list[Finding]) -> list[str]:
    """The reasons for a person to look. `unloaded` is why each missing name is missing."""
    failed = [r.finding for r in report.results if r.status == "failed" and r.finding]
    in_loading = {finding.summary for finding in unloaded}
    for finding in failed:
        needs = _NEEDS | (_NEEDS_IN_LOADING if finding.summary in in_loading else {})
        where = f" ({finding.lines[-1].place})" if finding.lines else ""
        seen = f"{finding.summary.rstrip('.')}{where}."
        if later := _later_python(submission, finding):
            return [f"{later}, and was marked with Python {_HERE}. The mark may be too low: {seen}"]
        if finding.error in needs:
            return [f"The code needs {needs[finding.error]}. The mark may be too low: {seen}"]
    return [*_passed_when_saved(submission, report)][:1]


def _passed_when_saved(submission: Submission, report: Report) -> Iterator[str]:
    """Catches a difference of any cause, where the notebook kept what its check cells showed."""
    for cell in submission.code_cells:
        if cell.saved_result and (call := _CHECK_CALL.search(cell.source)):
            visible = [result for result in report.of_step(call[1]) if not result.hidden]
            full = str(float(round(sum(result.points for result in visible), 6)))
            failed = [r for r in visible if r.points and r.status in ("failed", "not started")]
            if failed and cell.saved_result == full:
                yield (
                    f"The notebook shows “{failed[0].claim}” as passed (cell {cell.number}), but "
                    "it fails in marking. The code was changed since, or runs differently here."
                )


def _later_python(submission: Submission, finding: Finding) -> str | None:
    if submission.python:
        is_later = submission.python > sys.version_info[:2]
        errors = _ERRORS_OF_AN_OLD_PYTHON + (() if finding.mistake else _ERRORS_OF_ANY_PYTHON)
        # A member that the student's own class lacks is missing in every Python.
        if is_later and finding.error in errors and not finding.missing:
            return "The notebook was written with Python {}.{}".format(*submission.python)
    elif finding.error == "SyntaxError" and finding.lines:
        for version, pattern in _LATER_SYNTAX.items():
            if version > sys.version_info[:2] and re.search(pattern, finding.lines[-1].text):
                return "The code may be written for Python {}.{} or later".format(*version)
    elif "AttributeError: module" in finding.summary:
        return "The code may be written for another version of Python or of a library"
    return None
