"""Edits of whole statements: another in its place, one more or one less, or a move."""

import ast
import builtins
import re
from collections.abc import Iterator
from types import FunctionType

from cardclass.feedback import causes
from cardclass.repair.edits.evidence import returns_a_value
from cardclass.repair.edits.site import (
    UNKNOWN,
    Site,
    is_students_object,
    members_of,
    parameter_count,
)
from cardclass.repair.edits.source_text import Edit, as_one_text, blocks_of, is_docstring
from cardclass.runtime.source import Function, is_placeholder, name_of

#: To leave a whole loop out is no small edit, and any test passes without its assert.
_NEVER_LEFT_OUT = ast.Pass | ast.While | ast.For | ast.Try | ast.Assert
#: How a failure begins where an error was due, and no result.
_NO_ERROR = "gave None, expected it to raise"
_EXITS = ast.Return | ast.Break | ast.Continue | ast.Raise
_LOOPS = ast.For | ast.While
_INSIDE = causes.INDENTATION.about("it is inside a block that it should come after")
_OUTSIDE = causes.INDENTATION.about("it is outside a block that it belongs in")


def statement_edits(site: Site) -> Iterator[Edit]:
    if site.is_in_body:
        for edits in (_results, _exits, _keywords, _errors, _left_out, _moved, _added_lines):
            yield from edits(site)


def _left_out(site: Site) -> Iterator[Edit]:
    source, statement = site.source, site.statement
    if is_placeholder(statement):
        yield source.replace(statement, "pass", causes.PLACEHOLDER_LEFT, 40)
    elif site.evidence.crash and not site.crashed:
        return  # Leaving out what leads to a crash only hides it.
    elif not (isinstance(statement, _NEVER_LEFT_OUT) or source.is_elif(statement)):
        may_print = isinstance(statement, ast.Expr) and site.evidence.texts
        yield source.replace(statement, "pass", causes.EXTRA_LINE, 0.5 if may_print else 0.15)


def _may_give_none(site: Site) -> bool:
    """Whether None is at fault, and the function gave no result, or gives one only sometimes."""
    function, evidence = site.scope.function, site.evidence
    got = (evidence.texts and evidence.texts[1]) or ""
    name = function.name if function else ""
    is_suspect = name not in evidence.recording.results or name in evidence.with_results
    owes_a_result = name in evidence.called_for_results and name not in evidence.with_results
    return owes_a_result or (is_suspect and "None" in (evidence.words + got).replace(_NO_ERROR, ""))


def _results(site: Site) -> Iterator[Edit]:
    source, statement = site.source, site.statement
    may_give_none = _may_give_none(site)
    urgency = 10 if may_give_none and site.is_last else 0.1
    match statement:
        case ast.Expr(ast.Call(ast.Name("print"), [ast.Call() as call])) if _gives_none(call, site):
            cause = causes.NO_RESULT.about(name_of(call.func))
            yield source.replace(statement, source.of(call), cause, 40)
        case ast.Expr(ast.Call(ast.Name("print"), [*parts])) if parts:
            result = as_one_text([source.of(part) for part in parts], " ")
            weight = 2 * max(urgency, site.scope.gives_results)
            yield source.replace(statement, f"return {result}", causes.PRINT_FOR_RETURN, weight)
        case ast.Expr(value):
            has_result = site.value(value) is not UNKNOWN or not isinstance(value, ast.Call)
            weight = max(urgency, 5 * has_result)
            yield source.replace(statement, f"return {source.of(value)}", causes.NO_RETURN, weight)
            used = {source.of(part) for part in site.parents}
            for name in site.at_hand:
                weight = (20 if name in used else 2) if has_result else 0.1 * (name in used)
                if name != "self":
                    text = f"{name} = {source.of(value)}"
                    cause = causes.RESULT_DROPPED.about(source.of(value))
                    yield source.replace(statement, text, cause, weight)
        case ast.Return(ast.Call(ast.Name("print"), [part])):
            text = f"return {source.of(part)}"
            yield source.replace(statement, text, causes.PRINT_FOR_RETURN, 20)
        case ast.Return(ast.expr() as value) if not _only_gives_results(site):
            is_text = site.type_of(value) is str or is_students_object(site.value(value))
            text = f"print({source.of(value)})"
            yield source.replace(statement, text, causes.RETURN_FOR_PRINT, 2 if is_text else 0.05)
        case ast.AnnAssign(value=None):
            for start in ("[]", "0", "None", "{}"):
                text, name = source.of(statement), source.of(statement.target)
                yield source.replace(statement, f"{text} = {start}", causes.NOT_SET.about(name), 20)
        case ast.Assign(_, ast.Call(ast.Attribute(attr=name) | ast.Name(name)) as call):
            if site.value(call) is UNKNOWN and not site.makes_an_object(call):
                yield source.replace(statement, source.of(call), causes.NO_RESULT.about(name), 3)
    is_bare = isinstance(statement, ast.Break) or source.of(statement) == "return"
    is_empty = source.of(statement) == "return" and site.scope.gives_results
    if is_empty or may_give_none:
        sized = [f"len({n})" for n, value in site.variables.items() if type(value) in (list, tuple)]
        for name in [*[*reversed(site.variables)][:5], *sized, "True", "False", "0", "[]"]:
            if is_bare:
                yield source.replace(statement, f"return {name}", causes.NO_RETURN, 6)
            elif site.is_last and not isinstance(statement, _EXITS):
                weight = 0.6 if site.is_nested else 2
                yield source.insert(statement, True, f"return {name}", causes.NO_RETURN, weight)


