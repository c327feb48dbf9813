"""A statement that may be edited, with what is known around it."""

import ast
import builtins
import inspect
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from types import FunctionType
from typing import Any

from cardclass.repair.edits.evidence import Evidence
from cardclass.repair.edits.source_text import (
    SourceText,
    blocks_of,
    is_docstring,
    is_read,
    last_line,
)
from cardclass.runtime.source import Function, walk

#: The value of an expression of which the recording tells nothing.
UNKNOWN: Any = type("Unknown", (), {})()
#: For Python's own functions and methods, a value of the kind that each gives.
_USUAL_RESULTS: dict[str, Any] = {
    **dict.fromkeys(["str", "input", "strip", "lower", "upper", "join", "format", "replace"], ""),
    **dict.fromkeys(["int", "len", "sum", "index", "count", "round", "abs"], 0),
    "sorted": [],
}


@dataclass
class Scope:
    """A function, or the top of a class or of a cell."""

    source: SourceText
    owner: ast.ClassDef | None
    function: Function | None
    evidence: Evidence
    #: By an object's id and a name: that object, which keeps the id its own, and its member.
    members: dict[tuple[int, str], tuple[Any, Any]] = field(default_factory=dict)

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return walk(self.function) if self.function else []

    @property
    def name(self) -> str:
        return ".".join(part.name for part in (self.owner, self.function) if part)

    @property
    def gives_results(self) -> bool:
        return self.function is not None and self.function.name in self.evidence.with_results

    @cached_property
    def text(self) -> str:
        return self.source.of(self.function) if self.function else ""

    @cached_property
    def methods(self) -> list[Function]:
        """Those of the class that it is in."""
        return [m for m in self.owner.body if isinstance(m, Function)] if self.owner else []

    @cached_property
    def reads(self) -> list[str]:
        """The names whose values the function uses, as `total += 1` does too."""
        used = (n.target if isinstance(n, ast.AugAssign) else n for n in self.nodes if is_read(n))
        return list(dict.fromkeys(node.id for node in used if isinstance(node, ast.Name)))

    @cached_property
    def variables(self) -> dict[str, Any]:
        """Each parameter and variable, with a value that it has had."""
        found = {node.arg: UNKNOWN for node in self.nodes if isinstance(node, ast.arg)}
        found |= {n.id: UNKNOWN for n in self.nodes if isinstance(n, ast.Name) and not is_read(n)}
        handlers = (node for node in self.nodes if isinstance(node, ast.ExceptHandler))
        found |= {handler.name: UNKNOWN for handler in handlers if handler.name}
        if self.function:
            seen = self.seen_in(self.function.lineno, last_line(self.function))
            found |= {name: seen[name] for name in found if name in seen}
        return found

    @property
    def globals(self) -> Mapping[str, Any]:
        return self.evidence.globals.get(self.source.filename, {})

    def seen_in(self, first: int, last: int) -> dict[str, Any]:
        recorded, filename = self.evidence.recording.variables, self.source.filename
        lines = (recorded.get((filename, line), {}) for line in range(first, last + 1))
        return {name: value for line in lines for name, value in line.items()}


