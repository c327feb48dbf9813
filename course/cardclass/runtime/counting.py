"""Makes a file's code count its own calls and loops, so that it is traced only if it runs long.

Tracing more than doubles the time of marking. A notebook's live code is compiled already, so it is
always traced.
"""

import ast
import re
from typing import Any

from cardclass.runtime.source import walk

#: The global that is called. Python's syntax does not allow the name, so it hides none.
COUNTER = "<count>"
#: With these a student can make code that would count nothing.
COMPILING = re.compile(r"\b(exec|eval|compile)\b")
_COUNTED = frozenset(
    {ast.For, ast.While, ast.AsyncFor, ast.comprehension}
    | {ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda}
)


def add_counting(statement: ast.stmt, filename: str) -> None:
    """Call the counter at the start of each function, and on each turn of each loop."""
    for node in [node for node in walk(statement) if type(node) in _COUNTED]:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            call = ast.Expr(_count(f"{filename}{node.lineno}", node), **_place_of(node))
            node.body.insert(ast.get_docstring(node, clean=False) is not None, call)
        elif isinstance(node, ast.comprehension):
            node.ifs.insert(0, _count("", node.iter))
        elif isinstance(node, ast.Lambda):
            node.body = ast.BoolOp(ast.And(), [_count("", node), node.body], **_place_of(node))
        else:
            node.body.insert(0, ast.Expr(_count("", node), **_place_of(node)))


def _count(function: str, at: ast.AST) -> ast.Call:
    place = _place_of(at)
    name, argument = ast.Name(COUNTER, ast.Load(), **place), ast.Constant(function, **place)
    return ast.Call(name, [argument], [], **place)


def _place_of(node: ast.AST) -> dict[str, Any]:
    return {name: getattr(node, name) for name in node._attributes}
