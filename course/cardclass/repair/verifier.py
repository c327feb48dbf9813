"""Finds out which checks an edit mends, and whether it breaks any."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

from cardclass.checking.checker import Checker
from cardclass.checking.declare import Check
from cardclass.checking.student import Student
from cardclass.feedback.errors import ran_away
from cardclass.repair.draft import Draft
from cardclass.repair.edits.source_text import Edit
from cardclass.results import Failure, Finding
from cardclass.runtime.loader import Watch

#: The task of which a supervisor is told.
SEARCH = "search"


@dataclass
class Slip:
    """An edit that mends some checks and breaks none."""

    #: The draft in which it was found, and its edits on up to three lines, the likeliest first.
    draft: Draft
    edits: list[Edit]
    #: The ids of the checks that pass once it is mended.
    checks: list[str]
    #: The results with the slip, and without it.
    before: Checker
    after: Checker
    #: The id of the check that led to it, and how that failed. None for a syntax error.
    target: tuple[str, Failure] | None = None


@dataclass
class Verifier:
    """Runs the checks on edited versions of one draft."""

    draft: Draft
    #: Has the results of the draft's code.
    checker: Checker
    watch: Watch
    #: The checks that have refused an edit. They are likely to refuse the next.
    _strict: list[Check] = field(default_factory=list)

    def verified(
        self,
        edit: Edit,
        student: Student,
        at_least: int,
        near: Check | None = None,
        rival: Slip | None = None,
    ) -> Slip | None:
        """None if the edit, which `student` has, breaks a check or mends too few.

        The likeliest to refuse it come early: what `rival` left failing, and those around `near`.
        """
        before, after = self.checker, self._checker_of(student)
        function = self.draft.function_around(edit)
        # Code that had to be loaded again may differ in more, as where it did not compile before.
        if function and student is self.draft.student:
            # A check that runs two functions or fewer may be reading the code, and not running it.
            unaffected = [
                id for id, ran in before.ran.items() if function not in ran and len(ran) > 2
            ]
            after.take_first_tries(before, unaffected)
        checks = before.suite.checks
        mended = [check.id for check in checks if not before.passes(check)]
        hard = [check for check in checks if not rival.after.passes(check)] if rival else []
        early = (*self._strict, *hard, *_narrowest(before, function))
        # A check may have passed only because this fault kept it from meeting another.
        may_break = edit.is_striking
        for check in dict.fromkeys((*early, *_nearest_first(checks, near))):
            self.draft.effort.tries += check.id not in after.ran
            if after.passes(check):
                continue
            if before.result(check).second_try and after.second_try(check) is None:
                continue  # The edit has only mended the fault that this check waited for.
            if before.passes(check) and may_break:
                may_break, at_least = False, max(at_least, 2)
                continue
            if before.passes(check) or (edit.is_weak and _now_lacks(check, before, after)):
                self._strict = [check, *(other for other in self._strict if other is not check)]
                return None
            mended.remove(check.id)
            if len(mended) < at_least:
                return None
        return Slip(self.draft, [edit], mended, before, after) if len(mended) >= at_least else None

    def without(self, slip: Slip) -> "Verifier":
        """For the draft in which the slip is mended."""
        draft = self.draft.edited(slip.edits[0])
        checker = self._checker_of(draft.student)
        # Failed checks run again, since a patched function's line numbers are off.
        results = map(slip.after.result, checker.suite.checks)
        passed = (each.id for each in results if each.status == "passed" and not each.second_try)
        checker.take_first_tries(slip.after, passed)
        return Verifier(draft, checker, self.watch)

    def _checker_of(self, student: Student) -> Checker:
        def begin(task: str) -> None:
            self.watch.progress(SEARCH)
            self.draft.effort.allow()

        return Checker(self.checker.suite, student, Watch(begin, self.watch.given_up))


def _now_lacks(check: Check, before: Checker, after: Checker) -> bool:
    """Whether a check that gave a wrong result now stops at a member that the edit took away."""
    was, now = before.result(check), after.result(check)
    had_no_error = was.status == "failed" and was.finding is not None and not was.finding.error
    return had_no_error and now.finding is not None and bool(now.finding.missing)


def _narrowest(checker: Checker, function: str | None) -> list[Check]:
    """Of the checks that pass and run the function, the few that run least besides."""
    passed = filter(checker.passes, checker.suite.checks)
    running = [check for check in passed if function in checker.ran.get(check.id, ())]
    return sorted(running, key=lambda check: len(checker.ran[check.id]))[:3]


def _nearest_first(checks: Sequence[Check], near: Check | None) -> list[Check]:
    middle = checks.index(near) if near else 0
    return [checks[at] for at in sorted(range(len(checks)), key=lambda at: abs(at - middle))]


def symptom(finding: Finding | None) -> Hashable:
    """What a failure looks like, wherever the edits have moved its lines."""
    if finding is None:
        return None
    if finding.error:
        # A message may name a temporary file, and where endless code is stopped is chance.
        has_line = finding.lines and not ran_away(finding)
        where = finding.lines[-1].text if has_line else finding.summary
        return finding.error, finding.missing, where
    difference = finding.difference
    return finding.summary, finding.tried, difference and (difference.expected, difference.got)
