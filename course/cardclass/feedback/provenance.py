"""Finds where a wrong text, a wrong value or a None came from."""

import ast
import linecache
import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import islice
from typing import NamedTuple

from cardclass.feedback.causes import LOST_PARAMETER, NO_RETURN
from cardclass.feedback.recording import GuardedCall, Recording, position
from cardclass.results import Difference, Failure, Finding, Mistake
from cardclass.runtime.console import Line
from cardclass.runtime.source import Spot, function_of, parsed, walk

#: What follows a name in a line that gives it a value, or changes the list that it holds.
_CHANGES = r"\b(\[.*\])*(\s*(:[^=]*|[-+*/]*)=(?!=)|\.(append|extend|insert|pop|remove|sort)\()"
#: How many of the lines that ran before a `raise` count as recent.
_LEADING_LINES = 20
#: A line that only calls a method, or that sets an attribute.
_ACTS = re.compile(r"\w+(\.\w+)+(\(| *[-+*/]?=(?!=))")
_RETURNS = re.compile(r"\breturn +[^\s#]")
#: What is read in a failure's summary.
_TELLING_WORDS = ("gave None, expected ", "to raise", "NoneType")
_VARIABLES = re.compile(r"(?<![\w.])[^\W\d]\w*")


class Origin(NamedTuple):
    """Where a failure came from, as far as a recording shows."""

    #: The line, after those that called it.
    stack: list[Spot]
    #: What the line did, for the student.
    words: str
    #: The lines of that guarded call up to then, and how many ran after the last right output.
    lines: list[Spot]
    recent: int = 0
    #: Whether the code took another path than it should, as when quite another line was printed.
    is_wrong_path: bool = False
    #: The mistake, where the recording itself shows it.
    advice: Mistake | None = None
    #: The guarded call, where the origin is in a conversation.
    call: GuardedCall | None = None


def first_wrong(
    failure: Failure, recording: Recording, traceback: Sequence[Spot], cleared: Collection[str]
) -> Origin | None:
    """As `origin_of`, but followed back past the code that only showed the fault.

    `cleared` names the classes and functions that pass their own checks.
    """
    finding = failure.finding
    if "NoneType" in finding.summary:
        return _of_none(_text(traceback[-1]) if traceback else finding.tried, recording, traceback)
    origin = origin_of(failure, recording, traceback)
    if origin is None or finding.error:
        return origin
    if origin.call and finding.difference:
        return _behind_the_print(origin, origin.call, finding.difference, cleared)
    return _lost_parameter(recording) or origin


def without_the_answer(failure: Failure) -> Failure:
    """All that `first_wrong` needs of a failure. Of what was expected, only what came is left."""
    finding = failure.finding

    def masked(expected: str | None, got: str | None) -> str | None:
        words, came = (expected or "").split(), (got or "").split()
        return expected and " ".join(word if word in came else "?" for word in words)

    summary = "".join(part for part in _TELLING_WORDS if part in finding.summary)
    asked = _asked_for(finding.tried)
    told = Failure(Finding(summary, asked, error=finding.error, missing=finding.missing))
    told.__cause__ = failure.__cause__
    if failure.texts:
        told.texts = masked(*failure.texts), failure.texts[1]
    if difference := finding.difference:
        expected = masked(difference.expected, difference.got)
        told.finding.difference = replace(difference, expected=expected)
    return told


def origin_of(failure: Failure, recording: Recording, traceback: Sequence[Spot]) -> Origin | None:
    """The line that raised the error, printed the wrong text or gave the wrong value."""
    if failure.finding.error and traceback:
        return _raised(recording, traceback[:-1]) if _is_raise(traceback[-1]) else None
    difference = failure.finding.difference
    if difference is None and failure.texts:
        difference = Difference([], *failure.texts)
    if difference and (printed := _printed(difference, recording)):
        return printed._replace(is_wrong_path=not are_alike(difference.expected, difference.got))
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
            gave_nothing = is_due and not _RETURNS.search(_text(spot))
            return origin._replace(advice=NO_RETURN if gave_nothing else None)
    return None


def _behind_the_print(
    origin: Origin, call: GuardedCall, difference: Difference, cleared: Collection[str]
) -> Origin:
    """The function that made the wrong text, or else the last that had a say in printing it."""
    got, ran = difference.got or "", origin.lines
    wrong = set(got.split()) - set((difference.expected or "").split())
    is_fact = not origin.is_wrong_path and any(re.search(r"\d", word) for word in wrong)
    for (*callers, spot), text, lines_run in call.returned:
        is_recent = len(ran) - origin.recent < lines_run <= len(ran)
        is_printed = text == got or (is_fact and text in wrong)
        is_suspect = not any(_is_in(each, cleared) for each in (*callers, spot))
        if is_recent and is_printed and is_suspect and spot[0].co_name[0] != "<":
            words = f"`{spot[0].co_name}` gave `{text}` here, and that was printed."
            return Origin(_after_its_choice(spot, ran[:lines_run]), words, ran)
    # A helper that was told what to say, such as the prompt that it repeats, is not at fault.
    said = f"{difference.before[-1:]} {got}" if origin.is_wrong_path else ""
    stack = list(origin.stack)
    while stack[1:]:
        began = max(at for at in call.given if at < len(ran) and ran[at][0] is stack[-1][0])
        given = [text.strip() for text in call.given[began]]
        if any(t in [word.strip(".") for word in wrong] or (t[3:] and t in said) for t in given):
            is_fact = False
        elif not _is_in(stack[-1], cleared):
            break
        stack.pop()
    if is_fact and (changes := _changes_before(origin, cleared)):
        name = changes[0][0].co_name
        words = f"The last of these lines shows a wrong value. Just before it, `{name}` ran."
        return Origin([*changes, stack[-1]], words, ran)
    if stack == origin.stack and not origin.is_wrong_path:
        return origin
    did = "printed" if stack == origin.stack else "made the call that printed"
    words = f"In `{stack[-1][0].co_name}`, the last of these lines {did} the text that differs."
    return Origin([*stack[-2:-1], *_after_its_choice(stack[-1], ran)], words, ran)


