"""Slips that raise no error but show in the source. They explain failures, and cause none."""

import ast
from collections.abc import Callable, Iterable, Iterator, Mapping
from enum import EnumType
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any, NamedTuple

from cardclass.diagnosis import mistakes
from cardclass.results import Mistake, SourceLine
from cardclass.runtime import source
from cardclass.runtime.namespaces import is_defined_in
from cardclass.runtime.sharing import CONTAINERS

_TEXT_METHODS = {"lower", "upper", "strip", "casefold"}
_TEXT_TESTS = {"isdigit", "isdecimal", "isnumeric"}

Slip = tuple[int, Mistake]


class _Known(NamedTuple):
    """What the student's classes say about a name."""

    methods: frozenset[str]
    #: Each member of an enum, as in "Phase.OVER".
    enum_members: tuple[str, ...]


Finder = Callable[[list[ast.AST], _Known], Iterator[Slip]]


def find_slip(
    ran: Iterable[CodeType], names: Mapping[str, Any]
) -> tuple[SourceLine, Mistake] | None:
    """The first slip in the functions that ran."""
    known = _Known(frozenset(_method_names(names)), _enum_members(names))
    for code in ran:
        if (function := source.function_of(code)) and (slip := _first_slip(function, known)):
            return source.line_at(code, slip[0]), slip[1]
    return None


@lru_cache(maxsize=256)
def _first_slip(function: source.Function, known: _Known) -> Slip | None:
    nodes = list(ast.walk(function))
    return next((slip for finder in _FINDERS for slip in finder(nodes, known)), None)


def find_shared_list(kind: type, attribute: str) -> tuple[SourceLine | None, Mistake] | None:
    """Why the objects of a class share one list, if its definition shows that."""
    init = vars(kind).get("__init__")
    if isinstance(init, FunctionType) and any(
        type(d) in CONTAINERS for d in init.__defaults__ or ()
    ):
        advice = (
            "A default value is made once, when the `def` runs, so every object gets the same "
            "one. Make a new one inside `__init__` instead of a mutable default."
        )
        return source.line_at(init.__code__, None), Mistake(mistakes.SHARED_LIST, advice)
    if attribute in vars(kind):
        what = type(vars(kind)[attribute]).__name__
        advice = (
            f"`{attribute}` is made in the class's body, so all objects share that one {what}. "
            "What each object has for itself is made in `__init__`."
        )
        return None, Mistake(mistakes.SHARED_LIST, advice)
    return None


def _always_true(nodes: list[ast.AST], known: _Known) -> Iterator[Slip]:
    for node in nodes:
        if not (isinstance(node, ast.BoolOp) and isinstance(node.op, ast.Or)):
            continue
        first, *rest = node.values
        alone = next((value for value in rest if _is_truthy_constant(value)), None)
        if alone and isinstance(first, ast.Compare | ast.Constant):
            advice = (
                f"`or {ast.unparse(alone)}` is not compared with anything, and on its own it is "
                "always true. Each side of `or` needs a whole comparison."
            )
            yield node.lineno, Mistake("A bare value after `or`", advice)
        elif _all_unequal_to_constants(node.values):
            advice = "This is always true: whatever the value is, it differs from one of them."
            yield node.lineno, Mistake("`or` for `and`", f"{advice} Did you mean `and`?")


def _never_called(nodes: list[ast.AST], known: _Known) -> Iterator[Slip]:
    callables = known.methods | _TEXT_METHODS | _TEXT_TESTS
    for node in nodes:
        for value in _used_as_values(node):
            if isinstance(value, ast.Attribute) and value.attr in callables:
                advice = (
                    f"`{value.attr}` is named here but never called. Without brackets () after "
                    "its name, a method does not run."
                )
                yield value.lineno, Mistake(mistakes.NEVER_CALLED, advice)


def _typed_text_as_number(nodes: list[ast.AST], known: _Known) -> Iterator[Slip]:
    typed: dict[str, bool] = {}
    for node in nodes:
        if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
            name = node.targets[0].id
            typed[name] = typed.get(name, True) and _is_typed_text(node.value)
    for node in nodes:
        match node:
            case ast.Compare(ast.Name(name), _, [ast.Constant(int(number))]) if typed.get(name):
                advice = (
                    f"`{name}` comes from input(), so it is text, and text never equals a "
                    f'number: "{number}" is not {number}.'
                )
                yield node.lineno, Mistake(mistakes.TEXT_FOR_NUMBER, advice)


