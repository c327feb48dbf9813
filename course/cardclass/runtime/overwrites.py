"""Notices what a student's code overwrites: in a library, which the checks share, or its own."""

import builtins
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from operator import is_
from types import ModuleType
from typing import Any

from cardclass.runtime.namespaces import Namespace, globals_of, is_defined_in, is_own
from cardclass.runtime.own_files import imported_words
from cardclass.runtime.shared_values import CONTAINERS
from cardclass.runtime.state import items_of, same_items
from cardclass.runtime.stdio import swapped

#: Each module or class, with a copy of its members.
_Saved = list[tuple[Any, dict[str, Any]]]

_ABSENT, _ANY_ERROR = object(), BaseException
_HAVE_MEMBERS = (ModuleType, type)
_ASSIGNED = re.compile(r"(?<![\w.])(?!self\.)([A-Za-z_][\w.]*)\.(\w+) *[-+*/]?=(?!=)")
#: Picks the lines for that. It starts with a fixed character, so it is many times as fast.
_ASSIGNING = re.compile(r"\.\w+ *[-+*/]?=")
_SET_RECURSION_LIMIT = sys.setrecursionlimit


class LibraryGuard:
    """Puts back what the code overwrites in the modules that it names, as `random.seed = 42`."""

    def __init__(self, code: str, names: Namespace) -> None:
        self._names = names
        self._modules = sorted(imported_words(code))
        assigned = _ASSIGNED.findall("\n".join(filter(_ASSIGNING.search, code.split("\n"))))
        self._owners = sorted({owner for owner, _ in assigned})
        self._assigned = {member for _, member in assigned}
        self._undone: list[str] = []

    @contextmanager
    def protected(self) -> Iterator[list[str]]:
        """Gives a list, which afterwards names what was undone."""
        outer, self._undone = self._undone, []
        with swapped([(vars(sys), "setrecursionlimit", self._set_recursion_limit)]):
            saved = [(owner, vars(owner).copy()) for owner in self._watched()]
            try:
                yield self._undone
            finally:
                if not _all_as_before(saved):
                    self._restore_all(saved)
                self._undone = outer

    def _restore_all(self, saved: _Saved) -> None:
        # The builtins come first, and none is called for it, since any may be overwritten.
        before = saved[0][1]
        now = builtins.__dict__.copy()
        builtins.__dict__.update(before)
        self._undone += [f"Python's {name}" for name in _changed(before, now)]
        for owner, members in saved[1:]:
            self._restore(owner, members)

    def _watched(self) -> list[Any]:
        owners: list[object] = [builtins, sys, *map(sys.modules.get, self._modules)]
        owners += [_at(path, part) for path in self._owners for part in globals_of(self._names)]
        found = [owner for owner in owners if isinstance(owner, _HAVE_MEMBERS)]
        return [owner for owner in dict.fromkeys(found) if not self._is_students(owner)]

    def _is_students(self, owner: ModuleType | type) -> bool:
        if isinstance(owner, type):
            return is_defined_in(owner, self._names)
        return is_own(vars(owner), self._names)

    def _restore(self, owner: Any, members: dict[str, Any]) -> None:
        for name in _changed(members, vars(owner)):
            # What a library changes by itself, such as `tempfile.tempdir`, is left alone.
            is_fixed = callable(members[name]) or name in self._assigned or name.startswith("std")
            if is_fixed and (name[0] != "_" or name in self._assigned):
                setattr(owner, name, members[name])
                self._undone.append(f"{owner.__name__}.{name}")

    def _set_recursion_limit(self, limit: int) -> None:
        """The code may raise it. The checker's own calls would use up a lower one."""
        if limit < sys.getrecursionlimit():
            self._undone.append("Python's recursion limit")
        else:
            _SET_RECURSION_LIMIT(limit)


class StateBefore:
    """The student's globals and the members of some classes, as they are before a statement."""

    def __init__(self, namespace: Namespace, classes: Iterable[type]) -> None:
        self._namespace, self._globals = namespace, dict(namespace)
        self._classes = [(kind, vars(kind).copy(), _contents(vars(kind))) for kind in classes]

    def changed_members(self) -> Iterator[str]:
        """Each as "Card.points": it was added, replaced or removed, or holds other items."""
        for kind, members, contents in self._classes:
            now = vars(kind)
            changed = [*_changed(members, now), *(now.keys() - members.keys())]
            for name, items in contents.items():
                if not same_items(items_of(members[name], type(members[name])), items):
                    changed.append(name)
            # Python itself keeps notes on a class, such as __slotnames__ when it is copied.
            for name in sorted(set(changed)):
                if not name.endswith("_") or name in members or callable(vars(kind)[name]):
                    yield f"{kind.__name__}.{name}"

    def rebound_globals(self) -> list[str]:
        return _changed(self._globals, self._namespace)


def _all_as_before(saved: _Saved) -> bool:
    """Several times as fast as `_changed`. It uses no builtin, since any may be overwritten."""
    try:
        return not [owner for owner, members in saved if owner.__dict__ != members]
    except _ANY_ERROR:  # A new value may refuse to be compared.
        return False


def _changed(before: Mapping[str, Any], now: Mapping[str, Any]) -> list[str]:
    """The names that have another value now, or none."""
    if len(now) >= len(before) and all(map(is_, before.values(), now.values())):
        return []
    return [name for name, value in before.items() if now.get(name, _ABSENT) is not value]


def _contents(members: Mapping[str, Any]) -> dict[str, list[Any]]:
    """What each list, dict or set among these members holds."""
    return {
        name: items_of(value, type(value))
        for name, value in members.items()
        if type(value) in CONTAINERS and not name.endswith("_")
    }


def _at(path: str, namespace: Namespace) -> object:
    """What a dotted name stands for, as far as that runs none of the student's code."""
    first, *rest = path.split(".")
    value = namespace.get(first, sys.modules.get(first))
    for name in rest:
        value = vars(value).get(name) if isinstance(value, _HAVE_MEMBERS) else None
    return value
