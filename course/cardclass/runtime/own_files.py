"""A student's other Python files: which belong to the work, and how they import each other.

They are found by the words of the lines that import, since a file with a syntax error has imports
too. They are imported from memory, and only while the student's code is running.
"""

import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from cardclass.runtime.dependencies import reachable
from cardclass.runtime.namespaces import JoinedNames, Namespace
from cardclass.runtime.stdio import swapped
from cardclass.runtime.submission import Cell, Submission

#: No student has more; a folder of downloads may.
_MOST_FILES = 60
_IMPORTING = re.compile(
    r"(?:from +[\w.]+ +import|import(?:_module)?|sys\.path|%run)\b(?: *\([^)]*|[^;\n]*)"
)
#: What a browser or an LMS adds to the name of a file that it has seen before.
_COPY_NUMBER = re.compile(r"(?:-\d+| ?\(\d+\))$")


def imported_words(code: str) -> set[str]:
    """Every name of a module that `code` may import, among other words."""
    imports = _IMPORTING.findall(re.sub(r"#.*", "", code))
    return set(re.findall(r"\w+", " ".join(imports)))


def add_own_files(submission: Submission, path: Path, read: Callable[[Path], str]) -> None:
    """Add a cell for each file that the work at `path` imports, or that imports one of those."""
    words = imported_words(submission.all_code)
    seen = {path}

    def add(file: Path, module: str, code: str, is_imported: bool) -> None:
        name, number = file.relative_to(path.parent).as_posix(), len(submission.cells) + 1
        submission.cells.append(Cell("code", code, number, None, None, module, name, is_imported))
        words.update(imported_words(code))
        seen.add(file)

    def add_imported(is_imported: bool) -> None:
        while len(seen) < _MOST_FILES:
            taken = {cell.module for cell in submission.cells}
            for file, module in _candidates(path.parent, words):
                wanted = file not in seen and module.rpartition(".")[2] in words
                if wanted and module not in taken and not _is_hidden(module, submission):
                    add(file, module, read(file), is_imported)
                    break
            else:
                return

    add_imported(True)
    own = {cell.module for cell in submission.cells if cell.module}
    own |= set() if submission.is_notebook else {_module_name(path)}
    for file, module in list(_candidates(path.parent, set()))[:_MOST_FILES] if own else ():
        if file not in seen and not own.isdisjoint(imported_words(code := read(file))):
            add(file, module, code, False)
            add_imported(False)


def _candidates(folder: Path, words: set[str], package: str = "") -> Iterator[tuple[Path, str]]:
    """Each Python file with its module's name. Only the folders that are named are entered."""
    with suppress(OSError):
        # The shortest name first, so that card.py comes before card-1.py.
        for entry in sorted(folder.iterdir(), key=lambda entry: (len(entry.name), entry.name)):
            # A link could lead to the answers.
            if entry.suffix.lower() == ".py" and entry.is_file() and not entry.is_symlink():
                if entry.stem != "__init__":
                    yield entry, package + _module_name(entry)
                elif package:
                    yield entry, package[:-1]
            elif entry.name in words and entry.is_dir() and not entry.is_symlink():
                yield from _candidates(entry, words, f"{package}{entry.name}.")


def _module_name(file: Path) -> str:
    return _COPY_NUMBER.sub("", file.stem)


def _is_hidden(module: str, submission: Submission) -> bool:
    """A kernel has Python's own `random` loaded before it could see a student's random.py."""
    top = module.partition(".")[0]
    loaded = sys.stdlib_module_names if submission.is_notebook else sys.builtin_module_names
    return top in loaded or top.startswith("cardclass")


def with_own_modules(main: Namespace, folder: Path) -> Namespace:
    """A running notebook's names, with those of the files in `folder` that it has imported."""
    parts = reachable([main], lambda part: [m for m in _sources(part) if _lies_in(folder, m)], id)
    return JoinedNames(*parts) if len(parts) > 1 else main


def _sources(namespace: Namespace) -> Iterator[Namespace]:
    """The globals of each module from which something was imported."""
    for value in list(namespace.values()):
        if isinstance(value, type):
            value = sys.modules.get(value.__module__)
        if isinstance(value, ModuleType):
            yield vars(value)
        elif isinstance(value, FunctionType):
            yield value.__globals__


def _lies_in(folder: Path, module: Namespace) -> bool:
    file = module.get("__file__") or next(iter(module.get("__path__") or ()), None)
    if not isinstance(file, str) or str(module.get("__name__")).startswith("cardclass"):
        return False
    # Python and its libraries may be in the folder too.
    path = Path(file).absolute()
    is_library = "-packages" in file or path.is_relative_to(Path(os.__file__).parent)
    return path.is_relative_to(folder) and not is_library


class _Main:
    """The module `__main__`, in which dataclasses, pickle and unittest look the names up."""

    def __init__(self, namespace: Namespace) -> None:
        self.__dict__ = namespace


class OwnModules:
    """A finder and a loader for Python's import system. `run` runs a module's statements."""

    def __init__(
        self, submission: Submission, main: Namespace, run: Callable[[str, Namespace], None]
    ) -> None:
        self._submission, self._run = submission, run
        self._files = {cell.module: cell.file for cell in submission.cells if cell.module}
        #: The name by which another file imports the script.
        self._script = "" if submission.is_notebook else Path(submission.name).stem
        self._loaded: dict[str, Any] = {"__main__": _Main(main)}
        #: Whether the main file has run to its end.
        self.main_is_loaded = False

    @contextmanager
    def installed(self) -> Iterator[None]:
        """Meanwhile, `import` finds the student's files before any module of the same name."""
        names = {*self._files, *self._loaded}
        shadowed = {name: sys.modules.pop(name) for name in names if name in sys.modules}
        sys.modules.update(self._loaded)
        sys.meta_path.insert(0, self)
        try:
            with swapped([(vars(sys), "argv", [self._submission.name])]):
                yield
        finally:
            sys.meta_path[:] = [finder for finder in sys.meta_path if finder is not self]
            for name in self._loaded:
                sys.modules.pop(name, None)
            sys.modules.update(shadowed)

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        if not self._files or name.startswith("cardclass"):
            return None
        own = self._own_name(name)
        is_package = any(module.startswith(f"{own}.") for module in self._files)
        is_package |= own == self._submission.folder and own not in (*self._files, self._script)
        if not (own in self._files or own == self._script or is_package):
            return None
        return ModuleSpec(name, self, is_package=is_package)  # type: ignore[arg-type]

    def _own_name(self, name: str) -> str:
        """ "card" for "game.card" in the folder game, and "lib.card" for "card" on `sys.path`."""
        if name in self._files or name in sys.stdlib_module_names:
            return name
        inner = (module for module in self._files if module.endswith(f".{name}"))
        return next(inner, name.removeprefix(f"{self._submission.folder}."))

    def create_module(self, spec: ModuleSpec) -> None:
        """Python makes an ordinary one."""

    def exec_module(self, module: ModuleType) -> None:
        name, own = module.__name__, self._own_name(module.__name__)
        if own == self._script and self.main_is_loaded:
            # A second copy, which Python would make, would have other classes than those marked.
            sys.modules[name] = self._loaded[name] = self._loaded["__main__"]
            return
        self._loaded[name] = module
        if own in self._files or own == self._script:
            file = self._submission.home / (self._files.get(own) or f"{own}.py")
            module.__file__ = str(file.absolute())
            self._run(own if own in self._files else "", vars(module))
