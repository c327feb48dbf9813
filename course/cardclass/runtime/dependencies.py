"""What some code depends on, whether it is given as a syntax tree or as live functions."""

import ast
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cached_property
from types import CodeType, FunctionType
from typing import Any, TypeVar

from cardclass.runtime.source import Function, walk

Node = TypeVar("Node")


def reachable(
    roots: Iterable[Node],
    neighbours: Callable[[Node], Iterable[Node]],
    key: Callable[[Node], Hashable] = lambda node: node,
) -> list[Node]:
    """The roots and all that they lead to, nearest first and each once.

    For a student's objects give `key=id`, since hashing one would run their code.
    """
    found: dict[Hashable, Node] = {}
    waiting = list(roots)
    for node in waiting:
        if (name := key(node)) not in found:
            found[name] = node
            waiting += neighbours(node)
    return list(found.values())


def functions_in(value: Any, *, unwrap: bool = False) -> Iterator[FunctionType]:
    """The plain functions behind a class, a method or a property, without those of dataclasses.

    With `unwrap`, a decorated function gives the function that was decorated.
    """
    parts: Iterable[object] = ()
    if isinstance(value, type):
        parts = [member for member in vars(value).values() if not isinstance(member, type)]
    elif isinstance(value, property):
        parts = [value.fget, value.fset]
    elif unwrap and isinstance(value, cached_property):
        parts = [value.func]
    elif isinstance(value, staticmethod | classmethod) or (
        unwrap and hasattr(value, "__wrapped__")
    ):
        parts = [value.__wrapped__]
    elif isinstance(value, FunctionType) and value.__code__.co_filename != "<string>":
        yield value
    for part in parts:
        yield from functions_in(part, unwrap=unwrap)


def with_inner_code(code: CodeType) -> list[CodeType]:
    """The code, and that of the functions and comprehensions inside it."""
    found = [code]
    for constant in code.co_consts:
        if type(constant) is CodeType:
            found += with_inner_code(constant)
    return found


def names_used(code: CodeType) -> list[str]:
    """The globals and the attributes that a function mentions."""
    return [name for each in with_inner_code(code) for name in each.co_names]


def names_in(nodes: list[ast.stmt], use: type[ast.expr_context] = ast.expr_context) -> set[str]:
    """The variables in these statements. With `ast.Store`, only those that are assigned."""
    parts = (part for node in nodes for part in walk(node))
    return {part.id for part in parts if isinstance(part, ast.Name) and isinstance(part.ctx, use)}


def globals_read(definitions: list[ast.stmt]) -> set[str]:
    """The names that these functions, and the methods of these classes, take from outside."""
    found: set[str] = set()
    for node in definitions:
        if isinstance(node, ast.ClassDef):
            found |= globals_read(node.body) | {b.id for b in node.bases if isinstance(b, ast.Name)}
        elif isinstance(node, Function):
            read: set[str] = set()
            local: set[str] = set()
            for part in walk(node):
                if isinstance(part, ast.Name):
                    (read if isinstance(part.ctx, ast.Load) else local).add(part.id)
                elif isinstance(part, ast.arg):
                    local.add(part.arg)
            found |= read - local
    return found


def called_or_used_as_types(nodes: list[ast.stmt]) -> set[str]:
    """The names for which a number or a list would not do, as in `sum(…)` or `type(x) == list`."""
    uses: list[ast.expr] = []
    for part in (part for node in nodes for part in walk(node)):
        match part:
            case ast.Call(ast.Name("isinstance"), [_, kinds]):
                uses += [part.func, *getattr(kinds, "elts", [kinds])]
            case ast.Call(called):
                uses.append(called)
            case ast.Compare(ast.Call(ast.Name("type")), _, [kinds]):
                uses += getattr(kinds, "elts", [kinds])
    return {use.id for use in uses if isinstance(use, ast.Name)}
