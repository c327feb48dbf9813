"""Lists, dicts and sets that all the objects of a class share, though each should have its own."""

import ast
import copy
from collections.abc import Callable, Mapping
from functools import wraps
from types import FunctionType
from typing import Any

from cardclass.runtime import source

CONTAINERS = (list, dict, set)
_EMPTY = ("[]", "{}", "list()", "dict()", "set()")


def init_with_copies(kind: Any, names: Mapping[str, Any]) -> Callable[..., None] | None:
    """An `__init__` that gives each object its own. None if the class shows no sharing."""
    init = kind.__init__
    defaults = getattr(init, "__defaults__", None) or ()
    named = getattr(getattr(init, "__code__", None), "co_names", ())
    reached = [*defaults, *(names.get(name) for name in named)]
    shared = {id(value) for value in reached if type(value) in CONTAINERS}
    in_the_class = _made_empty(kind)
    if not (shared or in_the_class):
        return None
    shared |= {id(vars(kind)[name]) for name in in_the_class}

    @wraps(init)
    def with_copies(instance: Any, *arguments: object, **keywords: object) -> None:
        attributes = getattr(instance, "__dict__", {})
        attributes.update((name, make()) for name, make in in_the_class.items())
        init(instance, *arguments, **keywords)
        attributes.update((n, copy.copy(v)) for n, v in [*attributes.items()] if id(v) in shared)

    return with_copies


def _made_empty(kind: type) -> dict[str, type]:
    """The class attributes that start as an empty container, whatever they hold by now."""
    found = {name: value for name, value in vars(kind).items() if type(value) in CONTAINERS}
    methods = (value for value in vars(kind).values() if isinstance(value, FunctionType))
    method = next(methods, None) if found else None
    emptied = {
        ast.unparse(line).partition(" ")[0].rstrip(":")
        for node in (source.tree_of(method.__code__).body if method else ())
        if isinstance(node, ast.ClassDef) and node.name == kind.__name__
        for line in node.body
        if isinstance(line, ast.Assign | ast.AnnAssign) and not getattr(line.value, "elts", None)
        if ast.unparse(line).endswith(_EMPTY)
    }
    return {name: type(value) for name, value in found.items() if not value or name in emptied}
