"""Copies of a call's arguments that are small enough to read aloud, and their text."""

from collections.abc import Callable
from enum import Enum
from functools import partial
from typing import Any

#: Says whether an attribute of an object, by its name, matters to the question.
Keeps = Callable[[object, str], bool]

_PLAIN = (type(None), bool, int, float, str, range)
#: A longer list, such as a deck, is cut. The answer is then worked out on what is left.
_LONGEST_LIST, _CUT_TO = 8, 4
_DEEPEST = 6


class Indescribable(Exception):
    """A value that cannot be written down, such as a file or a function."""


def small_copy(value: Any, keeps: Keeps = lambda owner, name: True, depth: int = 0) -> Any:
    kind = type(value)
    if kind in _PLAIN or isinstance(value, Enum):
        return value
    if depth > _DEEPEST:
        raise Indescribable
    if kind in (list, tuple):
        items = value[:_CUT_TO] if len(value) > _LONGEST_LIST else value
        return kind(small_copy(item, keeps, depth + 1) for item in items)
    if kind is dict:
        return {key: small_copy(item, keeps, depth + 1) for key, item in value.items()}
    attributes = _attributes(value, keeps)
    copy = object.__new__(kind)
    for name, item in attributes.items():
        object.__setattr__(copy, name, small_copy(item, keeps, depth + 1))
    return copy


def described(value: Any, keeps: Keeps, depth: int = 0) -> str:
    """Such as `Player(cards=[Card(rank='A', suit='h')])`."""
    kind, inner = type(value), partial(described, keeps=keeps, depth=depth + 1)
    if kind in _PLAIN:
        return repr(value)
    if isinstance(value, Enum):
        return f"{kind.__name__}.{value.name}"
    if depth > _DEEPEST:
        raise Indescribable
    if kind in (list, tuple):
        items = ", ".join(map(inner, value))
        return f"[{items}]" if kind is list else f"({items}{',' * (len(value) == 1)})"
    if kind is dict:
        return "{" + ", ".join(f"{inner(key)}: {inner(item)}" for key, item in value.items()) + "}"
    pairs = (f"{name}={inner(item)}" for name, item in _attributes(value, keeps).items())
    return f"{kind.__name__}({', '.join(pairs)})"


def _attributes(value: object, keeps: Keeps) -> dict[str, Any]:
    """All of them if none is kept, since objects without any could not be told apart."""
    kind = type(value)
    if callable(value) or kind.__new__ is not object.__new__:
        raise Indescribable
    slots = [name for name in getattr(kind, "__slots__", ()) if not name.startswith("__")]
    found = {name: getattr(value, name) for name in slots if hasattr(value, name)}
    found |= getattr(value, "__dict__", {})
    return {name: item for name, item in found.items() if keeps(value, name)} or found
