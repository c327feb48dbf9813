"""Gathers the checks that fail for one cause, so that it is explained once."""

from collections.abc import Hashable
from dataclasses import dataclass, field

from cardclass.results import Report, Result


@dataclass
class CheckGroup:
    first: Result
    #: The other checks of its step that have the same cause.
    others: list[Result] = field(default_factory=list)
    #: Words on the other steps that it fails, or on where it is explained instead.
    elsewhere: str = ""
    is_explained: bool = True


def groups_by_step(
    report: Report, shown_before: Result | None = None
) -> dict[str, list[CheckGroup]]:
    """`shown_before` is a result that stands at the top of the page, with its cause."""
    steps: dict[str, dict[Hashable, CheckGroup]] = {step: {} for step in report.steps}
    for result in report.results:
        groups, cause = steps[result.step], _cause(result)
        if cause not in groups:
            groups[cause] = CheckGroup(result)
        elif result.status == "failed" != groups[cause].first.status:
            groups[cause] = CheckGroup(result, [groups[cause].first, *groups[cause].others])
        else:
            groups[cause].others.append(result)
    explained_in = {_cause(shown_before): "the top"} if shown_before else {}
    for step, groups in steps.items():
        for cause, group in groups.items():
            if cause in explained_in and group.first.status == "failed":
                group.is_explained = False
                group.elsewhere = f"The cause is the one shown at {explained_in[cause]}."
            elif group.first.status == "failed":
                explained_in[cause] = report.steps[step].partition(":")[0].lower()
                group.elsewhere = _other_steps(report, group.first)
    return {
        step: sorted(groups.values(), key=_syntax_errors_first) for step, groups in steps.items()
    }


def whole_group(report: Report, result: Result) -> CheckGroup:
    """The result, with the checks of all steps that fail for the same cause."""
    alike = (other for other in report.results if _cause(other) == _cause(result))
    is_failed = result.status == "failed"
    return CheckGroup(result, [other for other in alike if other is not result and is_failed])


def _cause(result: Result) -> Hashable:
    finding = result.finding
    if finding and finding.slip:
        return finding.slip
    if finding is None:
        return result.id
    if result.status == "failed" and not (finding.lines or finding.missing or finding.error):
        return result.id
    difference = None if finding.error else finding.difference
    texts = difference and (difference.expected, difference.got)
    return finding.summary, finding.mistake, texts, *(line.place for line in finding.lines[-1:])


def _other_steps(report: Report, first: Result) -> str:
    others = [other for other in whole_group(report, first).others if other.step != first.step]
    headings = dict.fromkeys(report.steps[other.step].partition(":")[0] for other in others)
    numbers = ", ".join(heading.removeprefix("Step ") for heading in headings)
    checks = "1 more check" if len(others) == 1 else f"{len(others)} more checks"
    return f"It fails {checks}, in step{'s' * (len(headings) > 1)} {numbers}." if others else ""


def _syntax_errors_first(group: CheckGroup) -> bool:
    return not (group.first.finding and group.first.finding.is_syntax_error)
