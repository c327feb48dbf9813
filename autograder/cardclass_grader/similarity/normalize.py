"""Rewrites what a beginner can say in several ways to one of them."""

import ast
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, groupby
from typing import Any

from cardclass.runtime.source import Function, walk

#: For a whole number on the right: the comparison that says the same, and the step to its number.
_STRICT: dict[type[ast.cmpop], tuple[type[ast.cmpop], int]] = {
    ast.GtE: (ast.Gt, -1),
    ast.LtE: (ast.Lt, 1),
}
_MIRRORED: dict[type[ast.cmpop], type[ast.cmpop]] = {
    **{ast.Lt: ast.Gt, ast.Gt: ast.Lt, ast.LtE: ast.GtE, ast.GtE: ast.LtE},
    **{ast.Eq: ast.Eq, ast.NotEq: ast.NotEq},
}
_GAP_OF_FORMAT, _GAP_OF_PERCENT = re.compile(r"\{\d*\}"), re.compile(r"%[sdi]")
#: What a statement does not run at once, or runs again and again.
_LATER = (ast.stmt, ast.ExceptHandler, ast.match_case)


def normalize(module: ast.Module) -> ast.Module:
    """It is changed in place, and could no longer be run."""
    inline(_UsualStatements().visit(module))
    _UsualExpressions().visit(module)
    return module


class _UsualStatements(ast.NodeTransformer):
    """Each assignment gives one name a value, with a plain `=`."""

    def generic_visit(self, node: ast.AST) -> ast.AST:
        return node if isinstance(node, ast.expr) else super().generic_visit(node)

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        before = type(node.target)(**{**vars(node.target), "ctx": ast.Load()})
        return _assignment(node.target, ast.BinOp(before, node.op, node.value), node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        return _assignment(node.target, node.value, node) if node.value else node

    def visit_Assign(self, node: ast.Assign) -> ast.AST | list[ast.Assign]:
        match node:
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)) if len(targets) == len(values):
                return [_assignment(*pair, node) for pair in zip(targets, values, strict=True)]
        return node


def _assignment(target: ast.expr, value: ast.expr, at: ast.stmt) -> ast.Assign:
    if not hasattr(value, "lineno"):
        ast.copy_location(value, at)
    return ast.copy_location(ast.Assign([target], value), at)


class _UsualExpressions(ast.NodeTransformer):
    """The innermost are rewritten first."""

    def visit(self, node: Any) -> Any:
        if type(node) in (ast.Name, ast.Constant):
            return node
        self.generic_visit(node)
        if isinstance(node, ast.ClassDef):
            node.bases = [base for base in node.bases if getattr(base, "id", "") != "object"]
        return ast.copy_location(_usual(node), node) if isinstance(node, ast.expr) else node


def _usual(node: ast.expr) -> ast.expr:
    match node:
        case ast.Compare(ast.Constant() as value, [sign], [asked]) if type(sign) in _MIRRORED:
            return _comparison(asked, _MIRRORED[type(sign)](), value)
        case ast.Compare(asked, [sign], [value]):
            return _comparison(asked, sign, value)
        case ast.Slice(ast.Constant(0), end, step):
            return ast.Slice(None, end, step)
        case ast.Call(ast.Name("range") as function, [ast.Constant(0), end], []):
            return ast.Call(function, [end], [])
        case ast.Call(ast.Attribute(mapping, "keys"), [], []):
            return mapping
        # Each way to put a text together becomes an f-string.
        case ast.JoinedStr(parts):
            return _joined(parts)
        case ast.Call(ast.Name("str"), [value], []):
            return _joined([value])
        case ast.BinOp(left, ast.Add(), right) if _is_text(left) or _is_text(right):
            return _joined([left, right])
        case ast.BinOp(ast.Constant(str(text)), ast.Mod(), given):
            return _filled(_GAP_OF_PERCENT.split(text), getattr(given, "elts", [given])) or node
        case ast.Call(ast.Attribute(ast.Constant(str(text)), "format"), values, []):
            return _filled(_GAP_OF_FORMAT.split(text), values) or node
        case ast.Call(ast.Name("print") as function, [_, *_] as values, keywords):
            spaced = [part for value in values for part in (ast.Constant(" "), value)]
            return ast.Call(function, [_joined(spaced[1:])], keywords)
    return node


def _comparison(asked: ast.expr, sign: ast.cmpop, value: ast.expr) -> ast.expr:
    match asked, sign, value:
        case _, ast.Eq() | ast.Is() | ast.NotEq() | ast.IsNot(), ast.Constant(bool(truth)):
            return _is(asked, truth == isinstance(sign, ast.Eq | ast.Is))
        case _, ast.Eq() | ast.NotEq(), ast.Constant("") | ast.List([]):
            return _is(asked, isinstance(sign, ast.NotEq))
        case _, ast.GtE() | ast.LtE(), ast.Constant(int(number)):
            strict, step = _STRICT[type(sign)]
            return _comparison(asked, strict(), ast.Constant(number + step))
        case ast.Call(ast.Name("len"), [items]), ast.Eq() | ast.NotEq() | ast.Gt(), ast.Constant(0):
            return _is(items, not isinstance(sign, ast.Eq))
        case ast.Call(ast.Name("len"), [items]), ast.Lt(), ast.Constant(1):
            return _is(items, False)
        case _, ast.Gt(), ast.Constant(int(number)):
            return _is(ast.Compare(asked, [ast.Lt()], [ast.Constant(number + 1)]), False)
        case _, ast.In() | ast.NotIn(), ast.List(items) | ast.Tuple(items):
            value = ast.Set(items)
    return ast.Compare(asked, [sign], [value])


def _is(test: ast.expr, truth: bool) -> ast.expr:
    return test if truth else ast.UnaryOp(ast.Not(), test)


def _is_text(node: ast.expr) -> bool:
    return isinstance(node, ast.JoinedStr) or _is_literal(node)


def _is_literal(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def _filled(texts: Sequence[str], values: Sequence[ast.expr]) -> ast.expr | None:
    if len(texts) != len(values) + 1:
        return None
    pairs = zip(values, map(ast.Constant, texts[1:]), strict=True)
    return _joined([ast.Constant(texts[0]), *chain.from_iterable(pairs)])


def _joined(parts: Iterable[ast.expr]) -> ast.expr:
    """The values stand bare in it, between texts that are as long as they can be."""
    joined: list[ast.expr] = []
    for is_literal, run in groupby(chain.from_iterable(map(_parts_of, parts)), _is_literal):
        if not is_literal:
            joined += run
        elif text := "".join(getattr(part, "value", "") for part in run):
            joined.append(ast.Constant(text))
    return ast.JoinedStr(joined)


def _parts_of(node: ast.expr) -> Sequence[ast.expr]:
    if isinstance(node, ast.FormattedValue) and not node.format_spec:
        return _parts_of(node.value)
    return node.values if isinstance(node, ast.JoinedStr) else [node]


def inline(tree: ast.AST) -> None:
    """`song = Song(a, b)` and then `add(song)` become `add(Song(a, b))`, in each function."""
    if isinstance(tree, ast.Module | ast.ClassDef):
        for member in tree.body:
            inline(member)
    elif isinstance(tree, Function):
        names = [node for node in walk(tree) if isinstance(node, ast.Name)]
        reads = Counter(node.id for node in names if isinstance(node.ctx, ast.Load))
        writes = Counter(node.id for node in names if isinstance(node.ctx, ast.Store))
        once = {name for name in writes if reads[name] == writes[name]}
        for node in walk(tree):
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
