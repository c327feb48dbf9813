"""Finds the student's own lines behind a function or a traceback."""

import ast
import linecache
import re
from functools import lru_cache
from traceback import walk_tb
from types import CodeType
from typing import Any

from cardclass.results import SourceLine
from cardclass.runtime.namespaces import is_own

Function = ast.FunctionDef | ast.AsyncFunctionDef
#: A function of the student's, and a line in it.
Spot = tuple[CodeType, int]

_FIELDS_WITH_NODES = {
    kind: [name for name in kind._fields if name not in ("ctx", "id", "attr", "kind")]
    for kind in vars(ast).values()
    if isinstance(kind, type) and issubclass(kind, ast.AST)
}
_MARK = "<your "
_DEFINITION = re.compile(r"^(?:class|def)[ \t]+(\w+).*((?:\n(?:[ \t#].*)?$)*+)", re.MULTILINE)


def register(label: str, source: str) -> str:
    """Keep `source` for tracebacks, and return the file name to compile it under."""
    filename = f"{_MARK}{label}>"
    lines = [line + "\n" for line in source.split("\n")]
    linecache.cache[filename] = (len(source), None, lines, filename)
    return filename


def spots(error: BaseException, namespace: dict[str, Any]) -> list[Spot]:
    """The student's part of a traceback, outermost first, without a recursion's repeats."""
    found = (
        (frame.f_code, number)
        for frame, number in walk_tb(error.__traceback__)
        if is_own(frame.f_globals, namespace) and frame.f_code.co_filename != "<string>"
    )
    return list(dict.fromkeys(found))


def line_at(code: CodeType, number: int | None) -> SourceLine:
    """A line of a function, as feedback shows it."""
    function = function_name(code.co_qualname)
    return line_in(code.co_filename, number or code.co_firstlineno, function)


def line_in(filename: str, number: int, function: str = "") -> SourceLine:
    """A line of a file or a cell, with a place such as "cell 7, line 3, in Card.points"."""
    place = f"line {number}"
    if filename.startswith(_MARK):
        place = f"{filename[len(_MARK) : -1]}, {place}"
    if function and not function.startswith("<"):
        place += f", in {function}"
    return SourceLine(place, linecache.getline(filename, number).strip()[:300])


def function_name(qualified: str) -> str:
    """A comprehension or an inner function counts as part of the function around it."""
    return qualified.partition(".<locals>")[0]


def tree_of(code: CodeType) -> ast.Module:
    """The cell or file in which `code` stands."""
    return parsed("".join(linecache.getlines(code.co_filename)))


def function_of(code: CodeType) -> Function | None:
    """The syntax tree of a function, if its source is known."""
    for node in _functions(tree_of(code)):
        if node.name == code.co_name and first_line(node) == code.co_firstlineno:
            return node
    return None


def walk(root: ast.AST) -> list[Any]:
    """As `ast.walk` without the nodes for load and store, and faster."""
    found: list[Any] = [root]
    for node in found:
        for name in _FIELDS_WITH_NODES[type(node)]:
            part = getattr(node, name, None)
            if type(part) is list:
                found += [item for item in part if type(item) in _FIELDS_WITH_NODES]
            elif type(part) in _FIELDS_WITH_NODES:
                found.append(part)
    return found


def first_line(statement: ast.stmt) -> int:
    """That of its first decorator, if it has any."""
    decorators: list[ast.expr] = getattr(statement, "decorator_list", [])
    return decorators[0].lineno if decorators else statement.lineno


def takes_self(statement: ast.stmt) -> bool:
    return isinstance(statement, Function) and [a.arg for a in statement.args.args[:1]] == ["self"]


def is_placeholder(statement: ast.stmt) -> bool:
    """Whether this is the line that nbgrader leaves where the answer goes."""
    if not isinstance(statement, ast.Raise):
        return False
    error = statement.exc.func if isinstance(statement.exc, ast.Call) else statement.exc
    return isinstance(error, ast.Name) and error.id == "NotImplementedError"


def is_bare_class(statement: ast.stmt) -> bool:
    """Whether this is a class that the student wrote with no base and no members."""
    if not isinstance(statement, ast.ClassDef) or statement.bases:
        return False
    written = (part for part in statement.body if not hasattr(part, "was_placeholder"))
    return sum(isinstance(part, ast.Pass | ast.Expr) for part in written) == len(statement.body)


def is_unwritten(function: Function) -> bool:
    """Whether a function holds the placeholder and nothing else but a docstring."""
    body = function.body[ast.get_docstring(function) is not None :]
    return len(body) == 1 and is_placeholder(body[0])


class SkipPlaceholders(ast.NodeTransformer):
    """Makes a placeholder outside any function harmless, so that "Run All" gets past it."""

    def visit_Module(self, node: ast.Module) -> ast.Module:
        self._clear(node)
        return node

    def _clear(self, node: Any) -> None:
        for index, statement in enumerate(node.body):
            if is_placeholder(statement):
                node.body[index] = ast.copy_location(ast.Pass(), statement)
                node.body[index].was_placeholder = True
            elif isinstance(statement, ast.ClassDef):
                self._clear(statement)


@lru_cache(maxsize=64)
def parsed(source: str) -> ast.Module:
    """Shared, so it must not be changed. Empty if the source is not valid Python."""
    try:
        return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError):
        return ast.Module([], [])


@lru_cache(maxsize=64)
def _functions(tree: ast.Module) -> list[Function]:
    return [node for node in walk(tree) if isinstance(node, Function)]


def definitions(code: str) -> list[tuple[str, str]]:
    """The name and the body of each class and function. The code need not be valid Python."""
    return _DEFINITION.findall(code)


def defined_names(code: str) -> list[str]:
    return [name for name, _ in definitions(code)]


def name_of(node: ast.AST) -> str:
    """The last word of a name or an attribute, and nothing for any other node."""
    return str(getattr(node, "attr", None) or getattr(node, "id", ""))
