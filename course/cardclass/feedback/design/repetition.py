"""A rule that is written twice, and a chain of `if`s that is a table."""

import ast
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import Any

from cardclass.feedback.design.code import Function, Remark, Spot, shape
from cardclass.runtime.source import walk

_SHORTEST_BLOCK, _SHORTEST_LIST, _SHORTEST_CHAIN = 4, 3, 4
#: Limits below this, as in `len(cards) > 0`, are not rules of a game.
_LOWEST_LIMIT = 5
_TWICE = "If the rule changes, one of the two will be forgotten."


def written_twice(functions: list[Function]) -> Iterator[Remark]:
    # A test is meant to say the same thing again and again.
    functions = [function for function in functions if not function.node.name.startswith("test")]
    for spots in _alike(functions, _block):
        advice = "Put them in one function, and call it from both places."
        yield Remark(f"The same lines stand in two places. {_TWICE} {advice}", spots)
    for spots in _alike(functions, _limit):
        if spots[0][0] is not spots[1][0]:
            advice = "Give the question a function of its own, and ask that in both places."
            yield Remark(f"The same limit is tested in two places. {_TWICE} {advice}", spots)
    for spots in _alike(functions, _values):
        if spots[0][0] is not spots[1][0]:
            advice = "Write it once, or call the code that already knows it."
            yield Remark(f"The same list of values stands in two places. {_TWICE} {advice}", spots)


def chains(functions: list[Function]) -> Iterator[Remark]:
    for function in functions:
        for node in function.nodes:
            for branches in _runs_of_branches(node):
                for key, run in groupby(branches, key=_row):
                    if key and len(rows := list(run)) >= _SHORTEST_CHAIN:
                        yield Remark(
                            f"These {len(rows)} branches differ only in their values, so they are "
                            "a table written as code, and each is a place for a typo. Look the "
                            "value up in a dictionary, or work it out, and use `in` for those "
                            "that share an answer.",
                            [(function, rows[0][0])],
                        )


def _alike(functions: list[Function], key_of: Callable[[Any], object]) -> Iterator[list[Spot]]:
    """The first and the last of each set of nodes that have one key."""
    found: dict[object, list[Spot]] = {}
    for function in functions:
        for node in function.nodes:
            if key := key_of(node):
                found.setdefault(key, []).append((function, node))
    return ([spots[0], spots[-1]] for spots in found.values() if len(spots) > 1)


def _block(node: Any) -> object:
    """A loop or a decision of several statements, whatever its variables are called."""
    if not isinstance(node, ast.If | ast.For | ast.While):
        return None
    size = sum(isinstance(part, ast.stmt) for part in walk(node))
    return size >= _SHORTEST_BLOCK and shape(node, any_variable=True)


def _limit(node: Any) -> object:
    """`x.total() > 20`, `y.total() >= 21` and `z.total() <= 20` all draw one line."""
    match node:
        case ast.Compare(left, [operator], [ast.Constant(int(limit))]) if limit >= _LOWEST_LIMIT:
            asked = left.func if isinstance(left, ast.Call) else left
            above = {ast.Gt: limit, ast.LtE: limit, ast.GtE: limit - 1, ast.Lt: limit - 1}
            if isinstance(asked, ast.Attribute) and type(operator) in above:
                return asked.attr, above[type(operator)]
    return None


def _values(node: Any) -> object:
    if not isinstance(node, ast.List | ast.Tuple | ast.Set) or len(node.elts) < _SHORTEST_LIST:
        return None
    values = [item.value for item in node.elts if isinstance(item, ast.Constant)]
    return len(set(values)) == len(node.elts) and frozenset(values)


#: Where it stands, what it tests, and what it does.
_Branch = tuple[Any, Any, list[ast.stmt]]


def _runs_of_branches(node: Any) -> Iterator[list[_Branch]]:
    """The branches of each block in `node`: `if` after `if`, with their `elif`s, or a `match`."""
    if isinstance(node, ast.Match):
        cases = [case for case in node.cases if isinstance(case.pattern, ast.MatchValue)]
        asked = ast.Compare(node.subject, [ast.Eq()], [ast.Constant(0)])
        yield [(case.pattern, asked, case.body) for case in cases]
    for part in ("body", "orelse"):
        block = getattr(node, part, None)
        if isinstance(block, list) and not (part == "orelse" and _is_elif(block)):
            yield [branch for statement in block for branch in _branches(statement)]


def _branches(statement: Any) -> Iterator[_Branch]:
    if not isinstance(statement, ast.If):
        yield statement, None, []
        return
    yield statement, statement.test, statement.body
    if _is_elif(statement.orelse):
        yield from _branches(statement.orelse[0])


def _is_elif(block: list[ast.stmt]) -> bool:
    return len(block) == 1 and isinstance(block[0], ast.If)


def _row(branch: _Branch) -> object:
    """Equal for branches that test one thing, and whose bodies differ only in constants."""
    _, test, body = branch
    return (asked := _compared_with_constants(test)) and (asked, shape(body, any_constant=True))


def _compared_with_constants(test: Any) -> object:
    """The shape of `x` in `x == 1`, `x in [1, 2]` or `x == 1 or x == 2`."""
    match test:
        case ast.Compare(asked, [ast.Eq()], [ast.Constant()]):
            return shape(asked)
        case ast.Compare(ast.Constant(), [ast.Eq()], [asked]):
            return shape(asked)
        case ast.Compare(asked, [ast.In()], [ast.List() | ast.Tuple() | ast.Set()]):
            return shape(asked)
        case ast.BoolOp(ast.Or(), parts):
            found = set(map(_compared_with_constants, parts))
            return found.pop() if len(found) == 1 else None
    return None
