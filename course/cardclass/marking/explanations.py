"""Adds to each failure the line behind it, or that it follows another version of the lesson."""

from collections.abc import Sequence
from dataclasses import replace

from cardclass.assignment import Assignment, Edition
from cardclass.checking.checker import Checker, try_check
from cardclass.checking.declare import Check
from cardclass.checking.student import Student
from cardclass.checking.transcripts.editions import following
from cardclass.feedback import causes
from cardclass.feedback.provenance import without_the_answer
from cardclass.marking.refunds import refund
from cardclass.marking.runner import Runner, SearchResult
from cardclass.repair.search import FoundSlip
from cardclass.repair.verifier import SEARCH, symptom
from cardclass.results import Failure, Finding, Report, Result, SourceLine
from cardclass.runtime.guard import Stopped
from cardclass.runtime.loader import Watch

_MOST_WATCHED = 8
_LATER = "With your other faults put right: "
#: For an edit of less weight, the lesson's own hint says more than the kind of edit does.
_TELLING = 0.5
_MAY_HIDE = "That change may only hide the slip, which can be on another line."
_GIVEN_UP = "The search for slips had to be stopped, so a slip may have cost more than it should."
_NOTE = "Some of this work follows another version of the lesson."


def needs_explaining(report: Report, may_hide_work: bool) -> bool:
    """Whether a search is worth while. `may_hide_work` is that of `LoadedFile`."""
    statuses = {result.status for result in report.results}
    return "failed" in statuses or ("not started" in statuses and may_hide_work)


