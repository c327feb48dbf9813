"""Edits of comparisons, conditions and arithmetic."""

import ast
import re
from collections.abc import Iterator
from enum import Enum
from itertools import pairwise

from cardclass.feedback import causes
from cardclass.repair.edits.site import Site, is_students_object, members_of
from cardclass.repair.edits.source_text import Edit

_EDGE, _OTHER, _REVERSED = causes.BOUNDARY, causes.COMPARISON, causes.REVERSED
_COMPARISONS: dict[type, list[tuple[str, causes.Cause, float]]] = {
    ast.Lt: [("<=", _EDGE, 6), (">", _OTHER, 0.8), (">=", _REVERSED, 0.4), ("==", _OTHER, 0.1)],
    ast.LtE: [("<", _EDGE, 6), (">=", _OTHER, 0.8), (">", _REVERSED, 0.4), ("==", _OTHER, 0.1)],
    ast.Gt: [(">=", _EDGE, 6), ("<", _OTHER, 0.8), ("<=", _REVERSED, 0.4), ("!=", _OTHER, 0.2)],
    ast.GtE: [(">", _EDGE, 6), ("<=", _OTHER, 0.8), ("<", _REVERSED, 0.4), ("==", _OTHER, 0.3)],
    ast.Eq: [("!=", _REVERSED, 0.5), (">=", _OTHER, 0.3), ("<=", _OTHER, 0.2), (">", _OTHER, 0.2),
             ("in", _OTHER, 0.2), ("is", _OTHER, 0.1)],
    ast.NotEq: [("==", _REVERSED, 0.5), ("<", _OTHER, 0.2), (">", _OTHER, 0.2),
                ("not in", _OTHER, 0.2)],
    ast.In: [("not in", _REVERSED, 0.5), ("==", _OTHER, 0.2)],
    ast.NotIn: [("in", _REVERSED, 0.5)],
    ast.Is: [("==", _OTHER, 0.6), ("is not", _REVERSED, 0.5)],
    ast.IsNot: [("!=", _OTHER, 0.6), ("is", _REVERSED, 0.5)],
}  # fmt: skip
# A product is never tried in a loop, where it could grow too fast for the guard to stop it.
_ARITHMETIC: dict[type, list[str]] = {
    ast.Add: ["-", "*"],
    ast.Sub: ["+"],
    ast.Mult: ["+", "/"],
    ast.Div: ["//", "%", "*"],
    ast.FloorDiv: ["/", "%"],
    ast.Mod: ["//"],
    ast.BitXor: ["*"],
}


def operator_edits(site: Site) -> Iterator[Edit]:
    source = site.source
    for node, parent in site.parents.items():
        match node:
            case ast.Compare():
                yield from _comparison(node, site)
                yield from _both_sides(node, site)
                yield from _never_equal(node, site)
            case ast.BoolOp():
                yield from _and_or(node, site)
            case ast.BinOp(left, _, right):
                yield from _arithmetic(node, site)
                added = site.type_of(node) if isinstance(node.op, ast.Add) else None
                weight = 0 if added is int else 3 if added is list else 0.6
                yield source.exchange(left, right, causes.OPERAND_ORDER, weight)
            case ast.UnaryOp(ast.Not() | ast.USub() as sign, operand):
                cause = causes.REVERSED if isinstance(sign, ast.Not) else causes.OPERATOR
                yield source.replace(node, f"({source.of(operand)})", cause, 1)
        is_tested = node is getattr(parent, "test", None) or isinstance(parent, ast.BoolOp)
        is_tested |= node in getattr(parent, "ifs", ())
        if is_tested and not isinstance(node, ast.Compare | ast.UnaryOp | ast.Constant):
            yield source.replace(node, f"not ({source.of(node)})", causes.REVERSED, 0.6)
        if node is getattr(parent, "test", None) and not isinstance(node, ast.BoolOp):
            yield from _for_another_too(node, site)
        if isinstance(parent, ast.Return) and site.type_of(node) is int:
            yield source.replace(node, f"-({source.of(node)})", causes.OPERATOR, 0.3)
    yield from _assignment(site)


def _with_sign(
    left: ast.expr, sign: str, right: ast.expr, site: Site, cause: causes.Cause, weight: float
) -> Edit:
    """Another sign between two operands, which keep their brackets."""
    gap = site.source.gap(left, right)
    closing, opening = (bracket * site.source.of(gap).count(bracket) for bracket in ")(")
    return site.source.replace(gap, f"{closing} {sign} {opening}", cause, weight)


