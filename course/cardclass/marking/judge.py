"""Runs checks on one student, and gives second tries, so that one slip costs once.

A check is tried on the student's code as it is. If that fails, it is tried again with the faults
of other code put right: by the repairs that an earlier check has paid for, and then with each set
of stand-ins that it declares. The failure that is reported is that of the student's own code.
"""

from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from traceback import walk_tb

from cardclass.checking.declare import Check, StandIns
from cardclass.checking.student import Student
from cardclass.checking.values import Verdict
from cardclass.diagnosis.errors import is_authors, is_students, message_of
from cardclass.diagnosis.slips import find_slip
from cardclass.marking.repairs import apply, repairs_in_classes
from cardclass.marking.suite import Suite
from cardclass.results import Failure, Finding, Repair, Report, Result, Status, out_of
from cardclass.runtime.loading import Watch

#: How many slips, each hidden behind the last, one check can pay for.
_MOST_REPAIRS = 3


class Judge:
    """Keeps a student's results, so that each check is run once."""

    def __init__(self, suite: Suite, student: Student, watch: Watch | None = None) -> None:
        self._suite, self._student, self._watch = suite, student, watch or Watch()
        self._results: dict[str, Result] = {}
        #: How each check failed on the student's own code.
        self._failures: dict[str, Failure] = {}
        #: For a check that failed, the repairs with which it would have passed.
        self._paid_for: dict[str, set[Repair]] = {}
        #: For a check that was skipped, the prerequisite to mend first.
        self._causes: dict[str, Result] = {}

    def report(self, checks: Sequence[Check] | None = None) -> Report:
        """The marks for these checks, or for all."""
        assignment, report = self._suite.assignment, Report(self._suite.assignment.id)
        vetoes = []
        for check in self._suite.checks if checks is None else checks:
            result = replace(self._final_result(check))
            report.results.append(result)
            report.steps[check.step] = assignment.heading(check.step)
            if result.status == "broken" and result.finding:
                report.note_broken(result, result.finding.summary)
            elif check.veto and isinstance(verdict := self._failures.get(check.id), Verdict):
                vetoes.append(verdict.finding.summary)
        earned = out_of(report.earned(), report.max_score())
        otherwise = f" The marks otherwise earned are {earned}." if checks is None else ""
        report.flags += [veto + otherwise for veto in vetoes]
        report.vetoed = bool(vetoes)
        return report

    def _final_result(self, check: Check) -> Result:
        """Second tries never make full marks: if no check fails, the first to need one does."""
        result = self._result(check)
        # Where a course has turned checks off, the fault may be one that it chose to forgive.
        if not result.second_try or self._suite.is_reduced:
            return result
        checks = self._suite.checks
        if any(self._result(other).status != "passed" for other in checks):
            return result
        if next(other for other in checks if self._result(other).second_try) is not check:
            return result
        return check.result("failed", self._failures[check.id].finding)

    def _result(self, check: Check) -> Result:
        if check.id not in self._results:
            self._results[check.id] = self._judge(check)
        return self._results[check.id]

    def _judge(self, check: Check) -> Result:
        needs = (self._result(self._suite.by_id[need]) for need in check.needs)
        unmet = [need for need in needs if need.status not in ("passed", "broken")]
        causes = [self._causes.get(need.id, need) for need in unmet]
        if all(cause.id in self._paid_for for cause in causes):
            result = self._run(check)
            if not causes or result.status in ("passed", "broken"):
                return result
        cause = self._causes[check.id] = causes[0]
        if cause.status == "not started":
            return check.result("not started", deepcopy(cause.finding))
        number = self._suite.assignment.number(cause.step)
        where = "" if cause.step == check.step else f" (step {number})"
        first = Finding(f"First fix: “{cause.claim}”{where}")
        return check.result("skipped", first)

    def _run(self, check: Check) -> Result:
        if finding := self._watch.given_up.get(f"check:{check.id}"):
            return check.result("failed", finding)
        try:
            failure = self._first_try(check)
            if failure is None:
                return check.result("passed")
            self._failures[check.id] = failure
            if not check.veto and (failure := self._second_tries(check, failure)) is None:
                return check.result("passed", second_try=True)
        except _Broken as broken:
            return check.result("broken", Finding(str(broken)))
        status: Status = "not started" if failure.not_started else "failed"
        return check.result(status, failure.finding)

    def _first_try(self, check: Check) -> Failure | None:
        student = self._student
        failure = self._try(check, lambda: None)
        if failure is None or failure.not_started:
            return failure
        finding = failure.finding
        # Advice that is missing, or only a guess from what a program printed, yields to a slip.
        is_open = not finding.hint or (finding.difference is not None and not finding.lines)
        ran = student.guard.ran.values()
        if is_open and not check.veto and (slip := find_slip(ran, student.names)):
            finding.hint = ""
            finding.advise(slip[1]).lines = [slip[0]]
        hint = failure.advised().advise(check.hint).hint
        finding.hint = student.assignment.with_step_numbers(hint)
        return failure

    def _second_tries(self, check: Check, own: Failure) -> Failure | None:
        """None if one passes. Else the student's own failure, or what they have yet to write."""
        found = self._repairs_in_classes | {own.repair} if own.repair else self._repairs_in_classes
        paid = self._paid_before(check) if found else set()
        allowed = {repair for repair in paid if not check.is_about(repair.name)}
        tries = [*([{}] if allowed else []), *check.stand_ins] if not own.is_final else []
        reported = own
        for stand_ins in tries:
            failure = self._try_again(check, allowed, stand_ins)
            if failure is None:
                return None
            if failure.not_started:
                reported = failure
            elif failure.repair:
                found = found | {failure.repair}
        if found - allowed:
            self._find_what_was_paid_for(check, paid | found)
        return reported

    def _find_what_was_paid_for(self, check: Check, repairs: set[Repair]) -> None:
        for _ in range(_MOST_REPAIRS):
            failure = self._try_again(check, repairs, {})
            if failure is None:
                self._paid_for[check.id] = repairs
            if failure is None or failure.repair is None or failure.repair in repairs:
                return
            repairs = repairs | {failure.repair}

    def _paid_before(self, check: Check) -> set[Repair]:
        order = self._suite.prerequisites_first
        # No hidden check pays for a visible one, so that the notebook shows the true mark.
        earlier = [c for c in order[: order.index(check)] if check.hidden or not c.hidden]
        return {r for other in earlier for r in self._paid_for.get(self._result(other).id, ())}

    def _try_again(self, check: Check, repairs: set[Repair], stand_ins: StandIns) -> Failure | None:
        student = self._student

        def put_right() -> None:
            apply(repairs, student)
            for name in check.subject:
                student[name.partition(".")[0]]
            if isinstance(stand_ins, Mapping):
                student.stand_in({n: s for n, s in stand_ins.items() if not check.is_about(n)})
            else:
                stand_ins(student)

        try:
            return self._try(check, put_right)
        except _Broken as broken:
            # The student's code may make a right stand-in fail, but cannot misspell a name in it.
            if is_authors(broken.__cause__, student):
                raise
            return Failure(Finding(str(broken)))

    def _try(self, check: Check, prepare: Callable[[], None]) -> Failure | None:
        student = self._student

        def run() -> None:
            prepare()
            check.function(student)

        self._watch.progress(f"check:{check.id}")
        # Chance is fixed, so that the same code gets the same marks every time.
        with student.isolated(seed=0):
            error = student.call(run).error
            if error is None:
                return None
            if is_authors(cause := error.__cause__ or error, student):
                error = cause
            elif is_students(error, student):
                return student.failure(error)
            message = message_of(error, student)
        if isinstance(error, AssertionError):
            return Failure(Finding(message or "This is not so."))
        raise _Broken(f"{type(error).__name__}: {message} ({_place(error, check)}).") from error

    @cached_property
    def _repairs_in_classes(self) -> set[Repair]:
        return self._student.call(lambda: repairs_in_classes(self._student)).value or set()


class _Broken(Exception):
    """The check's own code raised an error that nothing shows to be the student's."""


def _place(error: BaseException, check: Check) -> str:
    """The last line that ran in the check's own file."""
    code = check.function.__code__
    frames = walk_tb(error.__traceback__)
    lines = [number for frame, number in frames if frame.f_code.co_filename == code.co_filename]
    return f"{Path(code.co_filename).name}, line {lines[-1] if lines else code.co_firstlineno}"
