"""Adds to a report the line behind each failure, found by a search or else by watching."""

import ast
import linecache
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from difflib import SequenceMatcher

from cardclass.checking.declare import Check
from cardclass.diagnosis.causes import MISSING_LINE, NO_RETURN, PRINT_FOR_RETURN, WORDING
from cardclass.diagnosis.edits.source_text import Edit, SourceText, last_line
from cardclass.diagnosis.errors import last_lines, up_to_the_loop
from cardclass.diagnosis.origins import origin_of
from cardclass.marking.judge import Judge
from cardclass.marking.search.draft import Draft, Effort
from cardclass.marking.search.one_check import recorded, traceback_of
from cardclass.marking.search.slips import find_slips
from cardclass.marking.search.verifying import SEARCH, Slip, Verifier
from cardclass.results import Finding, Report, SourceLine
from cardclass.runtime import source
from cardclass.runtime.excerpt import excerpt
from cardclass.runtime.guard import Stopped
from cardclass.runtime.handin import Handin
from cardclass.runtime.loaded import finding_for
from cardclass.runtime.loading import Watch
from cardclass.runtime.statements import Code
from cardclass.runtime.writing import in_a_scratch_folder

_MOST_WATCHED = 8
_DOUBT = "That change may only hide the slip, which can be on another line."
_GIVEN_UP = "The search for slips had to be stopped, so a slip may have cost more than it should."


def needs_explaining(report: Report, code: Code) -> bool:
    statuses = {result.status for result in report.results}
    may_hide_work = code.has_loose_method or any(part.binds for part in code.unparsed)
    return "failed" in statuses or ("not started" in statuses and may_hide_work)


def explain_failures(
    report: Report, judge: Judge, handin: Handin, code: Code, watch: Watch
) -> None:
    """`judge` made the report, on the code of `handin`. That code is left as it is."""
    if not needs_explaining(report, code):
        return

    def search() -> None:
        assignment, limits = judge.suite.assignment, judge.student.guard.limits
        draft = Draft(excerpt(handin, code, assignment.names), assignment, limits, Effort(), code)
        if error := draft.student.call(
            lambda: _explain(report, Verifier(draft, judge, watch))
        ).error:
            raise error

    is_done = False
    if not watch.given_up(SEARCH):
        judge.report()  # No edit may break a check, even of a step that was not asked for.
        watch.progress(SEARCH)
        with _apart():
            # Under the guard, so that no oddity of the code can end the marking.
            is_done = judge.student.call(search).error is None
    if not is_done and judge.suite.most_per_slip < 100:
        report.flags.append(_GIVEN_UP)


def _explain(report: Report, verifier: Verifier) -> None:
    draft, judge = verifier.draft, verifier.judge
    checks = [judge.suite.by_id[result.id] for result in report.results]
    slips = find_slips(checks, verifier, draft.limits.search_tries)
    for number, slip in enumerate(slips, start=1):
        _note_slip(report, slip, number, draft)
    draft.register()
    if not any(result.finding and result.finding.is_syntax_error for result in report.results):
        report.syntax_error = next((finding_for(p) for p in draft.code.unparsed if p.binds), None)
    failed = [r for r in report.results if r.status == "failed" and r.id in judge.ran]
    lacking = [(r.id, r.finding) for r in failed if r.finding and _lacks_its_line(r.finding)]
    for check_id, finding in lacking[:_MOST_WATCHED]:
        verifier.watch.progress(SEARCH)
        _note_origin(finding, judge.suite.by_id[check_id], draft)


@contextmanager
def _apart() -> Iterator[None]:
    """Edited code may do what the student's never would. It finds none of their files."""
    lines = dict(linecache.cache)
    try:
        with in_a_scratch_folder(), warnings.catch_warnings(action="ignore"):
            yield
    finally:
        linecache.cache.update(lines)


def _note_slip(report: Report, slip: Slip, number: int, original: Draft) -> None:
    lines = [_line_of(edit, slip.draft, original) for edit in slip.edits]
    for result in report.results:
        if (finding := result.finding) is None or finding.slip:
            continue
        is_mended = result.id in slip.checks
        is_same_error = slip.is_syntax and finding.is_syntax_error and _is_near(finding, lines[0])
        if not (is_mended or is_same_error):
            continue
        if result.status == "not started":
            result.status = "failed"
            finding = replace(finding, summary=f"Python finds no `{finding.missing}`.")
        elif result.status == "failed":
            finding = _as_caused_by(slip, result.id, finding)
        result.finding = replace(finding, slip=number, is_mended=is_mended)
        if result.status == "failed":
            _name_the_cause(result.finding, slip, lines)


