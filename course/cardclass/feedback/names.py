"""Explains a name that is not there: not written yet, misspelt, or in the wrong place."""

import builtins
import sys
from collections.abc import Iterable, Mapping
from copy import deepcopy
from difflib import get_close_matches
from functools import lru_cache
from types import FunctionType
from typing import Any

from cardclass.assignment import Assignment
from cardclass.feedback import causes
from cardclass.results import Failure, Finding, Mistake
from cardclass.runtime.work import Work


def lookalike(name: str, candidates: Iterable[str], cutoff: float = 0.75) -> str | None:
    """The candidate that is spelt most like `name`, apart from capitals and underscores."""
    return _lookalike(name, tuple(candidates), cutoff)


@lru_cache(maxsize=1024)
def _lookalike(name: str, candidates: tuple[str, ...], cutoff: float) -> str | None:
    by_letters = {_letters(other): other for other in candidates if other != name}
    matches = get_close_matches(_letters(name), by_letters, 1, cutoff)
    return by_letters[matches[0]] if matches else None


def not_started(name: str, assignment: Assignment) -> Failure:
    """`name` is a class or a function, or a method such as "Card.points"."""
    owner, _, member = name.partition(".")
    finding = Finding(f"`{name}` is not written yet.", missing=name)
    if member:  # a class may be written over several steps
        finding.hint = f"Its place is in the cell that holds {owner}."
    elif step := assignment.step_of(name):
        finding.hint = f"It is part of step {assignment.number(step.id)}."
    return Failure(finding, not_started=True)


def explain_missing(name: str, work: Work) -> Failure:
    """Why the student's code has no class or function called `name`."""
    if cause := work.why_missing(name):
        return Failure(deepcopy(cause))
    asked_for = work.assignment.names
    own = [other for other, value in work.names.items() if isinstance(value, type | FunctionType)]
    failure = Failure(Finding(f"There is no `{name}`.", missing=name))
    others = (other for other in own if other not in asked_for)
    if name not in work.names and (written := lookalike(name, others, cutoff=0.86)):
        failure.finding.advise(causes.MISSPELT.about(written, name))
    elif owner := next((o for o in own if o in asked_for and name in vars(work.names[o])), None):
        failure.finding.advise(causes.INDENTATION.about(f"`{name}` is inside the class {owner}"))
    return failure if failure.finding.hint else not_started(name, work.assignment)


def explain_unknown_name(
    name: str, local_names: Mapping[str, Any], names: Mapping[str, Any]
) -> Mistake | None:
    """Advice for a NameError in a function whose variables are `local_names`."""
    if name == "self":
        return causes.NO_SELF_PARAMETER.about("This method")
    if "self" in local_names and name in dir(local_names["self"]):
        return causes.NO_OWNER.about(name)
    if name in sys.stdlib_module_names and not lookalike(name, names, cutoff=1):
        return causes.NO_IMPORT.about(name)
    if meant := lookalike(name, [*vars(builtins), *names, *local_names], cutoff=0.8):
        return causes.MISSPELT.about(name, meant)
    return None


def explain_unknown_member(owner: object, name: str, names: Mapping[str, Any]) -> Mistake | None:
    """Advice for an AttributeError: `owner` has no `name`."""
    kind = owner if isinstance(owner, type) else type(owner)
    if misspelt := explain_missing_init(kind):
        return misspelt
    init = getattr(vars(kind).get("__init__"), "__code__", None)
    if init and name in init.co_varnames and not lookalike(name, init.co_names):
        return None  # `__init__` knows the name, so no other member was meant.
    if _is_loose_method(names.get(name)):
        return causes.INDENTATION.about(f"`{name}` stands outside the class")
    if other := lookalike(name, [member for member in dir(owner) if not member.startswith("__")]):
        advice = (
            f"{kind.__name__} has `{other}`, but `{name}` was asked for: did you mean the same "
            "name in both places? Compare the spelling with the lesson's."
        )
        return Mistake(causes.MISSPELT.name, advice)
    return None


def explain_missing_init(kind: type) -> Mistake | None:
    """Names the method that is meant to be `__init__`, if the class lacks that."""
    methods = [
        unmangled(kind, member)
        for member, value in vars(kind).items()
        if isinstance(value, FunctionType) and not hasattr(object, member)
    ]
    written = None if "__init__" in vars(kind) else lookalike("__init__", methods, cutoff=0.7)
    return causes.INIT_MISSPELT.about(written) if written else None


def unmangled(kind: type, member: str) -> str:
    """Python turns "__init_" inside a class into "_Class__init_"."""
    return member.removeprefix(f"_{kind.__name__}")


def _is_loose_method(value: object) -> bool:
    """Whether a function outside any class was written as a method."""
    return isinstance(value, FunctionType) and value.__code__.co_varnames[:1] == ("self",)


def _letters(name: str) -> str:
    return name.replace("_", "").lower()
