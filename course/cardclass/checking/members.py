"""Expectations about a class's members: exactly these, each used, and none shared."""

import dis
from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import pairwise
from types import CodeType
from typing import Any

from cardclass.checking.student import Student
from cardclass.checking.values import Advice, fail, shown
from cardclass.feedback import causes
from cardclass.feedback.names import lookalike, not_started, unmangled
from cardclass.results import Failure, Finding, Mistake
from cardclass.runtime.dependencies import functions_in, reachable, with_inner_code
from cardclass.runtime.namespaces import is_defined_in
from cardclass.runtime.remote import in_runner

# What abc and NamedTuple put into a class.
_ADDED_BY_PYTHON = {"_abc_impl", "_fields", "_field_defaults", "_make", "_replace", "_asdict"}
_READS = {dis.opmap.get(name) for name in ("LOAD_ATTR", "LOAD_METHOD", "LOAD_SUPER_ATTR")}


def expect_members(student: Student, make: str, members: Sequence[str], **given: object) -> None:
    """Expect the object that the code `make` gives to have `members`, no more and no fewer.

    Special methods are counted only if they are listed. A property and the `_name` or `__name`
    in which it keeps its value are one member.
    """
    instance = student.run(make, **given).value
    kind, (found, stores) = type(instance), _members(student, instance)
    for name in members:
        found -= set(stores.get(name, ()))
    extra = sorted(name for name in found - set(members) if not _is_special(name))
    for name in members:
        if name not in found:
            written = lookalike(name, [*extra, *filter(_is_special, found)])
            missing = Mistake("A member missing", "Compare your class with the class diagram.")
            advice = causes.MISSPELT.about(written, name) if written else missing
            fail(f"{kind.__name__} has no member `{name}`.", advice)
    if extra:
        fail(
            f"{kind.__name__} has {_listed(extra)}, which the class diagram does not.",
            Mistake(
                "An extra member",
                "An extra member counts as a difference from the diagram. A value that only one "
                "method needs can be a plain variable, and a helper can be a function outside "
                "the class.",
            ),
        )


def expect_members_used(student: Student, members: Sequence[str], by: Sequence[str]) -> None:
    """Expect each "Class.member" to be read or called in the classes and functions `by`.

    The helpers that those call count as well. A name in `by` that is not written is passed over.
    """
    read = _attributes_used(student, list(by))
    if read is None:
        return  # what could not be loaded may use them, and has cost its own checks
    if unused := [member for member in members if member.rpartition(".")[2] not in read]:
        fail(
            f"Your code never uses {_listed(unused)}.",
            Mistake(
                "A member never used",
                "Every member of the class diagram must be used. Look for a place where your "
                "code does the same job by hand.",
            ),
        )


@in_runner
def expect_method(student: Student, owner: str, name: str) -> None:
    """Expect the class to have this method, and else say where it may have gone.

    If there is no trace of it, the check is not started.
    """
    kind = student[owner]
    if getattr(kind, name, None) is not getattr(object, name, None):
        return
    written = lookalike(name, [unmangled(kind, member) for member in vars(kind)], 0.65)
    nested = {code.co_name for code in _reachable([kind], student)}
    if not (written or name in nested or student.defines(student.names.get(name))):
        raise not_started(f"{owner}.{name}", student.assignment)
    misplaced = Mistake(
        "A method is not in its class",
        f"Its `def` goes inside the class {owner}, indented exactly as far as `def __init__`. "
        "If it is there already, run that cell again.",
    )
    fail(
        f"{owner} has no method `{name}`.",
        causes.MISSPELT.about(written, name) if written else misplaced,
    )


def expect_own_list(student: Student, make: str, attribute: str, hint: Advice = None) -> None:
    """Expect two objects, each made by the expression `make`, to have a list, dict or set each."""
    code = f"first = {make}\nsecond = {make}\nfirst.{attribute} is second.{attribute}"
    if not student.run(code).value:
        tried = student.run(f"{make}.{attribute}")
        if not isinstance(tried.value, Collection):
            fail(f"gave {shown(tried.value)}, expected a list, dict or set", hint, tried=tried.code)
        return
    failure = Failure(Finding(f"gave True: both objects have the very same `{attribute}`", code))
    failure.is_final = True
    failure.finding.advise(hint or causes.SHARED.about(attribute))
    raise failure


@in_runner
def _members(student: Student, instance: object) -> tuple[set[str], dict[str, list[str]]]:
    """The object's members, and for each property the names under which it may keep its value."""
    found, kinds = set(getattr(instance, "__dict__", ())), type(instance).__mro__
    for kind in filter(student.defines, kinds):
        found |= set(vars(kind))
        for function in functions_in(kind, unwrap=True):
            found |= _attributes_set_on_self(function.__code__)
    stores = {
        name: [f"_{name}", *(f"_{kind.__name__}__{name}" for kind in kinds)]
        for name in found
        if isinstance(getattr(kinds[0], name, None), property)
    }
    return found - _ADDED_BY_PYTHON, stores


@in_runner
def _attributes_used(student: Student, by: list[str]) -> set[str] | None:
    """None if one of these classes and functions could not be loaded."""
    if not student.unloaded.keys().isdisjoint(by):
        return None
    codes = _reachable([student.names.get(name) for name in by], student)
    return {name for code in codes for name in _attributes_read(code)}


def _reachable(roots: list[Any], student: Student) -> list[CodeType]:
    """The code of `roots`, and of all of the student's that it names."""

    def uses(value: Any) -> list[Any]:
        if isinstance(value, CodeType):
            return [*with_inner_code(value), *map(student.names.get, value.co_names)]
        if not is_defined_in(value, student.names):
            return []
        found: list[Any] = [function.__code__ for function in functions_in(value, unwrap=True)]
        if isinstance(value, type):
            fields = getattr(value, "__dataclass_fields__", {}).values()
            found += [*value.__bases__, *(field.default_factory for field in fields)]
        return found

    return [value for value in reachable(roots, uses, key=id) if isinstance(value, CodeType)]


@lru_cache(maxsize=256)  # disassembling is slow
def _attributes_read(code: CodeType) -> set[str]:
    read = {step.argval for step in dis.get_instructions(code) if step.opcode in _READS}
    if {"getattr", "attrgetter", "methodcaller"} & set(code.co_names):
        read |= {constant for constant in code.co_consts if isinstance(constant, str)}
    return read


@lru_cache(maxsize=256)
def _attributes_set_on_self(code: CodeType) -> set[str]:
    if not code.co_argcount or dis.opmap["STORE_ATTR"] not in code.co_code[::2]:
        return set()
    own = code.co_varnames[0]
    return {
        step.argval
        for before, step in pairwise(dis.get_instructions(code))
        if step.opname == "STORE_ATTR" and _last_loaded(before) == own
    }


def _last_loaded(step: dis.Instruction) -> object:
    # Newer Pythons load two variables in one instruction.
    return step.argval[-1] if isinstance(step.argval, tuple) else step.argval


def _is_special(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")


def _listed(names: Sequence[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)
