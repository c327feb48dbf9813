"""Turns each way to put a text together into an f-string: `+`, `%`, `format` and print's commas."""

import ast
import re
from collections.abc import Iterable, Sequence
from itertools import chain, groupby

_GAP_OF_FORMAT, _GAP_OF_PERCENT = re.compile(r"\{\d*\}"), re.compile(r"%[sdi]")


def as_template(node: ast.expr) -> ast.expr:
    """Anything else stays as it is."""
    match node:
        case ast.JoinedStr(parts):
            return _joined(parts)
        case ast.Call(ast.Name("str"), [value], []):
            return _joined([value])
        case ast.BinOp(left, ast.Add(), right) if _is_text(left) or _is_text(right):
            return _joined([left, right])
        case ast.BinOp(ast.Constant(str(text)), ast.Mod(), given):
            return _filled(_GAP_OF_PERCENT.split(text), getattr(given, "elts", [given])) or node
        case ast.Call(ast.Attribute(ast.Constant(str(text)), "format"), values, []):
            return _filled(_GAP_OF_FORMAT.split(text), values) or node
        case ast.Call(ast.Name("print") as function, [_, *_] as values, keywords):
            spaced = [part for value in values for part in (ast.Constant(" "), value)]
            return ast.Call(function, [_joined(spaced[1:])], keywords)
    return node


def _is_text(node: ast.expr) -> bool:
    return isinstance(node, ast.JoinedStr) or _is_literal(node)


def _is_literal(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def _filled(texts: Sequence[str], values: Sequence[ast.expr]) -> ast.expr | None:
    if len(texts) != len(values) + 1:
        return None
    pairs = zip(values, map(ast.Constant, texts[1:]), strict=True)
    return _joined([ast.Constant(texts[0]), *chain.from_iterable(pairs)])


def _joined(parts: Iterable[ast.expr]) -> ast.expr:
    """The values stand bare in it, between texts that are as long as they can be."""
    joined: list[ast.expr] = []
    for is_literal, run in groupby(chain.from_iterable(map(_parts_of, parts)), _is_literal):
        if not is_literal:
            joined += run
        elif text := "".join(getattr(part, "value", "") for part in run):
            joined.append(ast.Constant(text))
    return ast.JoinedStr(joined)


def _parts_of(node: ast.expr) -> Sequence[ast.expr]:
    if isinstance(node, ast.FormattedValue) and not node.format_spec:
        return _parts_of(node.value)
    return node.values if isinstance(node, ast.JoinedStr) else [node]
