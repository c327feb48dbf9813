"""Edits of calls: brackets, arguments, and a method for a function."""

import ast
import builtins
import random
from collections.abc import Iterator
from enum import EnumType
from itertools import combinations, permutations
from types import FunctionType

from cardclass.feedback import causes
from cardclass.repair.edits.site import (
    UNKNOWN,
    Site,
    is_students_object,
    members_of,
    parameter_count,
)
from cardclass.repair.edits.source_text import Edit
from cardclass.runtime.source import name_of

#: The optional arguments of Python's own functions that beginners leave out.
_OPTIONAL = {
    "pop": ["0"],
    "enumerate": ["1"],
    "sort": ["reverse=True"],
    "sorted": ["reverse=True"],
    "print": ['end=" "', 'end=""', 'sep=""'],
    "open": ['"w"'],
}
_TAKE_FUNCTIONS = ("isinstance", "map", "filter", "issubclass")


def call_edits(site: Site) -> Iterator[Edit]:
    for node in site.parents:
        if isinstance(node, ast.Call):
            yield from _arguments(node, site)
            yield from _without_the_call(node, site)
            if site.crashed:
                yield from _method_or_function(node, site)
        elif isinstance(node, ast.Subscript) and site.crashed and callable(site.value(node.value)):
            whole, part = site.source.of(node.value), site.source.of(node.slice)
            yield site.source.replace(node, f"{whole}({part})", causes.BRACKETS, 40)
        elif isinstance(node, ast.Name | ast.Attribute) and site.is_used(node):
            yield from _brackets(node, site)


def _parameters(node: ast.expr, site: Site) -> tuple[tuple[str, ...], int] | None:
    """The names that a call of `node` can be given, and how many it must, if that is known."""
    called = site.value(node)
    is_bound = isinstance(node, ast.Attribute) and is_students_object(site.value(node.value))
    if isinstance(called, type):
        called, is_bound = vars(called).get("__init__"), True
    if not isinstance(called, FunctionType):
        return None
    names = called.__code__.co_varnames[is_bound : called.__code__.co_argcount]
    return names, len(names) - len(called.__defaults__ or ())


def _brackets(node: ast.Name | ast.Attribute, site: Site) -> Iterator[Edit]:
    value, parent = site.value(node), site.parents[node]
    is_method = value is UNKNOWN and isinstance(node, ast.Attribute) and hasattr(str, node.attr)
    if not (callable(value) or is_method) or isinstance(value, EnumType):
        return
    is_passed = isinstance(parent, ast.keyword | ast.Attribute | ast.Raise | ast.ExceptHandler) or (
        isinstance(parent, ast.Call) and name_of(parent.func) in _TAKE_FUNCTIONS
    )
    names, needed = _parameters(node, site) or ((), 0)
    text, cause = site.source.of(node), causes.NEVER_CALLED.about(f"`{name_of(node)}`")
    if isinstance(value, type):
        cause = causes.CLASS_FOR_OBJECT.about(text)
    choices = [name for name in site.at_hand if name != "self"][:8]
    for given in permutations(choices, needed) if needed < 3 else [names[:needed]]:
        fitting = sum(a.removeprefix("self.") == b for a, b in zip(given, names, strict=False))
        weight = (0.3 if is_passed else 30) / 4 ** (needed - fitting)
        yield site.source.replace(node, f"{text}({', '.join(given)})", cause, weight)


