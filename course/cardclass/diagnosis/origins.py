"""Finds the line that printed a wrong text, returned a wrong value or last set an attribute."""

import ast
import linecache
import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import islice
from typing import NamedTuple

from cardclass.diagnosis.recording import GuardedCall, Recording, position
from cardclass.results import Difference, Failure
from cardclass.runtime.console import Line
from cardclass.runtime.source import Spot, parsed, walk

#: What follows a name in a line that gives it a value, or changes the list that it holds.
_CHANGES = r"\b(\[.*\])*(\s*(:[^=]*|[-+*/]*)=(?!=)|\.(append|extend|insert|pop|remove|sort)\()"
#: How many of the lines that ran before a `raise` count as recent.
_LEADING_LINES = 20
_RETURNS = re.compile(r"\breturn +[^\s#]")
_VARIABLES = re.compile(r"(?<![\w.])[^\W\d]\w*")


class Origin(NamedTuple):
    #: The line, after those that called it.
    stack: list[Spot]
    #: What the line did, for the student.
    words: str
    #: The lines of that guarded call up to then, and how many ran after the last right output.
    lines: list[Spot]
    recent: int = 0
    #: Whether the code took another path than it should, as when quite another line was printed.
    is_astray: bool = False
    #: Whether the function that was asked for a result ended without one.
    gave_nothing: bool = False


def origin_of(failure: Failure, recording: Recording, traceback: Sequence[Spot]) -> Origin | None:
    if failure.finding.error and traceback:
        return _raised(recording, traceback[:-1]) if _is_raise(traceback[-1]) else None
    difference = failure.finding.difference
    if difference is None and failure.texts:
        difference = Difference([], *failure.texts)
    if difference and (printed := _printed(difference, recording)):
        return printed._replace(is_astray=not are_alike(difference.expected, difference.got))
    if not recording.calls or failure.finding.missing:
        return None
    if _is_raise(recording.calls[-1].lines[-1]):
        return _raised(recording)
    asked = _asked_for(failure.finding.tried)
    names = _outermost_first(asked)
    for name in [*(["__str__"] if "str" in names else []), *names]:
        changes = re.compile(rf"\.{name}{_CHANGES}")
        setters = (spot for spot in _last_first(recording) if changes.search(_text(spot)))
        if f"{name}(" not in asked and (spot := next(setters, None)):
            return _unchanged(name, spot, asked, recording) or _with_its_sources(
                spot, f"`{name}` was last set by {{}}.", recording
            )
        if spot := recording.returns.get(name):
            origin = _with_its_sources(spot, f"`{name}` gave its result from {{}}.", recording)
            is_none = failure.finding.summary.startswith("gave None, expected ")
            is_due = is_none and "to raise" not in failure.finding.summary
            return origin._replace(gave_nothing=is_due and not _RETURNS.search(_text(spot)))
    return None


def _raised(recording: Recording, callers: Sequence[Spot] = ()) -> Origin | None:
    """The last `raise` that ran, after the call and the condition that led to it."""
    ran = recording.calls[-1].lines if recording.calls else []
    raising = (at for at in reversed(range(len(ran))) if _is_raise(ran[at]))
    if (at := next(raising, None)) is None:
        return None
    tests = (spot for spot in reversed(ran[:at]) if _text(spot).startswith(("if ", "elif ")))
    stack = [*dict.fromkeys([*callers[-1:], *islice(tests, 1), ran[at]])]
    words = f"{'The last of these lines' if stack[1:] else 'This line'} raised the error."
    return Origin(stack, words, ran[: at + 1], _LEADING_LINES, is_astray=True)


def _asked_for(tried: str) -> str:
    """A check's last line, or what it gave to the variable that this line only names."""
    asked = tried.rpartition("\n")[2]
    given = re.findall(rf"^{asked} = (.*)", tried, re.MULTILINE) if asked.isidentifier() else []
    return [asked, *given][-1]


