"""Adds to a report the line behind each failure, found by a search or else by watching."""

import ast
import linecache
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from difflib import SequenceMatcher

from cardclass.checking.declare import Check
from cardclass.diagnosis.causes import (
    MISSING_LINE,
    NOT_AN_EXCEPTION,
    ORDER,
    PRINT_FOR_RETURN,
    WORDING,
)
from cardclass.diagnosis.edits.source_text import SourceText, last_line
from cardclass.diagnosis.errors import last_lines, up_to_the_loop
from cardclass.diagnosis.origins import first_wrong
from cardclass.marking.judge import Judge
from cardclass.marking.search.draft import Draft, Effort
from cardclass.marking.search.one_check import recorded, traceback_of
from cardclass.marking.search.refunds import refund
from cardclass.marking.search.slips import find_slips
from cardclass.marking.search.verifying import SEARCH, Slip, Verifier, failed_in, symptom
from cardclass.results import Finding, Report, Result, SourceLine
from cardclass.runtime import source
from cardclass.runtime.excerpt import excerpt
from cardclass.runtime.guard import Stopped
from cardclass.runtime.handin import Handin
from cardclass.runtime.loaded import finding_for
from cardclass.runtime.loading import Watch
from cardclass.runtime.statements import Code
from cardclass.runtime.writing import in_a_scratch_folder

_MOST_WATCHED = 8
_LATER = "With your other faults put right: "
#: The kind of a rarer edit says less than the lesson's own hint does.
_TELLING = 0.5
_DOUBT = "That change may only hide the slip, which can be on another line."
_GIVEN_UP = "The search for slips had to be stopped, so a slip may have cost more than it should."


def needs_explaining(report: Report, code: Code) -> bool:
    statuses = {result.status for result in report.results}
    may_hide_work = code.may_look_unwritten or any(part.binds for part in code.unparsed)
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
    original, suite = verifier.draft, verifier.judge.suite
    slips, rest = find_slips([suite.by_id[result.id] for result in report.results], verifier)
    original.register()
    unpassed = [result for result in report.results if result.status != "passed"]
    places = []
    for number, slip in enumerate(slips, start=1):
        lines = [_line_of(edit.filename, edit.line, slip.draft, original) for edit in slip.edits]
        shown = _shown_with(slip, unpassed, lines[0])
        if all(result.status == "skipped" or result.hidden for result in shown):
            _add_to_its_check(report, slip, lines[0])
        for result in shown:
            unpassed.remove(result)
            result.finding = finding = _as_caused_by(slip, result)
            finding.slip = number
            finding.is_mended = slips[-1].after.passes(suite.by_id[result.id])
            if result.status == "failed":
                _name_the_cause(finding, slip, lines)
        places.append(lines[0].place)
    refund(report, slips, places)
    if rest:
        _explain_the_rest([r for r in unpassed if r.status == "failed"], rest, original)
    original.register()
    if not any(result.finding and result.finding.is_syntax_error for result in report.results):
        unparsed = original.code.unparsed
        report.syntax_error = next((finding_for(part) for part in unparsed if part.binds), None)


@contextmanager
def _apart() -> Iterator[None]:
    """Edited code may do what the student's never would. It finds none of their files."""
    lines = dict(linecache.cache)
    try:
        with in_a_scratch_folder(), warnings.catch_warnings(action="ignore"):
            yield
    finally:
        linecache.cache.update(lines)


def _shown_with(slip: Slip, results: list[Result], line: SourceLine) -> list[Result]:
    """Those that it mends, and the one that led to it even if that goes on to fail by another."""
    target = slip.target[0] if slip.target else None
    shown = [result for result in results if result.id in slip.checks or result.id == target]
    if slip.is_syntax:
        unread = [r for r in results if r not in shown and _is_syntax_error_near(r.finding, line)]
        by_id = slip.after.suite.by_id
        shown += [r for r in unread if slip.after.result(by_id[r.id]).status != "failed"]
        return shown or unread[:1]
    return shown


def _add_to_its_check(report: Report, slip: Slip, line: SourceLine) -> None:
    """For a slip that fails only a check which shows an earlier one already."""
    for result in report.results:
        is_target = slip.target and slip.target[0] == result.id
        if is_target and result.finding and result.finding.slip and not slip.is_doubtful:
            result.finding.hint += f" Then look at {line.place}. {slip.edits[0].cause.advice}"


def _as_caused_by(slip: Slip, result: Result) -> Finding:
    """A check may have run into another fault first, which would not fit this slip's line."""
    finding = replace(result.finding or Finding(""))
    if result.status == "not started":
        result.status = "failed"
        is_bare = slip.edits[0].cause is NOT_AN_EXCEPTION
        said = "`{}` is not an exception." if is_bare else "Python finds no `{}`."
        return replace(finding, summary=said.format(finding.missing))
    if result.status != "failed" or (slip.is_syntax and finding.is_syntax_error):
        return finding
    if slip.is_syntax:
        parts = (p for p in slip.draft.code.unparsed if p.filename == slip.edits[0].filename)
        return next(map(finding_for, parts), finding)
    own = slip.before.report([slip.before.suite.by_id[result.id]]).results[0].finding
    if slip.target and slip.target[0] == result.id:
        # It differs only if the search had stand-ins for an earlier fault that it did not find.
        found = slip.target[1].finding
        own = own if symptom(own) == symptom(found) else found
    if own is None or symptom(own) == symptom(finding):
        return finding
    hint = slip.before.suite.assignment.with_step_numbers(own.hint)
    return replace(own, summary=_LATER + own.summary, hint=hint)


