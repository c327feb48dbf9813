"""Tells the globals of a student's code from a library's, when that code is in several files."""

from collections.abc import Mapping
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
