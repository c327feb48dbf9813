"""The student's classes and functions as syntax trees, and what the rules report about them."""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from types import CodeType, FunctionType
from typing import Any

from cardclass.results import SourceLine
from cardclass.runtime import source
from cardclass.runtime.work import Work


@dataclass(eq=False)
class Function:
    """A function, or a method of the class `owner`."""

    node: source.Function
    code: CodeType
    owner: str = ""

    @property
    def home(self) -> str:
        """The name by which the rest of the code finds it."""
        return self.owner or self.node.name

    @cached_property
    def nodes(self) -> list[Any]:
        return source.walk(self.node)

    def line(self, node: Any) -> SourceLine:
        return source.line_at(self.code, node.lineno)


#: A function, and a statement or an expression in it.
Spot = tuple[Function, Any]


@dataclass
class Remark:
    text: str
    spots: list[Spot]


def functions_of(work: Work, roots: Iterable[str], stop_at: Iterable[str] = ()) -> list[Function]:
    """Those of `roots` and of all that they name. So the lesson's examples are left out."""
    found: list[Function] = []
    waiting = list(dict.fromkeys(roots))
    seen = {*waiting, *stop_at}
    for name in waiting:
        if work.defines(value := work.names.get(name)):
            own = list(_functions_in(value))
            named = [used for function in own for used in _names_in(function.code)]
            named += [base.__name__ for base in getattr(value, "__bases__", ())]
            waiting += [used for used in dict.fromkeys(named) if used not in seen]
            seen.update(named)
            found += own
    return found


def _functions_in(definition: Any) -> Iterator[Function]:
    is_class = isinstance(definition, type)
    for member in vars(definition).values() if is_class else [definition]:
        if type(member) is property:
            member = member.fget
        elif type(member) in (staticmethod, classmethod):
            member = member.__func__
        if type(member) is FunctionType and (node := source.function_of(member.__code__)):
            yield Function(node, member.__code__, definition.__name__ if is_class else "")


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names_in(inner)


def shape(node: Any, *, any_constant: bool = False, any_variable: bool = False) -> object:
    """A value that is equal for two trees that say the same, but for what is allowed to differ."""
    if isinstance(node, list):
        options = {"any_constant": any_constant, "any_variable": any_variable}
        return tuple(shape(item, **options) for item in node)
    if not isinstance(node, ast.AST):
        return node
    if (any_constant and isinstance(node, ast.Constant)) or (
        any_variable and isinstance(node, ast.Name)
    ):
        return type(node)
    parts = [getattr(node, name, None) for name in node._fields]
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
        parts[0] = node.func.id
        if node.func.id == "input":  # Another prompt makes no other rule.
            parts[1] = None
    return type(node), shape(parts, any_constant=any_constant, any_variable=any_variable)