def _text_for_enum(nodes: list[ast.AST], known: _Known) -> Iterator[Slip]:
    members = {member.partition(".")[2].lower(): member for member in known.enum_members}
    for node in nodes if members else ():
        match node:
            case ast.Compare(ast.Attribute(attr=name), _, [ast.Constant(str(text))]) if (
                text.lower() in members and name not in ("name", "value")
            ):
                member = members[text.lower()]
                advice = f'The text "{text}" never equals `{member}`. Compare with the member.'
                yield node.lineno, Mistake("Text for an enum's member", advice)


def _idle_statements(nodes: list[ast.AST], known: _Known) -> Iterator[Slip]:
    for node in nodes:
        match node:
            case ast.Expr(ast.Call(ast.Attribute(attr=method))) if method in _TEXT_METHODS:
                advice = f"`{method}()` gives back new text and leaves the old text as it was."
                yield node.lineno, Mistake("Threw a result away", f"{advice} Keep what it gives.")
            case ast.Expr(ast.Compare(ops=[ast.Eq()])):
                advice = "`==` only compares. To give something a value, write one `=`."
                yield node.lineno, Mistake("== for =", advice)
            case ast.Assign(value=ast.UnaryOp(op=ast.UAdd())):
                advice = "`=+` replaces the value. Adding to it is written `+=`."
                yield node.lineno, Mistake("=+ for +=", advice)
            case ast.For(body=[*before, ast.Return() as last]) if not _may_continue(before):
                advice = (
                    "This `return` is inside the loop, so the function ends at the first item. "
                    "Look at how far it is indented."
                )
                yield last.lineno, Mistake("Returned inside the loop", advice)


_FINDERS: list[Finder] = [
    _always_true,
    _never_called,
    _typed_text_as_number,
    _text_for_enum,
    _idle_statements,
]


def _method_names(names: Mapping[str, Any]) -> set[str]:
    """The names that are methods in the student's classes, and never anything else."""
    methods: set[str] = set()
    others: set[str] = set()
    for kind in names.values():
        if isinstance(kind, type) and is_defined_in(kind, names):
            for name, member in vars(kind).items():
                (methods if isinstance(member, FunctionType) else others).add(name)
                if name == "__init__" and isinstance(member, FunctionType):
                    others.update(_stored_attributes(member.__code__))
    return methods - others


def _enum_members(names: Mapping[str, Any]) -> tuple[str, ...]:
    return tuple(
        f"{kind.__name__}.{member}"
        for kind in names.values()
        if isinstance(kind, EnumType) and str not in kind.__mro__
        for member in kind.__members__
    )


@lru_cache(maxsize=256)
def _stored_attributes(code: CodeType) -> set[str]:
    function = source.function_of(code)
    if function is None:  # written by @dataclass
        return set(code.co_names)
    nodes = [node for node in ast.walk(function) if isinstance(node, ast.Attribute)]
    return {node.attr for node in nodes if isinstance(node.ctx, ast.Store)}


def _used_as_values(node: ast.AST) -> list[ast.expr | None]:
    match node:
        case ast.Expr() | ast.AugAssign() | ast.FormattedValue() | ast.Return():
            return [node.value]
        case ast.Assign(value=ast.Attribute(attr=name) as value) if name in _TEXT_METHODS:
            return [value]
        case ast.If() | ast.While() | ast.IfExp():
            return [node.test]
        case ast.Compare():
            return [node.left, *node.comparators]
        case ast.BoolOp():
            return [*node.values]
        case ast.UnaryOp():
            return [node.operand]
        case ast.Call(ast.Name("print" | "str") | ast.Attribute(attr="append")):
            return [*node.args]
    return []


def _is_truthy_constant(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and bool(node.value)


def _all_unequal_to_constants(values: list[ast.expr]) -> bool:
    compared = set()
    for value in values:
        match value:
            case ast.Compare(left, [ast.NotEq()], [ast.Constant()]):
                compared.add(ast.dump(left))
            case _:
                return False
    return len(compared) == 1


def _is_typed_text(node: ast.expr) -> bool:
    match node:
        case ast.Call(ast.Name("input")):
            return True
        case ast.Call(ast.Attribute(value, method)) if method in _TEXT_METHODS:
            return _is_typed_text(value)
    return False


def _may_continue(statements: list[ast.stmt]) -> bool:
    return any(isinstance(node, ast.Continue) for part in statements for node in ast.walk(part))