def _comparison(node: ast.Compare, site: Site) -> Iterator[Edit]:
    if len(node.ops) == 2:
        middle = node.comparators[0]
        text = site.source.of(middle)
        yield site.source.replace(middle, f"{text} or {text}", causes.CONDITION, 1)
    operands = pairwise([node.left, *node.comparators])
    for sign, (left, right) in zip(node.ops, operands, strict=True):
        for other, cause, weight in _COMPARISONS[type(sign)]:
            is_text = str in (site.type_of(left), site.type_of(right))
            # An assert that fails always passes with `!=`, whatever is wrong with it.
            if isinstance(site.statement, ast.Assert) and isinstance(sign, ast.Eq):
                weight /= 50
            if not (is_text and other[0] in "<>" and isinstance(sign, ast.Eq | ast.NotEq)):
                yield _with_sign(left, other, right, site, cause, weight)


def _never_equal(node: ast.Compare, site: Site) -> Iterator[Edit]:
    """The two sides are of kinds that cannot be equal."""
    source, sign, left, right = site.source, node.ops[0], node.left, node.comparators[0]
    if not isinstance(sign, ast.Eq | ast.NotEq | ast.Is | ast.IsNot):
        return
    one, other = site.value(left), site.value(right)
    if type(other) in (list, tuple, set, dict) and type(one) in (str, int):
        word = "in" if isinstance(sign, ast.Eq | ast.Is) else "not in"
        cause = causes.ITEM_FOR_ALL.about(source.of(right))
        yield _with_sign(left, word, right, site, cause, 20)
    elif isinstance(other, type) and not source.of(left).startswith("type("):
        cause = causes.VALUE_FOR_TYPE.about(source.of(left))
        yield source.replace(left, f"type({source.of(left)})", cause, 20)
    for whole, facing in ((left, right), (right, left)):
        for part in _parts_like(whole, facing, site):
            yield source.replace(whole, part, causes.WHOLE_FOR_PART.about(source.of(whole)), 20)


def _parts_like(whole: ast.expr, facing: ast.expr, site: Site) -> Iterator[str]:
    """What a list or an object has of the kind, or the name, of what it is compared with."""
    value, kind, text = site.value(whole), site.type_of(facing), site.source.of(whole)
    if type(value) is list and kind is int:
        yield f"len({text})"
    elif is_students_object(value) and not isinstance(value, Enum):
        for name in members_of(value):
            is_alike = kind in (str, int) and type(site.member(value, name)) is kind
            if is_alike or name == getattr(facing, "attr", None):
                yield f"{text}.{name}"


def _for_another_too(node: ast.expr, site: Site) -> Iterator[Edit]:
    """A condition asks one object what it should ask two."""
    text, word = site.source.of(node), re.compile(r"(?<![\w.])\w+(?=\.)")
    for name in dict.fromkeys(word.findall(text)):
        kind = type(site.at_hand.get(name))
        for other, value in site.at_hand.items():
            if other != name and type(value) is kind and is_students_object(value):
                twin = text.replace(f"{name}.", f"{other}.")
                for sign in ("or", "and"):
                    yield site.source.replace(node, f"({text} {sign} {twin})", causes.CONDITION, 1)


def _both_sides(node: ast.Compare, site: Site) -> Iterator[Edit]:
    """Two objects are compared for an attribute of each, or the other way round."""
    source, left, right = site.source, node.left, node.comparators[0]
    both, sign = (source.span(left)[0], source.span(right)[1]), source.of(source.gap(left, right))
    cause, value = causes.COMPARISON, site.value(left)
    if isinstance(left, ast.Attribute) and isinstance(right, ast.Attribute):
        left, right = left.value, right.value
        value = site.value(left)
        yield source.replace(both, source.of(left) + sign + source.of(right), cause, 3)
    if is_students_object(value) and site.type_of(right) is type(value):
        for name in getattr(value, "__dict__", ()) or members_of(value)[:4]:
            text = f"{source.of(left)}.{name}{sign}{source.of(right)}.{name}"
            yield source.replace(both, text, cause, 3)


