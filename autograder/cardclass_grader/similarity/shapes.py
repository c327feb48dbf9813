"""The shape of a statement: what is left of it without its own names, layout and type hints.

`total + card.points()` and `(c.points()) + t` have one shape, and so have `a > b` and `b < a`.
"""

import ast
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

#: Stands for a name that the student chose.
_OWN = "_"
#: An expression counts by itself if it has this many parts.
_FEWEST_PARTS = 4
_MIRRORED: dict[type[ast.cmpop], type[ast.cmpop]] = {ast.Gt: ast.Lt, ast.GtE: ast.LtE}
_OPPOSITE: dict[type[ast.cmpop], type[ast.cmpop]] = {
    **{ast.NotEq: ast.Eq, ast.NotIn: ast.In, ast.IsNot: ast.Is},
    **{ast.GtE: ast.Lt, ast.LtE: ast.Gt},
}
_BLOCKS = ("body", "handlers", "cases", "orelse", "finalbody")
_IGNORED = {"ctx", "annotation", "returns", "type_comment", "type_params", "simple", "kind"}


@dataclass(frozen=True, slots=True)
class Shape:
    """Of a simple statement, or of the head of a compound one."""

    lines: range
    whole: str
    #: Those of its longer expressions, which outlast a change to the rest.
    expressions: tuple[str, ...]
    #: That of the statement before it in its block, or else of the block's head.
    previous: str


class Shaper:
    def __init__(self, keeps_name: Callable[[str], bool], keeps_member: Callable[[str], bool]):
        self._keeps_name, self._keeps_member = keeps_name, keeps_member
        self._expressions: list[str] = []
        self._parts = 0

    def shapes(self, block: Sequence[ast.AST], previous: str = "") -> Iterator[Shape]:
        for node in block:
            if _does_nothing(node):
                continue
            self._expressions = []
            whole = sys.intern(self._shape(node))
            blocks = [found for name in _BLOCKS if (found := getattr(node, name, None))]
            yield Shape(_lines_of(node, blocks), whole, tuple(self._expressions), previous)
            for inner in blocks:
                yield from self.shapes(inner, sys.intern(f"in {whole}"))
            previous = whole

    def _shape(self, node: object) -> str:
        if isinstance(node, list):
            return ",".join(map(self._shape, node))
        if not isinstance(node, ast.AST):
            return "" if node is None else _OWN if isinstance(node, str) else repr(node)
        before = self._parts
        self._parts += isinstance(node, ast.expr)
        shape = self._shape_of_node(node)
        if isinstance(node, ast.expr) and self._parts - before >= _FEWEST_PARTS:
            self._expressions.append(sys.intern(shape))
        return shape

    def _shape_of_node(self, node: ast.AST) -> str:
        match node:
            case ast.Name(id=name):
                return name if self._keeps_name(name) else _OWN
            case ast.Attribute(value=owner, attr=name):
                return f"{self._shape(owner)}.{self._member(name)}"
            case ast.Constant(value=value):
                # Python refuses to write a huge number in decimal.
                return hex(value) if type(value) is int else repr(value)
            case ast.FunctionDef(name=name, args=arguments, decorator_list=decorators):
                return (
                    f"{self._shape(decorators)}def {self._member(name)}({self._shape(arguments)})"
                )
            case ast.List(elts=items) | ast.Tuple(elts=items):
                return f"[{self._shape(items)}]"
            case ast.Set(elts=items):
                return f"[{','.join(sorted(map(self._shape, items)))}]"
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return _negated(self._shape(operand))
            case ast.Compare(left=left, ops=[operator], comparators=[right]):
                return self._comparison(self._shape(left), type(operator), self._shape(right))
            case ast.BoolOp(op=operator, values=values):
                return f"{type(operator).__name__}({sorted(map(self._shape, values))})"
            case ast.BinOp(left=left, op=ast.Add() | ast.Mult() as operator, right=right):
                sides = sorted([self._shape(left), self._shape(right)])
                return f"{type(operator).__name__}({','.join(sides)})"
            case ast.If(test=test):
                # Swapping the branches changes nothing.
                return f"if {self._shape(test).removeprefix('not ')}"
        left_out = _IGNORED if isinstance(node, ast.expr) else _IGNORED.union(_BLOCKS)
        fields = (getattr(node, name, None) for name in node._fields if name not in left_out)
        return f"{type(node).__name__}({';'.join(map(self._shape, fields))})"

    def _member(self, name: str) -> str:
        return name if self._keeps_member(name) else _OWN

    def _comparison(self, left: str, operator: type[ast.cmpop], right: str) -> str:
        if operator in _OPPOSITE:
            return _negated(self._comparison(left, _OPPOSITE[operator], right))
        if operator in _MIRRORED or (operator is ast.Eq and right < left):
            left, operator, right = right, _MIRRORED.get(operator, operator), left
        return f"{operator.__name__}({left},{right})"


def _negated(shape: str) -> str:
    return shape.removeprefix("not ") if shape.startswith("not ") else f"not {shape}"


def _does_nothing(node: ast.AST) -> bool:
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_docstring or isinstance(node, ast.Pass)


def _lines_of(node: ast.AST, blocks: list[list[ast.AST]]) -> range:
    """A head ends with the last of its expressions."""
    parts = [node]
    if blocks:
        parts = [part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]
    first = getattr(getattr(node, "pattern", node), "lineno", 0)
    return range(first, max([first, *(getattr(part, "end_lineno", 0) for part in parts)]) + 1)
