"""Puts back what a student's code keeps between calls, after a check, a replay or a tried edit."""

from collections import OrderedDict, deque
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial
from operator import is_
from random import Random
from types import CellType, FunctionType, MemberDescriptorType, SimpleNamespace
from typing import Any

from cardclass.cards import Deck
from cardclass.runtime.dependencies import names_used
from cardclass.runtime.namespaces import globals_of, is_own

#: What something holds. For a mapping, that is its keys and then its values.
_Items = list[Any]

_ABSENT = object()
_UNCHANGING = frozenset({str, int, float, bool, type(None)})
_COLLECTIONS = (list, dict, OrderedDict, set, deque, tuple)
#: What lies beyond so many objects is not saved, so that a huge table does not slow every check.
_MOST_OBJECTS = 5000


class SavedState:
    """The globals, the classes, and whatever the student's functions can reach from them.

    Objects are put back in place and never copied, so two names for one list stay so.
    """

    def __init__(self, names: Mapping[str, Any]) -> None:
        self._names, self._parts = names, globals_of(names)
        self._modules = [part.get("__name__") for part in self._parts]
        self._saved: list[tuple[Callable[[], _Items], Callable[[_Items], object], _Items]] = []
        self._waiting: deque[Any] = deque()
        for part in self._parts:
            values = self._keep(partial(items_of, part, dict), partial(_set_globals, part))
            # Other values are saved only if a function names them: a notebook has many spare ones.
            self._reach(value for value in values if issubclass(type(value), type | FunctionType))
        seen: dict[int, object] = {}
        while self._waiting and len(seen) < _MOST_OBJECTS:
            value = self._waiting.popleft()
            if (key := id(value)) not in seen:
                seen[key] = value
                self._save(value)

    def is_current(self) -> bool:
        """Whether nothing has changed. Asking is many times as fast as saving again."""
        return all(same_items(read(), items) for read, _, items in self._saved)

    def restore(self) -> None:
        # Inner objects first, since a set or a dict may hash them by what they hold.
        for read, write, items in reversed(self._saved):
            if not same_items(read(), items):
                write(items)

    def _keep(self, read: Callable[[], _Items], write: Callable[[_Items], object]) -> _Items:
        self._saved.append((read, write, items := read()))
        return items

    def _reach(self, values: Iterable[object]) -> None:
        self._waiting += [value for value in values if type(value) not in _UNCHANGING]

    def _save(self, value: Any) -> None:
        kind = type(value)
        if kind is FunctionType:
            self._save_function(value)
        elif issubclass(kind, type):
            if value.__module__ in self._modules:
                members = vars(value)
                read = partial(items_of, members, type(members))
                self._reach([*self._keep(read, partial(_set_members, value)), *value.__bases__])
        elif kind is property:
            self._reach([value.fget, value.fset])
        elif kind is staticmethod or kind is classmethod:
            self._reach([value.__func__])
        elif kind is CellType:
            self._save_slot(value, vars(CellType)["cell_contents"])
        elif kind is Random:
            self._keep(lambda: [value.getstate()], lambda items: value.setstate(*items))
        elif kind.__module__ in self._modules or kind is SimpleNamespace or kind is Deck:
            self._save_object(value, kind)
        if issubclass(kind, _COLLECTIONS):
            base = next(base for base in kind.__mro__ if base in _COLLECTIONS)
            self._reach(
                self._keep(partial(items_of, value, base), partial(_set_items, value, base))
            )

    def _save_function(self, function: FunctionType) -> None:
        if not is_own(function.__globals__, self._names):
            self._reach([vars(function).get("__wrapped__")])
            return
        self._reach([function.__defaults__, function.__kwdefaults__, vars(function) or None])
        self._reach(function.__closure__ or ())
        named = [name for name in names_used(function.__code__) if name[:2] != "__"]
        self._reach(part.get(name) for part in self._parts for name in named)

    def _save_object(self, value: object, kind: type) -> None:
        with suppress(AttributeError):
            self._reach([kind, object.__getattribute__(value, "__dict__")])
        for base in kind.__mro__:
            if "__slots__" in vars(base):
                for member in vars(base).values():
                    if type(member) is MemberDescriptorType:
                        self._save_slot(value, member)

    def _save_slot(self, owner: object, slot: Any) -> None:
        def read() -> _Items:
            with suppress(AttributeError, ValueError):
                return [slot.__get__(owner)]
            return []

        def write(items: _Items) -> object:
            return slot.__set__(owner, *items) if items else slot.__delete__(owner)

        self._reach(self._keep(read, write))


def items_of(container: Any, kind: Any) -> _Items:
    """What a container holds. By the methods of `kind`, since a subclass may have others."""
    return [*kind.__iter__(container), *(kind.values(container) if hasattr(kind, "keys") else ())]


def _pairs(items: _Items) -> Iterable[tuple[Any, Any]]:
    return zip(items, items[len(items) // 2 :], strict=False)


def _set_items(container: Any, kind: Any, items: _Items) -> None:
    kind.clear(container)
    if issubclass(kind, dict):
        for key, value in _pairs(items):
            kind.__setitem__(container, key, value)
    else:
        (kind.update if kind is set else kind.extend)(container, items)


def _set_globals(names: dict[str, Any], items: _Items) -> None:
    restore_globals(names, dict(_pairs(items)))


def restore_globals(names: dict[str, Any], before: dict[str, Any]) -> None:
    """Not by emptying them first: an interrupt just then would wipe a notebook's globals."""
    for name in names.keys() - before.keys():
        del names[name]
    names.update(before)


def _set_members(kind: type, items: _Items) -> None:
    now, before = vars(kind), dict(_pairs(items))
    for name in now.keys() - before.keys():
        type.__delattr__(kind, name)
    for name, member in before.items():
        if now.get(name, _ABSENT) is not member:
            type.__setattr__(kind, name, member)


def same_items(now: _Items, before: _Items) -> bool:
    """By identity, since `==` would run the student's code."""
    return len(now) == len(before) and all(map(is_, now, before))
