"""Edits of the heads of classes and functions: their names, parameters and places."""

import ast
import builtins
import re
from collections.abc import Iterator
from itertools import combinations

from cardclass.feedback import causes
from cardclass.feedback.names import lookalike
from cardclass.repair.edits.site import Site
from cardclass.repair.edits.source_text import Edit
from cardclass.runtime.source import Function, is_bare_class, takes_self

_SPECIAL_METHODS = ("__init__", "__str__")
_Assignment = ast.Assign | ast.AnnAssign


def definition_edits(site: Site) -> Iterator[Edit]:
    """These need not have run. Most are offered only where the failure speaks of the name."""
    statement = site.statement
    if isinstance(statement, Function | ast.ClassDef):
        yield from _renamed(statement, site)
        if is_bare_class(statement) and statement.name in site.evidence.words:
            start, text = site.source.span(statement)[0], f"class {statement.name}(Exception)"
            head = start, site.source.text.index(":", start)
            yield site.source.replace(head, text, causes.NOT_AN_EXCEPTION, 40)
    if isinstance(statement, Function):
        yield from _moved(statement, site)
        yield from _parameters(statement, site)
        if _is_method(site):
            yield from _self_or_property(statement, site)
    if isinstance(statement, _Assignment) and site.scope.owner:
        yield from _attribute(statement, site.scope.owner, site)


def _is_method(site: Site) -> bool:
    return site.above is not None and isinstance(site.above.statement, ast.ClassDef)


def _renamed(definition: Function | ast.ClassDef, site: Site) -> Iterator[Edit]:
    source, evidence, name, line = site.source, site.evidence, definition.name, definition.lineno
    taken = {getattr(other, "name", "") for other in site.block}
    if _is_method(site):
        special = lookalike(name, set(_SPECIAL_METHODS) - taken, 0.65)
        absent = [n for n in evidence.asked_for if n not in taken and n not in site.scope.globals]
        meant = special or (None if name in _SPECIAL_METHODS else lookalike(name, absent, 0.7))
    else:
        undefined = re.findall(r"name '(\w+)' is not defined", evidence.words)
        needed = [*evidence.wanted, *evidence.asked_for]
        needed += [other for other in undefined if other in evidence.called]
        missing = [n for n in needed if n not in site.scope.globals]
        meant = None if name in evidence.wanted else lookalike(name, missing, 0.8)
    is_idle = name not in evidence.recording.returns
    if meant is None and _is_method(site) and name in evidence.mentioned and is_idle:
        # The check does not know this method, which may have been meant for one that it misses.
        for other in sorted(set(_SPECIAL_METHODS) - taken):
            yield source.rename(name, other, causes.WRONG_NAME.about(name), 0.5, line)
    if meant:
        kind = causes.INIT_MISSPELT if meant == "__init__" else causes.MISSPELT
        cause = kind.about(name, meant)
        is_used = name in evidence.attributes_read and name not in evidence.mentioned
        yield source.rename(name, meant, cause, 20 if is_used else 80, line)
        if site.above is None:  # other cells may use it as it is spelt
            yield source.insert(definition, True, f"{meant} = {name}", cause, 70, line)


def _moved(function: Function, site: Site) -> Iterator[Edit]:
    source, above = site.source, site.above
    has_self = takes_self(function)
    if above is None and has_self:
        at = site.block.index(function)
        classes = [other for other in site.block[:at] if isinstance(other, ast.ClassDef)]
        cause = causes.INDENTATION.about("a method stands inside its class")
        for owner in classes[-1:]:
            indent = source.indent_of(owner.body[0])
            yield source.move(function, source.whole_lines(owner)[1], indent, cause, 80)
            following = [other for other in site.block[at:] if takes_self(other)]
            lines = source.whole_lines(function, following[-1])
            yield source.replace(lines, source.indented(lines, indent), cause, 90)
    elif above and (has_self != _is_method(site) or function.name in site.evidence.wanted):
        cause = causes.INDENTATION.about(f"`{function.name}` is inside the definition above it")
        to, indent = source.whole_lines(above.statement)[1], source.indent_of(above.statement)
        yield source.move(function, to, indent, cause, 80 if has_self else 5)


def _self_or_property(method: Function, site: Site) -> Iterator[Edit]:
    source, name, evidence = site.source, method.name, site.evidence
    decorators = [source.of(decorator) for decorator in method.decorator_list]
    if not takes_self(method) and set(decorators) <= {"property"}:
        cause, at = causes.NO_SELF_PARAMETER.about(f"`{name}`"), _opening(method, site)
        yield source.replace((at, at), "self, ", cause, 80)
        yield from (source.replace(first, "self", cause, 10) for first in method.args.args[:1])
    if len(method.args.args) != 1 or name.startswith("__"):
        return
    cause = causes.PROPERTY.about(name)
    if decorators == ["property"] and "not callable" in evidence.words:
        start, head = source.whole_lines(method)[0], source.offset(method.lineno)
        yield source.replace((start, head), "", cause, 20)
    elif not decorators and name not in evidence.recording.returns:
        is_asked_for = name in evidence.mentioned or "method" in evidence.words
        if is_asked_for and name in evidence.attributes_read:
            yield source.insert(method, False, "@property", cause, 40)


