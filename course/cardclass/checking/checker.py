"""Runs checks on one student's code.

A check is tried on the code as it is. If it fails, and an earlier check of other code has failed
too, it gets a second try with its stand-ins. If that passes, it keeps its points and names the
earlier fault. If not, it reports how the student's own code failed. Whole games have no stand-ins,
and earn by how many go right.
"""

import inspect
from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from pathlib import Path
from traceback import walk_tb

from cardclass.checking.declare import Check, StandIns
from cardclass.checking.games import with_runs
from cardclass.checking.student import Student
from cardclass.checking.suite import Suite
from cardclass.checking.transcripts.runs import Run
from cardclass.checking.values import Advice, Verdict
from cardclass.feedback.errors import is_authors, is_students, message_of
from cardclass.results import Failure, Finding, Report, Result
from cardclass.runtime.loader import Watch
from cardclass.runtime.source import function_name


@dataclass(frozen=True)
class Broken:
    """The check's own code raised an error that nothing shows to be the student's."""

    cause: str
    #: Whether it is the check's fault beyond doubt, as a misspelt name in the check is.
    is_certain: bool


def try_check(
    check: Check, student: Student, stand_ins: StandIns | None = None
) -> Failure | Broken | None:
    """None if it passes. The stand-ins are taken out afterwards."""

    def run() -> None:
        if stand_ins is not None:
            _put_in(stand_ins, check, student)
        check.function(student)

    # Seeded, so that the same code gets the same marks every time.
    with student.isolated(seed=0):
        error = student.call(run).error
        if error is None:
            return None
        cause = error.__cause__ or error
        if is_certain := isinstance(cause, NameError) and student.examine(is_authors, cause):
            error = cause
        elif isinstance(error, Failure) or student.examine(is_students, error):
            return student.failure(error)
        message = student.examine(message_of, error)
    # `pytest.raises` fails with an error of its own.
    if isinstance(error, AssertionError) or type(error).__name__ == "Failed":
        return Failure(Finding(message or "This is not so."))
    return Broken(f"{type(error).__name__}: {message} ({_place(error, check)}).", is_certain)


def _put_in(stand_ins: StandIns, check: Check, student: Student) -> None:
    owners = {name.partition(".")[0] for name in check.subject}
    for owner in sorted(owners):
        student[owner]  # No stand-in makes up for a subject that is not written.
    if isinstance(stand_ins, Mapping):
        kept = (name for name in stand_ins if not (name in owners or check.is_about(name)))
        student.stand_in({name: stand_ins[name] for name in kept})
    else:
        stand_ins(student)


def _place(error: BaseException, check: Check) -> str:
    """The last line that ran in the check's own file."""
    code = inspect.unwrap(check.function).__code__
    frames = walk_tb(error.__traceback__)
    lines = [number for frame, number in frames if frame.f_code.co_filename == code.co_filename]
    return f"{Path(code.co_filename).name}, line {lines[-1] if lines else code.co_firstlineno}"


