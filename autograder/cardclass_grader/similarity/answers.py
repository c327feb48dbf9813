"""Finds the answers in a file: what the checks ask for, and all that this uses.

The lesson's examples, spare cells and code that nothing calls stay out, wherever they stand.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import takewhile

from cardclass.errors import Unreadable
from cardclass.runtime.dependencies import reachable
from cardclass.runtime.source import Function, first_line, walk
from cardclass.runtime.statements import Statement, parse_code
from cardclass.runtime.submission import Cell, Submission
from cardclass_grader.similarity.lesson import Lesson

_MOST_CHARACTERS = 300_000
_MOST_SYNTAX_ERRORS = 5
_MOST_COMMENT_LINES_ABOVE = 6


@dataclass(frozen=True, eq=False)
class Passage:
    """A function, the head of a class, another statement, or a written answer."""

    #: Such as "cell 7".
    place: str
    first_line: int
    text: str
    is_code: bool = True

    @property
    def name(self) -> str:
        """That of the function or class, if it is one."""
        found = re.search(r"^\s*(?:def|class) +(\w+)", self.text, re.MULTILINE)
        return found[1] if found else ""


def answers_in(submission: Submission, lesson: Lesson) -> dict[Passage, ast.Module]:
    """Each passage with its tree, which is empty for a written answer."""
    cells = lesson.changed_cells(submission)
    written = [cell for cell in lesson.written_answers(submission) if cell in cells]
    code = [cell for cell in cells if cell.kind == "code"]
    if sum(len(cell.source) for cell in (*code, *written)) > _MOST_CHARACTERS:
        raise Unreadable("There is too much code to compare.")
    lines = {cell.number: cell.source.split("\n") for cell in code}
    found = {}
    for statement in _used(_statements(submission, code), lesson):
        place, source = submission.label(statement.cell), lines[statement.cell.number]
        for node in _cut(statement.node):
            found[_passage(place, source, node)] = ast.Module([node], [])
    for cell in written:
        found[Passage(submission.label(cell), 1, cell.source, is_code=False)] = ast.Module([], [])
    return found


def _statements(submission: Submission, cells: list[Cell]) -> list[Statement]:
    """A line that is not Python is passed over, so that it does not hide its whole class."""
    for _ in range(_MOST_SYNTAX_ERRORS + 1):
        code = parse_code(replace(submission, cells=cells))
        if not code.unparsed:
            break
        broken = {part.cell.number: part.line for part in code.unparsed}
        cells = [_without_line(c, broken[c.number]) if c.number in broken else c for c in cells]
    return code.statements


def _without_line(cell: Cell, number: int) -> Cell:
    lines = cell.source.split("\n")
    at = min(number, len(lines)) - 1
    below = next((line for line in lines[at + 1 :] if line.strip()), "")
    indent = lines[at][: _indent(lines[at])]
    if header := re.match(r"\s*(?:def|class) +\w+", lines[at]):
        lines[at] = f"{header[0]}():"
    else:
        lines[at] = indent + ("if ...:" if _indent(below) > len(indent) else "pass")
    return replace(cell, source="\n".join(lines))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _used(statements: list[Statement], lesson: Lesson) -> list[Statement]:
    # The last definition of a name is the one that counts.
    last = {(s.cell.module, s.defines): s for s in statements}
    current = [s for s in statements if not s.defines or last[s.cell.module, s.defines] is s]
    nodes = defaultdict(list)
    for statement in current:
        for name in _given_a_value(statement):
            nodes[name].append(statement.node)
    used = set(reachable(lesson.asked_for, lambda name: set().union(*map(_names_in, nodes[name]))))
    return [statement for statement in current if not used.isdisjoint(_given_a_value(statement))]


def _given_a_value(statement: Statement) -> list[str]:
    match statement.node:
        case ast.Assign(targets=[ast.Attribute(value=ast.Name(id=owner))]):
            return [owner]
        case ast.Import() | ast.ImportFrom():
            return []
    return statement.binds


def _names_in(tree: ast.AST) -> set[str]:
    """A function's own variables are left out: a spare cell may use the same names."""
    read, own = set[str](), set[str]()
    for node in walk(tree):
        if isinstance(node, ast.Name):
            (read if isinstance(node.ctx, ast.Load) else own).add(node.id)
        elif isinstance(node, ast.Attribute):
            read.add(node.attr)
        elif isinstance(node, ast.arg):
            own.add(node.arg)
    return read - own


def _cut(node: ast.stmt) -> Iterator[ast.stmt]:
    """A class is cut into its head, with all above the first method, and each member after that."""
    if not isinstance(node, ast.ClassDef):
        yield node
        return
    body = list(takewhile(lambda member: not isinstance(member, Function), node.body))
    last = body[-1].end_lineno if body else node.lineno
    yield ast.ClassDef(**{**vars(node), "body": body, "end_lineno": last})
    for member in node.body[len(body) :]:
        yield from _cut(member)


def _passage(place: str, lines: list[str], node: ast.stmt) -> Passage:
    """With the comment above it."""
    first = first_line(node)
    highest = max(1, first - _MOST_COMMENT_LINES_ABOVE)
    while first > highest and lines[first - 2].lstrip().startswith("#"):
        first -= 1
    return Passage(place, first, "\n".join(lines[first - 1 : node.end_lineno]))
