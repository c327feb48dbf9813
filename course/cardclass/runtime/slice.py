"""Cuts a file down to the answers and what they need, so that it loads quickly and does little."""

import ast
import re
from collections.abc import Collection
from dataclasses import replace

from cardclass.runtime.names_used import globals_read, names_in
from cardclass.runtime.source import Function, first_line, walk
from cardclass.runtime.statements import Code, Statement
from cardclass.runtime.submission import Submission

_WORD = re.compile(r"\w+")


def excerpt(submission: Submission, code: Code, wanted: Collection[str]) -> Submission:
    """The lines that are left out stay as blank ones, so each line keeps its number."""
    last = {(s.cell.module, s.defines): s for s in code.statements}
    current = [s for s in code.statements if not s.defines or last[s.cell.module, s.defines] is s]
    defined_in = {name: statement.cell.number for (_, name), statement in last.items()}
    unparsed = [
        part
        for part in code.unparsed
        if not part.binds or any(defined_in.get(n, 0) <= part.cell.number for n in part.binds)
    ]
    answers = {s.cell.number for s in current if s.defines in wanted}
    answers |= {part.cell.number for part in unparsed if not set(wanted).isdisjoint(part.binds)}
    answers |= {c.number for c in submission.code_cells if (c.grade_id or "").startswith("answer-")}
    kept = [s for s in current if s.cell.number in answers and _only_defines(s)]
    # Once it is mended, a definition that is not valid Python may need any name that it holds.
    words = (word for part in unparsed if part.binds for word in _WORD.findall(part.text))
    kept, needed = _with_needs(kept, current, {*wanted, *words, "*", "annotations"})
    numbers = answers | {statement.cell.number for statement in kept}
    numbers |= {part.cell.number for part in unparsed if not needed.isdisjoint(part.binds)}
    cells = []
    for cell in submission.code_cells:
        if cell.number in numbers or cell.module:
            lines = code.texts[cell.number].split("\n")
            own = [s for s in code.statements if s.cell.number == cell.number]
            keep = {n for s in kept if s.cell.number == cell.number for n in _line_numbers(s)}
            drop = {n for s in own for n in _line_numbers(s)} - keep
            text = "".join("\n" if n in drop else f"{line}\n" for n, line in enumerate(lines, 1))
            cells.append(replace(cell, source=text))
    return replace(submission, cells=cells)


def _only_defines(statement: Statement) -> bool:
    """A constant or an import counts even if nothing reads it, since the slip may be just that."""
    node = statement.node
    if isinstance(node, ast.Assign | ast.AnnAssign):
        return not any(isinstance(part, ast.Call) for part in walk(node))
    return bool(statement.defines) or isinstance(node, ast.Import)


def _with_needs(
    kept: list[Statement], statements: list[Statement], needed: set[str]
) -> tuple[list[Statement], set[str]]:
    definitions = {statement.defines for statement in statements}
    waiting = {
        index: _touched(statement, definitions)
        for index, statement in enumerate(statements)
        if not any(statement is other for other in kept)
    }
    found = kept = list(kept)
    while True:
        needed.update(*(_needs(statement.node) for statement in found))
        met = [index for index, touched in waiting.items() if not needed.isdisjoint(touched)]
        found = [statements[index] for index in met]
        if not found:
            return kept, needed
        kept += found
        waiting = {index: touched for index, touched in waiting.items() if index not in met}


def _needs(node: ast.stmt) -> set[str]:
    if isinstance(node, ast.ClassDef):
        heads: list[ast.expr] = [*node.bases, *node.decorator_list]
        return names_in([ast.Expr(head) for head in heads]).union(*map(_needs, node.body))
    if isinstance(node, Function):
        return globals_read([node])
    return names_in([node])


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


def _line_numbers(statement: Statement) -> range:
    node = statement.node
    return range(first_line(node), (node.end_lineno or node.lineno) + 1)
