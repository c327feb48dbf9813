"""Collects calls of a student's functions from the checks, and runs each again by itself.

This runs in the runner. An answer comes from the second run, which has only the values that
the question states.
"""

import inspect
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum
from functools import partial
from types import CodeType, FrameType, FunctionType
from typing import Any, NamedTuple

from cardclass.checking.declare import Check
from cardclass.checking.student import Student
from cardclass.results import Failure, Finding
from cardclass.runtime.dependencies import functions_in
from cardclass.runtime.guard import Outcome

#: Says whether an attribute of an object, by its name, matters to the question.
Keeps = Callable[[object, str], bool]

_PLAIN = (type(None), bool, int, float, str, range)
#: A longer list, such as a deck, is cut. The answer is then worked out on what is left.
_LONGEST_LIST, _CUT_TO = 8, 4
_DEEPEST = 6
_CALLS_OF_A_FUNCTION = 5
#: A check or a call is followed for so many lines.
_MOST_EVENTS = 1_000
_MOST_TYPED = 6
_UNUSUAL = inspect.CO_VARARGS | inspect.CO_VARKEYWORDS | inspect.CO_GENERATOR | inspect.CO_COROUTINE


class Indescribable(Exception):
    """A value that cannot be written down, such as a file or a function."""


@dataclass(frozen=True)
class RecordedCall:
    function: FunctionType
    arguments: dict[str, Any]
    typed: list[str]

    def copy(self, keeps: Keeps = lambda owner, name: True) -> "RecordedCall":
        copies = {name: _small_copy(value, keeps) for name, value in self.arguments.items()}
        return replace(self, arguments=copies)


class Step(NamedTuple):
    """A line of the called function that ran, the line after it, and what `look` saw then."""

    line: int
    next_line: int | None
    seen: str


class Rerun(NamedTuple):
    steps: list[Step]
    #: The names that any function in it mentions.
    names: set[str]
    outcome: Outcome


def collect_calls(check: Check, student: Student, calls: dict[str, list[RecordedCall]]) -> None:
    """Adds the check's first call of each function, by its name. The check need not pass."""
    functions, events = _functions_of(student), iter(range(_MOST_EVENTS))

    def observe(frame: FrameType, event: str, arg: object) -> None:
        if next(events, None) is None and event == "line":
            # Not `guard.stop`, which the check would take long to explain.
            raise Failure(Finding("Enough of this check has been seen."))
        code, name = frame.f_code, frame.f_code.co_qualname
        function = functions.pop(name, None) if event == "call" else None
        if function and function.__code__ is code and len(calls[name]) < _CALLS_OF_A_FUNCTION:
            parameters = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
            arguments = {each: frame.f_locals[each] for each in parameters}
            call = RecordedCall(function, arguments, student.guard.console.unused[:_MOST_TYPED])
            with suppress(Indescribable):
                calls[name].append(call.copy())

    with student.isolated(seed=0), student.guard.observed(observe):
        student.call(partial(check.function, student))


def follow(
    call: RecordedCall,
    student: Student,
    seed: int = 0,
    look: Callable[[int, FrameType], str] = lambda line, frame: "",
) -> Rerun:
    """`look` is given each line that has just run, and the function's frame."""
    steps: list[Step] = []
    names, events = set[str](), iter(range(_MOST_EVENTS))
    outermost, last = None, None

    def observe(frame: FrameType, event: str, arg: object) -> None:
        nonlocal outermost, last
        if next(events, None) is None and event == "line":
            student.guard.stop("steps")
        if event == "call":
            names.update(_mentioned_in(frame.f_code))
            if outermost and frame.f_code is outermost.f_code:
                raise Indescribable  # "Each time the line runs" would be unclear.
            outermost = outermost or frame
        elif frame is outermost:
            number = frame.f_lineno if event == "line" else None
            if number == last:
                return  # From Python 3.12 on, each turn of a comprehension begins its line anew.
            if last and event != "exception":
                steps.append(Step(last, number, look(last, frame)))
            last = number

    arguments = call.copy().arguments
    with student.isolated(seed), student.guard.observed(observe):
        outcome = student.call(partial(call.function, **arguments), call.typed)
    return Rerun(steps, names, outcome)


def _mentioned_in(code: CodeType) -> Iterator[str]:
    """`getattr` and the patterns of `match` name attributes in strings."""
    yield from code.co_names
    for constant in code.co_consts:
        items = constant if isinstance(constant, tuple) else (constant,)
        yield from (item for item in items if isinstance(item, str))


def _functions_of(student: Student) -> dict[str, FunctionType]:
    own = filter(student.defines, student.names.values())
    functions = [function for each in own for function in functions_in(each)]
    # Backwards, since a property's setter has the name of its getter, and would replace it.
    usual = [each for each in reversed(functions) if not each.__code__.co_flags & _UNUSUAL]
    return {each.__code__.co_qualname: each for each in usual}


def _small_copy(value: Any, keeps: Keeps, depth: int = 0) -> Any:
    """One that is small enough to read aloud."""
    kind = type(value)
    if kind in _PLAIN or isinstance(value, Enum):
        return value
    if depth > _DEEPEST:
        raise Indescribable
    if kind in (list, tuple):
        items = value[:_CUT_TO] if len(value) > _LONGEST_LIST else value
        return kind(_small_copy(item, keeps, depth + 1) for item in items)
    if kind is dict:
        return {key: _small_copy(item, keeps, depth + 1) for key, item in value.items()}
    attributes = _attributes(value, keeps)
    copy = object.__new__(kind)
    for name, item in attributes.items():
        object.__setattr__(copy, name, _small_copy(item, keeps, depth + 1))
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
