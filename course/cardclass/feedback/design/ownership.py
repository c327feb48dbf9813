"""Data that is changed by code which does not own it: globals, and another object's insides."""

import ast
import re
from collections.abc import Iterator
from typing import Any

from cardclass.feedback.design.code import Function, Remark

_CHANGES = {
    **dict.fromkeys(["append", "extend", "insert", "add", "update", "appendleft"], "adds to"),
    **dict.fromkeys(["pop", "remove", "clear", "popleft", "discard"], "takes from"),
    **dict.fromkeys(["shuffle", "sort", "reverse"], "reorders"),
}
#: By (class, attribute, change), the method that does it. The kit's deck has one.
_KITS_METHODS = {("Deck", "cards", "takes from"): "draw_next_card"}


def global_variables(functions: list[Function]) -> Iterator[Remark]:
    for function in functions:
        own = {*function.code.co_varnames, *function.code.co_cellvars}
        stored = {n.id for n in function.nodes if type(n) is ast.Name and type(n.ctx) is ast.Store}
        declared = (node for node in function.nodes if isinstance(node, ast.Global))
        changed = [(name, node) for node in declared for name in node.names if name in stored]
        changed += [
            (target.id, node)
            for node, target, _ in _changes_in(function)
            if isinstance(target, ast.Name) and target.id in function.code.co_names
        ]
        for name, node in changed:
            if name not in own:
                better = (
                    f"As an attribute, `self.{name}`, each object would have its own."
                    if function.owner
                    else "Keep it in an attribute of an object, or pass it in and return it."
                )
                yield Remark(
                    f"`{name}` is a global variable that this code changes. There is only one of "
                    f"it, so what one object or game leaves in it, the next one finds. {better}",
                    [(function, node)],
                )


def reaching_in(functions: list[Function]) -> Iterator[Remark]:
    """Only where the object has a method for just that job, or says that a name is its own."""
    methods = _KITS_METHODS | {
        (function.owner, target.attr, change): function.node.name
        for function in functions
        if function.owner and not function.node.name.startswith("_")
        for _, target, change in _changes_in(function)
        if isinstance(target, ast.Attribute) and _is_self(target.value) and _is_short(function)
    }
    classes = {"Deck", *(function.owner for function in functions)} - {""}
    for function in functions:
        for node, target, change in _changes_in(function):
            if isinstance(target, ast.Attribute) and not _is_self(target.value):
                kinds = _classes_of(target.value, functions, classes, target.attr) - {
                    function.owner
                }
                offered = {methods.get((kind, target.attr, change)) for kind in kinds}
                if len(offered) == 1 and (method := offered.pop()):
                    yield Remark(
                        f"This {change} `{ast.unparse(target)}` from outside, though that object "
                        f"has `{method}` for the job. Ask the object: then only its own class "
                        f"needs to know how `{target.attr}` is kept, and can change it safely.",
                        [(function, node)],
                    )
        yield from _private_names(function, functions)


def _private_names(function: Function, functions: list[Function]) -> Iterator[Remark]:
    for node in function.nodes:
        is_private = isinstance(node, ast.Attribute) and re.match(r"_[^_]", node.attr)
        if is_private and not _is_self(node.value):
            owners = {other.owner for other in functions if _has_on_self(other, node.attr)}
            if owners and function.owner not in owners:
                yield Remark(
                    f"The underscore says that `{node.attr}` is for {min(owners)}'s own use. Code "
                    "outside that relies on it breaks when the class changes its insides. Use a "
                    "member without an underscore, or give the class one.",
                    [(function, node)],
                )


def _changes_in(function: Function) -> Iterator[tuple[Any, Any, str]]:
    """Each place that changes a collection: the node, the collection, and the kind of change."""
    for node in function.nodes:
        match node:
            case ast.Call(ast.Attribute(ast.Name("random"), "shuffle"), [target]):
                yield node, target, "reorders"
            case ast.Call(ast.Attribute(target, method)) if method in _CHANGES:
                yield node, target, _CHANGES[method]
            case ast.Subscript(target, ctx=ast.Del()):
                yield node, target, "takes from"
            case ast.Subscript(target, ctx=ast.Store()):
                yield node, target, "sets an item of"
            case ast.AugAssign(ast.Attribute() as target, ast.Add(), ast.List()):
                yield node, target, "adds to"
            case ast.Assign([ast.Attribute() as target], ast.Subscript(whole, ast.Slice())):
                if ast.unparse(target) == ast.unparse(whole):
                    yield node, target, "takes from"


def _classes_of(value: Any, functions: list[Function], classes: set[str], member: str) -> set[str]:
    """What `value` may be: by what its name is set to, by that name, or else by its member."""
    name = getattr(value, "id", None) or getattr(value, "attr", "")
    made = {
        node.value.func.id
        for function in functions
        for node in function.nodes
        if isinstance(node, ast.Assign) and isinstance(node.value, ast.Call)
        if isinstance(node.value.func, ast.Name) and node.value.func.id in classes
        if name in (getattr(node.targets[0], "id", None), getattr(node.targets[0], "attr", None))
    }
    word = name.lower().rpartition("_")[2]
    named = {kind for kind in classes if len(word) > 2 and kind.lower().endswith(word)}
    holding = {function.owner for function in functions if _has_on_self(function, member)}
    return made or named or holding


def _has_on_self(function: Function, member: str) -> bool:
    attributes = (node for node in function.nodes if isinstance(node, ast.Attribute))
    used = any(node.attr == member and _is_self(node.value) for node in attributes)
    return bool(function.owner) and (used or function.node.name == member)


def _is_self(node: Any) -> bool:
    return isinstance(node, ast.Name) and node.id in ("self", "cls")


def _is_short(function: Function) -> bool:
    """Whether a change is the method's whole job, and not one part of a larger one."""
    return sum(isinstance(node, ast.stmt) for node in function.nodes) <= 7
