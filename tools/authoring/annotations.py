"""Thins the reference's type annotations out for a beginner's notebook."""

import ast
import builtins


def with_light_annotations(text: str) -> str:
    """Keep only annotations of built-in types, which are all that the lessons teach.

    That also lets a cell run when the class that an annotation names is not written yet.
    """
    lines, everything = text.split("\n"), list(ast.walk(ast.parse(text)))
    nodes = [node for node in everything if isinstance(node, ast.FunctionDef | ast.AnnAssign)]
    # A dataclass needs the annotations of its fields.
    fields = [part for node in everything if isinstance(node, ast.ClassDef) for part in node.body]
    for node in sorted(nodes, key=lambda node: -node.lineno):
        if isinstance(node, ast.FunctionDef):
            _lighten_signature(node, lines)
        elif node.value and not _is_plain(node.annotation) and node not in fields:
            line = lines[node.lineno - 1]
            cut = slice(node.target.end_col_offset, node.annotation.end_col_offset)
            lines[node.lineno - 1] = line[: cut.start] + line[cut.stop :]
    return "\n".join(lines)


def _lighten_signature(function: ast.FunctionDef, lines: list[str]) -> None:
    parameters = function.args.args
    if all(_is_plain(part) for part in [function.returns, *(p.annotation for p in parameters)]):
        return
    for parameter in parameters:
        parameter.annotation = parameter.annotation if _is_plain(parameter.annotation) else None
    returns = function.returns if _is_plain(function.returns) else None
    written = [
        _parameter(parameter, default)
        for parameter, default in zip(function.args.args, _defaults(function.args), strict=True)
    ]
    arrow = f" -> {ast.unparse(returns)}" if returns else ""
    head = f"{' ' * function.col_offset}def {function.name}({', '.join(written)}){arrow}:"
    lines[function.lineno - 1 : first_line(function.body[0], lines)] = [head]


def _defaults(arguments: ast.arguments) -> list[ast.expr | None]:
    return [*[None] * (len(arguments.args) - len(arguments.defaults)), *arguments.defaults]


def _parameter(parameter: ast.arg, default: ast.expr | None) -> str:
    equals = " = " if parameter.annotation else "="
    value = equals + ast.unparse(default).replace("'", '"') if default else ""
    return ast.unparse(parameter) + value


def _is_plain(annotation: ast.expr | None) -> bool:
    for node in ast.walk(annotation) if annotation else ():
        if isinstance(node, ast.Name) and not hasattr(builtins, node.id):
            return False
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            return False
    return True


def first_line(node: ast.stmt, lines: list[str]) -> int:
    """Where a statement starts, with its decorators and the comment above it."""
    first: int = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])]) - 1
    while first and lines[first - 1].lstrip().startswith("#"):
        first -= 1
    return first
