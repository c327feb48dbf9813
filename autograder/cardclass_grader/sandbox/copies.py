"""The types whose values cross between the checker and the runner as copies, and their tests.

The student's code may have had a hand in whatever a runner sends, so each part is tested against
its annotation before the checker uses it.
"""

import inspect
from collections.abc import Callable
from dataclasses import fields
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction
from functools import cache, partial, partialmethod
from operator import attrgetter
from pathlib import Path
from types import UnionType
from typing import Any, Literal, NamedTuple, Union, get_args, get_origin, get_type_hints

from cardclass.assignment import Program, Setup
from cardclass.cards import Card, Deal
from cardclass.checking.checker import Broken
from cardclass.checking.student import Tried
from cardclass.checking.transcripts.runs import Run
from cardclass.checking.values import Verdict
from cardclass.feedback.causes import Cause
from cardclass.marking.runner import LoadedFile, SearchResult
from cardclass.repair.search import FoundSlip
from cardclass.results import DesignNote, Difference, Failure, Finding, Mistake, Result, SourceLine
from cardclass.runtime.console import Console, Line
from cardclass.runtime.guard import Outcome
from cardclass.runtime.submission import Cell, Submission

_LONGEST_TEXT = 20_000
_LONGEST_LIST = 2_000


class Copy(NamedTuple):
    """How the values of one type are sent."""

    #: Takes a value apart, and builds one from such parts.
    parts: Callable[[Any], tuple[Any, ...]]
    build: Callable[..., Any]
    #: The type of each part. One of `Any` may be a live object.
    hints: tuple[Any, ...]


def _record(kind: Any) -> Copy:
    names = getattr(kind, "_fields", None) or [field.name for field in fields(kind)]
    return Copy(attrgetter(*names), kind, tuple(map(get_type_hints(kind).__getitem__, names)))


def _as_text(write: Callable[[Any], str], read: Callable[[str], Any]) -> Copy:
    return Copy(lambda value: (write(value),), read, (str,))


def _failure(kind: type[Failure]) -> Copy:
    names = ("finding", "fallback", "not_started", "is_final", "is_misconception", "texts")
    texts = tuple[str | None, str | None] | None
    hints = (Finding, Mistake | str | None, bool, bool, bool, texts, BaseException | None)

    def build(*parts: Any) -> Failure:
        failure = kind(parts[0])
        vars(failure).update(zip(names, parts, strict=False))
        failure.__cause__ = parts[-1]
        return failure

    return Copy(attrgetter(*names, "__cause__"), build, hints)


def _partial(kind: Any) -> Copy:
    return Copy(
        attrgetter("func", "args", "keywords"),
        lambda function, arguments, keywords: kind(function, *arguments, **keywords),
        (Any, Any, Any),
    )


def _parameters(signature: inspect.Signature) -> tuple[Any, ...]:
    """Without their defaults, which are the check's own."""
    return tuple((p.name, int(p.kind), p.default is p.empty) for p in signature.parameters.values())


def _signature(parameters: tuple[Any, ...]) -> inspect.Signature:
    empty, make = inspect.Parameter.empty, inspect.Parameter
    return inspect.Signature(
        [make(name, kind, default=empty if needed else None) for name, kind, needed in parameters]
    )


_OF_THE_KIT = (
    *(Card, Line, Tried, Outcome, LoadedFile, FoundSlip, SearchResult, Broken),
    *(Finding, SourceLine, Difference, Mistake, Cause, DesignNote),
)
_BOUNDS = attrgetter("start", "stop", "step")

#: A runner can have the checker build any of these, so building one must be harmless.
BOTH_WAYS: dict[type, Copy] = {
    **{kind: _record(kind) for kind in _OF_THE_KIT},
    **{kind: _failure(kind) for kind in (Failure, Verdict)},
    **{kind: _as_text(kind.isoformat, kind.fromisoformat) for kind in (date, datetime, time)},
    Console: Copy(Console.history, Console.after, (list[str], list[str | None])),
    # JSON's own numbers may be too long for Python to write.
    int: _as_text(hex, partial(int, base=16)),
    bytes: _as_text(bytes.hex, bytes.fromhex),
    Decimal: _as_text(str, Decimal),
    type(Path()): _as_text(str, Path),
    Fraction: Copy(Fraction.as_integer_ratio, Fraction, (int, int)),
    complex: Copy(attrgetter("real", "imag"), complex, (float, float)),
    range: Copy(_BOUNDS, range, (int, int, int)),
    slice: Copy(_BOUNDS, slice, (Any, Any, Any)),
    timedelta: Copy(attrgetter("days", "seconds", "microseconds"), timedelta, (int, int, int)),
    type(NotImplemented): Copy(lambda value: (), lambda: NotImplemented, ()),
}
#: These never change and are played again and again, so each is sent once.
KEPT = (Run, Program, Setup)
TO_THE_RUNNER: dict[type, Copy] = {
    **BOTH_WAYS,
    **{kind: _record(kind) for kind in (*KEPT, Submission, Cell, Result)},
    Deal: Copy(
        lambda deal: (str(deal), deal.seed, deal.jokers),
        lambda text, seed, jokers: Deal.parse(text, seed=seed, jokers=jokers),
        (str, int | None, bool),
    ),
    **{kind: _partial(kind) for kind in (partial, partialmethod)},
    **{k: Copy(lambda method: (method.__func__,), k, (Any,)) for k in (staticmethod, classmethod)},
    property: Copy(attrgetter("fget", "fset", "fdel"), property, (Any, Any, Any)),
    inspect.Signature: Copy(lambda signature: (_parameters(signature),), _signature, (Any,)),
}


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
