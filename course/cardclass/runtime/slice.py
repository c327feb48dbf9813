"""Cuts a file down to the answers and what they need, so that it loads quickly and does little."""

import ast
import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace

from cardclass.runtime.dependencies import globals_read, names_in, reachable
from cardclass.runtime.source import Function, first_line, walk
from cardclass.runtime.statements import Code, Statement
from cardclass.runtime.submission import Submission

_WORD = re.compile(r"\w+")


def slice_answers(submission: Submission, code: Code, wanted: Collection[str]) -> Submission:
    """The file with only the answers `wanted`, and the statements that they depend on.

    The lines that are left out stay as blank ones, so each line keeps its number.
    """
    # A definition, valid or not, that a later one replaces is left out.
    last = {(s.cell.module, s.defines): s for s in code.statements}
    current = [s for s in code.statements if not s.defines or last[s.cell.module, s.defines] is s]
    defined_in = {name: statement.cell.number for (_, name), statement in last.items()}
    unparsed = [
        part
        for part in code.unparsed
        if any(defined_in.get(name, 0) <= part.cell.number for name in part.binds)
    ]
    answers = {s.cell.number for s in current if s.defines in wanted}
    answers |= {part.cell.number for part in unparsed if not set(wanted).isdisjoint(part.binds)}
    answers |= {c.number for c in submission.code_cells if (c.grade_id or "").startswith("answer-")}
    kept = [s for s in current if s.cell.number in answers and _only_defines(s)]

    setters, definitions = defaultdict(list), {statement.defines for statement in current}
    for statement in current:
        for name in _touched(statement, definitions):
            setters[name].append(statement)
    # Once it is mended, a definition that is not valid Python may need any name that it holds.
    words = [word for part in unparsed for word in _WORD.findall(part.text)]
    roots = [*wanted, *words, "*", "annotations", *_needs(s.node for s in kept)]
    needed = set(reachable(roots, lambda name: _needs(s.node for s in setters[name])))
    kept += [statement for name in needed for statement in setters[name]]

    numbers = answers | {statement.cell.number for statement in kept}
    numbers |= {part.cell.number for part in unparsed if not needed.isdisjoint(part.binds)}
    dropped = _lines_of(code.statements) - _lines_of(kept)
    cells = []
    for cell in submission.code_cells:
        if cell.number in numbers or cell.module:
            lines = enumerate(code.texts[cell.number].split("\n"), start=1)
            text = "".join(
                "\n" if (cell.number, n) in dropped else f"{line}\n" for n, line in lines
            )
            cells.append(replace(cell, source=text))
    return replace(submission, cells=cells)


def _only_defines(statement: Statement) -> bool:
    """A constant or an import counts even if nothing reads it, since the slip may be just that."""
    node = statement.node
    if isinstance(node, ast.Assign | ast.AnnAssign):
        return not any(isinstance(part, ast.Call) for part in walk(node))
    return bool(statement.defines) or isinstance(node, ast.Import)


def _needs(nodes: Iterable[ast.stmt]) -> set[str]:
    """The globals that these statements may read, now or when their functions are called."""
    needs: set[str] = set()
    for node in nodes:
        if isinstance(node, ast.ClassDef):
            needs |= _needs([*map(ast.Expr, node.bases + node.decorator_list), *node.body])
        else:
            needs |= globals_read([node]) if isinstance(node, Function) else names_in([node])
    return needs


def _touched(statement: Statement, definitions: set[str | None]) -> set[str]:
    """The names that it binds, and those whose value it may change."""
    touched = set(statement.binds)
    for node in () if statement.defines else walk(statement.node):
        match node:
            case ast.Attribute(ast.Name(name), _, ast.Store()):
                touched.add(name)
            case ast.Subscript(whole, _, ast.Store()):
                touched |= names_in([ast.Expr(whole)])
            case ast.Call(ast.Attribute(ast.Name(name), "append" | "extend" | "add" | "update")):
                touched |= {name} - definitions
    return touched


def _lines_of(statements: list[Statement]) -> set[tuple[int, int]]:
    """The number of the cell and of the line, for each of their lines."""
    return {
        (statement.cell.number, number)
        for statement in statements
        for number in range(first_line(statement.node), (statement.node.end_lineno or 0) + 1)
    }
