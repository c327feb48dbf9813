"""Edits of variables and attributes: another name, an owner more or less, a missing import."""

import ast
import builtins
import re
import sys
from collections.abc import Iterator
from enum import Enum
from types import FunctionType, ModuleType
from typing import Any

from cardclass.feedback import causes
from cardclass.feedback.names import lookalike
from cardclass.repair.edits.site import (
    UNKNOWN,
    Site,
    has_member,
    is_students_object,
    members_of,
    names_in_code,
    parameter_count,
)
from cardclass.repair.edits.source_text import Edit, is_read

#: Python's own functions, methods and errors that are taken for one another.
_CONFUSED = [
    {"append", "extend", "add"},
    {"pop", "remove"},
    {"lower", "upper", "strip"},
    {"strip", "lstrip", "rstrip", "split"},
    {"isdigit", "isdecimal", "isalpha", "isalnum"},
    {"keys", "values", "items"},
    {"load", "loads"},
    {"dump", "dumps"},
    {"sort", "reverse"},
    {"shuffle", "choice"},
    {"min", "max"},
    {"sum", "len"},
    {"any", "all"},
    {"int", "float", "str"},
    {"list", "set", "tuple", "sorted"},
]
_MODULES = ("random", "json", "math", "enum", "pathlib", "dataclasses", "collections", "tempfile")


def name_edits(site: Site) -> Iterator[Edit]:
    for node in site.parents:
        match node:
            case ast.Name(ctx=ast.Store()) if isinstance(site.parents[node], ast.comprehension):
                pass  # It is gone when its line ends, and nothing else can stand there.
            case ast.Name(ctx=ast.Store()) if site.scope.function:
                yield from _variable_set(node, site)
                if _is_unknown(node.id, site):
                    yield from _set_first(node, site)
            case ast.Name(ctx=ast.Load()) if _is_unknown(node.id, site):
                yield from _unknown_name(node, site)
            case ast.Name(ctx=ast.Load()) if site.is_called(node):
                yield from _other_function(node, site)
            case ast.Name(ctx=ast.Load()):
                yield from _other_variable(node, site)
            case ast.Attribute():
                yield from _other_attribute(node, site)
        is_stored = isinstance(node, ast.Constant) and isinstance(site.statement, ast.Assign)
        is_fetched = isinstance(node, ast.Attribute | ast.Subscript | ast.Call) and is_read(node)
        if is_stored or is_fetched:
            yield from _variable_instead(node, site)


def _is_unknown(name: str, site: Site) -> bool:
    if name in site.variables:
        return site.crashed and name not in site.at_hand
    return name not in site.scope.globals and not hasattr(builtins, name)


def _unknown_name(node: ast.Name, site: Site) -> Iterator[Edit]:
    name, replace = node.id, site.source.replace
    if meant := lookalike(name, [*vars(builtins), *site.scope.globals, *site.variables], 0.7):
        is_idle = isinstance(site.scope.globals.get(meant), FunctionType) and site.is_used(node)
        yield replace(node, meant, causes.MISSPELT.about(name, meant), 1 if is_idle else 50)
    yield from _parameter_renamed(name, meant, site)
    yield from _with_owner(node, site, 60)
    for other in site.at_hand:
        yield replace(node, other, causes.WRONG_NAME.about(name), 4)
    yield replace(node, repr(name), causes.QUOTES.about(name), 5)
    if isinstance(site.parents[node], ast.Assign):
        for start in ("0", "[]", "None", "False"):
            yield replace(node, start, causes.NOT_SET.about(name), 4)
    yield from _imported(node, site)
    if isinstance(before := site.neighbour(-1), ast.Expr):
        value = site.source.of(before)
        yield replace(before, f"{name} = {value}", causes.RESULT_DROPPED.about(value), 10)
    yield from _set_first(node, site)


def _parameter_renamed(name: str, alike: str | None, site: Site) -> Iterator[Edit]:
    """A parameter that is spelt nearly so, or that nothing reads, may be meant to have the name."""
    for parameter in site.scope.function.args.args if site.scope.function else ():
        given, start = parameter.arg, site.source.span(parameter)[0]
        span = start, start + len(given)
        if given == alike:
            yield site.source.replace(span, name, causes.MISSPELT.about(given, name), 45)
        elif given not in site.scope.reads:
            yield site.source.replace(span, name, causes.WRONG_NAME.about(given), 10)


def _set_first(node: ast.Name, site: Site) -> Iterator[Edit]:
    name, function = node.id, site.scope.function
    if function and name in site.variables and f"variable '{name}'" in site.evidence.words:
        starts = [f"{name} = {start}" for start in ("0", "[]", '""', "False", "True")]
        for code in (*starts, f"global {name}"):
            cause = causes.NOT_SET.about(name)
            yield site.source.insert(function.body[0], False, code, cause, 5, node.lineno)


