"""The Pythons that can mark: this one, and those that a course names for later notebooks."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path

from cardclass.errors import CardclassError, Unreadable
from cardclass.limits import Limits
from cardclass.runtime.reader import read_submission
from cardclass.runtime.submission import Version

_OLDEST = (3, 11)
_INTRODUCE = (
    "import json, sys; print(json.dumps([sys.version_info[:2], sys.executable, "
    "getattr(sys, '_base_executable', sys.executable)]))"
)


@dataclass(frozen=True)
class Interpreter:
    version: Version
    executable: str
    #: The Python that `executable` stands for, if that belongs to a virtual environment.
    base_executable: str


THIS_PYTHON = Interpreter(
    (sys.version_info.major, sys.version_info.minor), sys.executable, vars(sys)["_base_executable"]
)


def find_interpreter(command: str) -> Interpreter:
    """`command` is a program's name, its path, or the folder of its environment."""
    folders = [command, str(Path(command, "bin")), str(Path(command, "Scripts"))]
    is_folder = Path(command).is_absolute() and Path(command).is_dir()
    found = shutil.which("python", path=os.pathsep.join(folders)) if is_folder else command
    advice = "Correct the setting `python` in cardclass.toml."
    try:
        ran = subprocess.run(
            [found or command, "-I", "-c", _INTRODUCE],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=60,
        )
        (major, minor), executable, base = json.loads(ran.stdout)
    except OSError as error:
        raise CardclassError(f"{command} cannot be run: {error.strerror}. {advice}") from None
    except (ValueError, TypeError, subprocess.TimeoutExpired):
        raise CardclassError(f"{command} is not a Python that works. {advice}") from None
    if (major, minor) < _OLDEST:
        raise CardclassError(f"{command} is Python {major}.{minor}; marking needs 3.11. {advice}")
    return Interpreter((major, minor), executable, base)


def interpreter_for(file: Path, others: Sequence[Interpreter], limits: Limits) -> Interpreter:
    """The oldest that is as new as the notebook's own. Else, or if it names none, the newest."""
    try:
        wanted = read_submission(file, limits).python if others else None
    except Unreadable:
        return THIS_PYTHON
    known, by_version = [THIS_PYTHON, *others], attrgetter("version")
    fit = [python for python in known if wanted and python.version >= wanted]
    return min(fit, key=by_version) if fit else max(known, key=by_version)
