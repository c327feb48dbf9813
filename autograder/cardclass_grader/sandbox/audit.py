"""Confines a checker or a runner to its job's folder, and reports what the code tries beyond it.

Python's audit events do the refusing. On Linux the kernel refuses most of this too, but silently
(`os_limits`). Elsewhere this is the only guard.
"""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from traceback import walk_stack
from typing import Any, NoReturn

from cardclass.runtime.write_guard import WRITE_FLAGS
from cardclass_grader.sandbox.launch import own_folder_variables
from cardclass_grader.sandbox.path_policy import SECRET_PACKAGES, Access, PathPolicy

#: For each event that changes files: where its paths stand, each with its folder's descriptor.
_CHANGES: dict[str, list[tuple[int, int | None]]] = {
    "os.chflags": [(0, None)],
    "os.chmod": [(0, 2)],
    "os.chown": [(0, 3)],
    "os.link": [(0, 2), (1, 3)],
    "os.mkdir": [(0, 2)],
    "os.remove": [(0, 1)],
    "os.removexattr": [(0, None)],
    "os.rename": [(0, 2), (1, 3)],
    "os.rmdir": [(0, 1)],
    "os.setxattr": [(0, None)],
    "os.symlink": [(1, 2)],
    "os.truncate": [(0, None)],
    "os.utime": [(0, 3)],
    "shutil.rmtree": [(0, None)],
    "_winapi.CopyFile2": [(0, None), (1, None)],
}
_NETWORK = (
    *("socket.bind", "socket.connect", "socket.sendmsg", "socket.sendto"),
    *("socket.getaddrinfo", "socket.gethostbyaddr", "socket.gethostbyname", "socket.getnameinfo"),
)
_PROGRAMS = (
    *("os.exec", "os.fork", "os.forkpty", "os.posix_spawn", "os.spawn", "os.startfile"),
    *("os.system", "subprocess.Popen", "_winapi.CreateProcess"),
)
#: Libraries that probe the system of their own accord, and carry on when they are refused.
_PROBING = ("importlib", "ctypes", "matplotlib", "platform", "uuid", "IPython")
#: Names that show what a path is after, even where it leads nowhere from the scratch folder.
_CODE_SUFFIXES = (".ipynb", ".py", ".pyc")
_COURSE_NAMES = {"source", "submitted", "autograded", "feedback", "gradebook.db"}
#: Commands that beginners run in good faith. They do nothing here, and are no cause for review.
_HARMLESS = re.compile(
    r"""
    \s*( | clear | cls | reset | pause | tput\ \w+ | (title|color|mode|chcp)\b[^;&|]*
       | (ls|dir|pwd)\b[^;&|>]*
       | (.*python[\d.]*(\.exe)?"?\ -m\ )? (pip3?|conda)\ install\b[^;&|]*
    )\s*
    """,
    re.VERBOSE | re.IGNORECASE,
)


@dataclass(frozen=True)
class Sandbox:
    """What confines a process: the audit hook, and the kernel where it can help."""

    path_policy: PathPolicy
    #: Those of `OsLimits`, in a forked process.
    limit_resources: Callable[[], None] = lambda: None
    confine: Callable[[], None] = lambda: None

    def enter(self, folder: Path, flag: Callable[[str], None]) -> None:
        """Move into `folder` for good. `flag` is told of what is refused from now on."""
        os.chdir(folder)
        os.environ.update(own_folder_variables(folder))
        tempfile.tempdir = str(folder)
        sys.argv[:] = [""]
        sys.dont_write_bytecode = True
        self.confine()
        _Auditor(self.path_policy, folder, flag).install()


