"""Starts a fresh interpreter that has nothing of its parent: no memory, and no secrets.

It is this Python, or one that the course names for notebooks that were written with a later one.
"""

import json
import os
import shutil
import site
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from operator import attrgetter
from pathlib import Path
from typing import IO

import psutil

import cardclass
import cardclass_grader
from cardclass.checking.suite import Suite
from cardclass.errors import CardclassError, Unreadable
from cardclass.limits import Limits
from cardclass.marking.games import with_games
from cardclass.runtime.reader import read_submission
from cardclass.runtime.submission import Version
from cardclass_grader.course.suites import Weights, visible_suite, weighted_suite
from cardclass_grader.sandbox.system import PORTABLE

MARK = "cardclass.marking.files:mark"
#: Set for a Python that is not the one in which the kit is installed. See `guest`.
_LIBRARIES = "CARDCLASS_LIBRARIES"
#: What Python needs of the environment in order to start.
_KEPT = (
    *("PYTHONHOME", "PYTHONNOUSERSITE", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "SYSTEMROOT"),
    PORTABLE,
    _LIBRARIES,
)
_FIXED = {
    # The order of a set must not change a mark between two runs.
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "PATH": os.defpath,
    "MPLBACKEND": "Agg",
    # Otherwise importing numpy takes memory for each core of the machine.
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
}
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


@dataclass(frozen=True)
class WorkerConfig:
    """What a new process must be told in order to mark."""

    assignment_id: str
    course_dir: Path | None
    limits: Limits
    weights: Weights = field(default_factory=Weights)
    #: The function that a checker calls with the file. Any other has the same signature.
    examiner: str = MARK
    #: The students' copy of the lesson, which a worker may compile ahead.
    released: Path | None = None
    #: The file of recorded whole games, which are too long for a command line.
    games: Path | None = None

    def suite(self) -> Suite:
        suite = weighted_suite(self.assignment_id, self.course_dir, self.weights)
        return with_games(suite, self.games.read_text(encoding="utf-8") if self.games else "{}")

    def visible_suite(self) -> Suite:
        return visible_suite(self.assignment_id, self.course_dir, self.weights)

    def to_text(self) -> str:
        return json.dumps(asdict(self), default=as_worker_spells)

    @classmethod
    def from_text(cls, text: str) -> "WorkerConfig":
        data = json.loads(text)
        paths = {
            name: Path(data[name]) for name in ("course_dir", "released", "games") if data[name]
        }
        settings = {"limits": Limits(**data["limits"]), "weights": Weights(**data["weights"])}
        return cls(**data | paths | settings)


def as_worker_spells(path: Path) -> str:
    """The path for a worker, which runs in UTF-8 mode whatever our own locale is."""
    return os.fsencode(path).decode("utf-8", errors="surrogateescape")


def launch(
    module: str,
    config: WorkerConfig,
    folder: Path,
    *arguments: str,
    stdin: int | IO[bytes] = subprocess.PIPE,
    stdout: int | IO[bytes] = subprocess.PIPE,
    stderr: IO[bytes],
    python: Interpreter = THIS_PYTHON,
) -> "subprocess.Popen[bytes]":
    """Run a module of this package in `folder`, with the config, our own id and `arguments`."""
    executable, environment = python.executable, _environment(folder)
    if sys.platform == "win32" and python.base_executable != executable:
        # A virtual environment's python.exe only starts the real one, and may end before it.
        executable, environment["__PYVENV_LAUNCHER__"] = python.base_executable, executable
    if python != THIS_PYTHON:
        environment.pop("PYTHONHOME", None)
        environment[_LIBRARIES] = os.pathsep.join(_own_libraries())
    runner = str(Path(__file__).with_name("guest.py")) if _LIBRARIES in environment else "-m"
    start = [executable, "-P", runner, f"{__package__}.{module}"]
    return subprocess.Popen(
        [*start, config.to_text(), str(os.getpid()), *arguments],
        cwd=folder,
        env=environment,
        stdin=stdin,
        stdout=stdout,
        stderr=stderr,
        # Ctrl-C is for the parent, which then ends its processes in good order.
        start_new_session=True,
    )


def take_standard_streams() -> tuple[IO[bytes], IO[bytes]]:
    """Move the pipes that we were launched with aside, where no print() or input() reaches."""
    reader, writer = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(nothing, 1)
    return reader, writer


def own_folder_variables(folder: Path) -> dict[str, str]:
    """The environment that makes `folder` a process's home and its temporary folder."""
    return dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"), str(folder))


def _own_libraries() -> list[str]:
    homes = [str(Path(each.__path__[0]).parent) for each in (cardclass, cardclass_grader, psutil)]
    return list(dict.fromkeys([*homes, *(e for e in sys.path if e.endswith("-packages"))]))


def _environment(folder: Path) -> dict[str, str]:
    kept = {name: os.environ[name] for name in _KEPT if name in os.environ}
    if search_path := os.environ.get("PYTHONPATH"):
        entries = [str(Path(entry).absolute()) for entry in search_path.split(os.pathsep) if entry]
        kept["PYTHONPATH"] = os.pathsep.join(entries)
    # `pip install --user` is found through the home folder, which the process is not told.
    kept["PYTHONUSERBASE"] = site.getuserbase()
    return kept | _FIXED | own_folder_variables(folder)


def end_descendants(pid: int) -> None:
    with suppress(psutil.Error):
        for process in psutil.Process(pid).children(recursive=True):
            with suppress(psutil.Error):
                process.kill()


def last_line(errors: bytes) -> str:
    """Of what a process wrote to standard error, the line that says why it ended."""
    return errors.decode(errors="replace").strip().rpartition("\n")[2]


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