class Explainer:
    """`checker` marks the code that `runner` has loaded. Its copies are marked from here too."""

    def __init__(self, checker: Checker, runner: Runner, watch: Watch) -> None:
        self._checker, self._runner, self._suite = checker, runner, checker.suite
        self._watch = watch.as_one_task(SEARCH)
        self._has_searched = False
        self._found: SearchResult | None = None
        #: For the code with none of the slips mended, with the first, with the first two…
        self._checkers = [checker]

    def explain(self, report: Report, *, hidden: bool = False) -> None:
        """Explain the visible results. With `hidden`, the others, and give points back."""
        if not self._has_searched:
            self._search(report)
            if hidden and self._found:
                # The code has seen hidden checks by now, and could put their input into a slip.
                self._found.slips.clear()
        if self._found is None:
            if hidden and self._suite.most_per_slip < 100:
                report.flags.append(_GIVEN_UP)
            return
        slips = self._found.slips
        unpassed = [r for r in report.results if r.status != "passed" and r.hidden == hidden]
        with self._runner.running_copies():
            self._check_the_copies([self._suite.by_id[result.id] for result in unpassed])
            if hidden:
                refund(report, slips, self._checkers)
            for number, slip in enumerate(slips, start=1):
                shown = self._show_slip(number, slip, unpassed, report)
                if not hidden and all(result.status == "skipped" for result in shown):
                    _add_to_its_check(report, slip)
                unpassed = [result for result in unpassed if result not in shown]
            self._explain_the_rest([r for r in unpassed if r.status == "failed"], slips)
        findings = filter(None, (result.finding for result in report.results))
        is_shown = any(finding.is_syntax_error for finding in findings)
        report.syntax_error = None if is_shown else self._found.syntax_error

    def _search(self, report: Report) -> None:
        self._has_searched = True
        if self._watch.given_up(SEARCH):
            return
        checker, visible = self._checker, self._suite.visible
        # No edit may break a check, even of a step that was not asked for.
        results = {check.id: checker.result(check) for check in visible.checks}
        known = [c.id for c in (*visible.checks, *visible.turned_off) if c.id in checker.ran]
        self._watch.progress(SEARCH)
        self._found = self._runner.search(
            [result.id for result in report.results if not result.hidden],
            results,
            {check_id: checker.first_tries[check_id] for check_id in known},
            {check_id: checker.ran[check_id] for check_id in known},
        )

    def _check_the_copies(self, checks: list[Check]) -> None:
        assert self._found
        for mended in range(1, len(self._found.slips) + 1):
            student, before = self._runner.copy(mended), self._checkers[mended - 1]
            if mended == len(self._checkers):
                self._checkers.append(Checker(self._suite, student, self._watch))
            # They earn nothing more, so they are not run again.
            passed = [check_id for check_id, failure in before.first_tries.items() if not failure]
            self._checkers[mended].take_first_tries(before, passed)
            self._checkers[mended].report(checks)

    def _show_slip(
        self, number: int, slip: FoundSlip, unpassed: list[Result], report: Report
    ) -> list[Result]:
        """Explain the results that it mends, and the one that led to it. Returns them."""
        before, after = self._checkers[number - 1 : number + 1]
        checks = self._suite.by_id
        shown = [r for r in unpassed if after.passes(checks[r.id]) or r.id == slip.target]
        if slip.is_syntax:
            unread = [r for r in unpassed if r not in shown and _has_syntax_error(r, slip.lines[0])]
            shown += [r for r in unread if after.result(checks[r.id]).status != "failed"]
            is_told = any(r.finding and r.finding.slip == number for r in report.results)
            shown = shown or ([] if is_told else unread[:1])
        for result in shown:
            result.finding = finding = _as_caused_by(slip, result, before)
            finding.slip, finding.is_mended = number, self._checkers[-1].passes(checks[result.id])
            if result.status == "failed":
                _name_the_cause(finding, slip)
        return shown

    def _explain_the_rest(self, results: list[Result], slips: Sequence[FoundSlip]) -> None:
        """No edit mends these. Each is shown as it fails once the sure slips are mended."""
        mended = next((at for at, slip in enumerate(slips) if slip.is_doubtful), len(slips))
        checker, watched = self._checkers[mended], 0
        again = checker.report([self._suite.by_id[result.id] for result in results]).results
        for result, copy in zip(results, again, strict=True):
            if copy.status != "failed" or copy.finding is None or result.id not in checker.ran:
                continue
            finding = copy.finding if mended else result.finding or copy.finding
            is_changed = symptom(finding) != symptom(result.finding)
            check = self._suite.by_id[result.id]
            self._runner.copy(mended)
            if check.games and (fault := checker.earlier_fault(check)):
                # A game shows any fault far from where it is, and that check is nearer to it.
                finding.advise(f"First fix: {checker.named(fault, check)}")
            elif watched < _MOST_WATCHED and _lacks_its_line(finding):
                watched += 1
                self._note_origin(finding, check, mended)
            if mended:
                finding.lines = self._runner.as_written(finding.lines)
                finding.summary = _LATER + finding.summary if is_changed else finding.summary
            result.finding = finding

    def _note_origin(self, finding: Finding, check: Check, mended: int) -> None:
        checker, student = self._checkers[mended], self._runner.copy(mended)
        self._watch.progress(SEARCH)
        with self._runner.recording():
            failure = try_check(checker.narrowed(check), student)
        if not isinstance(failure, Failure) or symptom(failure.finding) != symptom(finding):
            return
        told = without_the_answer(failure) if check.hidden else failure
        origin = self._runner.origin(told, _sound_names(checker, check.hidden))
        if origin.lines:
            finding.lines, finding.about_lines = origin.lines, origin.about_lines
        if origin.hint and finding.mistake != causes.PRINT_FOR_RETURN.name:
            finding.hint, finding.mistake = origin.hint, origin.mistake


def _add_to_its_check(report: Report, slip: FoundSlip) -> None:
    """For a slip that fails only a check which shows an earlier one already."""
    for result in report.results:
        finding = result.finding
        if result.id == slip.target and finding and finding.slip and not slip.is_doubtful:
            finding.hint += f" Then look at {slip.lines[0].place}. {slip.cause.advice}"