def _explain_the_rest(results: list[Result], rest: Verifier, original: Draft) -> None:
    """No edit was found for these. Each is shown as it fails once the slips are mended."""
    draft, judge, watched = rest.draft, rest.judge, 0
    draft.register()
    again = judge.report([judge.suite.by_id[result.id] for result in results]).results
    for result, copy in zip(results, again, strict=True):
        if copy.status != "failed" or copy.finding is None or result.id not in judge.ran:
            continue
        finding = result.finding if draft is original and result.finding else copy.finding
        is_changed = symptom(finding) != symptom(result.finding)
        check = judge.suite.by_id[result.id]
        if check.games and (fault := judge.earlier_fault(check)):
            # A game shows any fault far from where it is, and that check is nearer to it.
            finding.advise(f"First fix: {judge.named(fault, check)}")
        elif watched < _MOST_WATCHED and _lacks_its_line(finding):
            watched += 1
            rest.watch.progress(SEARCH)
            _note_origin(finding, check, rest)
        if draft is not original:
            finding.lines = [_as_written(line, draft, original) for line in finding.lines]
            finding.summary = _LATER + finding.summary if is_changed else finding.summary
        result.finding = finding


def _name_the_cause(finding: Finding, slip: Slip, lines: list[SourceLine]) -> None:
    if slip.is_misconception:  # The probe knows more than an edit that happens to satisfy it.
        finding.lines, finding.about_lines = lines[:1], "It comes from this line."
        return
    cause, is_one = slip.edits[0].cause, len(lines) == 1
    # What the lesson knows of a rule adds to the kind of edit, unless the slip is plain to see.
    is_plain = finding.error or slip.edits[0].is_striking or not cause.is_rule
    if slip.is_doubtful or cause is ORDER:
        finding.hint = f"{_DOUBT} {finding.hint}".strip()
    elif is_plain or slip.edits[0].weight >= _TELLING or not finding.hint:
        if is_plain or finding.mistake in (cause.name, WORDING.name):
            finding.hint, finding.mistake = "", ""
        finding.hint = f"{'' if is_one else 'The first: '}{cause.advice} {finding.hint}".strip()
        finding.mistake = finding.mistake or cause.name
    finding.lines = lines
    change = "One more line near" if cause is MISSING_LINE else "One small change to"
    where = "this line" if is_one else "any one of these lines"
    effect = "lets Python read the code" if slip.is_syntax else "makes the check pass"
    finding.about_lines = f"{change} {where} {effect}."


def _is_syntax_error_near(finding: Finding | None, line: SourceLine) -> bool:
    lines = finding.lines if finding and finding.is_syntax_error else []
    return bool(lines) and lines[0].place.split(",")[0] == line.place.split(",")[0]


def _as_written(line: SourceLine, draft: Draft, original: Draft) -> SourceLine:
    if found := re.match(r".*?\bline (\d+)", line.place):
        for filename in draft.sources:
            if source.line_in(filename, int(found[1])).place == found[0]:
                return _line_of(filename, int(found[1]), draft, original)
    return line


def _line_of(filename: str, line: int, draft: Draft, original: Draft) -> SourceLine:
    """The line as the student wrote it, whatever earlier edits have done to its cell."""
    text, number = original.sources[filename], line
    if draft is not original:
        matcher = SequenceMatcher(None, draft.sources[filename].lines, text.lines, False)
        for _, start, end, own_start, own_end in matcher.get_opcodes():
            if start < line <= end:
                number = max(min(own_start + line - start, own_end), 1)
    place = source.line_in(filename, number).place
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
    """A traceback does not say what led to a `raise` or a None, nor which loop ran on."""
    if not finding.lines or "NoneType" in finding.summary:
        return True
    return finding.lines[-1].text.startswith("raise ") or finding.error == Stopped.__name__


def _note_origin(finding: Finding, check: Check, verifier: Verifier) -> None:
    draft = verifier.draft
    failure, recording = draft.recordings.get(check.id) or recorded(
        verifier.judge.narrowed(check), draft
    )
    if failure is None or symptom(failure.finding) != symptom(finding):
        return
    traceback = traceback_of(failure, recording, draft)
    if isinstance(failure.__cause__, Stopped):
        finding.lines = last_lines(up_to_the_loop(traceback)) or finding.lines
    elif origin := first_wrong(failure, recording, traceback, _cleared(verifier.judge)):
        finding.lines = last_lines(origin.stack)
        finding.about_lines = origin.words
        if origin.advice and finding.mistake != PRINT_FOR_RETURN.name:
            finding.hint, finding.mistake = origin.advice.advice, origin.advice.name


def _cleared(judge: Judge) -> set[str]:
    """The classes and functions whose own steps pass all their checks."""
    assignment = judge.suite.assignment
    failing = {check.step for check in failed_in(judge)}
    return set(assignment.names).difference(*(assignment.step(step).names for step in failing))
