"""Tells the globals of a student's code from a library's, when that code is in several files."""

import os
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

Namespace = dict[str, Any]

_ABSENT = object()


class JoinedNames(Namespace):
    """The names of all of a student's files, for checks to look up. No code runs in it."""

    def __init__(self, *parts: Namespace) -> None:
        #: The globals of each file. The main file is first, and its names win.
        self.parts = list(parts)
        self.refresh()

    def refresh(self) -> None:
        self.clear()
        for part in reversed(self.parts):
            self.update(part)


def globals_of(names: Mapping[str, Any]) -> list[Any]:
    """The globals of each of the student's files, the main one first."""
    return names.parts if isinstance(names, JoinedNames) else [names]


def is_own(frame_globals: Namespace, names: Mapping[str, Any]) -> bool:
    """Whether a frame with these globals runs the student's code."""
    return frame_globals is names or (
        isinstance(names, JoinedNames) and any(frame_globals is part for part in names.parts)
    )


def is_defined_in(value: object, names: Mapping[str, Any]) -> bool:
    """Whether a class or a function comes from one of the student's files."""
    module = getattr(value, "__module__", None)
    return any(module == part.get("__name__") for part in globals_of(names))


def holders_of(name: str, names: Namespace) -> list[Namespace]:
    """Wherever `name` must be replaced, so that each file that has imported it sees the change."""
    if not isinstance(names, JoinedNames):
        return [names]
    value = next((part[name] for part in names.parts if name in part), _ABSENT)
    return [names, *(part for part in names.parts if part.get(name, _ABSENT) is value)]


def with_own_modules(main: Namespace, folder: Path) -> Namespace:
    """A running notebook's names, with those of the files in `folder` that it has imported."""
    parts = [main]
    for part in parts:
        for found in _sources(part):
            if not any(found is known for known in parts) and _lies_in(folder, found):
                parts.append(found)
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