def _imported(node: ast.Name, site: Site) -> Iterator[Edit]:
    name, cause = node.id, causes.NO_IMPORT.about(node.id)
    lines = [f"from {m} import {name}" for m in _MODULES if hasattr(sys.modules.get(m), name)]
    for owner, module in site.scope.globals.items():
        if type(module) is ModuleType and name in vars(module) and owner[0] != "_":
            yield site.source.replace(node, f"{owner}.{name}", causes.NO_MODULE.about(name), 70)
    for code in [f"import {name}"] if name in _MODULES else lines:
        yield site.source.replace((0, 0), f"{code}\n", cause, 60, node.lineno)


def _with_owner(node: ast.Name, site: Site, weight: float) -> Iterator[Edit]:
    for owner, value in site.at_hand.items():
        if has_member(value, node.id):
            cause = causes.NO_OWNER.about(node.id)
            share = 1 if owner == "self" else 0.3
            yield site.source.replace(node, f"{owner}.{node.id}", cause, weight * share)


def _variable_set(node: ast.Name, site: Site) -> Iterator[Edit]:
    name, replace = node.id, site.source.replace
    is_unused = name[0] != "_" and not _is_read_later(name, site)
    if "self" in site.variables and not isinstance(site.statement, ast.For):
        read = site.evidence.attributes_read
        if attribute := name if name in read else is_unused and lookalike(name, read):
            cause = causes.LOST_VARIABLE.about(name)
            is_missed = attribute == site.evidence.missing_member
            weight = 70 if is_missed else 30 if is_unused else 3
            yield replace(node, f"self.{attribute}", cause, weight)
    yield from _with_owner(node, site, 10 if is_unused else 0.5)
    if meant := lookalike(name, [n for n in site.scope.reads if n not in site.scope.globals]):
        yield replace(node, meant, causes.MISSPELT.about(name, meant), 45 if is_unused else 1)
    for other, value in site.at_hand.items():
        if other != name and (is_unused or type(value) is type(site.variables.get(name))):
            yield replace(node, other, causes.WRONG_NAME.about(name), 2 if is_unused else 0.15)


def _is_read_later(name: str, site: Site) -> bool:
    start = 0 if site.loop or not hasattr(site.statement, "value") else site.lines[-1]
    reads = (n for n in site.scope.nodes if isinstance(n, ast.Name) and n.id == name)
    return any(isinstance(node.ctx, ast.Load) and node.lineno > start for node in reads)


def _other_variable(node: ast.Name, site: Site) -> Iterator[Edit]:
    name, value, replace = node.id, site.value(node), site.source.replace
    yield from _with_owner(node, site, 1)
    if node is getattr(site.parents[node], "iter", None):
        for other in _collections_at_hand(site):
            yield replace(node, other, causes.WRONG_NAME.about(name), 1.5)
    is_class = isinstance(value, type) and not issubclass(value, Enum | BaseException)
    for other, held in _replacements(site).items():
        if is_class and isinstance(held, value):
            is_set = isinstance(getattr(site.parents[node], "ctx", None), ast.Store)
            cause = causes.OBJECT_FOR_CLASS if is_set else causes.CLASS_FOR_OBJECT
            yield replace(node, other, cause.about(name), 10)
        elif other != name and (weight := _fitness(other, held, value, site)):
            yield replace(node, other, causes.WRONG_NAME.about(name), weight)


def _collections_at_hand(site: Site) -> Iterator[str]:
    for name, value in site.at_hand.items():
        own = getattr(value, "__dict__", {}) if is_students_object(value) else {}
        found = {name: value} | {f"{name}.{member}": held for member, held in own.items()}
        yield from (other for other, held in found.items() if type(held) in (list, tuple, dict))


def _replacements(site: Site) -> dict[str, Any]:
    """What a name may be replaced by. Not by one that the line adds to, which could double it."""
    assigned = getattr(site.statement, "targets", [getattr(site.statement, "target", None)])
    if isinstance(site.statement, ast.Assert):  # It would compare a value with itself.
        used = set(map(site.source.of, site.parents))
        return {name: value for name, value in site.at_hand.items() if name not in used}
    text = site.source.of(site.statement) if site.loop else ""
    grows = isinstance(site.statement, ast.AugAssign) or ".extend(" in text
    targets = [site.source.of(target) for target in assigned if target]
    constants = {name: value for name, value in site.scope.globals.items() if name.isupper()}
    return {
        name: value
        for name, value in (constants | site.at_hand).items()
        if type(value) not in (str, list, tuple)
        or name not in text
        or len(re.findall(rf"\b{re.escape(name)}\b", text)) <= (not grows and name in targets)
    }


def _is_unused(name: str, site: Site) -> bool:
    return name in site.variables and name != "self" and name not in site.scope.reads


