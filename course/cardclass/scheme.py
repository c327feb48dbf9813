"""A course's marking scheme for one assignment, as its students may know it."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cardclass.assignment import Edition
from cardclass.errors import CardclassError
from cardclass.limits import Limits
from cardclass.text_files import read_text

SUFFIX = ".marking.json"
_FORMAT = 1
_ALWAYS = ("points", "off", "limits")


@dataclass(frozen=True)
class Scheme:
    #: New weights, by the check's id.
    points: Mapping[str, float] = field(default_factory=dict)
    #: The ids of the steps and checks that do not count.
    off: Sequence[str] = ()
    #: The limits that differ from the usual ones, by name.
    limits: Mapping[str, float] = field(default_factory=dict)
    #: The cohorts for whom a step counts, by its id, where it does not for all.
    only_for: Mapping[str, str] = field(default_factory=dict)
    #: The files of visible plain tests, which lie beside this one.
    tests: Sequence[str] = ()
    #: The fields of an `Edition`.
    edition: Mapping[str, Any] = field(default_factory=dict)

    def all_limits(self) -> Limits:
        return Limits(**self.limits)  # type: ignore[arg-type]

    def to_json(self) -> str:
        data = {name: each for name, each in vars(self).items() if each or name in _ALWAYS}
        return json.dumps({"format": _FORMAT, **data}, indent=None if self.edition else 1) + "\n"


def read_scheme(path: Path) -> Scheme:
    try:
        data = json.loads(read_text(path))
        if data["format"] > _FORMAT:
            raise CardclassError(f"{path} comes from a newer cardclass. Install your course's.")
        scheme = Scheme(
            points=_numbers(data["points"]),
            off=[*data["off"]],
            limits=_numbers(data["limits"]),
            only_for={**data.get("only_for", {})},
            tests=[*data.get("tests", ())],
            edition=data.get("edition", {}),
        )
        scheme.all_limits(), Edition(**scheme.edition)  # Each raises for a name that it lacks.
    except (ValueError, LookupError, TypeError, AttributeError):
        raise CardclassError(
            f"{path}, which holds your course's weights, is damaged. Get a new copy of it."
        ) from None
    return scheme


def _numbers(values: dict[str, float]) -> dict[str, float]:
    if not all(value >= 0 for value in values.values()):
        raise ValueError(values)
    return values
