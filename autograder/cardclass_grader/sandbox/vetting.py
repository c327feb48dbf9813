"""Rebuilds a report from what a child sent, which a student's code may have had a hand in.

The claims, points and steps come from the suite. Only statuses and words come from the child.
"""

from collections.abc import Callable
from dataclasses import is_dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints

from cardclass.marking.suite import Suite
from cardclass.results import DesignNote, Finding, Report, Status

_LONGEST_TEXT = 20_000
_LONGEST_LIST = 2_000


class NotAReport(Exception):
    """What the child sent is no report on this suite."""


def vet(sent: Any, suite: Suite) -> Report:
    try:
        return _report(sent, suite)
    except (TypeError, KeyError, ValueError) as error:
        raise NotAReport from error


def plain_text(value: object) -> str:
    """Text that can be saved and shown: of bounded length, without NULs or lone surrogates."""
    text: str = _exactly(str, value)
    return text[:_LONGEST_TEXT].encode(errors="replace").decode().replace("\0", "?")


def _report(sent: Any, suite: Suite) -> Report:
    assignment = suite.assignment
    read_texts, read_finding = _reader(list[str]), _reader(Finding | None)
    report = Report(assignment.id, notes=read_texts(sent["notes"]), flags=read_texts(sent["flags"]))
    report.syntax_error = read_finding(sent.get("syntax_error"))
    report.vetoed = _exactly(bool, sent["vetoed"])
    report.design = _reader(list[DesignNote])(sent["design"])
    for check, result in zip(suite.checks, sent["results"], strict=True):
        status = result["status"]
        if result["id"] != check.id or status not in get_args(Status):
            raise ValueError(result)
        finding, second_try = read_finding(result["finding"]), _exactly(bool, result["second_try"])
        report.results.append(check.result(status, finding, second_try))
        vetted = report.results[-1]
        if check.games and status == "failed":
            vetted.partial = min(max(0.0, float(result["partial"])), check.points)
        if finding and suite.most_per_slip < 100:
            vetted.refund = min(max(0.0, float(result["refund"])), check.points - vetted.earned)
        if check.step not in report.steps:
            report.steps[check.step] = assignment.heading(check.step)
    return report


@cache
def _reader(kind: Any) -> Callable[[Any], Any]:
    """A function that makes a `kind` of JSON data, and raises if the data has another shape."""
    origin, inner = get_origin(kind), [_reader(part) for part in get_args(kind)]
    if origin is UnionType and get_args(kind)[1:] == (NoneType,):
        return lambda sent: None if sent is None else inner[0](sent)
    if origin is list:
        return lambda sent: [inner[0](item) for item in _exactly(list, sent)[-_LONGEST_LIST:]]
    if origin is tuple:
        return lambda sent: tuple(read(item) for read, item in zip(inner, sent, strict=True))
    if isinstance(kind, type) and is_dataclass(kind):
        fields = {name: _reader(hint) for name, hint in get_type_hints(kind).items()}
        return lambda sent: kind(**{name: read(sent[name]) for name, read in fields.items()})
    return plain_text if kind is str else lambda sent: _exactly(kind, sent)


def _exactly(kind: type, value: Any) -> Any:
    if type(value) is not kind:
        raise TypeError(f"not {kind.__name__}")
    return value
