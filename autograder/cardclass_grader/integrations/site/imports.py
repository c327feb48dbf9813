"""Finds the libraries that a course's own code imports, and that the site does not hold."""

import io
import re
import sys
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePosixPath

from cardclass.errors import Unreadable
from cardclass.runtime.reader import parse_submission
from cardclass_grader.integrations.bundle.folder import Files

# Not by parsing, since a lesson may hold IPython's commands, or a syntax error on purpose.
_IMPORT = re.compile(r"^ *(from \w[\w.]* import|import \w[^#;\n]*)", re.MULTILINE)


def unmet_imports(lessons: Files, python: Files) -> list[str]:
    """A warning for each file of `lessons` that needs more than the wheels in `python`."""
    wheels = (zipfile.ZipFile(io.BytesIO(python[name])) for name in python if name.endswith(".whl"))
    known = {name.partition("/")[0] for wheel in wheels for name in wheel.namelist()}
    known |= {part for name in lessons for part in PurePosixPath(name).parts}
    known = {name.removesuffix(".py") for name in known} | sys.stdlib_module_names
    warnings = []
    for name, content in lessons.items():
        if unmet := ", ".join(sorted({*_imported(_code(name, content))} - known)):
            warnings.append(f"{name} imports {unmet}, which the site lacks. That will fail there.")
    return warnings


def _imported(code: str) -> Iterator[str]:
    for line in _IMPORT.findall(code):
        for part in line.partition(" ")[2].split(","):
            if named := re.fullmatch(r"(\w+)[\w.]*( import| +as +\w+)?", part.strip()):
                yield named[1]


def _code(name: str, content: bytes) -> str:
    if name.endswith((".py", ".ipynb")):
        with suppress(Unreadable):  # An empty `__init__.py`, say, imports nothing.
            return parse_submission(content, name).all_code
    return ""
