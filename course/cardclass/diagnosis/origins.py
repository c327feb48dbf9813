"""Finds the line that printed a wrong text, returned a wrong value or last set an attribute."""

import linecache
import re
from typing import NamedTuple

from cardclass.diagnosis.recording import Call, Recording, position
from cardclass.results import Difference, Failure
from cardclass.runtime.console import Line
from cardclass.runtime.source import Spot

_CHANGES = r"\.{}\b(\[.*\])*(\s*(:[^=]*|[-+*/]*)=(?!=)|\.(append|extend|insert|pop|remove|sort)\()"


class Origin(NamedTuple):
    #: The line, after those that called it.
    stack: list[Spot]
    #: What the line did, for the student.
    words: str
    #: The lines of that guarded call up to then, and how many ran after the last right output.
    lines: list[Spot]
    recent: int = 0


def origin_of(failure: Failure, recording: Recording) -> Origin | None:
    difference = failure.finding.difference
    if difference is None and failure.texts:
        difference = Difference([], *failure.texts)
    if difference and (printed := _printed(difference, recording)):
        return printed
    expression = (
        failure.finding.tried.rpartition("\n")[2].partition(" for ")[0].replace("str(", "__str__(")
    )
    names = re.findall(r"\b__str__|(?<=\.)\w+|\w+(?=\()", expression)
    for name in ["__str__"] if "__str__" in names else reversed(names):
        if origin := _returned(name, recording) or _last_set(name, recording):
            return origin
    return None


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


def _ended(call: Call, since: int) -> Origin:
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


def _returned(name: str, recording: Recording) -> Origin | None:
    if name not in recording.returns:
        return None
    words = f"`{name}` gave its result from this line."
    return Origin([recording.returns[name]], words, recording.calls[-1].lines)


def _last_set(name: str, recording: Recording) -> Origin | None:
    changes = re.compile(_CHANGES.format(name))
    for spot in dict.fromkeys(reversed(recording.lines)):
        if changes.search(linecache.getline(*position(spot))):
            return Origin(
                [spot], f"This line was the last to set `{name}`.", recording.calls[-1].lines
            )
    return None


def _letters(text: str) -> int:
    return len("".join(text.split()))
