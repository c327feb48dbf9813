"""Turns what a student's code raised into a finding that shows only their own lines."""

import ast
import builtins
import inspect
import re
from traceback import walk_tb
from types import CodeType
from typing import Any

from cardclass.feedback import causes, names
from cardclass.results import Failure, Finding, Mistake, SourceLine
from cardclass.runtime import source
from cardclass.runtime.guard import Stopped
from cardclass.runtime.namespaces import is_own
from cardclass.runtime.remote import in_runner
from cardclass.runtime.work import Work

_SHOWN_LINES = 3

_STOPS: dict[str, tuple[str, Mistake]] = {
    "steps": ("Your code never finished, so it was stopped.", causes.ENDLESS_LOOP),
    "time": ("Your code took too long, so it was stopped.", causes.ENDLESS_LOOP),
    "output": ("Your code kept printing, so it was stopped.", causes.ENDLESS_LOOP),
    "input": ("Your program kept asking after the last answer.", causes.KEPT_ASKING),
}

_RECURSION = Mistake(
    "A function that calls itself without end",
    "This code calls itself without end. Did you mean another name, or an attribute?",
)
_PAST_THE_END = Mistake(
    "Index past the end",
    "The list has no item at that position. Positions run from 0 to one less than its length, "
    "and an empty list has none.",
)
_UNCHECKED_NUMBER = Mistake(
    "Used int() on text that is no number",
    "int() fails on text that is not a whole number. Find out what the text is before you "
    "convert it.",
)
_NONE = Mistake(
    "Used a value that is None",
    "`NoneType` means that a value here is None. A function gives None if it ends without "
    "`return`, and so do `print`, `append`, `sort` and `shuffle`.",
)
#: What an error's own words show, for a table, and for a check where no edit is found.
_BY_MESSAGE: list[tuple[type[BaseException], str, Mistake]] = [
    (RecursionError, "", _RECURSION),
    (MemoryError, "", Mistake("Ran out of memory", "Look for a list or text that keeps growing.")),
    (NotImplementedError, "", causes.PLACEHOLDER_LEFT),
    (IndexError, "index out of range|empty list", _PAST_THE_END),
    (ValueError, r"invalid literal for int", _UNCHECKED_NUMBER),
    (Exception, r"method'|'function' object", causes.NEVER_CALLED.about("A method")),
    (TypeError, r"__str__ returned non-string \(type NoneType", causes.NO_RETURN),
    (Exception, "NoneType", _NONE),
    (TypeError, "derive from BaseException|inherit from BaseException", causes.NOT_AN_EXCEPTION),
    (TypeError, r"'int' and 'str'|'str' and 'int'|str \(not \"int", causes.TEXT_FOR_NUMBER),
]


def explain(error: BaseException, work: Work) -> Failure:
    """The failure for an error of the student's code, with their lines and any advice."""
    spots = source.spots(error, work.names)
    if unfinished := _unfinished(error, spots, work):
        return unfinished
    failure = Failure(Finding("", error=type(error).__name__))
    finding = failure.finding
    if isinstance(error, Stopped):
        finding.summary, advice = _STOPS[error.reason]
        finding.advise(advice)
        spots = spots if error.reason == "input" else up_to_the_loop(spots)
        finding.error = "EOFError" if error.reason == "input" else finding.error
    elif isinstance(error, SystemExit):
        finding.summary = "Your code ended the whole program here."
        finding.advise(Mistake("Exited inside a method", "Use `return` to leave a function."))
    else:
        message = message_of(work, error)
        if isinstance(error, RecursionError):  # The rest says only where the count ran out.
            message = re.sub("(?<=depth exceeded).*", "", message)
        finding.summary = f"{finding.error}: {message}" if message else finding.error
        if isinstance(error, AttributeError) and error.name and error.obj is not None:
            _unknown_member(finding, error.obj, error.name, work)
        finding.advise(_advice(error, message, work))
    finding.lines = last_lines(spots)
    return failure


def last_lines(spots: list[source.Spot]) -> list[SourceLine]:
    """The innermost few lines of a traceback, for a finding."""
    # Before Python 3.12, a comprehension is a call of its own on the same line.
    lines = {line.place: line for line in (source.line_at(*spot) for spot in spots)}
    return [*lines.values()][-_SHOWN_LINES:]


def ran_away(finding: Finding) -> bool:
    """Whether the code looped, printed or called itself without end."""
    return finding.error in (Stopped.__name__, RecursionError.__name__)


@in_runner
def is_students(work: Work, error: BaseException) -> bool:
    """Whether an error arose in the student's code, or is about a class or function of theirs."""
    if source.spots(error, work.names):
        return True
    if isinstance(error, AttributeError):
        return work.defines(error.obj) or work.defines(type(error.obj))
    # A TypeError has only its message to say what was called or used.
    named = re.findall(r"\w+", message_of(work, error)) if isinstance(error, TypeError) else []
    return any(work.defines(work.names.get(name)) for name in named)