class Site:
    """One statement. `block` is the list that it is one of, and `above` is that list's head."""

    def __init__(
        self, scope: Scope, statement: ast.stmt, block: list[ast.stmt], above: "Site | None"
    ) -> None:
        self.scope, self.statement, self.block, self.above = scope, statement, block, above
        self.source, self.evidence = scope.source, scope.evidence
        self.is_first, self.is_last = statement is block[0], statement is block[-1]
        self._values: dict[ast.AST, Any] = {}

    @cached_property
    def lines(self) -> range:
        """Its own, without those of the blocks under it."""
        under = next(blocks_of(self.statement), None)
        last = under[0].lineno - 1 if under else last_line(self.statement)
        return range(self.statement.lineno, max(last, self.statement.lineno) + 1)

    @cached_property
    def crashed(self) -> bool:
        """Whether the error was raised on its own lines."""
        crash = self.evidence.crash
        return crash is not None and crash[0] == self.source.filename and crash[1] in self.lines

    @cached_property
    def parents(self) -> dict[ast.expr, ast.AST]:
        """Each expression of its own lines, with the node that it is part of."""
        found: dict[ast.expr, ast.AST] = {}
        statement = self.statement
        waiting: list[ast.AST] = [statement.args if isinstance(statement, Function) else statement]
        for node in waiting:
            for child in ast.iter_child_nodes(node):
                if not isinstance(child, ast.stmt) and child is not getattr(node, "annotation", 0):
                    waiting.append(child)
                    if isinstance(child, ast.expr):
                        found[child] = node
        return found

    @cached_property
    def variables(self) -> dict[str, Any]:
        seen = self.scope.seen_in(self.lines[0], self.lines[-1])
        return {name: seen.get(name, value) for name, value in self.scope.variables.items()}

    @cached_property
    def at_hand(self) -> dict[str, Any]:
        """The variables that had a value here, and the attributes of `self`."""
        seen = self.scope.seen_in(self.lines[0], self.lines[-1]) or self.variables
        found = {name: seen[name] for name in self.variables if name in seen}
        own = getattr(found.get("self"), "__dict__", {})
        return found | {f"self.{name}": value for name, value in own.items()}

    @property
    def is_in_body(self) -> bool:
        """Whether it is in a function's body, and no docstring."""
        is_inside = self.scope.function not in (None, self.statement)
        return is_inside and not is_docstring(self.statement)

    def neighbour(self, step: int) -> ast.stmt | None:
        at = self.block.index(self.statement) + step
        return self.block[at] if 0 <= at < len(self.block) else None

    @property
    def is_nested(self) -> bool:
        """Whether it stands in a block of its function, such as a loop's."""
        return self.above is not None and self.above.statement is not self.scope.function

    @property
    def loop(self) -> ast.For | ast.While | None:
        """The innermost one around it."""
        if self.above is None:
            return None
        head = self.above.statement
        return head if isinstance(head, ast.For | ast.While) else self.above.loop

    def is_called(self, node: ast.expr) -> bool:
        parent = self.parents[node]
        return isinstance(parent, ast.Call) and parent.func is node

    def makes_an_object(self, node: ast.expr) -> bool:
        return isinstance(node, ast.Call) and isinstance(self.value(node.func), type)

    def is_used(self, node: ast.expr) -> bool:
        """Whether its value is used, and it is neither assigned to nor called."""
        return is_read(node) and not self.is_called(node)

    def value(self, node: ast.AST) -> Any:
        """A value of the kind that an expression has. None of the student's code is run for it."""
        if node not in self._values:
            self._values[node] = self._work_out(node)
        return self._values[node]

    def type_of(self, node: ast.AST) -> type:
        return type(self.value(node))

    def _work_out(self, node: ast.AST) -> Any:
        match node:
            case ast.Constant(value):
                return value
            case ast.Name(name):
                outside = self.scope.globals.get(name, vars(builtins).get(name, UNKNOWN))
                return self.variables.get(name, outside)
            case ast.Attribute(owner, name):
                return self.member(self.value(owner), name)
            case ast.Subscript(whole, ast.Slice()):
                return self.value(whole)
            case ast.Subscript(whole):
                return _item(self.value(whole))
            case ast.Call(ast.Name(name)) if isinstance(kind := self.scope.globals.get(name), type):
                return next((v for v in self.variables.values() if type(v) is kind), UNKNOWN)
            case ast.Call(ast.Attribute(owner, "get"), [ast.Constant(key)]):
                held = self.value(owner)
                return held.get(key, UNKNOWN) if type(held) is dict else UNKNOWN
            case ast.Call(ast.Name(name) | ast.Attribute(attr=name)):
                return self.evidence.recording.results.get(name, _USUAL_RESULTS.get(name, UNKNOWN))
            case ast.BinOp(first) | ast.UnaryOp(ast.USub(), first):
                return self.value(first)
            case ast.JoinedStr():
                return ""
            case ast.List() | ast.ListComp():
                return []
        return UNKNOWN

    def member(self, owner: Any, name: str) -> Any:
        # Each look-up is slow, and each line of a function asks for the same few.
        known, key = self.scope.members, (id(owner), name)
        if key not in known:
            known[key] = owner, inspect.getattr_static(owner, name, UNKNOWN)
        found = UNKNOWN if owner is UNKNOWN else known[key][1]
        if inspect.isdatadescriptor(found):
            return self.evidence.recording.results.get(name, UNKNOWN)
        return found


def sites_in(source: SourceText, evidence: Evidence) -> Iterator[Site]:
    """Every statement of a cell, in the order written."""

    def visit(block: list[ast.stmt], scope: Scope, above: Site | None) -> Iterator[Site]:
        for statement in block:
            inner = scope
            if scope.function is None and isinstance(statement, Function):
                inner = Scope(source, scope.owner, statement, evidence)
            elif scope.function is None and isinstance(statement, ast.ClassDef):
                inner = Scope(source, statement, None, evidence)
            yield (site := Site(inner, statement, block, above))
            for under in blocks_of(statement):
                yield from visit(under, inner, site)

    return visit(source.tree.body, Scope(source, None, None, evidence), None)


def is_students_object(value: object) -> bool:
    """Whether it is an object of a class that is not one of Python's own."""
    return value is not UNKNOWN and type(value).__module__ not in ("builtins", "enum", "pathlib")


def members_of(value: object) -> list[str]:
    kind = value if isinstance(value, type) else type(value)
    own = [] if value is kind else getattr(value, "__dict__", [])
    return list(dict.fromkeys([*(name for name in own if name[:2] != "__"), *_plain_members(kind)]))


def has_member(value: object, name: str) -> bool:
    """Whether it is an object of the student's with such an attribute or method."""
    return is_students_object(value) and name in members_of(value)


def parameter_count(value: object) -> int | None:
    """With `self`. None for anything but a function that is written in Python."""
    return value.__code__.co_argcount if isinstance(value, FunctionType) else None


def names_in_code(value: object) -> tuple[str, ...]:
    return value.__code__.co_names if isinstance(value, FunctionType) else ()


@lru_cache(maxsize=32)
def _plain_members(kind: type) -> list[str]:
    return sorted(name for name in type.__dir__(kind) if name[:2] != "__")


def _item(whole: Any) -> Any:
    if type(whole) in (list, tuple, dict):
        return next(iter(whole.values() if type(whole) is dict else whole), UNKNOWN)
    return whole if type(whole) is str else UNKNOWN
