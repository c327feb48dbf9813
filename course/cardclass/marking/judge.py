"""Runs checks on one student, and gives second tries, so that one slip costs once.

A check is tried on the student's code as it is. If that fails, it is tried again with those faults
put right that other checks pay for: by repairs, which the judge finds by itself, and then with each
set of stand-ins that the check declares. What is reported is how the student's own code failed.
"""

from collections.abc import Iterable, Sequence
from copy import copy, deepcopy
from dataclasses import replace
from functools import cached_property

from cardclass.checking.declare import Check, StandIns
from cardclass.checking.student import Student
from cardclass.checking.values import Advice, Verdict
from cardclass.diagnosis.suspects import function_name
from cardclass.marking.repairs import repairs_in_classes
from cardclass.marking.suite import Suite
from cardclass.marking.trying import Broken, try_check
from cardclass.results import Failure, Finding, Repair, Report, Result
from cardclass.runtime.loading import Watch

#: How many slips, each hidden behind the last, one check can pay for.
_MOST_REPAIRS = 3


class Judge:
    """Keeps a student's results, so that each check is run once."""

    def __init__(self, suite: Suite, student: Student, watch: Watch | None = None) -> None:
        self.suite, self.student, self._watch = suite, student, watch or Watch()
        self._results: dict[str, Result] = {}
        #: The student's functions that each check ran on its first try.
        self.ran: dict[str, frozenset[str]] = {}
        #: How each check went on the student's own code. None if it passed.
        self._first_tries: dict[str, Failure | Broken | None] = {}
        #: For a check that failed, the repairs with which it would have passed.
        self._paid_for: dict[str, set[Repair]] = {}
        #: For a check that was skipped, the prerequisite to mend first.
        self._causes: dict[str, Result] = {}

    def report(self, checks: Sequence[Check] | None = None) -> Report:
        """The marks for these checks, or for all."""
        assignment, report = self.suite.assignment, Report(self.suite.assignment.id)
        report.off = {step: assignment.heading(step) for step in self.suite.steps_off}
        vetoes = []
        for check in self.suite.checks if checks is None else checks:
            result = replace(self.result(check))
            report.results.append(result)
            report.steps[check.step] = assignment.heading(check.step)
            if result.status == "broken" and result.finding:
                report.note_broken(result, result.finding.summary)
            elif check.veto and isinstance(verdict := self._first_tries.get(check.id), Verdict):
                vetoes.append(verdict.finding.summary)
        for result in report.results:
            if result.status == "failed" and result.finding:
                result.finding = self._with_its_hint(self.suite.by_id[result.id], result.finding)
        earned = f"{report.earned():g} of the checks' {report.max_score():g} points"
        otherwise = f" The work would otherwise earn {earned}." if checks is None else ""
        report.flags += [veto + otherwise for veto in vetoes]
        report.flags += self._unpaid_for(report) if checks is None else []
        report.vetoed = bool(vetoes)
        return report

    def passes(self, check: Check) -> bool:
        return self.result(check).status == "passed"

    def take_first_tries(self, other: "Judge", ids: Iterable[str]) -> None:
        """Spare these checks their first try, which would go as it did for `other`."""
        for check_id in ids:
            # A check's own verdict may come from reading the code, and not from running it.
            if not isinstance(failure := other._first_tries[check_id], Verdict):
                self._first_tries[check_id], self.ran[check_id] = failure, other.ran[check_id]

    def moved_to(self, student: Student) -> "Judge":
        """With the same results, for the same code that was loaded again."""
        judge = copy(self)
        judge.student = student
        return judge

    def may_spoil(self, first: Check, second: Check) -> bool:
        """Whether the fault that fails one check may be what fails the other."""
        ours, theirs = (self.ran.get(check.id, frozenset()) for check in (first, second))
        # Nearly every check makes objects, so that alone says nothing.
        does_more = any(not name.endswith("__init__") for name in ours)
        return self.both_talk(first, second) or ours == theirs or (does_more and ours <= theirs)

    def both_talk(self, first: Check, second: Check) -> bool:
        """Whether both fail in a program's conversation, which any fault can derail."""
        findings = (self.result(check).finding for check in (first, second))
        return all(f and f.difference and f.difference.at is not None for f in findings)

    def _with_its_hint(self, check: Check, finding: Finding) -> Finding:
        """A check's stock hint is a guess, so it is kept back where there is reason to doubt it.

        That is after a crash, and where the same fault may have failed a check of another rule.
        """
        finding, stock = replace(finding), self._stock_hint(check)
        others = (other for other in self.suite.checks if check.hidden or not other.hidden)
        rivals = (other for other in others if self._stock_hint(other) not in (None, stock))
        if not (finding.error or any(self.may_spoil(rival, check) for rival in rivals)):
            finding.advise(stock)
        finding.hint = self.suite.assignment.with_step_numbers(finding.hint)
        return finding

    def _stock_hint(self, check: Check) -> Advice:
        """None unless the check has been tried, and has failed."""
        result, failure = self._results.get(check.id), self._first_tries.get(check.id)
        if result and result.status == "failed" and isinstance(failure, Failure):
            return failure.fallback or check.hint
        return None

    def _unpaid_for(self, report: Report) -> list[str]:
        """If no check has failed, nothing shows what a second try forgave, or whether it should."""
        rescued = [result for result in report.results if result.second_try]
        if not (rescued and report.all_passed) or any(map(self._first_try, self.suite.turned_off)):
            return []
        return [
            f"No check fails, but “{rescued[0].claim}” passes only with stand-ins. "
            f"On the code as it is: {self._first_tries[rescued[0].id]}"
        ]

    def result(self, check: Check) -> Result:
        if check.id not in self._results:
            self._results[check.id] = self._judge(check)
        return self._results[check.id]

    def _judge(self, check: Check) -> Result:
        needs = (self.result(self.suite.by_id[need]) for need in check.needs)
        unmet = [need for need in needs if need.status not in ("passed", "broken")]
        causes = [self._causes.get(need.id, need) for need in unmet]
        if all(cause.id in self._paid_for for cause in causes):
            result = self._run(check)
            if not causes or result.status in ("passed", "broken"):
                return result
        cause = self._causes[check.id] = causes[0]
        if cause.status == "not started":
            return check.result("not started", deepcopy(cause.finding))
        number = self.suite.assignment.number(cause.step)
        where = "" if cause.step == check.step else f" (step {number})"
        return check.result("skipped", Finding(f"First fix: “{cause.claim}”{where}"))

    def _run(self, check: Check) -> Result:
        failure = self._first_try(check)
        if failure is None:
            return check.result("passed")
        was_killed = check.id not in self._first_tries
        if isinstance(failure, Failure) and not (check.veto or was_killed):
            failure = self._second_tries(check, failure)
        if failure is None:
            return check.result("passed", second_try=True)
        if isinstance(failure, Broken):
            return check.result("broken", Finding(failure.cause))
        return check.result("not started" if failure.not_started else "failed", failure.finding)

    def _first_try(self, check: Check) -> Failure | Broken | None:
        if stop := self._watch.given_up(f"check:{check.id}"):
            return Failure(stop)
        if check.id not in self._first_tries:
            self._watch.progress(f"check:{check.id}")
            self._first_tries[check.id] = try_check(check, self.student)
            # A copy, since a thread that the student started may be adding to it.
            self.ran[check.id] = frozenset(map(function_name, self.student.guard.ran.copy()))
        return self._first_tries[check.id]

    def _second_tries(self, check: Check, own: Failure) -> Failure | Broken | None:
        """None if one passes. Else the student's own failure, or what they have yet to write."""
        found = self._repairs_in_classes | ({own.repair} if own.repair else set())
        paid = self._paid_before(check) if found else set()
        allowed = {repair for repair in paid if not check.is_about(repair.name)}
        tries: list[StandIns] = [{}] if allowed else []
        tries += check.stand_ins if check.stand_ins and self._another_kind_fails(check) else ()
        reported = own
        for stand_ins in () if own.is_final else tries:
            failure = self._try_again(check, allowed, stand_ins)
            if failure is None and own.not_started and not self.student.guard.ran:
                continue  # Stand-ins did all of it.
            if failure is None or (isinstance(failure, Broken) and failure.is_certain):
                return failure
            if isinstance(failure, Failure):
                reported = failure if failure.not_started else reported
                found = found | ({failure.repair} if failure.repair else set())
        if found - allowed:
            self._find_what_it_pays_for(check, paid | found)
        return reported

    def _another_kind_fails(self, check: Check) -> bool:
        """Stand-ins would hide a fault that only checks with those very stand-ins run into."""
        return any(
            (other.subject, other.stand_ins) != (check.subject, check.stand_ins)
            and self._first_try(other)
            for other in (*self.suite.checks, *self.suite.turned_off)
        )

    def _paid_before(self, check: Check) -> set[Repair]:
        order = self.suite.prerequisites_first
        # No hidden check pays for a visible one, so that the notebook shows the true mark.
        earlier = [c for c in order[: order.index(check)] if check.hidden or not c.hidden]
        return {r for other in earlier for r in self._paid_for.get(self.result(other).id, ())}

    def _find_what_it_pays_for(self, check: Check, repairs: set[Repair]) -> None:
        for _ in range(_MOST_REPAIRS):
            failure = self._try_again(check, repairs, {})
            if failure is None:
                # Only for those that it needs. The others are left to the checks that meet them.
                needed = {r for r in repairs if self._try_again(check, repairs - {r}, {})}
                self._paid_for[check.id] = needed
            if not isinstance(failure, Failure) or not failure.repair or failure.repair in repairs:
                return
            repairs = repairs | {failure.repair}

    def _try_again(
        self, check: Check, repairs: set[Repair], stand_ins: StandIns
    ) -> Failure | Broken | None:
        self._watch.progress(f"check:{check.id}")
        return try_check(check, self.student, repairs, stand_ins)

    @cached_property
    def _repairs_in_classes(self) -> set[Repair]:
        return self.student.call(lambda: repairs_in_classes(self.student)).value or set()
