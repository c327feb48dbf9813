"""Tests what a runner has sent, which the student's code may have had a hand in."""

from collections.abc import Callable
from functools import cache
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

_LONGEST_TEXT = 20_000
_LONGEST_LIST = 2_000


@cache
def result_type(function: Callable[..., Any]) -> Any:
    return get_type_hints(function).get("return", Any)


@cache
def test_for(hint: Any) -> Callable[[Any], bool]:
    """A function that says whether a value has this type. It runs none of the value's code."""
    origin, parts = get_origin(hint), get_args(hint)
    if hint in (Any, object):
        return lambda value: True
    if origin is Literal:
        return lambda value: type(value) is str and value in parts
    tests = [test_for(part) for part in parts if part is not ...]
    if origin in (Union, UnionType):
        return lambda value: any(test(value) for test in tests)
    if origin is dict:
        return lambda value: (
            type(value) is dict and all(map(tests[0], value)) and all(map(tests[1], value.values()))
        )
    if origin is tuple and ... not in parts:
        return lambda value: (
            type(value) is tuple
            and len(value) == len(tests)
            and all(test(item) for test, item in zip(tests, value, strict=True))
        )
    if origin:
        return lambda value: type(value) is origin and all(map(tests[0], value))
    return lambda value: issubclass(type(value), (int, float) if hint is float else hint)


def validated(value: Any, hint: Any) -> Any:
    """Raises TypeError unless the value has this type. The runner can no longer change it."""
    if hint is Any:
        return value
    if not test_for(hint)(value := _unshared(value)):
        raise TypeError(f"it is no {hint}")
    return value


def _unshared(value: Any) -> Any:
    kind = type(value)
    if kind is dict:
        return {key: _unshared(item) for key, item in value.items()}
    return kind(map(_unshared, value)) if kind in (list, set, tuple) else value


def plain_text(text: str) -> str:
    """Text that can be saved and shown: of bounded length, without NULs or lone surrogates."""
    return text[:_LONGEST_TEXT].encode(errors="replace").decode().replace("\0", "?")


def as_json(value: Any) -> Any:
    """A report, or other records, as bounded data that can be saved."""
    kind = type(value)
    if kind is str:
        return plain_text(value)
    if kind in (list, tuple):
        return [as_json(item) for item in value[-_LONGEST_LIST:]]
    if kind is dict:
        return {name: as_json(item) for name, item in value.items()}
    if value is None or kind in (bool, int, float):
        return value
    return as_json(vars(value))
