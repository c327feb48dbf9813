"""Lets a student's files import each other, from memory and only while their code is running."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any

from cardclass.runtime.namespaces import Namespace
from cardclass.runtime.stdio import swapped
from cardclass.runtime.submission import Submission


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
        """The file's, though it be imported from the folder above or through `sys.path`."""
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
