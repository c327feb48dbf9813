"""Rewrites what a beginner can say in several ways to one of them."""

import ast
from collections.abc import Sequence
from typing import Any

from cardclass_grader.similarity.f_strings import as_template
from cardclass_grader.similarity.inlining import inline

#: For a whole number on the right: the comparison that says the same, and the step to its number.
_STRICT: dict[type[ast.cmpop], tuple[type[ast.cmpop], int]] = {
    ast.GtE: (ast.Gt, -1),
    ast.LtE: (ast.Lt, 1),
}
_MIRRORED: dict[type[ast.cmpop], type[ast.cmpop]] = {
    **{ast.Lt: ast.Gt, ast.Gt: ast.Lt, ast.LtE: ast.GtE, ast.GtE: ast.LtE},
    **{ast.Eq: ast.Eq, ast.NotEq: ast.NotEq},
}


def in_usual_form(nodes: Sequence[ast.stmt]) -> list[ast.stmt]:
    """The statements are changed in place, and could no longer be run."""
    module = ast.Module(list(nodes), [])
    for node in _UsualStatements().visit(module).body:
        inline(node)
    _UsualExpressions().visit(module)
    return module.body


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
    return as_template(node)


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


def _assignment(target: ast.expr, value: ast.expr, at: ast.stmt) -> ast.Assign:
    if not hasattr(value, "lineno"):
        ast.copy_location(value, at)
    return ast.copy_location(ast.Assign([target], value), at)
