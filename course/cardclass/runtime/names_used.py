"""Which names some statements use, and how."""

import ast

from cardclass.runtime.source import Function, walk


def names_in(nodes: list[ast.stmt], use: type[ast.expr_context] = ast.expr_context) -> set[str]:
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