def _arguments(call: ast.Call, site: Site) -> Iterator[Edit]:
    source, name = site.source, name_of(call.func)
    given = [source.of(argument) for argument in (*call.args, *call.keywords)]
    known = _parameters(call.func, site)
    names, needed = known or ((), 0)

    def having(arguments: list[str], cause: causes.Cause, weight: float) -> Edit:
        text = f"{source.of(call.func)}({', '.join(arguments)})"
        return source.replace(call, text, cause.about(name), weight)

    for first, second in combinations(call.args[:4], 2):
        at = call.args.index(first)
        is_crossed = name_of(second) in names[at : at + 1] or name_of(first) in names[at + 1 :]
        weight = 20 if is_crossed else 0.2 if name in vars(builtins) else 2
        yield source.exchange(first, second, causes.ARGUMENT_ORDER.about(name), weight)
    for argument, parameter in zip(call.args, names, strict=False):
        # The variable that has the parameter's name was at hand, and another was given.
        if isinstance(argument, ast.Name) and parameter in site.at_hand.keys() - given:
            is_alike = type(site.at_hand[parameter]) is site.type_of(argument)
            cause = causes.WRONG_NAME.about(argument.id)
            yield source.replace(argument, parameter, cause, 3 if is_alike else 20)
    is_all_it_does = len(given) == 1 and not known and isinstance(site.parents[call], ast.Expr)
    for at in range(0 if is_all_it_does else len(given)):
        weight = 20 if known and len(given) > len(names) else 0.1 if len(given) > needed else 0
        yield having(given[:at] + given[at + 1 :], causes.ARGUMENT_EXTRA, weight)
    if known and (spare := len(given) - len(names)) > 0:
        for other, kind in site.scope.globals.items():
            init = vars(kind).get("__init__") if isinstance(kind, type) else None
            if parameter_count(init) == len(given) + 1:
                yield having([f"{other}({', '.join(given)})"], causes.PARTS_FOR_OBJECT, 20)
        for at in range(len(names)):
            listed = f"[{', '.join(given[at : at + spare + 1])}]"
            yield having([*given[:at], listed, *given[at + spare + 1 :]], causes.ITEMS_FOR_LIST, 15)
    for extra in _OPTIONAL.get(name, ()) if name != "pop" or not given else ():
        yield having([*given, extra], causes.ARGUMENT_MISSING, 0.1 if name == "print" else 2)
    if name == "append" and isinstance(call.func, ast.Attribute):
        numbers = [other for other, value in site.at_hand.items() if type(value) is int]
        for place in ["0", *numbers, *(f"{number} + 1" for number in numbers)]:
            text = f"{source.of(call.func.value)}.insert({', '.join([place, *given])})"
            yield source.replace(call, text, causes.PLACE_IN_LIST, 0.2)
    if name in ("range", "insert"):
        yield having(["1" if name == "range" else "0", *given], causes.ARGUMENT_MISSING, 0.5)
    is_refused = not known and site.crashed and "argument" in site.evidence.words
    if len(given) < len(names) or is_refused:
        for other in site.at_hand:
            short = other.removeprefix("self.")
            weight = 20 if short in names else 4 if len(given) < needed else 0.3
            at = names.index(short) if short in names else len(call.args)
            if other not in given:
                yield having([*given[:at], other, *given[at:]], causes.ARGUMENT_MISSING, weight)


def _without_the_call(call: ast.Call, site: Site) -> Iterator[Edit]:
    source, name, called = site.source, name_of(call.func), site.value(call.func)
    if not call.args:
        is_value = site.crashed and not callable(called)
        is_value |= site.crashed and isinstance(site.parents[call], ast.Call | ast.keyword)
        cause = causes.CALLED_TOO_SOON.about(name)
        yield source.replace(call, source.of(call.func), cause, 20 if is_value else 0.1)
    elif site.crashed and type(called) in (list, tuple, dict, str):
        text = f"{source.of(call.func)}[{source.of(call.args[0])}]"
        yield source.replace(call, text, causes.BRACKETS, 40)
    if isinstance(site.parents[call], ast.Expr):
        return
    needless = causes.NEEDLESS_STEP.about(name)
    match call:
        case ast.Call(ast.Attribute(owner)):
            yield source.replace(call, source.of(owner), needless, 0.6)
        case ast.Call(ast.Name(), [inner]) if name != "print":
            cause = causes.TEXT_FOR_NUMBER if name == "int" else needless
            yield source.replace(call, f"({source.of(inner)})", cause, 0.3)


def _method_or_function(call: ast.Call, site: Site) -> Iterator[Edit]:
    """A function is called as a method or the other way round, or a method on its argument."""
    source, name = site.source, name_of(call.func)
    given = [source.of(argument) for argument in (*call.args, *call.keywords)]
    cause = causes.METHOD_OR_FUNCTION.about(name)
    if isinstance(call.func, ast.Name) and call.args:
        if name in members_of(site.value(call.args[0])):
            yield source.replace(call, f"{given[0]}.{name}({', '.join(given[1:])})", cause, 40)
    elif isinstance(call.func, ast.Attribute) and site.value(call.func) is UNKNOWN:
        arguments = ", ".join([source.of(call.func.value), *given])
        if hasattr(random, name):
            yield source.replace(call, f"__import__('random').{name}({arguments})", cause, 40)
        if name in site.scope.globals or hasattr(builtins, name):
            yield source.replace(call, f"{name}({arguments})", cause, 40)
        yield source.replace(call, f"len({arguments})", cause, 2)
    match call:
        case ast.Call(ast.Attribute(owner), [other], []):
            if site.type_of(owner) is site.type_of(other) or name in members_of(site.value(other)):
                yield source.exchange(owner, other, causes.OPERAND_ORDER, 4)