def _as_caused_by(slip: FoundSlip, result: Result, before: Checker) -> Finding:
    """A check may have run into another fault first, which would not fit this slip's line."""
    finding = replace(result.finding or Finding(""))
    if result.status == "not started":
        result.status = "failed"
        is_bare = slip.cause.name == causes.NOT_AN_EXCEPTION.name
        said = "`{}` is not an exception." if is_bare else "Python finds no `{}`."
        return replace(finding, summary=said.format(finding.missing))
    if result.status != "failed" or (slip.is_syntax and finding.is_syntax_error):
        return finding
    if slip.is_syntax:
        return replace(slip.finding or finding)
    own = before.report([before.suite.by_id[result.id]]).results[0].finding
    # It differs only if the search had stand-ins for an earlier fault that it did not find.
    if slip.target == result.id and symptom(own) != symptom(slip.finding):
        own = slip.finding
    if own is None or symptom(own) == symptom(finding):
        return finding
    hint, mistake = map(before.suite.assignment.filled_in, (own.hint, own.mistake))
    return replace(own, summary=_LATER + own.summary, hint=hint, mistake=mistake)


def _name_the_cause(finding: Finding, slip: FoundSlip) -> None:
    if slip.is_misconception:  # The probe knows more than an edit that happens to satisfy it.
        finding.lines, finding.about_lines = slip.lines[:1], "It comes from this line."
        return
    cause, is_one = slip.cause, len(slip.lines) == 1
    # What the lesson knows of a rule adds to the kind of edit, unless the slip is plain to see.
    is_plain = finding.error or slip.is_striking or not cause.is_rule
    if slip.is_doubtful or cause == causes.ORDER:
        finding.hint = f"{_MAY_HIDE} {finding.hint}".strip()
    elif is_plain or slip.weight >= _TELLING or not finding.hint:
        if is_plain or finding.mistake in (cause.name, causes.WORDING.name):
            finding.hint, finding.mistake = "", ""
        finding.hint = f"{'' if is_one else 'The first: '}{cause.advice} {finding.hint}".strip()
        finding.mistake = finding.mistake or cause.name
    finding.lines = slip.lines
    change = "One more line near" if cause == causes.MISSING_LINE else "One small change to"
    where = "this line" if is_one else "any one of these lines"
    effect = "lets Python read the code" if slip.is_syntax else "makes the check pass"
    finding.about_lines = f"{change} {where} {effect}."


def _has_syntax_error(result: Result, line: SourceLine) -> bool:
    """Whether it fails by a syntax error in the cell of this line."""
    lines = result.finding.lines if result.finding and result.finding.is_syntax_error else []
    return bool(lines) and lines[0].place.split(",")[0] == line.place.split(",")[0]


def _lacks_its_line(finding: Finding) -> bool:
    """A traceback does not say what led to a `raise` or a None, nor which loop ran on."""
    if not finding.lines or "NoneType" in finding.summary:
        return True
    return finding.lines[-1].text.startswith("raise ") or finding.error == Stopped.__name__


def _sound_names(checker: Checker, with_hidden: bool) -> list[str]:
    """The classes and functions whose own steps pass all their checks."""
    suite = checker.suite if with_hidden else checker.suite.visible
    failing = {c.step for c in suite.checks if not c.veto and checker.result(c).status == "failed"}
    suspects = {name for step in failing for name in suite.assignment.step(step).names}
    return [name for name in suite.assignment.names if name not in suspects]


def note_usual_rules(report: Report, checker: Checker, watch: Watch) -> None:
    """Add to each failed check that would pass with the kit's own numbers and words."""
    assignment = checker.suite.assignment
    edition, usual = assignment.edition, replace(assignment, edition=Edition())
    changes = [
        f"{assignment.rules[name].label} {number}, not {assignment.rules[name].usual}"
        for name, number in edition.rules.items()
    ]
    changes += ["the lines are worded in another way"] * bool(edition.wording)
    for result in report.results if changes else ():
        if result.status == "failed" and result.finding and result.id in checker.ran:
            check = checker.suite.by_id[result.id]
            watch.progress(check.task)
            if not try_check(_following(usual, check), checker.student):
                result.finding.hint = (
                    "This would be right in another version of the lesson. In yours, "
                    f"{'; '.join(changes)}. {result.finding.hint}"
                ).strip()
                report.notes = [_NOTE]


def _following(assignment: Assignment, check: Check) -> Check:
    def run(student: Student) -> None:
        with following(assignment):
            check.function(student)

    return replace(check, function=run)
