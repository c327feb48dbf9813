"""Starts a fresh interpreter that has nothing of its parent: no memory, and no secrets."""

import json
import os
import site
import subprocess
import sys
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import IO

import psutil

import cardclass
import cardclass_grader
from cardclass.checking.suite import Suite
from cardclass.limits import Limits
from cardclass.marking.games import with_games
from cardclass_grader.course.suites import Weights, visible_suite, weighted_suite
from cardclass_grader.sandbox.interpreters import THIS_PYTHON, Interpreter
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


@dataclass(frozen=True)
class Orders:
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
    def from_text(cls, text: str) -> "Orders":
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
    orders: Orders,
    folder: Path,
    *arguments: str,
    stdin: int | IO[bytes] = subprocess.PIPE,
    stdout: int | IO[bytes] = subprocess.PIPE,
    stderr: IO[bytes],
    python: Interpreter = THIS_PYTHON,
) -> "subprocess.Popen[bytes]":
    """Run a module of this package in `folder`, with the orders, our own id and `arguments`."""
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
        [*start, orders.to_text(), str(os.getpid()), *arguments],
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