def _gives_none(call: ast.Call, site: Site) -> bool:
    """Whether it calls a function of the student's that ran, and never returns anything."""
    name = name_of(call.func)
    return name in site.evidence.recording.returns and name not in site.evidence.with_results


def _only_gives_results(site: Site) -> bool:
    """Whether the function has several results that its callers use, and never talks itself."""
    function = site.scope.function
    results = sum(map(returns_a_value, site.scope.nodes))
    is_used = function is not None and function.name in site.evidence.called_for_results
    return is_used and results > 1 and not re.search(r"print\(|input\(", site.scope.text)


def _exits(site: Site) -> Iterator[Edit]:
    source, statement = site.source, site.statement
    exits = ["return", "break", "continue"] if site.loop else ["return"]
    if source.of(statement) in ("return", "break", "continue", "pass", "exit()", "quit()"):
        for other in exits:
            if other != source.of(statement):
                yield source.replace(statement, other, causes.WRONG_EXIT, 2)
    elif site.is_last and site.is_nested and not isinstance(statement, _EXITS):
        # Leaving a `for` early skips items, which hides many a fault.
        for other in exits[:1] if isinstance(site.loop, ast.For) else exits:
            yield source.insert(statement, True, other, causes.NO_EXIT, 0.5)


def _keywords(site: Site) -> Iterator[Edit]:
    """`if`, `elif` and `while` for one another, a test that is always true, or swapped branches."""
    source, statement = site.source, site.statement
    if not isinstance(statement, ast.If | ast.While):
        return
    start = source.span(statement)[0]
    keyword = start, start + len(re.split(r"\W", source.of(statement), maxsplit=1)[0])
    if isinstance(statement, ast.While):
        yield source.replace(keyword, "if", causes.ONCE_OR_AGAIN, 0.5)
    elif source.is_elif(statement):
        yield source.replace(keyword, "if", causes.BRANCHES, 0.7)
    else:
        if not statement.orelse:
            yield source.replace(keyword, "while", causes.ONCE_OR_AGAIN, 1.5)
        if isinstance(site.neighbour(-1), ast.If):
            yield source.replace(keyword, "elif", causes.BRANCHES, 1)
    yield source.replace(statement.test, "True", causes.CONDITION, 0.2)
    match statement:
        case ast.If(orelse=[ast.If() as second]) if source.is_elif(second):
            one = keyword[1], source.whole_lines(statement.body[-1])[1]
            other = source.span(second)[0] + len("elif"), source.whole_lines(second.body[-1])[1]
            yield source.exchange(one, other, causes.ORDER, 0.7)


def _errors(site: Site) -> Iterator[Edit]:
    source, statement = site.source, site.statement
    named = [name for name in site.evidence.mentioned if name.endswith("Error")]
    errors = [name for name in named if hasattr(builtins, name)]
    match statement:
        case ast.Raise(ast.Call(kind) | (ast.Name() as kind)):
            yield from (source.replace(kind, name, causes.EXCEPTION, 5) for name in errors)
        case ast.Try(handlers=handlers):
            for kind in (handler.type for handler in handlers if handler.type):
                for name in errors:
                    yield source.replace(kind, f"({source.of(kind)}, {name})", causes.EXCEPTION, 8)
        case ast.Return(ast.Call() as made) | ast.Expr(ast.Call() as made) if _is_error(made, site):
            yield source.replace(statement, f"raise {source.of(made)}", causes.NOT_RAISED, 40)
        case ast.Assert(ast.Tuple([claim, *_]) as both):
            yield source.replace(both, source.of(claim), causes.TUPLE, 40)
        case ast.Return() | ast.Expr(ast.Call(ast.Name())) if not site.evidence.crash:
            for name in errors:
                yield source.replace(statement, f"raise {name}", causes.EXCEPTION, 3)