@in_runner
def is_authors(work: Work, error: BaseException) -> bool:
    """Whether an error arose in a check's own code, such as a stand-in that a student called."""
    frame = list(walk_tb(error.__traceback__))[-1][0]
    return not (is_own(frame.f_globals, work.names) or frame.f_code.co_filename.startswith("<"))


@in_runner
def message_of(work: Work, error: BaseException) -> str:
    # The student may have written this exception's __str__.
    text = work.call(lambda: str(error)).value
    return text[:300] if type(text) is str else ""


def _unfinished(error: BaseException, spots: list[source.Spot], work: Work) -> Failure | None:
    if isinstance(error, NameError) and error.name:
        # Outside any function, it is a statement that failed, and is shown as that.
        in_function = not spots or spots[-1][0].co_flags & inspect.CO_NEWLOCALS
        if work.why_missing(error.name) or (in_function and error.name in work.assignment.names):
            return names.explain_missing(error.name, work)
    if isinstance(error, NotImplementedError) and spots:
        code = spots[-1][0]
        if (function := source.function_of(code)) and source.is_unwritten(function):
            if (owner := code.co_qualname.partition(".")[0]) in work.unloaded:
                return names.explain_missing(owner, work)
            return names.not_started(code.co_qualname, work.assignment)
    return None


def _unknown_member(finding: Finding, owner: object, name: str, work: Work) -> None:
    kind = owner if isinstance(owner, type) else type(owner)
    advice = work.call(lambda: names.explain_unknown_member(owner, name, work.names)).value
    finding.advise(advice)
    if work.defines(kind):
        finding.missing = f"{kind.__name__}.{name}"


def _advice(error: BaseException, message: str, work: Work) -> Mistake | None:
    advice = None
    if isinstance(error, NameError):
        advice = _unknown_name(error, message, work.names)
    elif isinstance(error, TypeError):
        advice = _bad_call(message, error, work.names)
    by_message = (
        mistake
        for kind, pattern, mistake in _BY_MESSAGE
        if isinstance(error, kind) and re.search(pattern, message)
    )
    return advice or next(by_message, None)


def _unknown_name(error: NameError, message: str, namespace: dict[str, Any]) -> Mistake | None:
    quoted = re.search(r"'(\w+)'", message)
    if quoted is None:
        return None
    frame = list(walk_tb(error.__traceback__))[-1][0]
    advice = names.explain_unknown_name(quoted[1], frame.f_locals, namespace)
    if advice is None and isinstance(error, UnboundLocalError):
        return causes.NOT_SET.about(quoted[1])
    return advice


def _bad_call(message: str, error: TypeError, namespace: dict[str, Any]) -> Mistake | None:
    if found := re.match(r"(\w+)\(\) takes no arguments", message):
        kind = namespace.get(found[1])
        missing = Mistake("No __init__", f"{found[1]} has no `__init__`. Is it inside the class?")
        return (names.explain_missing_init(kind) if isinstance(kind, type) else None) or missing
    if found := re.match(r"(\w+)\.(\w+)\(\) takes .* positional argument", message):
        code = getattr(getattr(namespace.get(found[1]), found[2], None), "__code__", None)
        if code and code.co_varnames[: code.co_argcount][:1] != ("self",):
            return causes.NO_SELF_PARAMETER.about(f"`{found[2]}`")
    if re.match(r"'(?!NoneType)\w+' object is not callable", message):
        return _not_callable(source.spots(error, namespace), namespace)
    return None


def _not_callable(spots: list[source.Spot], namespace: dict[str, Any]) -> Mistake:
    for name in spots[-1][0].co_names if spots else ():
        if hasattr(builtins, name) and not callable(namespace.get(name, print)):
            return Mistake(
                "Reused the name of a built-in",
                f"A variable of yours is called `{name}`, which hides Python's own `{name}`. "
                "Rename it, then restart the kernel.",
            )
    return Mistake(
        "Called a value",
        "Brackets () follow something that is a value, not a method. An attribute or a property "
        "takes no brackets, and an attribute hides a method of the same name.",
    )


def up_to_the_loop(spots: list[source.Spot]) -> list[source.Spot]:
    """End at the head of the loop that ran on, not at the line where the count ran out."""
    for kind in (ast.While, ast.For):
        for index, (code, number) in reversed(list(enumerate(spots))):
            if head := _loop_around(code, number, kind):
                return [*spots[:index], (code, head)]
    return spots


def _loop_around(code: CodeType, number: int, kind: type[ast.While | ast.For]) -> int | None:
    heads = [
        node.lineno
        for node in source.walk(source.function_of(code) or source.tree_of(code))
        if isinstance(node, kind) and node.lineno <= (number or 0) <= (node.end_lineno or 0)
    ]
    return max(heads, default=None)
