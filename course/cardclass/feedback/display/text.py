"""Results as plain text, for a terminal."""

import textwrap
from collections.abc import Iterator

from cardclass.feedback.display.grouping import CheckGroup, groups_by_step
from cardclass.feedback.display.parts import (
    GIVEN_BACK,
    NO_LINE,
    OFF,
    SAME_CAUSE,
    SIGNS,
    marked,
    shown_status,
    step_marks,
)
from cardclass.results import DesignNote, Difference, Finding, Report, Result, nothing_begun, out_of

_WIDTH = 88
_INDENT = "    "
# A student's output must not move the cursor of the terminal that shows it.
_CONTROLS = dict.fromkeys([*range(9), *range(11, 32), *range(127, 160)], "?")


def report_text(report: Report) -> str:
    first = report.first_to_fix()
    top = first if first and first.finding and first.finding.is_syntax_error else None
    blocks = [f"First of all:\n{result_text(top)}"] if top else []
    if report.syntax_error:
        blocks.append(
            f"First of all:\n{textwrap.indent(finding_text(report.syntax_error), _INDENT)}"
        )
    blocks += [step_text(report, *each) for each in groups_by_step(report, top).items()]
    blocks += [_row(heading, OFF) for heading in report.off.values()]
    blocks += map(_design_text, report.design)
    total = _row("Total", out_of(report.score(), report.max_score()))
    return "\n\n".join([*blocks, total])


def step_text(report: Report, step: str, groups: list[CheckGroup] | None = None) -> str:
    lines = [_row(report.steps[step], step_marks(report, step))]
    if not nothing_begun(report.of_step(step)):
        lines += map(_group_text, groups or groups_by_step(report)[step])
    if refund := report.refund(step):
        lines.append(_row(f"  {GIVEN_BACK}", f"+{refund:g}"))
    return "\n".join(lines)


def _design_text(note: DesignNote) -> str:
    lines = [f"{_INDENT}{line.place}:  {line.text}" for line in note.lines]
    text = textwrap.fill(f"A note on design, which costs no marks: {note.text}", _WIDTH)
    return "\n".join([text, *lines]).translate(_CONTROLS)


def _group_text(group: CheckGroup) -> str:
    lines = [result_text(group.first, group.is_explained)]
    lines += [_INDENT + group.elsewhere] if group.elsewhere else []
    lines += [f"{_INDENT}{SAME_CAUSE}"] if group.others else []
    return "\n".join([*lines, *(result_text(other, False) for other in group.others)])


def result_text(result: Result, explain: bool = True) -> str:
    sign = SIGNS[shown_status(result)]
    row = _row(f"{sign} {result.claim}", out_of(result.earned, result.points))
    if not (explain and result.finding):
        return row
    return f"{row}\n{textwrap.indent(finding_text(result.finding), _INDENT)}"


def finding_text(finding: Finding) -> str:
    joint = "\n" if "\n" in finding.tried + finding.summary else "  "
    lines = [f"{finding.tried}{joint}{finding.summary}" if finding.tried else finding.summary]
    if finding.difference:
        lines += _conversation(finding.difference)
    lines += [f"  {line.place}:  {line.text}" for line in finding.lines]
    if words := f"{finding.about_lines} {finding.hint}".strip():
        lines.append(words)
    if finding.difference and (replay := finding.difference.replay or finding.difference.table):
        lines.append(f"Play this deal: {replay}")
    return "\n".join(lines).translate(_CONTROLS)


def _conversation(difference: Difference) -> Iterator[str]:
    if difference.deal:
        yield f"The deal: {difference.deal}"
    for said, answer in difference.before:
        yield f"  | {said}" if answer is None else f"  | {said} «{answer}»"
    if difference.expected is None and difference.got is None:
        return
    for label, text, other in (
        ("expected:", difference.expected, difference.got),
        ("yours:   ", difference.got, difference.expected),
    ):
        yield f"  {label} {NO_LINE if text is None else text}"
        pieces = marked(text, other) if text and other else []
        under = "".join(("^" if differs else " ") * len(piece) for piece, differs in pieces)
        if len(pieces) > 1 and "^" in under:
            yield f"  {' ' * len(label)} {under.rstrip()}"


def _row(left: str, right: str) -> str:
    return f"{left:<{_WIDTH - len(right) - 2}}  {right}"
