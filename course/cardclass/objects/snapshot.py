"""Copies what some variables refer to into plain data. None of the objects' own code runs."""

import sys
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from enum import Enum
from itertools import islice
from numbers import Number
from pathlib import PurePath
from types import (
    FunctionType,
    GetSetDescriptorType,
    MemberDescriptorType,
    MethodType,
    ModuleType,
    SimpleNamespace,
)
from typing import Any, Literal

from cardclass.cards import Card

_MOST_BOXES = 30
_MOST_ATTRIBUTES = 12
#: A longer list shows its first few items and its last.
_MOST_ITEMS, _FIRST_ITEMS = 7, 3
_LONGEST_TEXT, _LONGEST_LINE = 28, 34
_ADDED_BY_PYTHON = ("_abc_impl", "_fields", "_field_defaults")
_COLLECTIONS: tuple[Any, ...] = (list, tuple, deque, set, frozenset)


@dataclass(frozen=True)
class BoxRow:
    """A variable, an attribute or an item. It holds `text`, or refers to the box `target`."""

    label: str
    text: str = ""
    target: int | None = None


@dataclass(frozen=True)
class Box:
    kind: Literal["variables", "object", "collection"]
    title: str
    rows: tuple[BoxRow, ...]


#: The boxes of variables come first. A row's target is a position in it.
Snapshot = tuple[Box, ...]
#: A title, such as a function's name, and its variables.
Scope = tuple[str, Mapping[str, object]]


def snapshot(scopes: Sequence[Scope]) -> Snapshot:
    """snapshot([("", {"a": [1, 2]})]) has a box for the variables, and one for the list."""
    reader = _Reader(first=len(scopes))
    boxes = [Box("variables", title, reader.rows(names.items())) for title, names in scopes]
    # The list grows as it is read, so the nearest objects get the boxes that there are.
    boxes += [reader.box(value) for value in reader.found]
    return tuple(boxes)


def brief(value: object) -> str:
    """A few characters for any value: `3`, `'Ann'`, `a Song`."""
    return _as_text(value) or f"{_article(name := type(value).__name__)} {name}"


class _Reader:
    """Makes rows and boxes, and gathers in `found` the objects that the rows refer to."""

    def __init__(self, first: int) -> None:
        self.found: list[object] = []
        self._first = first
        self._places: dict[int, int] = {}

    def rows(self, labelled: Iterable[tuple[str, object]]) -> tuple[BoxRow, ...]:
        return tuple(self._row(_cut(label, _LONGEST_TEXT), value) for label, value in labelled)

    def box(self, value: Any) -> Box:
        kind, attributes = type(value), list(_attributes(value))
        rows = self.rows(attributes[:_MOST_ATTRIBUTES]) + _more(len(attributes) - _MOST_ATTRIBUTES)
        if issubclass(kind, dict):
            size, pairs = dict.__len__(value), islice(dict.items(value), _MOST_ITEMS)
            rows += self.rows((brief(key), item) for key, item in pairs) + _more(size - _MOST_ITEMS)
        elif base := next((base for base in _COLLECTIONS if issubclass(kind, base)), None):
            size = base.__len__(value)
            rows += self._items(list(base.__iter__(value)), numbered=base not in (set, frozenset))
        else:
            return Box("object", kind.__name__, rows)
        title = f"{kind.__name__} of {size}" if size else f"empty {kind.__name__}"
        return Box("collection", title, rows)

    def _items(self, items: list[object], *, numbered: bool) -> tuple[BoxRow, ...]:
        def shown(places: range) -> tuple[BoxRow, ...]:
            return self.rows((str(at) if numbered else "", items[at]) for at in places)

        size = len(items)
        if size <= _MOST_ITEMS:
            rows = shown(range(size))
        else:
            left_out = _more(size - _FIRST_ITEMS - 1)
            rows = shown(range(_FIRST_ITEMS)) + left_out + shown(range(size - 1, size))
        line = ", ".join(row.text for row in rows)
        fits_a_line = all(row.target is None for row in rows) and 0 < len(line) <= _LONGEST_LINE
        return (BoxRow("", line),) if fits_a_line else rows

    def _row(self, label: str, value: object) -> BoxRow:
        if text := _as_text(value):
            return BoxRow(label, text)
        if id(value) not in self._places:
            if len(self.found) == _MOST_BOXES:
                return BoxRow(label, f"{brief(value)} …")
            self._places[id(value)] = self._first + len(self.found)
            self.found.append(value)
        return BoxRow(label, target=self._places[id(value)])


def _as_text(value: Any) -> str | None:
    """The text of a value that gets no box: it cannot change, or its inside is Python's own."""
    kind = type(value)
    if kind is Card:
        return str(value)
    if issubclass(kind, Enum):
        return f"{kind.__name__}.{_own_attributes(value).get('_name_')}"
    if issubclass(kind, int) and int.bit_length(value) > 1000:
        return "a huge number"
    if kind in (bool, range, bytes, type(None)):
        return _cut(repr(value), _LONGEST_TEXT)
    for base in (str, int, float):
        if issubclass(kind, base):
            return _cut(base.__repr__(value), _LONGEST_TEXT)
    if issubclass(kind, type):
        return f"class {value.__name__}"
    if kind is MethodType and type(value.__func__) is FunctionType:
        return f"method {value.__func__.__name__}"
    if kind in (FunctionType, ModuleType, type(len)):
        return f"{'module' if kind is ModuleType else 'function'} {value.__name__}"
    if issubclass(kind, (dict, SimpleNamespace, *_COLLECTIONS)) or not _is_pythons(kind):
        return None
    if issubclass(kind, Number | PurePath | date):
        return _cut(repr(value), _LONGEST_TEXT)
    return f"{_article(kind.__name__)} {kind.__name__}"


def _attributes(value: object) -> Iterator[tuple[str, object]]:
    """What the object holds, and then the values that it finds in its class."""
    own = _own_attributes(value)
    yield from ((str(name), held) for name, held in own.items())
    seen = set(own)
    for kind in (kind for kind in type(value).__mro__ if not _is_pythons(kind)):
        for name, member in vars(kind).items():
            if name in seen:
                continue
            seen.add(name)
            if type(member) is MemberDescriptorType:
                yield from _slot(name, member, value)
            elif not (name.startswith("__") or name in _ADDED_BY_PYTHON or _is_code(member)):
                yield f"{kind.__name__}.{name}", member


def _own_attributes(value: object) -> dict[Any, Any]:
    for kind in type(value).__mro__:
        # Not `vars`, which would run the class's own `__getattribute__`.
        holder: Any = vars(kind).get("__dict__")
        if type(holder) in (GetSetDescriptorType, MemberDescriptorType):
            return dict(holder.__get__(value))
    return {}


def _slot(name: str, slot: MemberDescriptorType, value: object) -> list[tuple[str, object]]:
    try:
        return [(name, slot.__get__(value))]
    except AttributeError:
        return []


def _is_code(member: object) -> bool:
    """Whether a class's member is a method or a property."""
    return any("__get__" in vars(kind) for kind in type(member).__mro__)


def _is_pythons(kind: type) -> bool:
    return str(kind.__module__).partition(".")[0] in sys.stdlib_module_names


def _more(count: int) -> tuple[BoxRow, ...]:
    return (BoxRow("", f"… {count} more"),) if count > 0 else ()


def _cut(text: str, longest: int) -> str:
    text = "".join(letter if letter.isprintable() else "?" for letter in text[: longest + 1])
    return text if len(text) <= longest else f"{text[: longest - 1]}…"


def _article(word: str) -> str:
    return "an" if word[:1].lower() in "aeio" else "a"