def _opening(function: Function, site: Site) -> int:
    return site.source.text.index("(", site.source.span(function)[0]) + 1


def _parameters(function: Function, site: Site) -> Iterator[Edit]:
    source, parameters = site.source, function.args.args
    if function.name in site.evidence.mentioned and "argument" in site.evidence.words:
        yield from _one_parameter_more_or_less(function, site)
    if function.name not in site.evidence.recording.returns:
        return
    for parameter, default in zip(parameters[::-1], function.args.defaults[::-1], strict=False):
        if isinstance(default, ast.List | ast.Dict):
            code = f"{parameter.arg} = {parameter.arg}.copy()"
            cause = causes.SHARED.about(parameter.arg)
            yield source.insert(function.body[0], False, code, cause, 30, function.lineno)


def parameter_order(site: Site) -> Iterator[Edit]:
    if isinstance(function := site.statement, Function):
        # Where the student's own code calls it, the arguments can be exchanged there as well.
        weight = 2 if function.name in ("__init__", *site.evidence.mentioned) else 0.4
        cause = causes.ARGUMENT_ORDER.about(function.name)
        for first, second in combinations(function.args.args[_is_method(site) : 4], 2):
            yield site.source.exchange(first, second, cause, weight)


def _one_parameter_more_or_less(function: Function, site: Site) -> Iterator[Edit]:
    source, parameters = site.source, function.args.args
    cause, start = causes.PARAMETERS.about(function.name), _opening(function, site)
    end = source.span(parameters[-1])[1] if parameters else start
    written = [source.of(parameter) for parameter in parameters]
    known = {*site.variables, *site.scope.globals, *dir(builtins)}
    for extra in [read for read in site.scope.reads if read not in known]:
        yield source.replace((start, end), ", ".join([*written, extra]), cause, 60)
    for at, parameter in enumerate(parameters):
        if parameter.arg not in site.scope.reads and not (_is_method(site) and at == 0):
            others = written[:at] + written[at + 1 :]
            yield source.replace((start, end), ", ".join(others), cause, 40)
    for default in [*site.evidence.numbers[:3], "None", "True", "0", "[]"]:
        yield source.replace((end, end), f"={default}", cause, 5)


def _attribute(statement: _Assignment, owner: ast.ClassDef, site: Site) -> Iterator[Edit]:
    """An attribute that is set has the wrong name, or is set on the class for all its objects."""
    source, evidence, line = site.source, site.evidence, statement.lineno
    target = statement.targets[0] if isinstance(statement, ast.Assign) else statement.target
    if isinstance(target, ast.Attribute):
        yield from _attribute_renamed(target, owner, site)
    if site.scope.function:
        return
    name, value = source.of(target), statement.value and source.of(statement.value)
    if meant := lookalike(name, [evidence.missing_member], 0.7):
        yield source.replace(target, meant, causes.MISSPELT.about(name, meant), 60)
    if value in ("[]", "{}", "list()"):
        code, cause = f"self.{name} = {value}", causes.SHARED.about(name)
        inits = [m for m in site.block if isinstance(m, Function) and m.name == "__init__"]
        for init in inits:
            yield source.insert(init.body[0], False, code, cause, 30, line)
        if not inits:
            text = f"def __init__(self):\n{source.indent_of(statement)}    {code}"
            yield source.replace(statement, text, cause, 30)


def _attribute_renamed(target: ast.Attribute, owner: ast.ClassDef, site: Site) -> Iterator[Edit]:
    source, evidence, name, line = site.source, site.evidence, target.attr, site.statement.lineno
    if name not in evidence.mentioned:
        if meant := lookalike(name, evidence.asked_for, 0.7):
            yield source.rename(name, meant, causes.MISSPELT.about(name, meant), 10, line)
        elif evidence.missing_owner == owner.name:
            cause = causes.WRONG_NAME.about(name)
            yield source.rename(name, evidence.missing_member, cause, 3, line)
    if "not callable" in evidence.words and any(m.name == name for m in site.scope.methods):
        # It hides a method, so it gets another name all through its class, where it is not called.
        lines = source.whole_lines(owner)
        text = re.sub(rf"\bself\.{name}\b(?! *\()", f"self._{name}", source.of(lines))
        yield source.replace(lines, text, causes.HIDDEN_METHOD.about(name), 80, target.lineno)