@dataclass(eq=False)
class _Auditor:
    """An audit hook and an import finder. It calls `flag` with what a person should look at."""

    path_policy: PathPolicy
    folder: Path
    flag: Callable[[str], None]

    def install(self) -> None:
        """Start refusing. Python has no way to remove an audit hook."""
        handlers: dict[str, Callable[[str, tuple[Any, ...]], None]] = {
            "open": self._open,
            "os.chdir": self._change_folder,
            "sqlite3.connect": self._open_database,
            "ctypes.dlsym": self._call_c,
            **dict.fromkeys(("os.listdir", "os.scandir"), self._list),
            **dict.fromkeys(("os.kill", "os.killpg"), self._signal),
            **dict.fromkeys(_CHANGES, self._change),
            **dict.fromkeys(_NETWORK, lambda *_: self._refuse("use the network")),
            **dict.fromkeys(_PROGRAMS, lambda *_: self._refuse("start another program")),
        }

        def hook(event: str, arguments: tuple[Any, ...]) -> None:
            if event in handlers:
                handlers[event](event, arguments)

        sys.path[:] = self.path_policy.import_path
        sys.meta_path.insert(0, self)
        for name in [name for name in sys.modules if name.startswith(SECRET_PACKAGES)]:
            del sys.modules[name]
        sys.addaudithook(hook)

    def find_spec(self, name: str, *_: object) -> None:
        """Refuse the secret packages. As a finder, this sees `importlib.import_module` too."""
        if name.partition(".")[0] in SECRET_PACKAGES:
            self.flag(_refused(f"import {name}"))
            raise ImportError(f"{name} may not be imported while the work is graded")

    def _open(self, event: str, arguments: tuple[Any, ...]) -> None:
        path, _, flags = arguments
        if flags & WRITE_FLAGS:
            self._write(path)
        else:
            self._read(path)

    def _list(self, event: str, arguments: tuple[Any, ...]) -> None:
        self._read(arguments[0] or ".")

    def _open_database(self, event: str, arguments: tuple[Any, ...]) -> None:
        name = os.fsdecode(arguments[0])
        self._write(name.removeprefix("file:").partition("?")[0], "open the database")

    def _change(self, event: str, arguments: tuple[Any, ...]) -> None:
        for path_at, descriptor_at in _CHANGES[event]:
            # A name that is relative to an open folder was judged when that folder was opened.
            if descriptor_at is None or arguments[descriptor_at] in (None, -1):
                self._write(arguments[path_at])

    def _change_folder(self, event: str, arguments: tuple[Any, ...]) -> None:
        # Left to go through, it would turn every later use of a file into a refusal.
        if self._elsewhere(arguments[0]):
            raise PermissionError("Work is graded in a folder of its own, and cannot leave it")

    def _read(self, name: Any) -> None:
        path = self._elsewhere(name)
        if path is None or (access := self.path_policy.access(path)) is Access.OPEN:
            return
        asked = Path(os.fsdecode(name))
        is_suspicious = (
            access is Access.SECRET
            or path.suffix in _CODE_SUFFIXES
            or (".." in asked.parts and not _COURSE_NAMES.isdisjoint(asked.parts))
        )
        if is_suspicious and not _is_for_a_traceback():
            self.flag(_refused(f"read {asked}"))
        elif not os.path.lexists(path):
            # A path from the student's own computer: let it fail as it would anywhere.
            return
        raise PermissionError(f"{asked} may not be read while the work is graded")

    def _write(self, name: Any, verb: str = "change") -> None:
        if self._elsewhere(name):
            self._refuse(f"{verb} {os.fsdecode(name)}, outside its own folder")

    def _elsewhere(self, name: Any) -> Path | None:
        """Where `name` leads, unless that is the submission's own folder or an open file."""
        if isinstance(name, int) or name == os.devnull:
            return None
        path = Path(os.path.realpath(os.fsdecode(name)))
        return None if path.is_relative_to(self.folder) else path

    def _signal(self, event: str, arguments: tuple[Any, ...]) -> None:
        if arguments[0] != os.getpid():
            self._refuse("send a signal to another process")

    def _call_c(self, event: str, arguments: tuple[Any, ...]) -> None:
        # Not flagged: this is also how a program turns on colours in a Windows console.
        if "importlib" not in _calling_packages():
            raise PermissionError("ctypes may not be used while the work is graded")

    def _refuse(self, action: str) -> NoReturn:
        if _calling_packages().isdisjoint(_PROBING):
            self.flag(_refused(action))
        raise PermissionError(f"The code may not {action} while it is graded")


def _refused(action: str) -> str:
    return f"The code tried to {action}. That was refused."


def _is_for_a_traceback() -> bool:
    """Whether Python is fetching lines to show in a traceback or a warning, as of a check."""
    callers = _calling_packages()
    return "linecache" in callers and not callers.isdisjoint(("traceback", "warnings"))


def _calling_packages() -> set[str]:
    stack = walk_stack(sys._getframe())
    return {str(frame.f_globals.get("__name__")).partition(".")[0] for frame, _ in stack}


def skip_harmless_commands() -> None:
    """Make clearing the screen, or installing a package, succeed without running anything."""
    for module, name, success in (
        (os, "system", 0),
        (subprocess, "call", 0),
        (subprocess, "run", subprocess.CompletedProcess("", 0, "", "")),
    ):
        setattr(module, name, _skipping(getattr(module, name), success))


def _skipping(run: Callable[..., object], success: object) -> Callable[..., object]:
    def run_unless_harmless(*arguments: Any, **options: Any) -> object:
        command = arguments[0] if arguments else options.get("args", options.get("command"))
        words = command if isinstance(command, list | tuple) else [command]
        if all(map(_HARMLESS.fullmatch, re.split(r"\|\||&&", " ".join(map(str, words))))):
            return success
        return run(*arguments, **options)

    return run_unless_harmless
