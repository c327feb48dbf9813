"""Makes an answer cell from the text of the reference, which is read and never imported.

The cell's metadata holds the plan: the names to `write`, the names `given` whole, and what the
student's copy leaves `blank`: the functions' "bodies", or the "whole" definitions. A class's
methods from `added_from` on are left out of it, for later steps to add.
"""

import ast
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from importlib.util import find_spec
from itertools import takewhile
from pathlib import Path
from typing import Any

from cardclass.assignment import python_name
from cardclass.errors import CardclassError
from tools.authoring.annotations import first_line, with_light_annotations

_PACKAGE = "cardclass_solutions"
_BEGIN, _END = "### BEGIN SOLUTION", "### END SOLUTION"
_LATER = "# Later steps add their methods here. Until then, just delete the next two lines."


@dataclass
class Reference:
    #: The text of each top-level definition, in the order of the files.
    definitions: dict[str, str]
    #: The import statement for each imported name.
    imports: dict[str, str]

    @classmethod
    def of(cls, lesson: str) -> "Reference":
        spec = find_spec(_PACKAGE)
        if spec is None or spec.origin is None:
            raise CardclassError("The reference solutions are not installed.")
        reference, module = cls({}, {}), python_name(lesson)
        for name in ("asking", module, f"{module}_tests"):
            path = Path(spec.origin).with_name(f"{name}.py")
            if path.exists():
                reference._add(path.read_text(encoding="utf-8"))
        return reference

    def _add(self, text: str) -> None:
        lines = text.split("\n")
        for node in ast.parse(text).body:
            if isinstance(node, ast.Import):
                self.imports |= {a.asname or a.name: ast.unparse(node) for a in node.names}
            elif isinstance(node, ast.ImportFrom) and _PACKAGE not in (node.module or ""):
                self.imports |= {a.name: f"from {node.module} import {a.name}" for a in node.names}
            elif name := _defined(node):
                own = lines[first_line(node, lines) : node.end_lineno]
                self.definitions[name] = with_light_annotations("\n".join(own))


def answer_source(reference: Reference, plan: Mapping[str, Any], old_source: str) -> str:
    given, write = plan.get("given", []), plan.get("write", [])
    if unknown := {*given, *write} - set(reference.definitions):
        raise CardclassError(f"The reference does not define {', '.join(sorted(unknown))}.")
    if plan.get("blank", "bodies") == "whole":
        blocks = [reference.definitions[name] for name in given]
        if write:
            written = _joined([reference.definitions[name] for name in write])
            blocks.append(f"{_BEGIN}\n{written}\n{_END}")
    else:
        blocks = [
            _with_blank_bodies(text, plan.get("added_from")) if name in write else text
            for name, text in reference.definitions.items()
            if name in (*given, *write)
        ]
    code = _joined(blocks)
    used = {node.id for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name)}
    imports = sorted(line for name, line in reference.imports.items() if name in used)
    imports.sort(key=lambda line: line.startswith("from"))
    heading = takewhile(lambda line: line.startswith("# "), old_source.split("\n"))
    heading_lines = [line for line in heading if line not in code.split("\n")]
    start = "\n".join([*heading_lines, *imports])
    return start + ("\n\n\n" if imports else "\n" * bool(start)) + code


def _joined(blocks: list[str]) -> str:
    text = ""
    for before, block in zip(["", *blocks], blocks, strict=False):
        both_short = "\n" not in before and "\n" not in block
        text += ("\n" if both_short else "\n\n\n") * bool(before) + block
    return text


def _with_blank_bodies(text: str, added_from: str | None) -> str:
    lines, [definition], added = text.split("\n"), ast.parse(text).body, []
    for at, member in enumerate(getattr(definition, "body", [])):
        if added_from and _defined(member) == added_from:
            start = first_line(member, lines)
            marks = [f"    {line}" for line in (_LATER, _BEGIN, _END)]
            lines, added = lines[:start], [*marks[:2], *lines[start:], marks[2]]
            definition.body = definition.body[:at]
    for start, end, indent in reversed(list(_regions([definition], lines))):
        lines[start:end] = [" " * indent + _BEGIN, *lines[start:end], " " * indent + _END]
    return "\n".join([*lines, *added])


def _regions(body: list[ast.stmt], lines: list[str]) -> Iterator[tuple[int, int, int]]:
    """The stretches of lines that the student writes, as (start, end, indentation)."""
    assignments = [node for node in body if isinstance(node, ast.Assign | ast.AnnAssign)]
    if assignments:
        yield _stretch(assignments, lines)
    for node in body:
        if isinstance(node, ast.ClassDef):
            yield from _regions(node.body, lines)
        elif isinstance(node, ast.FunctionDef):
            yield _stretch(node.body[ast.get_docstring(node) is not None :], lines)


def _stretch(nodes: list[Any], lines: list[str]) -> tuple[int, int, int]:
    return first_line(nodes[0], lines), nodes[-1].end_lineno, nodes[0].col_offset


def _defined(node: ast.stmt) -> str | None:
    match node:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return name
        case ast.Assign(targets=[ast.Name(name)]) | ast.AnnAssign(target=ast.Name(name)):
            return name
    return None
