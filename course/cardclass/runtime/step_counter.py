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
_FUNCTIONS = frozenset({ast.FunctionDef, ast.AsyncFunctionDef})
_LOOPS = frozenset({ast.For, ast.While, ast.AsyncFor})
_OF_INTEREST = _FUNCTIONS | _LOOPS | {ast.ClassDef, ast.comprehension, ast.Lambda}


def add_counting(statement: ast.stmt) -> None:
    """Call the counter at the start of each function, and on each turn of each loop."""
    nodes = [node for node in walk(statement) if type(node) in _OF_INTEREST]
    definitions = [node for node in nodes if type(node) in (*_FUNCTIONS, ast.ClassDef)]

    def count(at: Any) -> ast.Call:
        name, argument = ast.Name(COUNTER, ast.Load()), ast.Constant(_function_at(at, definitions))
        call = ast.Call(ast.copy_location(name, at), [ast.copy_location(argument, at)], [])
        return ast.copy_location(call, at)

    for node in nodes:
        if type(node) in _FUNCTIONS:
            call = ast.copy_location(ast.Expr(count(node)), node)
            node.body.insert(ast.get_docstring(node, clean=False) is not None, call)
        elif type(node) in _LOOPS:
            node.body.insert(0, ast.copy_location(ast.Expr(count(node)), node))
        elif isinstance(node, ast.comprehension):
            node.ifs.insert(0, count(node.iter))
        elif isinstance(node, ast.Lambda):
            node.body = ast.copy_location(ast.BoolOp(ast.And(), [count(node), node.body]), node)


def _function_at(node: Any, definitions: list[Any]) -> str:
    """The qualified name of the outermost function around it. `definitions` go from the outside."""
    classes = ""
    for definition in definitions:
        if definition.lineno <= node.lineno <= definition.end_lineno:
            if type(definition) in _FUNCTIONS:
                return f"{classes}{definition.name}"
            classes += f"{definition.name}."
    return f"{classes}<lambda>"
