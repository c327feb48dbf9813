"""Edits that add a line: one like the student has written elsewhere, or one of the sample's."""

import ast
import re
from collections.abc import Iterator
from operator import itemgetter
from types import FunctionType

from cardclass.feedback import causes
from cardclass.repair.edits.site import Site, is_students_object, members_of
from cardclass.repair.edits.source_text import Edit, is_docstring
from cardclass.runtime.source import Function

_EXITS = ast.Return | ast.Break | ast.Continue | ast.Raise


def added_lines(site: Site) -> Iterator[Edit]:
    source, statement = site.source, site.statement
    if not site.is_step or isinstance(statement, _EXITS):
        return
    lines = dict([*_on_objects(site), *_repeated(site), *_at_the_end(site)])
    expected = site.evidence.texts and site.evidence.texts[0]
    if expected and not re.search(r"\d", expected):
        lines[f"print({expected!r})"] = 0.4
    if statement is _first_step(site.scope.function):
        yield from _opening_of_another(site)
        owner, missing = site.evidence.missing_owner, site.evidence.missing_member
        if site.scope.name == f"{owner}.__init__" and missing in site.variables:
            lines[f"self.{missing} = {missing}"] = 60
    for code, weight in filter(itemgetter(1), lines.items()):
        yield source.insert(statement, True, code, causes.MISSING_LINE, weight)
        if statement is site.block[0]:
            yield source.insert(statement, False, code, causes.MISSING_LINE, weight / 2)


def _opening_of_another(site: Site) -> Iterator[Edit]:
    """The call or the refusal with which another method of the class begins."""
    source, owner = site.source, site.scope.owner
    weight = 5 if "raise" in site.evidence.mentioned else 0.1
    at, indent = source.whole_lines(site.statement)[0], source.indent_of(site.statement)
    for method in owner.body if owner else ():
        match _first_step(method):
            case ast.Expr(ast.Call()) | ast.If(body=[ast.Raise()], orelse=[]) as opening:
                text = source.indented(*source.whole_lines(opening), indent)
                yield source.between(at, at, text, causes.MISSING_LINE, weight)


def _first_step(definition: ast.stmt | None) -> ast.stmt | None:
    if not isinstance(definition, Function):
        return None
    return next((line for line in definition.body if not is_docstring(line)), None)


def _repeated(site: Site) -> Iterator[tuple[str, float]]:
    """The line itself, and those with which its class sets an attribute up."""
    match site.statement:
        case ast.AugAssign() | ast.Expr(ast.Call()) if len(site.lines) == 1:
            yield site.source.of(site.statement), 0.1
    weight = 3 if "IndexError" in site.evidence.mentioned else 0.3
    for attribute, code in site.scope.starting_values.items() if _is_last(site) else ():
        yield code, weight if f".{attribute}" in site.scope.text else 0.05


def _on_objects(site: Site) -> Iterator[tuple[str, float]]:
    """A call of a method that is there to do something, or an attribute copied between objects."""
    objects = {name: value for name, value in site.variables.items() if is_students_object(value)}
    for name, value in objects.items():
        is_just_made = site.source.of(site.statement).startswith(f"{name} =") and isinstance(
            getattr(site.statement, "value", None), ast.Call
        )
        others = objects | _held_by_self(site) if is_just_made else {}
        alike = [other for other in others if other != name and type(others[other]) is type(value)]
        for member in members_of(value):
            found = site.member(value, member)
            if isinstance(found, FunctionType):
                if found.__code__.co_argcount == 1 and member not in site.evidence.with_results:
                    is_idle = member[0] == "_" and member not in site.evidence.attributes_read
                    yield f"{name}.{member}()", 4 if is_idle else 0.08 * _is_last(site)
            elif type(found) is list and "expected []" in site.evidence.words:
                yield f"{name}.{member} = []", 2
            elif member in getattr(value, "__dict__", [member]):
                yield from ((f"{name}.{member} = {other}.{member}", 1.2) for other in alike)


def _held_by_self(site: Site) -> dict[str, object]:
    owner = site.variables.get("self")
    return {f"self.{name}": site.member(owner, name) for name in members_of(owner)}


def _at_the_end(site: Site) -> Iterator[tuple[str, float]]:
    for name, value in site.variables.items() if _is_last(site) else ():
        if type(value) is int and site.loop:
            yield f"{name} += 1", 3 if site.evidence.ran_away else 0.3
        is_lost = not site.scope.reads[name] and f"self.{name} " not in site.scope.text
        if "self" in site.variables and name != "self" and is_lost and not site.loop:
            yield f"self.{name} = {name}", 10
    owner, missing = site.evidence.missing_owner, site.evidence.missing_member
    if _is_last(site) and site.scope.name == f"{owner}.__init__":
        for start in ("[]", "0", "None", "False"):
            yield f"self.{missing} = {start}", 5


def _is_last(site: Site) -> bool:
    return site.statement is site.block[-1]
