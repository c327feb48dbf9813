"""The rules of design. Each is given the student's functions, and yields its remarks on them."""

import ast
import copy
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from types import CodeType
from typing import Any

from pyflakes.checker import Checker
from pyflakes.messages import UnusedVariable

from cardclass.runtime import source

_CHANGES = {
    **dict.fromkeys(["append", "extend", "insert", "add", "update", "appendleft"], "adds to"),
    **dict.fromkeys(["pop", "remove", "clear", "popleft", "discard"], "takes from"),
    **dict.fromkeys(["shuffle", "sort", "reverse"], "reorders"),
}
#: By (class, attribute, change), the method that does it. The kit's deck has one.
_KITS_METHODS = {("Deck", "cards", "takes from"): "draw_next_card"}
_SHORTEST_BLOCK, _SHORTEST_LIST, _SHORTEST_CHAIN = 4, 3, 4
#: Limits below this, as in `len(cards) > 0`, are not rules of a game.
_LOWEST_LIMIT = 5


@dataclass(eq=False)
class Function:
    """A function, or a method of the class `owner`."""

    node: source.Function
    code: CodeType
    owner: str

    @cached_property
    def nodes(self) -> list[Any]:
        return source.walk(self.node)


#: A function, and a statement or an expression in it.
Spot = tuple[Function, Any]
#: The words for the student, and the places that they are about.
Remark = tuple[str, list[Spot]]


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
                yield (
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
    for function in functions:
        for node, target, change in _changes_in(function):
            if isinstance(target, ast.Attribute) and not _is_self(target.value):
                kinds = _classes_of(target, functions) - {function.owner}
                offered = {methods.get((kind, target.attr, change)) for kind in kinds}
                if len(offered) == 1 and (method := offered.pop()):
                    yield (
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
                yield (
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


def _classes_of(attribute: ast.Attribute, functions: list[Function]) -> set[str]:
    """What `deck` in `deck.cards` may be: by its value, by its name, or else by the attribute."""
    classes = {"Deck", *(function.owner for function in functions)} - {""}
    name, made = source.name_of(attribute.value), set()
    for node in (node for function in functions for node in function.nodes):
        match node:
            case ast.Assign([target, *_], ast.Call(ast.Name(kind))) if kind in classes:
                if name and source.name_of(target) == name:
                    made.add(kind)
    word = name.lower().rpartition("_")[2]
    named = {kind for kind in classes if len(word) > 2 and kind.lower().endswith(word)}
    holding = {function.owner for function in functions if _has_on_self(function, attribute.attr)}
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


def written_twice(functions: list[Function]) -> Iterator[Remark]:
    # A test is meant to say the same thing again and again.
    functions = [function for function in functions if not function.node.name.startswith("test")]
    twice = "in two places. If the rule changes, one of the two will be forgotten."
    for spots in _alike(functions, _block):
        advice = "Put them in one function, and call it from both places."
        yield f"The same lines stand {twice} {advice}", spots
    for spots in _alike(functions, _limit):
        if spots[0][0] is not spots[1][0]:
            advice = "Give the question a function of its own, and ask that in both places."
            yield f"The same limit is tested {twice} {advice}", spots
    for spots in _alike(functions, _values):
        if spots[0][0] is not spots[1][0]:
            advice = "Write it once, or call the code that already knows it."
            yield f"The same list of values stands {twice} {advice}", spots


def chains(functions: list[Function]) -> Iterator[Remark]:
    """`if` after `if`, where a table would do."""
    for function in functions:
        for node in function.nodes:
            for branches in _runs_of_branches(node):
                for key, run in groupby(branches, key=_row):
                    if key and len(rows := list(run)) >= _SHORTEST_CHAIN:
                        yield (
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
    size = sum(isinstance(part, ast.stmt) for part in source.walk(node))
    return size >= _SHORTEST_BLOCK and _shape(node, ast.Name)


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
    return (asked := _compared_with_constants(test)) and (asked, _shape(body, ast.Constant))


def _compared_with_constants(test: Any) -> object:
    """The shape of `x` in `x == 1`, `x in [1, 2]` or `x == 1 or x == 2`."""
    match test:
        case (
            ast.Compare(asked, [ast.Eq()], [ast.Constant()])
            | ast.Compare(ast.Constant(), [ast.Eq()], [asked])
            | ast.Compare(asked, [ast.In()], [ast.List() | ast.Tuple() | ast.Set()])
        ):
            return _shape(asked)
        case ast.BoolOp(ast.Or(), parts):
            found = set(map(_compared_with_constants, parts))
            return found.pop() if len(found) == 1 else None
    return None


def _shape(node: Any, ignored: type | None = None) -> object:
    """Equal for two trees that say the same, whatever their nodes of the `ignored` type hold."""
    if isinstance(node, list):
        return tuple(_shape(item, ignored) for item in node)
    if not isinstance(node, ast.AST):
        return node
    if type(node) is ignored:
        return ignored
    parts = [getattr(node, name, None) for name in node._fields]
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
        parts[0] = node.func.id
        if node.func.id == "input":  # Another prompt makes no other rule.
            parts[1] = None
    return type(node), _shape(parts, ignored)


def unused_names(functions: list[Function]) -> Iterator[Remark]:
    for function in functions:
        names = [node for node in function.nodes if isinstance(node, ast.Name)]
        read = {name.id for name in names if isinstance(name.ctx, ast.Load)}
        if all(name.id in read for name in names):
            continue  # Most functions are spared pyflakes, which would slow the grading of a class.
        # A copy, since pyflakes writes on the tree, which others share.
        module = ast.Module([copy.deepcopy(function.node)], [])
        for message in Checker(module).messages:
            if isinstance(message, UnusedVariable):
                yield (
                    f"`{message.message_args[0]}` is given a value that nothing ever uses. A "
                    "reader will look for its purpose, and it may hide a slip, such as a "
                    "forgotten `self`. Use it, or take it out.",
                    [(function, message)],
                )
