"""Edits of whole statements: returning, leaving, branching, raising, and one too many."""

import ast
import builtins
import re
from collections.abc import Iterator

from cardclass.feedback import causes
from cardclass.repair.edits.site import UNKNOWN, Site, is_students_object
from cardclass.repair.edits.source_text import Edit, name_of
from cardclass.runtime.source import is_placeholder

#: To leave a whole loop out is no small edit, and any test passes without its assert.
_NEVER_LEFT_OUT = ast.Pass | ast.While | ast.For | ast.Try | ast.Assert
#: How a failure begins where an error was due, and no result.
_NO_ERROR = "gave None, expected it to raise"
_EXITS = ast.Return | ast.Break | ast.Continue | ast.Raise


def statement_edits(site: Site) -> Iterator[Edit]:
    if not site.is_step:
        return
    for edits in (_results, _exits, _keywords, _errors):
        yield from edits(site)
    statement = site.statement
    if is_placeholder(statement):
        yield site.source.replace(statement, "pass", causes.PLACEHOLDER_LEFT, 40)
    elif site.evidence.crash and not site.crashed:
        return  # Leaving out what leads to a crash only hides it.
    elif not isinstance(statement, _NEVER_LEFT_OUT) and not site.source.of(statement).startswith(
        "elif"
    ):
        may_print = isinstance(statement, ast.Expr) and site.evidence.texts
        weight = 0.5 if may_print else 0.15
        yield site.source.replace(statement, "pass", causes.EXTRA_LINE, weight)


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
    urgency = 10 if _may_give_none(site) and statement is site.block[-1] else 0.1
    match statement:
        case ast.Expr(ast.Call(ast.Name("print"), [ast.Call() as call])) if site.gives_none(call):
            cause = causes.NO_RESULT.about(name_of(call.func))
            yield source.replace(statement, source.of(call), cause, 40)
        case ast.Expr(ast.Call(ast.Name("print"), [*parts])) if parts:
            texts = ", ".join(map(source.of, parts))
            result = texts if len(parts) == 1 else f"' '.join(map(str, [{texts}]))"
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
            yield source.replace(
                statement, f"return {source.of(part)}", causes.PRINT_FOR_RETURN, 20
            )
        case ast.Return(ast.expr() as value) if not _only_gives_results(site):
            weight = (
                2
                if type(site.value(value)) is str or is_students_object(site.value(value))
                else 0.05
            )
            yield source.replace(
                statement, f"print({source.of(value)})", causes.RETURN_FOR_PRINT, weight
            )
        case ast.AnnAssign(value=None):
            for start in ("[]", "0", "None", "{}"):
                text, name = source.of(statement), source.of(statement.target)
                yield source.replace(statement, f"{text} = {start}", causes.NOT_SET.about(name), 20)
        case ast.Assign(_, ast.Call(ast.Attribute(attr=name) | ast.Name(name)) as call):
            if site.value(call) is UNKNOWN and not isinstance(site.value(call.func), type):
                yield source.replace(statement, source.of(call), causes.NO_RESULT.about(name), 3)
    is_bare = isinstance(statement, ast.Break) or source.of(statement) == "return"
    is_empty = source.of(statement) == "return" and site.scope.gives_results
    if is_empty or _may_give_none(site):
        sized = [f"len({n})" for n, value in site.variables.items() if type(value) in (list, tuple)]
        for name in [*[*reversed(site.variables)][:5], *sized, "True", "False", "0", "[]"]:
            if is_bare:
                yield source.replace(statement, f"return {name}", causes.NO_RETURN, 6)
            elif statement is site.block[-1] and not isinstance(statement, _EXITS):
                weight = 0.6 if site.is_nested else 2
                yield source.insert(statement, True, f"return {name}", causes.NO_RETURN, weight)


def _only_gives_results(site: Site) -> bool:
    """Whether the function has several results that its callers use, and never talks itself."""
    function = site.scope.function
    results = [node for node in site.scope.nodes if isinstance(node, ast.Return) and node.value]
    is_used = function is not None and function.name in site.evidence.called_for_results
    return is_used and len(results) > 1 and not re.search(r"print\(|input\(", site.scope.text)


def _exits(site: Site) -> Iterator[Edit]:
    source, statement = site.source, site.statement
    exits = ["return", "break", "continue"] if site.loop else ["return"]
    if source.of(statement) in ("return", "break", "continue", "pass", "exit()", "quit()"):
        for other in exits:
            if other != source.of(statement):
                yield source.replace(statement, other, causes.WRONG_EXIT, 2)
    elif statement is site.block[-1] and site.is_nested and not isinstance(statement, _EXITS):
        # Leaving a `for` early skips items, which hides many a fault.
        for other in exits[:1] if isinstance(site.loop, ast.For) else exits:
            yield source.insert(statement, True, other, causes.NO_EXIT, 0.5)


def _keywords(site: Site) -> Iterator[Edit]:
    if not isinstance(site.statement, ast.If | ast.While):
        return
    start, end = site.source.span(site.statement.test)
    begins = site.source.span(site.statement)[0]
    word = re.match(r"\w+", site.source.text[begins:start])
    others = {
        "if": [("while", causes.ONCE_OR_AGAIN, 1.5), ("elif", causes.BRANCHES, 1)],
        "elif": [("if", causes.BRANCHES, 0.7)],
        "while": [("if", causes.ONCE_OR_AGAIN, 0.5)],
    }
    for other, cause, weight in others.get(word[0], ()) if word else ():
        follows_if = isinstance(site.neighbour(-1), ast.If)
        if (
            word
            and (other != "elif" or follows_if)
            and not (other == "while" and site.statement.orelse)
        ):
            yield site.source.between(begins, begins + word.end(), other, cause, weight)
    yield site.source.between(start, end, "True", causes.CONDITION, 0.2)
    match site.statement:
        case ast.If(orelse=[ast.If() as second]) if site.source.of(second).startswith("elif"):
            first_end = site.source.whole_lines(site.statement.body[-1])[1]
            middle, last = site.source.span(second)[0], site.source.whole_lines(second.body[-1])[1]
            text, after = site.source.text, begins + len(word[0] if word else "")
            swapped = text[middle + 4 : last] + text[first_end : middle + 4] + text[after:first_end]
            yield site.source.between(after, last, swapped, causes.ORDER, 0.7)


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
