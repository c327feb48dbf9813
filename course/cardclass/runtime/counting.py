"""Makes a file's code count its own calls and loops, so that it is traced only if it runs long.

Tracing more than doubles the time of marking. A notebook's live code is compiled already, so it is
always traced.
"""

import ast
import re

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
            call = ast.copy_location(ast.Expr(_count(f"{filename}{node.lineno}", node)), node)
            node.body.insert(ast.get_docstring(node, clean=False) is not None, call)
        elif isinstance(node, ast.comprehension):
            node.ifs.insert(0, _count("", node.iter))
        elif isinstance(node, ast.Lambda):
            both = ast.BoolOp(ast.And(), [_count("", node), node.body])
            node.body = ast.copy_location(both, node)
        else:
            node.body.insert(0, ast.copy_location(ast.Expr(_count("", node)), node))


def _count(function: str, at: ast.AST) -> ast.Call:
    name, argument = ast.Name(COUNTER, ast.Load()), ast.Constant(function)
    call = ast.Call(ast.copy_location(name, at), [ast.copy_location(argument, at)], [])
    return ast.copy_location(call, at)
