"""Puts one changed function or constant into loaded code, many times faster than loading again."""

import ast
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from types import CodeType, FunctionType
from typing import Any

from cardclass.runtime.namespaces import is_defined_in, parts_of
from cardclass.runtime.step_counter import add_counting


def functions_in(names: Mapping[str, Any]) -> dict[tuple[str, int], FunctionType]:
    """The student's functions and methods, by their file and their first line."""
    found = {}
    waiting = [v for part in parts_of(names) for v in part.values() if is_defined_in(v, names)]
    for value in waiting:
        if isinstance(value, type):
            waiting += [member for member in vars(value).values() if not isinstance(member, type)]
        elif isinstance(value, property):
            waiting += [value.fget, value.fset]
        elif isinstance(value, staticmethod | classmethod):
            waiting.append(value.__func__)
        elif isinstance(value, FunctionType):
            found[value.__code__.co_filename, value.__code__.co_firstlineno] = value
    return found


def recompiled(function: FunctionType, text: str) -> CodeType | None:
    """The code of `text`, a changed definition of `function`, if it can take the old one's place.

    Raises SyntaxError.
    """
    old = function.__code__
    owner = old.co_qualname.rpartition(".")[0]
    # Inside a class of the same name, `super()` and private names mean what they did.
    tree = ast.parse(f"class {owner}:\n{text}" if owner.isidentifier() else text)
    block = getattr(tree.body[0], "body", []) if owner else tree.body
    if len(tree.body) != 1 or len(block) != 1:
        return None
    add_counting(tree.body[0])
    code = compile(tree, old.co_filename, "exec", dont_inherit=True)
    for _ in range(2 if owner else 1):
        code = [inner for inner in code.co_consts if isinstance(inner, CodeType)][-1]
    return code if (code.co_name, code.co_freevars) == (old.co_name, old.co_freevars) else None


@contextmanager
def with_code(function: FunctionType, code: CodeType) -> Iterator[None]:
    before, function.__code__ = function.__code__, code
    try:
        yield
    finally:
        function.__code__ = before
