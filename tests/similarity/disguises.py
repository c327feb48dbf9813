"""What somebody does to a copied program, so that it looks like their own."""

import ast
import random


def disguised(code, keep, seed=0, rewritten=0.0):
    """With other names, order and layout, and no comments. `keep` are the names to leave alone.

    `rewritten` is the share of the statements that are also said in another way.
    """
    chance, tree = random.Random(seed), ast.parse(code)
    _rename(tree, keep, seed)
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and ast.get_docstring(node):
            node.body[0] = ast.Expr(ast.Constant(f"See {chance.randrange(10**6)}."))
        if isinstance(node, ast.ClassDef):
            methods = [each for each in node.body if isinstance(each, ast.FunctionDef)]
            node.body = [each for each in node.body if each not in methods] + methods[::-1]
    tree = _Rewriter(chance, rewritten).visit(tree)
    return ast.unparse(ast.fix_missing_locations(tree)).replace("    ", "\t") + "\n"


def _rename(tree, keep, seed):
    functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
    nodes = [node for function in functions for node in ast.walk(function)]
    own = {
        node.id
        for node in nodes
        if isinstance(getattr(node, "ctx", 0), ast.Store) and hasattr(node, "id")
    }
    own |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    own |= {node.name for node in tree.body if isinstance(node, ast.FunctionDef)}
    own -= {*keep, "self", *(node.arg for node in ast.walk(tree) if isinstance(node, ast.keyword))}
    names = {name: f"v{seed}_{number}" for number, name in enumerate(sorted(own))}
    for node in ast.walk(tree):
        field = {ast.Name: "id", ast.arg: "arg"}.get(type(node))
        field = "name" if node in functions and node in tree.body else field
        if field:
            setattr(node, field, names.get(getattr(node, field), getattr(node, field)))


class _Rewriter(ast.NodeTransformer):
    def __init__(self, chance, share):
        self._chance, self._share = chance, share

    def visit(self, node):
        node = self.generic_visit(node)
        if self._chance.random() >= self._share:
            return node
        spare = ast.Name("spare")
        match node:
            case ast.AugAssign(target=target, op=operator, value=value):
                return ast.Assign([target], ast.BinOp(target, operator, value))
            case ast.Return(value=ast.expr() as value):
                return [ast.Assign([spare], value), ast.Return(spare)]
            case ast.If(test=test, body=body, orelse=[_, *_] as otherwise):
                return ast.If(ast.UnaryOp(ast.Not(), test), otherwise, body)
            case ast.If(test=test, body=body):
                return [ast.Assign([spare], test), ast.If(spare, body, [])]
            case ast.For(iter=items):
                node.iter = ast.Call(ast.Name("list"), [items], [])
            case ast.Expr(value=ast.Call(args=[first, *_]) as call):
                call.args[0] = spare
                return [ast.Assign([spare], first), node]
        return node