def _fitness(other: str, held: object, value: object, site: Site) -> float:
    is_unused = _is_unused(other, site)
    if type(held) is type(value):
        is_lacking = type(held) is str and site.evidence.is_lacking(held)
        return 4 if is_unused or is_lacking else 0.6
    return 2 if is_unused else 0.1 * site.crashed


def _other_function(node: ast.Name, site: Site) -> Iterator[Edit]:
    cause, called = causes.WRONG_NAME.about(node.id), site.value(node)
    for other in _confused_with(node.id):
        yield site.source.replace(node, other, cause, 3 if other in ("any", "all") else 0.7)
    if node.id in ("print", "input") and isinstance(site.statement, ast.Assign):
        asking = (n for n, f in site.scope.globals.items() if "input" in names_in_code(f))
        for other in ("input", *asking):
            if other not in (node.id, site.scope.name):
                yield site.source.replace(node, other, cause, 20 if node.id == "print" else 1.5)
    for other, value in site.scope.globals.items():
        if other != node.id and _takes_the_same(value, called):
            is_idle = other not in site.evidence.called and other not in site.evidence.wanted
            yield site.source.replace(node, other, cause, 3 if is_idle else 0.05)


def _other_attribute(node: ast.Attribute, site: Site) -> Iterator[Edit]:
    owner, name = site.value(node.value), node.attr
    before, replace = site.source.of(node.value), site.source.replace
    members = dir(owner) if type(owner) is ModuleType else members_of(owner)
    is_absent = owner is not UNKNOWN and name not in members and name[:2] != "__"
    if isinstance(node.ctx, ast.Store):
        is_absent = name not in site.evidence.attributes_read
        members = [*members, *(site.evidence.attributes_read if is_absent else ())]
    function = site.scope.function
    if function and function.decorator_list and function.name == name:
        for stored in (f"_{name}", f"__{name}"):
            cause = causes.OWN_PROPERTY.about(f"{before}.{name}")
            yield replace(node, f"{before}.{stored}", cause, 60)
    if meant := lookalike(name, members, 0.7):
        cause = causes.MISSPELT.about(name, meant)
        yield replace(node, f"{before}.{meant}", cause, 50 if is_absent else 0.5)
        if is_absent and is_read(node):
            yield site.source.rename(name, meant, cause, 45, site.statement.lineno)
    if is_absent and is_read(node):
        for other, held in site.at_hand.items():
            if has_member(held, name) and type(held) is not owner:
                yield replace(node.value, other, causes.WRONG_NAME.about(before), 20)
    if name in site.variables or name in site.scope.globals:
        yield replace(node, name, causes.NEEDLESS_OWNER.about(name), 20 if is_absent else 0.5)
    if isinstance(node.ctx, ast.Store) and is_students_object(owner):
        # The attribute may belong to an object that this one holds.
        for other in members_of(owner):
            if has_member(site.member(owner, other), name):
                yield replace(node, f"{before}.{other}.{name}", causes.WRONG_NAME.about(before), 5)
    value, cause = site.member(owner, name), causes.WRONG_NAME.about(name)
    for other in _confused_with(name):
        if other in members or owner is UNKNOWN:
            yield replace(node, f"{before}.{other}", cause, 3 if is_absent else 0.4)
    if is_absent or is_students_object(owner) or isinstance(owner, type):
        for other in members[:20]:
            held = site.member(owner, other)
            alike = _takes_the_same(held, value) if callable(value) else type(held) is type(value)
            # A method that only gives a result would do nothing in the place of one that acts.
            alike &= (other in site.evidence.with_results) == (name in site.evidence.with_results)
            if other != name and (alike or is_absent):
                yield replace(node, f"{before}.{other}", cause, 2 if is_absent else 0.5)


def _variable_instead(node: ast.expr, site: Site) -> Iterator[Edit]:
    """A variable of the same kind, or the same attribute of another object."""
    value, written = site.value(node), site.source.of(node)
    if value is UNKNOWN or callable(value):
        return
    cause, name = causes.WRONG_NAME.about(written), getattr(node, "attr", None)
    is_thrown_away = site.makes_an_object(node) and isinstance(site.parents[node], ast.Attribute)
    for other, held in _replacements(site).items():
        if type(held) is type(value) and other != written:
            usual = 0.1 if isinstance(node, ast.Constant) else 0.3 if "." in other else 0.6
            is_likely = _is_unused(other, site) or is_thrown_away
            yield site.source.replace(node, other, cause, 8 if is_likely else usual)
        elif name and _is_unused(other, site):
            yield site.source.replace(node, other, cause, 2)
        if name and has_member(held, name) and f"{other}.{name}" != written:
            yield site.source.replace(node, f"{other}.{name}", cause, 2.5)


def _confused_with(name: str) -> list[str]:
    return sorted({other for group in _CONFUSED if name in group for other in group} - {name})


def _takes_the_same(first: object, second: object) -> bool:
    return isinstance(first, FunctionType) and parameter_count(first) == parameter_count(second)