def _and_or(node: ast.BoolOp, site: Site) -> Iterator[Edit]:
    source, word = site.source, "and" if isinstance(node.op, ast.And) else "or"
    parts = [f"({source.of(value)})" for value in node.values]
    other = " or " if word == "and" else " and "
    yield source.replace(node, other.join(parts), causes.AND_OR, 3)
    for at, (left, right) in enumerate(pairwise(node.values)):
        yield source.exchange(left, right, causes.OPERAND_ORDER, 6 if site.crashed else 0.05)
        if len(parts) > 2:
            yield _with_sign(left, other, right, site, causes.AND_OR, 0.5)
        elif at == 0:
            yield source.replace(node, " == ".join(parts), causes.CONDITION, 0.8)
    for at in range(len(parts)):
        others = parts[:at] + parts[at + 1 :]
        yield source.replace(node, f" {word} ".join(others), causes.CONDITION, 0.4)
    match node:
        case ast.BoolOp(_, [ast.UnaryOp(ast.Not(), negated), *_]):
            text = f" {word} ".join([f"({source.of(negated)})", *parts[1:]])
            yield source.replace(node, f"not ({text})", causes.NOT_GROUPED, 4)
        case ast.BoolOp(ast.Or(), [ast.BoolOp(ast.And(), [*first, middle]), *_]):
            start = " and ".join(f"({source.of(part)})" for part in first)
            text = f"{start} and ({' or '.join([f'({source.of(middle)})', *parts[1:]])})"
            yield source.replace(node, text, causes.GROUPING, 4)
        case ast.BoolOp(ast.Or(), [*_, ast.BoolOp(ast.And(), [middle, *last])]):
            end = " and ".join(f"({source.of(part)})" for part in last)
            text = f"({' or '.join([*parts[:-1], f'({source.of(middle)})'])}) and {end}"
            yield source.replace(node, text, causes.GROUPING, 4)
    bare = [value for value in node.values if isinstance(value, ast.Constant)]
    compared = next((value for value in node.values if isinstance(value, ast.Compare)), None)
    if bare and compared:
        start = source.text[source.span(compared)[0] : source.span(compared.comparators[0])[0]]
        for value in bare:
            parts[node.values.index(value)] = f"{start}({source.of(value)})"
        cause = causes.BARE_OR.about(source.of(bare[0]))
        yield source.replace(node, f" {word} ".join(parts), cause, 40)


def _arithmetic(node: ast.BinOp, site: Site) -> Iterator[Edit]:
    source, is_text = site.source, site.type_of(node) is str
    for sign in () if is_text else _ARITHMETIC.get(type(node.op), ()):
        if not (sign == "*" and site.loop):
            yield _with_sign(node.left, sign, node.right, site, causes.OPERATOR, 0.6)
    for kept, dropped in ((node.left, node.right), (node.right, node.left)):
        is_one = isinstance(dropped, ast.Constant) and dropped.value == 1
        cause = causes.OFF_BY_ONE if is_one else causes.OPERATOR
        yield source.replace(node, f"({source.of(kept)})", cause, 1.5 if is_one else 0.2)
    if isinstance(node.right, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
        middle = source.span(node.right.left)[1]
        start, end = source.span(node)
        grouped = f"({source.text[start:middle]}){source.text[middle:end]}"
        yield source.replace(node, grouped, causes.OPERATOR, 0.3)


def _assignment(site: Site) -> Iterator[Edit]:
    source = site.source
    match site.statement:
        case ast.Expr(ast.Compare(left, [ast.Eq()], [right])):
            yield _with_sign(left, "=", right, site, causes.COMPARES_ONLY, 40)
        case ast.AugAssign(target, sign, value):
            yield _with_sign(target, "=", value, site, causes.ADDS, 0.4)
            if site.type_of(target) is list and site.type_of(value) is not list:
                cause = causes.NOT_A_LIST.about(source.of(value))
                yield source.replace(value, f"[{source.of(value)}]", cause, 10)
            other = "-=" if isinstance(sign, ast.Add) else "+="
            yield _with_sign(target, other, value, site, causes.OPERATOR, 0.6)
        case ast.Assign([target], value) if site.scope.function:
            yield from _added_instead(target, value, site)
            if isinstance(value, ast.Name | ast.Attribute):
                yield source.exchange(target, value, causes.BACKWARDS, 40 if site.crashed else 0.3)


def _added_instead(target: ast.expr, value: ast.expr, site: Site) -> Iterator[Edit]:
    """`total = x` replaces what `total += x` would add to."""
    source, cause, kind = site.source, causes.OVERWRITES, site.type_of(target)
    before, after = source.of(target), source.of(value)
    if before in after and re.search(rf"\b{re.escape(before)}\b", after):
        return
    if kind in (int, float, str, list):
        weight = 1.5 if site.loop and not isinstance(value, ast.Call) else 0.4
        yield _with_sign(target, "+=", value, site, cause, 20 if after.startswith("+") else weight)
    if kind is list:
        yield source.replace(site.statement, f"{before}.append({after})", cause, 0.5)
    if kind is bool and site.loop:
        yield source.replace(value, f"{before} or ({after})", cause, 2)
