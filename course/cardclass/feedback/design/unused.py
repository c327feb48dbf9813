"""A name that is never used, as pyflakes finds it."""

import ast
import copy
from collections.abc import Iterator

from pyflakes.checker import Checker
from pyflakes.messages import UnusedVariable

from cardclass.feedback.design.code import Function, Remark


def unused_names(functions: list[Function]) -> Iterator[Remark]:
    for function in filter(_may_have_one, functions):
        # A copy, since pyflakes writes on the tree, which others share.
        module = ast.Module([copy.deepcopy(function.node)], [])
        for message in Checker(module).messages:
            if isinstance(message, UnusedVariable):
                yield Remark(
                    f"`{message.message_args[0]}` is given a value that nothing ever uses. A "
                    "reader will look for its purpose, and it may hide a slip, such as a "
                    "forgotten `self`. Use it, or take it out.",
                    [(function, message)],
                )


def _may_have_one(function: Function) -> bool:
    """Spares most functions the linter, which would slow the grading of a class."""
    names = [node for node in function.nodes if isinstance(node, ast.Name)]
    read = {name.id for name in names if isinstance(name.ctx, ast.Load)}
    return any(name.id not in read for name in names)