class Checker:
    """Keeps a student's results, so that each check is run once."""

    def __init__(self, suite: Suite, student: Student, watch: Watch | None = None) -> None:
        self.suite, self.student, self._watch = suite, student, watch or Watch()
        self.results: dict[str, Result] = {}
        #: The student's functions that each check ran on its first try.
        self.ran: dict[str, frozenset[str]] = {}
        #: How each check went on the student's own code. None if it passed.
        self.first_tries: dict[str, Failure | Broken | None] = {}
        #: For a check that was skipped, the prerequisite to mend first.
        self._causes: dict[str, Result] = {}
        self._wrong_games: dict[str, Check] = {}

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
            elif check.veto and isinstance(verdict := self.first_tries.get(check.id), Verdict):
                vetoes.append(verdict.finding.summary)
        for result in report.results:
            if result.status == "failed" and result.finding:
                result.finding = self._with_its_hint(self.suite.by_id[result.id], result.finding)
        earned = f"{report.earned():g} of the checks' {report.max_score():g} points"
        otherwise = f" The work would otherwise earn {earned}." if checks is None else ""
        report.flags += [veto + otherwise for veto in vetoes]
        report.vetoed = bool(vetoes)
        return report

    def passes(self, check: Check) -> bool:
        return self.result(check).status == "passed"

    def failed(self) -> list[Check]:
        """The checks that fail, apart from vetoes."""
        return [c for c in self.suite.checks if not c.veto and self.result(c).status == "failed"]

    def take_first_tries(self, other: "Checker", ids: Iterable[str]) -> None:
        """Spare these checks their first try, which would go as it did for `other`."""
        for check_id in ids:
            # A check's own verdict may come from reading the code, and not from running it.
            if not isinstance(failure := other.first_tries[check_id], Verdict):
                self.first_tries[check_id], self.ran[check_id] = failure, other.ran[check_id]

    def may_share_fault(self, first: Check, second: Check) -> bool:
        """Whether the fault that fails one check may be what fails the other."""
        ours, theirs = (self.ran.get(check.id, frozenset()) for check in (first, second))
        is_part = _has_more_than_init(ours) and ours <= theirs
        return (
            (self.in_conversation(first) and self.in_conversation(second))
            or ours == theirs
            or is_part
        )

    def in_conversation(self, check: Check) -> bool:
        """Whether it fails in a program's conversation, which any fault can derail."""
        finding = self.result(check).finding
        return bool(finding and finding.difference and finding.difference.at is not None)

    def _with_its_hint(self, check: Check, finding: Finding) -> Finding:
        """The finding with the check's general hint, unless that guess may well be wrong.

        It may be after a crash, or where the same fault may have failed a check with another hint.
        """
        finding, hint = replace(finding), self._general_hint(check)
        others = (other for other in self.suite.checks if check.hidden or not other.hidden)
        rivals = (other for other in others if self._general_hint(other) not in (None, hint))
        if not (finding.error or any(self.may_share_fault(rival, check) for rival in rivals)):
            finding.advise(hint)
        finding.hint = self.suite.assignment.filled_in(finding.hint)
        finding.mistake = self.suite.assignment.filled_in(finding.mistake)
        return finding

    def _general_hint(self, check: Check) -> Advice:
        """None unless the check has been tried, and has failed."""
        result, failure = self.results.get(check.id), self.first_tries.get(check.id)
        if result and result.status == "failed" and isinstance(failure, Failure):
            return failure.fallback or check.hint
        return None

    def result(self, check: Check) -> Result:
        """How the check went. It is run, after those that it needs, only the first time."""
        if check.id not in self.results:
            self.results[check.id] = self._evaluate(check)
        return self.results[check.id]

    def _evaluate(self, check: Check) -> Result:
        needs = (self.result(self.suite.by_id[need]) for need in check.needs)
        unmet = [need for need in needs if need.status not in ("passed", "broken")]
        causes = [self._causes.get(need.id, need) for need in unmet]
        if not causes:
            return self._run(check)
        cause = self._causes[check.id] = causes[0]
        if cause.status == "not started":
            return check.result("not started", deepcopy(cause.finding))
        return check.result("skipped", Finding(f"First fix: {self.named(cause, check)}"))

    def named(self, other: Check | Result, seen_from: Check) -> str:
        """Another check's claim in quotes, with its step if that is another one."""
        number = self.suite.assignment.number(other.step)
        return f"“{other.claim}”" + ("" if other.step == seen_from.step else f" (step {number})")

    def _run(self, check: Check) -> Result:
        failure = self._first_try(check)
        was_killed = check.id not in self.first_tries
        may_try_again = check.stand_ins and not (check.veto or was_killed)
        if isinstance(failure, Failure) and may_try_again and (fault := self.earlier_fault(check)):
            failure = self.second_try(check)
            if failure is None:
                waits = f"It keeps its points, but waits for: {self.named(fault, check)}"
                return check.result("passed", Finding(waits), second_try=True)
        if failure is None:
            return check.result("passed")
        if isinstance(failure, Broken):
            return check.result("broken", Finding(failure.cause))
        result = check.result("not started" if failure.not_started else "failed", failure.finding)
        if check.games and not (failure.not_started or was_killed):
            result.partial = round(check.points * self._share_earned(check, check.games.runs), 2)
        return result

    def _share_earned(self, check: Check, runs: Sequence[Run]) -> float:
        """It falls with each game that goes wrong, and is 0 once half of them do."""
        wrong = 0
        for run in sorted(runs, key=lambda run: len(run.lines)):
            self._watch.progress(check.task)
            if try_check(one_game := with_runs(check, [run]), self.student):
                self._wrong_games.setdefault(check.id, one_game)
                wrong += 1
            if 2 * wrong >= len(runs):
                return 0
        # If no game goes wrong by itself, the code keeps something from one game to the next.
        return 1 - 2 * wrong / len(runs) if wrong else 0

    def narrowed(self, check: Check) -> Check:
        """A failed check of whole games with only its first wrong one. Any other as it is."""
        return self._wrong_games.get(check.id, check)

    def _first_try(self, check: Check) -> Failure | Broken | None:
        if stop := self._watch.given_up(check.task):
            return Failure(stop)
        if check.id not in self.first_tries:
            self._watch.progress(check.task)
            self.first_tries[check.id] = try_check(check, self.student)
            self.ran[check.id] = frozenset(map(function_name, self.student.ran))
        return self.first_tries[check.id]

    def second_try(self, check: Check) -> Failure | Broken | None:
        """None if stand-ins make it pass. Else its first failure, or what is yet to be written."""
        reported = own = self._first_try(check)
        if not isinstance(own, Failure) or own.is_final:
            return own
        for stand_ins in check.stand_ins:
            self._watch.progress(check.task)
            failure = try_check(check, self.student, stand_ins)
            if failure is None and own.not_started and not self.student.ran:
                continue  # Nothing is written, and the stand-ins passed by themselves.
            if failure is None or (isinstance(failure, Broken) and failure.is_certain):
                return failure
            if isinstance(failure, Failure) and failure.not_started:
                reported = failure
        return reported

    def earlier_fault(self, check: Check) -> Check | None:
        """The failed check of other code that is likeliest to be why this one fails.

        Without one there is no second try. Say `Card.points` is wrong only for an ace, and only
        the check of a hand has an ace: with a stand-in for `Card`, that fault would cost nothing.
        """
        suite = self.suite if check.hidden else self.suite.visible
        order = suite.prerequisites_first
        earlier = [other for other in order[: order.index(check)] if not other.games]
        failed = [c for c in earlier if self.result(c).status in ("failed", "not started")]
        failed += (c for c in suite.turned_off if not c.games and self._first_try(c))
        kind = check.subject, check.stand_ins

        def likelihood(other: Check) -> tuple[bool, bool]:
            shared = self.ran[check.id] & self.ran.get(other.id, frozenset())
            return _has_more_than_init(shared), not other.hidden

        faults = (c for c in failed if check.games or (c.subject, c.stand_ins) != kind)
        return max(faults, key=likelihood, default=None)


def _has_more_than_init(functions: Iterable[str]) -> bool:
    """Nearly every check runs some `__init__`, so sharing only that says nothing."""
    return any(not name.endswith("__init__") for name in functions)