def _is_error(call: ast.Call, site: Site) -> bool:
    kind = site.value(call.func)
    return isinstance(kind, type) and issubclass(kind, Exception)


def _moved(site: Site) -> Iterator[Edit]:
    """To another place in its own block, or to just before the block around it."""
    source, statement = site.source, site.statement
    indent = source.indent_of(statement)
    for step in (1, -1, 2, -2, 3, -3, 4, -4):
        if (other := site.neighbour(step)) and not is_docstring(other):
            to = source.whole_lines(other)[step > 0]
            yield source.move(statement, to, indent, causes.ORDER, 0.3 / step**2)
    # What comes first or last by the rules may stand at quite the other end.
    last = site.block[-1]
    end = source.whole_lines(last)[not isinstance(last, ast.Return)]
    first = site.block[is_docstring(site.block[0])]
    for to in (source.whole_lines(first)[0], end):
        if not source.whole_lines(statement)[0] <= to <= source.whole_lines(statement)[1]:
            weight = 0.2 if isinstance(statement, ast.Expr) else 0.05
            yield source.move(statement, to, indent, causes.ORDER, weight)
    above = site.above
    if above and site.is_nested and len(site.block) > 1:
        is_start = isinstance(statement, ast.Assign) and isinstance(above.statement, _LOOPS)
        is_first = site.is_first and "input(" not in source.of(statement)
        to, outer = source.whole_lines(above.statement)[0], source.indent_of(above.statement)
        cause = causes.INDENTATION.about("it is inside a block that it should come before")
        yield source.move(statement, to, outer, cause, (4 if is_first else 1) if is_start else 0.1)
    match statement:
        case ast.For(body=[ast.For() as inner]):
            outer_head = source.span(statement.target)[0], source.span(statement.iter)[1]
            inner_head = source.span(inner.target)[0], source.span(inner.iter)[1]
            yield source.exchange(outer_head, inner_head, causes.ORDER, 2)
    after = site.neighbour(1)
    if isinstance(after, _LOOPS):
        to, deeper = source.whole_lines(after.body[0])[0], source.indent_of(after.body[0])
        asks_once = isinstance(after, ast.While) and "input(" in source.of(statement)
        yield source.move(statement, to, deeper, _OUTSIDE, 5 if asks_once else 0.5)


def indentation_edits(site: Site) -> Iterator[Edit]:
    """It, and perhaps all that follows it in its block, one level further in or out."""
    if not site.is_in_body:
        return
    source, statement, above = site.source, site.statement, site.above
    start, end = source.whole_lines(statement, site.block[-1])
    if above and site.is_nested:
        while above.above and source.is_elif(above.statement):
            above = above.above
        outer, after = source.indent_of(above.statement), source.whole_lines(above.statement)[1]
        may_be_early = isinstance(above.statement, _LOOPS) or "None" in site.evidence.outcomes[1]
        is_early = isinstance(statement, ast.Return) and may_be_early
        weight = 10 if is_early else 1.2 if site.is_last else 0.3
        if isinstance(above.statement, ast.For) and not is_early:
            turn = source.of(above.statement.target)
            if re.search(rf"\b{re.escape(turn)}\b", source.of(statement)):
                weight = 0  # It uses the loop's variable, so it belongs inside.
        gap = f"{source.indent_of(statement)}pass\n" if site.is_first else ""
        text = gap + source.text[end:after] + source.indented((start, end), outer)
        yield source.replace((start, after), text, _INSIDE, weight / 5 if gap else weight)
    before = site.neighbour(-1)
    is_endless = isinstance(before, ast.While) and site.evidence.ran_away
    while before and (blocks := list(blocks_of(before))):
        before = blocks[-1][-1]
        if isinstance(before, _EXITS):
            break  # It would never run there.
        for until in dict.fromkeys([source.whole_lines(statement)[1], end]):
            text = source.indented((start, until), source.indent_of(before))
            yield source.replace((start, until), text, _OUTSIDE, 10 if is_endless else 0.8)


