"""Puts a value that is named only to be used once back where it is used."""

import ast
from collections import Counter

from cardclass.runtime.source import Function, walk

#: What the statement does not run at once, or runs again and again.
_LATER = (ast.stmt, ast.ExceptHandler, ast.match_case)


def inline(tree: ast.AST) -> None:
    """`song = Song(a, b)` and then `add(song)` become `add(Song(a, b))`, in place."""
    for member in tree.body if isinstance(tree, ast.ClassDef) else ():
        inline(member)
    if isinstance(tree, Function):
        _inline_within(tree)


def _inline_within(function: Function) -> None:
    names = [node for node in walk(function) if isinstance(node, ast.Name)]
    reads = Counter(node.id for node in names if isinstance(node.ctx, ast.Load))
    writes = Counter(node.id for node in names if isinstance(node.ctx, ast.Store))
    once = {name for name in writes if reads[name] == writes[name]}
    for node in walk(function):
        for field in ("body", "orelse"):
            if isinstance(block := getattr(node, field, None), list):
                setattr(node, field, _inlined(block, once))


def _inlined(block: list[ast.stmt], once: set[str]) -> list[ast.stmt]:
    kept: list[ast.stmt] = []
    for statement in block:
        while kept and not isinstance(statement, ast.While) and _move(kept[-1], statement, once):
            statement.lineno = kept.pop().lineno
        kept.append(statement)
    return kept


def _move(assignment: ast.stmt, statement: ast.stmt, once: set[str]) -> bool:
    match assignment:
        case ast.Assign(targets=[ast.Name(id=name)], value=value):
            if name not in once and not _replaces(statement, name):
                return False
            substitution = _Substitution(name, value)
            substitution.generic_visit(statement)
            return substitution.is_done
    return False


def _replaces(statement: ast.stmt, name: str) -> bool:
    """Whether it reads the variable once to make its next value, as `a = a.strip()` does."""
    match statement:
        case ast.Assign(targets=[ast.Name(id=target)], value=value) if target == name:
            return sum(getattr(node, "id", "") == name for node in walk(value)) == 1
    return False


class _Substitution(ast.NodeTransformer):
    def __init__(self, name: str, value: ast.expr) -> None:
        self._name, self._value, self.is_done = name, value, False

    def visit(self, node: ast.AST) -> ast.AST:
        if isinstance(node, ast.Name) and node.id == self._name and isinstance(node.ctx, ast.Load):
            self.is_done = True
            return self._value
        return node if self.is_done or isinstance(node, _LATER) else self.generic_visit(node)