def _as_caused_by(slip: Slip, check_id: str, finding: Finding) -> Finding:
    """A check may have run into another slip first, whose error would not fit this one's line."""
    if slip.is_syntax:
        parts = (p for p in slip.draft.code.unparsed if p.filename == slip.edits[0].filename)
        return finding if finding.is_syntax_error else next(map(finding_for, parts), finding)
    own = slip.before.result(slip.before.suite.by_id[check_id]).finding
    if own is None or not finding.error or own.summary == finding.summary:
        return finding
    hint = slip.before.suite.assignment.with_step_numbers(own.hint)
    return replace(own, summary=f"Once the earlier slip is mended: {own.summary}", hint=hint)


def _name_the_cause(finding: Finding, slip: Slip, lines: list[SourceLine]) -> None:
    cause, is_one = slip.edits[0].cause, len(lines) == 1
    # What the lesson knows of a rule adds to the kind of edit, unless the slip is plain to see.
    is_plain = finding.error or slip.edits[0].is_striking or not cause.is_rule
    if slip.is_doubtful:
        finding.hint = f"{_DOUBT} {finding.hint}".strip()
    else:
        if is_plain or finding.mistake in (cause.name, WORDING.name):
            finding.hint, finding.mistake = "", ""
        finding.hint = f"{'' if is_one else 'The first: '}{cause.advice} {finding.hint}".strip()
        finding.mistake = finding.mistake or cause.name
    finding.lines = lines
    change = "One more line near" if cause is MISSING_LINE else "One small change to"
    where = "this line" if is_one else "any one of these lines"
    effect = "lets Python read the code" if slip.is_syntax else "makes the check pass"
    finding.about_lines = f"{change} {where} {effect}."


def _is_near(finding: Finding, line: SourceLine) -> bool:
    return bool(finding.lines) and finding.lines[0].place.split(",")[0] == line.place.split(",")[0]


def _line_of(edit: Edit, draft: Draft, original: Draft) -> SourceLine:
    """The line as the student wrote it, whatever earlier edits have done to its cell."""
    text, number = original.sources[edit.filename], edit.line
    if draft is not original:
        matcher = SequenceMatcher(None, draft.sources[edit.filename].lines, text.lines, False)
        for _, start, end, own_start, own_end in matcher.get_opcodes():
            if start < edit.line <= end:
                number = max(min(own_start + edit.line - start, own_end), 1)
    place = source.line_in(edit.filename, number).place
    inside = ".".join(_definitions_around(text, number))
    return SourceLine(
        f"{place}, in {inside}" if inside else place, text.lines[number - 1].strip()[:300]
    )


def _definitions_around(text: SourceText, number: int) -> Iterator[str]:
    for node in source.walk(text.tree):
        if not isinstance(node, source.Function | ast.ClassDef):
            continue
        if node.lineno <= number <= last_line(node):
            yield node.name


def _lacks_its_line(finding: Finding) -> bool:
    """Where code was stopped is partly chance, and a `raise` does not say what led to it."""
    if not finding.lines:
        return True
    is_raised = finding.lines[-1].text.startswith("raise ")
    return not finding.slip and (is_raised or finding.error == Stopped.__name__)


def _note_origin(finding: Finding, check: Check, draft: Draft) -> None:
    failure, recording = draft.recordings.get(check.id) or recorded(check, draft)
    if failure is None or failure.finding.summary != finding.summary:
        return
    traceback = traceback_of(failure, recording, draft)
    if isinstance(failure.__cause__, Stopped):
        finding.lines = last_lines(up_to_the_loop(traceback)) or finding.lines
    elif origin := origin_of(failure, recording, traceback):
        finding.lines = [source.line_at(*spot) for spot in origin.stack]
        finding.about_lines = origin.words
        if origin.gave_nothing and finding.mistake != PRINT_FOR_RETURN.name:
            finding.hint, finding.mistake = NO_RETURN.advice, NO_RETURN.name