def _changes_before(origin: Origin, cleared: Collection[str]) -> list[Spot]:
    """The first two lines since the last right output that changed an object."""
    recent = dict.fromkeys(origin.lines[-origin.recent :])
    own = (spot for spot in recent if spot not in origin.stack and not _is_in(spot, cleared))
    return [spot for spot in own if _ACTS.match(_text(spot))][:2]


def _is_in(spot: Spot, names: Collection[str]) -> bool:
    return spot[0].co_qualname.partition(".")[0] in names


def _after_its_choice(spot: Spot, ran: list[Spot]) -> list[Spot]:
    """The line, after the last condition that its function tested before it."""
    choices = (other for other in reversed(ran) if other[0] is spot[0] and is_choice(other))
    return [*dict.fromkeys([*islice(choices, 1), spot])]


def _lost_parameter(recording: Recording) -> Origin | None:
    """A line that gave a parameter a new value, which nothing reads afterwards."""
    for spot in dict.fromkeys(recording.calls[-1].lines):
        code, assigned = spot[0], re.match(r"(\w+) *[-+*/]?=(?!=)", _text(spot))
        if not assigned or assigned[1] not in code.co_varnames[: code.co_argcount]:
            continue
        nodes = walk(function_of(code) or ast.Pass())
        reads = (n for n in nodes if isinstance(n, ast.Name) and n.id == assigned[1])
        is_read = any(isinstance(n.ctx, ast.Load) and n.lineno > spot[1] for n in reads)
        # `+=` changes a list itself, and in a loop an earlier line may read the new value.
        is_list = type(recording.variables[position(spot)].get(assigned[1])) is list
        has_loop = any(isinstance(node, ast.For | ast.While) for node in nodes)
        if not (is_read or has_loop or (is_list and "+=" in assigned[0])):
            words = f"`{code.co_name}` gives its parameter `{assigned[1]}` a new value here."
            return Origin([spot], words, [], advice=LOST_PARAMETER)
    return None


def _of_none(line: str, recording: Recording, traceback: Sequence[Spot]) -> Origin | None:
    """What gave the None that `line` could not use."""
    variables = recording.variables.get(position(traceback[-1]), {}) if traceback else {}
    holders = [variables, *(getattr(value, "__dict__", {}) for value in variables.values())]
    empty = [n for n in re.findall(r"\w+", line) if any(h.get(n, 0) is None for h in holders)]
    setting = re.compile(rf"(\w+\.)*({'|'.join(empty)}) *=(?!=)")
    setter = [*islice((s for s in _last_first(recording) if setting.match(_text(s))), 1)]
    for name in re.findall(r"(\w+)\(", " ".join([*map(_text, setter), line])):
        if (end := recording.returns.get(name)) and not _RETURNS.search(_text(end)):
            words = f"`{name}` ended at the first of these lines, and so gave None."
            return Origin([end, *setter, *traceback[-1:]], words, [])
    words = "The None comes from the first of these lines."
    return Origin([*setter, *traceback[-1:]], words, []) if setter else None


def _raised(recording: Recording, callers: Sequence[Spot] = ()) -> Origin | None:
    """The last `raise` that ran, after the call and the condition that led to it."""
    ran = recording.calls[-1].lines if recording.calls else []
    raising = (at for at in reversed(range(len(ran))) if _is_raise(ran[at]))
    if (at := next(raising, None)) is None:
        return None
    tests = (spot for spot in reversed(ran[:at]) if _text(spot).startswith(("if ", "elif ")))
    stack = [*dict.fromkeys([*callers[-1:], *islice(tests, 1), ran[at]])]
    words = f"{'The last of these lines' if stack[1:] else 'This line'} raised the error."
    return Origin(stack, words, ran[: at + 1], _LEADING_LINES, is_wrong_path=True)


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
    return Origin(stack, words, call.lines, len(recent), is_wrong_path=True)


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
            return Origin(wrong[0].stack, words, ran, len(ran) - since + 1, call=call)
        words = "Your code ended at this line, without printing any more."
        return Origin(call.lines[-1:], words, call.lines, len(call.lines) - since + 1)
    return None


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
