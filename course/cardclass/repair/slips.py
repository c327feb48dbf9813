"""Finds a student's slips one after another, each with the earlier ones mended."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from cardclass.checking.checker import Checker
from cardclass.checking.declare import Check
from cardclass.feedback.causes import Cause
from cardclass.repair.draft import Draft
from cardclass.repair.edits.syntax import syntax_edits
from cardclass.repair.one_check import BEYOND_DOUBT, slip_behind
from cardclass.repair.verifier import SEARCH, Slip, Verifier, symptom
from cardclass.results import Finding, SourceLine
from cardclass.runtime.loaded import syntax_finding

_MOST_SLIPS = 5
#: An edit of less weight, such as leaving a line out, often mends by accident.
_FAR_FETCHED = 0.2
#: Of all the tries. Once a check is left unexplained, the next may well fail by the same fault.
_SHARE_OF_ONE_CHECK, _SHARE_AFTER_A_MISS = 0.4, 0.15
#: The search for each later slip starts afresh, with fewer tries.
_SHARE_OF_A_LATER_SLIP = 0.6


@dataclass
class FoundSlip:
    """A `Slip` as plain data, which can be sent to the checker."""

    #: Up to three lines on which an edit mends it, the likeliest first, and that edit's kind.
    lines: list[SourceLine]
    cause: Cause
    #: How often such an edit is the right one, and whether the line looks wrong by itself.
    weight: float
    is_striking: bool
    #: Whether the edit may only hide the slip, so that its kind says nothing.
    is_doubtful: bool
    #: Whether a probe found it.
    is_misconception: bool
    #: The id of the check that led to it, and how that failed, or else the syntax error.
    target: str | None
    finding: Finding | None

    @property
    def is_syntax(self) -> bool:
        return self.target is None

    @property
    def is_proved(self) -> bool:
        """Only such a slip has its cost limited."""
        return (self.is_striking or not self.is_doubtful) and not self.is_misconception


def find_slips(checks: Sequence[Check], verifier: Verifier) -> tuple[list[FoundSlip], list[Draft]]:
    """The slips behind the failures of these checks, a syntax error first.

    Also gives the code with none of them mended, with the first, with the first two…
    """
    slips: list[Slip] = []
    unexplained: dict[Check, Hashable] = {}
    while len(slips) < _MOST_SLIPS:
        slip = _syntax_slip(verifier) or _next_slip(checks, verifier, bool(slips), unexplained)
        if slip is None:
            break
        slips.append(slip)
        verifier = verifier.without(slip)
        if all(map(slip.after.passes, checks)):
            break
    drafts = [*(slip.draft for slip in slips), verifier.draft]
    drafts[0].register()
    return [_found(slip, drafts[0], slips[-1].after) for slip in slips], drafts


def _found(slip: Slip, original: Draft, at_the_end: Checker) -> FoundSlip:
    edit, draft = slip.edits[0], slip.draft
    unparsed = (part for part in draft.code.unparsed if part.filename == edit.filename)
    target, failure = slip.target or (None, None)
    return FoundSlip(
        [original.line_of(each.filename, each.line, draft) for each in slip.edits],
        edit.cause,
        edit.weight,
        edit.is_striking,
        _is_doubtful(slip, at_the_end),
        is_misconception=bool(failure and failure.is_misconception),
        target=target,
        finding=failure.finding if failure else next(map(syntax_finding, unparsed), None),
    )


def _is_doubtful(slip: Slip, at_the_end: Checker) -> bool:
    """Whether its edit is seldom the right one, or leaves its function failing some check."""
    edit = slip.edits[0]
    if slip.target is None or edit.weight >= BEYOND_DOUBT:
        return False
    function, failing = slip.draft.function_around(edit), at_the_end.failed()
    if any(function in at_the_end.ran.get(c.id, ()) for c in failing if not at_the_end.talks(c)):
        return True
    # A conversation runs nearly every function, so it counts only if the edit has disturbed it.
    disturbed = [c for c in failing if _how(c, slip.before) != _how(c, slip.after)]
    return len(disturbed) > len(slip.checks) or edit.weight < _FAR_FETCHED


def _how(check: Check, checker: Checker) -> Hashable:
    return symptom(checker.result(check).finding)


def _syntax_slip(verifier: Verifier) -> Slip | None:
    for text in () if verifier.draft.code.is_valid else verifier.draft.sources.values():
        best = None
        for edit in syntax_edits(text):
            verifier.watch.progress(SEARCH)
            student = verifier.draft.edited(edit).student
            best = verifier.verified(edit, student, len(best.checks) + 1 if best else 0) or best
            if best and all(check.id in best.checks for check in verifier.checker.failed()):
                break
        if best:
            return best
    return None


def _next_slip(
    checks: Sequence[Check], verifier: Verifier, is_later: bool, unexplained: dict[Check, Hashable]
) -> Slip | None:
    """Each check for which no edit is found goes into `unexplained`, with how it fails."""
    checker, draft, failed = verifier.checker, verifier.draft, verifier.checker.failed()
    tries = draft.limits.search_tries
    most = draft.effort.spent + tries * _SHARE_OF_A_LATER_SLIP if is_later else tries
    # A check that an edit has taken further is worth another search.
    for check in [c for c, how in unexplained.items() if how != _how(c, checker)]:
        del unexplained[check]
    # A check that had to be killed has no entry in `ran`, and is not run again.
    targets = [check for check in checks if check in failed and check.id in checker.ran]
    if draft.code.may_look_unwritten:
        targets += [check for check in checks if checker.result(check).status == "not started"][:1]
    for check in targets:
        how = _how(check, checker)
        if draft.effort.spent >= most or how in unexplained.values():
            continue
        # Two conversations that go wrong in different places may well have two faults.
        spoilers = [c for c in unexplained if not checker.talks(c) and checker.may_spoil(c, check)]
        if not all(_can_stand_in(other, check) for other in spoilers):
            continue
        share = _SHARE_AFTER_A_MISS if unexplained else _SHARE_OF_ONE_CHECK
        until = min(most, draft.effort.spent + share * tries)
        if slip := slip_behind(check, verifier, until, check.stand_ins[-1] if spoilers else None):
            return slip
        unexplained[check] = how
    return None


def _can_stand_in(faulty: Check, check: Check) -> bool:
    """Whether stand-ins may replace the code in which an earlier fault was not found."""
    return bool(check.stand_ins) and faulty.stand_ins != check.stand_ins