def _added_lines(site: Site) -> Iterator[Edit]:
    """A line like the student has written elsewhere, or one of the sample's."""
    source, statement = site.source, site.statement
    if isinstance(statement, _EXITS):
        return
    lines = dict(_on_objects(site))
    match statement:
        case ast.AugAssign() | ast.Expr(ast.Call()) if len(site.lines) == 1:
            lines[source.of(statement)] = 0.1
    if site.is_last:
        lines.update(_at_the_end(site))
    expected = site.evidence.texts and site.evidence.texts[0]
    if expected and not re.search(r"\d", expected):
        lines[f"print({expected!r})"] = 0.4
    if statement is _first_step(site.scope.function):
        yield from _opening_of_another(site)
        owner, missing = site.evidence.missing_owner, site.evidence.missing_member
        if site.scope.name == f"{owner}.__init__" and missing in site.variables:
            lines[f"self.{missing} = {missing}"] = 60
    for code, weight in lines.items():
        yield source.insert(statement, True, code, causes.MISSING_LINE, weight)
        if site.is_first:
            yield source.insert(statement, False, code, causes.MISSING_LINE, weight / 2)


def _opening_of_another(site: Site) -> Iterator[Edit]:
    """The call or the refusal with which another method of the class begins."""
    source = site.source
    weight = 5 if "raise" in site.evidence.mentioned else 0.1
    at, indent = source.whole_lines(site.statement)[0], source.indent_of(site.statement)
    for method in site.scope.methods:
        match _first_step(method):
            case ast.Expr(ast.Call()) | ast.If(body=[ast.Raise()], orelse=[]) as opening:
                text = source.indented(source.whole_lines(opening), indent)
                yield source.replace((at, at), text, causes.MISSING_LINE, weight)


def _first_step(definition: ast.stmt | None) -> ast.stmt | None:
    if not isinstance(definition, Function):
        return None
    return next((line for line in definition.body if not is_docstring(line)), None)


def _on_objects(site: Site) -> Iterator[tuple[str, float]]:
    """A call of a method that is there to do something, or an attribute copied between objects."""
    objects = {name: value for name, value in site.variables.items() if is_students_object(value)}
    is_call = isinstance(getattr(site.statement, "value", None), ast.Call)
    for name, value in objects.items():
        is_just_made = is_call and site.source.of(site.statement).startswith(f"{name} =")
        others = objects | _held_by_self(site) if is_just_made else {}
        alike = [other for other in others if other != name and type(others[other]) is type(value)]
        for member in members_of(value):
            found = site.member(value, member)
            if isinstance(found, FunctionType):
                if parameter_count(found) == 1 and member not in site.evidence.with_results:
                    is_idle = member[0] == "_" and member not in site.evidence.attributes_read
                    yield f"{name}.{member}()", 4 if is_idle else 0.08 * site.is_last
            elif type(found) is list and "expected []" in site.evidence.words:
                yield f"{name}.{member} = []", 2
            elif member in getattr(value, "__dict__", [member]):
                yield from ((f"{name}.{member} = {other}.{member}", 1.2) for other in alike)


def _held_by_self(site: Site) -> dict[str, object]:
    owner = site.variables.get("self")
    return {f"self.{name}": site.member(owner, name) for name in members_of(owner)}


def _at_the_end(site: Site) -> Iterator[tuple[str, float]]:
    """An attribute set as `__init__` sets it, a counter's step, or a value kept on `self`."""
    scope, evidence = site.scope, site.evidence
    weight = 3 if "IndexError" in evidence.mentioned else 0.3
    starts = {}
    for line in (line for m in scope.methods if m.name == "__init__" for line in m.body):
        match line:
            case ast.Assign([ast.Attribute(attr=name)], ast.Constant() | ast.List([])):
                starts[name] = site.source.of(line)
    for name, code in starts.items():
        yield code, weight if f".{name}" in scope.text else 0.05
    for name, value in site.variables.items():
        if type(value) is int and site.loop:
            yield f"{name} += 1", 3 if evidence.ran_away else 0.3
        is_lost = name not in scope.reads and f"self.{name} " not in scope.text
        if "self" in site.variables and name != "self" and is_lost and not site.loop:
            yield f"self.{name} = {name}", 10
    if scope.name == f"{evidence.missing_owner}.__init__":
        for start in ("[]", "0", "None", "False"):
            yield f"self.{evidence.missing_member} = {start}", 5
