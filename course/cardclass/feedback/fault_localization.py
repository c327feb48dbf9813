"""Ranks the lines that ran by how likely each is to hold the fault."""

import keyword
import linecache
import re
from collections.abc import Iterable, Mapping, Sequence

from cardclass.feedback.provenance import Origin, is_choice
from cardclass.feedback.recording import Position, Recording, position
from cardclass.runtime.source import Spot, function_name

_SAYS_NOTHING = {*keyword.kwlist, "self", "print", "f"}
_SETS = re.compile(r"\w+(?=(\[.*\])? *[-+*/]?=[^=]|\.(append|extend|insert|pop|sort)\()|for .* in")
_CALLS = re.compile(r"\w+\(")


def trust_in_functions(passed: Iterable[frozenset[str]]) -> dict[str, float]:
    """How far each function is cleared, from 0 to 1, given those that each passed check ran.

    A check that ran few functions says more about each of them.
    """
    suspected: dict[str, float] = {}
    for functions in passed:
        for name in functions:
            suspected[name] = suspected.get(name, 1) * (1 - min(0.6, 6 / len(functions) ** 2))
    return {name: 1 - max(left, 0.05) for name, left in suspected.items()}


def suspicion(
    recording: Recording,
    origin: Origin | None,
    traceback: Sequence[Spot],
    message: str,
    trust: Mapping[str, float],
) -> dict[Position, float]:
    """A weight for each line that ran. An ordinary line of the call that went wrong has 1."""
    last_call = origin.lines if origin else recording.calls[-1].lines if recording.calls else []
    recent = last_call[-origin.recent :] if origin and origin.recent else []
    stack = origin.stack if origin else traceback
    nearness: dict[Spot, float] = dict.fromkeys(recording.lines, 0.2)
    for near, spots in ((1, last_call), (3, recent), (4, stack), (8, traceback[-1:])):
        nearness.update(dict.fromkeys(spots, near))
    # Where quite another line was printed, what chose that line matters more than what it says.
    choices = [spot for spot in dict.fromkeys(reversed(recent)) if is_choice(spot)]
    focus = choices[:4] if origin and origin.is_wrong_path and choices else stack[-1:]
    feeding = _feeding(focus, _words(message), list(nearness))
    # A line also depends on the loops and conditions of its function that let it run.
    for spot in dict.fromkeys(last_call):
        if stack and spot[0] is stack[-1][0] and is_choice(spot):
            nearness[spot], feeding[spot] = max(nearness[spot], 2), max(feeding.get(spot, 1), 3)
    weights: dict[Position, float] = {}
    for spot, weight in nearness.items():
        weight *= feeding.get(spot, 1) * (1 - trust.get(function_name(spot[0].co_qualname), 0))
        weights[position(spot)] = max(weight, weights.get(position(spot), 0))
    return weights


def _feeding(focus: Sequence[Spot], names: set[str], spots: list[Spot]) -> dict[Spot, float]:
    """The lines that the values at `focus` may have come from, by name. Nearer ones weigh more."""
    found = dict.fromkeys(focus, 4.0)
    for weight in (4, 3, 2):
        for code, number in found:
            read = _words(linecache.getline(code.co_filename, number))
            # A parameter comes from whatever calls the function.
            is_given = not read.isdisjoint(code.co_varnames[: code.co_argcount])
            called = code.co_qualname.removesuffix(".__init__").rpartition(".")[2]
            names = names | read | ({f"{called}("} if is_given else set())
        for spot in spots:
            line = linecache.getline(*position(spot))
            gives = {spot[0].co_name} if "return" in line else set()
            gives.update(
                *(_words(match[0]) for match in _SETS.finditer(line)), _CALLS.findall(line)
            )
            if not names.isdisjoint(gives):
                found.setdefault(spot, weight)
    return found


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d]\w*", text.partition("#")[0])) - _SAYS_NOTHING
