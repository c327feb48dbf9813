"""Finds a student's slips one after another, each with the earlier ones mended."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from cardclass.checking.declare import Check
from cardclass.diagnosis.causes import ORDER
from cardclass.diagnosis.edits.syntax import syntax_edits
from cardclass.marking.judge import Judge
from cardclass.marking.search.one_check import BEYOND_DOUBT, slip_behind
from cardclass.marking.search.verifying import SEARCH, Slip, Verifier, failed_in

_MOST_SLIPS = 3
#: An edit of less weight often mends by accident, as does one that moves a line.
_FAR_FETCHED = 0.2
#: Of all the tries. Once a check is left unexplained, the next may well fail by the same fault.
_SHARE_OF_ONE_CHECK, _SHARE_AFTER_A_MISS = 0.4, 0.15


def find_slips(checks: Sequence[Check], verifier: Verifier, tries: int) -> list[Slip]:
    """Those behind the failures of these checks. A syntax error comes first."""
    slips = list(_one_after_another(checks, verifier, tries))
    # An edit that leaves related checks failing may only hide a fault, unless others explain those.
    if len(slips) == 1 and not slips[0].edits[0].is_striking and set(slips[0].left) & set(checks):
        return []
    return [replace(slip, is_doubtful=_is_doubtful(slip, slips[-1].after)) for slip in slips]


def _is_doubtful(slip: Slip, at_the_end: Judge) -> bool:
    """Whether its edit is seldom the right one, or leaves its function failing some check."""
    edit = slip.edits[0]
    if slip.is_syntax or edit.weight >= BEYOND_DOUBT:
        return False
    function = slip.draft.function_around(edit)
    still_fails = any(function in at_the_end.ran.get(c.id, ()) for c in failed_in(at_the_end))
    return still_fails or edit.weight < _FAR_FETCHED or edit.cause is ORDER


def _one_after_another(checks: Sequence[Check], verifier: Verifier, tries: int) -> Iterator[Slip]:
    unexplained: list[Check] = []
    for number in range(1, _MOST_SLIPS + 1):
        slip = _syntax_slip(verifier) or _next_slip(checks, verifier, tries, unexplained)
        if slip is None:
            return
        yield slip
        left = (check for check in checks if not slip.after.passes(check))
        if number == _MOST_SLIPS or not any(_is_open(check, slip, verifier) for check in left):
            return
        verifier = verifier.without(slip)


def _is_open(check: Check, slip: Slip, verifier: Verifier) -> bool:
    status = slip.after.result(check).status
    return status == "failed" or (status == "not started" and verifier.draft.code.has_loose_method)


def _syntax_slip(verifier: Verifier) -> Slip | None:
    for text in () if verifier.draft.code.is_valid else verifier.draft.sources.values():
        best = None
        for edit in syntax_edits(text):
            verifier.watch.progress(SEARCH)
            student = verifier.draft.edited(edit).student
            best = verifier.verified(edit, student, len(best.checks) + 1 if best else 0) or best
            if best and all(check.id in best.checks for check in verifier.failed()):
                break
        if best:
            return replace(best, is_syntax=True)
    return None


def _next_slip(
    checks: Sequence[Check], verifier: Verifier, tries: int, unexplained: list[Check]
) -> Slip | None:
    """Each check for which no edit is found is added to `unexplained`."""
    judge, effort, failed = verifier.judge, verifier.draft.effort, verifier.failed()
    # A check that had to be killed has no entry in `ran`, and is not run again.
    targets = [check for check in checks if check in failed and check.id in judge.ran]
    if verifier.draft.code.has_loose_method and not unexplained:
        # A method that has slipped out of its class leaves that class looking unwritten.
        targets += [check for check in checks if judge.result(check).status == "not started"][:1]
    for check in sorted(targets, key=lambda check: check.hidden):
        spoilers = [other for other in unexplained if judge.may_spoil(other, check)]
        if effort.spent >= tries or not all(_can_stand_in(other, check) for other in spoilers):
            continue
        share = _SHARE_AFTER_A_MISS if unexplained else _SHARE_OF_ONE_CHECK
        until = min(tries, effort.spent + share * tries)
        if slip := slip_behind(check, verifier, until, check.stand_ins[-1] if spoilers else None):
            return slip
        unexplained.append(check)
    return None


def _can_stand_in(faulty: Check, check: Check) -> bool:
    """Whether stand-ins may replace the code in which an earlier fault was not found."""
    return bool(check.stand_ins) and faulty.stand_ins != check.stand_ins and not check.hidden