def _outermost_first(code: str) -> list[str]:
    """The attributes that the code reads, and the functions that it calls."""
    names = []
    for node in walk(parsed(code.strip())):
        match node:
            case ast.Attribute(attr=name) | ast.Call(ast.Name(name)):
                names.append(name)
    return names


def _unchanged(name: str, setter: Spot, asked: str, recording: Recording) -> Origin | None:
    """Where only `__init__` has set the attribute, the check's last move may have failed to."""
    call = recording.calls[-1]
    recent = call.lines[call.last_entry :]
    entered = recent[0][0].co_name
    if setter[0].co_name != "__init__" or entered == "__init__" or entered in asked:
        return None
    last, *before = (spot for spot in dict.fromkeys(recent[::-1]) if spot[0] is recent[-1][0])
    stack = [setter, *[*filter(is_choice, before)][:1], last]
    words = f"`{name}` is still as the first of these lines set it. `{entered}` did not change it."
    return Origin(stack, words, call.lines, len(recent), is_astray=True)


def are_alike(expected: str | None, got: str | None) -> bool:
    """Whether one text is an attempt at the other, and not quite another line."""
    return bool(expected and got and SequenceMatcher(None, expected, got).ratio() > 0.55)


def _is_raise(spot: Spot) -> bool:
    return _text(spot).startswith("raise ")


def is_choice(spot: Spot) -> bool:
    return _text(spot).startswith(("if ", "elif ", "while ", "for "))


def _with_its_sources(spot: Spot, words: str, recording: Recording) -> Origin:
    """The line, after the last two in its function that made the values that it uses."""
    earlier = [other for other in _last_first(recording) if other[0] is spot[0] and other != spot]
    stack = [spot]
    if _text(spot) in ("return True", "return False"):
        stack += [other for other in earlier if is_choice(other)][:1]
    for other in earlier:
        used = "|".join({name for line in stack for name in _VARIABLES.findall(_text(line))})
        if len(stack) < 3 and other not in stack and re.match(rf"({used}){_CHANGES}", _text(other)):
            stack.append(other)
    which = "the last of these lines" if stack[1:] else "this line"
    return Origin(stack[::-1], words.format(which), recording.calls[-1].lines)


def _last_first(recording: Recording) -> list[Spot]:
    return list(dict.fromkeys(reversed(recording.lines)))


def _text(spot: Spot) -> str:
    return linecache.getline(*position(spot)).strip()


def _printed(difference: Difference, recording: Recording) -> Origin | None:
    for call in reversed(recording.calls):
        lines = call.console.lines()
        at = _index_of(difference, lines)
        if at is None or not call.lines:
            continue
        # Spaces are tidied in a conversation's lines, so only the other characters are counted.
        text, before = call.console.printed, _letters("".join(line.text for line in lines[:at]))
        right = [printed for printed in call.prints if _letters(text[: printed.size]) <= before]
        since = right[-1].lines_run if right else 0
        if wrong := call.prints[len(right) :]:
            ran = call.lines[: wrong[0].lines_run]
            which = "The last of these lines" if wrong[0].stack[1:] else "This line"
            words = f"{which} printed the text that differs."
            return Origin(wrong[0].stack, words, ran, len(ran) - since + 1)
        return _ended(call, since)
    return None


def _ended(call: GuardedCall, since: int) -> Origin:
    words = "This was the last of your lines to run."
    return Origin(call.lines[-1:], words, call.lines, len(call.lines) - since + 1)


def _index_of(difference: Difference, lines: list[Line]) -> int | None:
    """Where in these lines the difference is, if they are the conversation that it is about."""
    if difference.at is None:
        found = (at for at, line in enumerate(lines) if line.text == difference.got)
        return next(found, None)
    at = difference.at
    answers = [line.answer for line in lines[:at] if line.answer is not None]
    got = lines[at].text[:10] if at < len(lines) else None
    is_it = answers == difference.answers and got == (difference.got and difference.got[:10])
    return at if is_it and at <= len(lines) else None


def _letters(text: str) -> int:
    return len("".join(text.split()))
