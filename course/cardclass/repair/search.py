"""The search: finds a student's slips one after another, each with the earlier ones mended."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

from cardclass.checking.checker import Broken, Checker, try_check
from cardclass.checking.declare import Check, StandIns
from cardclass.feedback.causes import (
    ARGUMENT_EXTRA,
    ARGUMENT_MISSING,
    ARGUMENT_ORDER,
    PARAMETERS,
    Cause,
)
from cardclass.feedback.errors import ran_away
from cardclass.feedback.fault_localization import suspicion, trust_in_functions
from cardclass.feedback.provenance import origin_of
from cardclass.feedback.recording import Recording, position
from cardclass.repair.draft import Draft
from cardclass.repair.edits import likeliest_edits
from cardclass.repair.edits.evidence import Evidence
from cardclass.repair.edits.source_text import Edit
from cardclass.repair.edits.syntax import syntax_edits
from cardclass.repair.verifier import SEARCH, Slip, Verifier, symptom
from cardclass.results import Failure, Finding, SourceLine
from cardclass.runtime.loader import syntax_finding

_MOST_SLIPS = 5
#: An edit of less weight, such as leaving a line out, often mends by accident.
_FAR_FETCHED = 0.2
#: The share of all tries for one check. It is less once a check is left unexplained, since the next
#: may well fail by the same fault.
_SHARE_OF_ONE_CHECK, _SHARE_AFTER_A_MISS = 0.4, 0.15
#: The search for each later slip starts afresh, with fewer tries.
_SHARE_OF_A_LATER_SLIP = 0.6
_MOST_LINES = 3
#: Kinds of edit of which one changes a call, and the other the function that it calls.
_TWINS = (
    {ARGUMENT_ORDER.name},
    {ARGUMENT_MISSING.name, PARAMETERS.name},
    {ARGUMENT_EXTRA.name, PARAMETERS.name},
)
#: After an edit of this weight, such as a misspelt name's, only edits of its kind are tried.
_CERTAIN = 40
#: The tries that go to a better edit, once one is found that is blunt, or leaves checks failing.
_TRIES_FOR_A_BETTER = 60
#: The tries that go to other lines, once any other is found.
_TRIES_FOR_AN_EQUAL = 12
#: What recording the failure and listing the edits cost, in tries.
_TRIES_FOR_THE_LIST = 20
#: One call of edited code may count twice as far as the failing code did, and this much more.
_MORE_COUNTS = 2_500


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
    if slip.target is None or edit.weight >= _CERTAIN:
        return False
    function, failing = slip.draft.function_around(edit), at_the_end.failed()
    if any(
        function in at_the_end.ran.get(c.id, ())
        for c in failing
        if not at_the_end.in_conversation(c)
    ):
        return True
    # A conversation runs nearly every function, so it counts only if the edit has disturbed it.
    disturbed = [c for c in failing if _symptom_of(c, slip.before) != _symptom_of(c, slip.after)]
    return len(disturbed) > len(slip.checks) or edit.weight < _FAR_FETCHED


def _symptom_of(check: Check, checker: Checker) -> Hashable:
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
    for check in [c for c, how in unexplained.items() if how != _symptom_of(c, checker)]:
        del unexplained[check]
    # A check that had to be killed has no entry in `ran`, and is not run again.
    targets = [check for check in checks if check in failed and check.id in checker.ran]
    if draft.code.may_look_unwritten:
        targets += [check for check in checks if checker.result(check).status == "not started"][:1]
    for check in targets:
        how = _symptom_of(check, checker)
        if draft.effort.spent >= most or how in unexplained.values():
            continue
        # Two conversations that go wrong in different places may well have two faults.
        earlier = [
            c
            for c in unexplained
            if not checker.in_conversation(c) and checker.may_share_fault(c, check)
        ]
        if not all(_can_stand_in(other, check) for other in earlier):
            continue
        share = _SHARE_AFTER_A_MISS if unexplained else _SHARE_OF_ONE_CHECK
        until = min(most, draft.effort.spent + share * tries)
        if slip := _slip_behind(check, verifier, until, check.stand_ins[-1] if earlier else None):
            return slip
        unexplained[check] = how
    return None


def _can_stand_in(faulty: Check, check: Check) -> bool:
    """Whether stand-ins may replace the code in which an earlier fault was not found."""
    return bool(check.stand_ins) and faulty.stand_ins != check.stand_ins


def _slip_behind(
    check: Check, verifier: Verifier, until: float, stand_ins: StandIns | None
) -> Slip | None:
    """The edit that mends this check and the most others, as far as the effort `until` reaches."""
    draft, effort = verifier.draft, verifier.draft.effort
    start = effort.counts
    with draft.recording() as recording:
        failure = try_check(check, draft.student, stand_ins)
    if not isinstance(failure, Failure):
        return None
    counts = _MORE_COUNTS + (0 if ran_away(failure.finding) else 2 * (effort.counts - start))
    latest = until + draft.limits.search_tries / 2
    best, is_settled, further = None, False, None
    effort.tries += _TRIES_FOR_THE_LIST
    effort.allow(in_a_call=counts)
    for edit in _edits(check, failure, recording, verifier):
        if effort.spent >= until:
            if best is None:
                break
            if not _is_twin(edit, best):  # A twin is tried however late it comes.
                continue
        if best and is_settled and not (_may_be_equal(edit, best) or _may_finish(edit, best)):
            continue
        verifier.watch.progress(SEARCH)
        spent = effort.spent
        with draft.trying(edit) as student:
            effort.allow(in_a_call=counts)
            if student is None:
                continue
            outcome = try_check(check, student, stand_ins)
            if effort.ran_away:  # Even if it passed: a check of wording passes an endless loop.
                continue
            if outcome:
                if not (best or further) and _gets_further(edit, failure, outcome):
                    further = verifier.verified(edit, student, 0, check)
                    until = min(until, effort.spent + _TRIES_FOR_A_BETTER) if further else until
                continue
            slip = verifier.verified(edit, student, _to_mend(edit, best), check, best)
        # Running the other checks costs as much as many tries, which this check is not to lose.
        if not is_settled:
            until = min(until + effort.spent - spent, latest)
        if slip is None or check.id not in slip.checks:
            continue
        left = _related_failures(slip, check, verifier)
        # An edit that mends only some checks may just hide a fault that is elsewhere.
        if left and edit.is_weak:
            continue
        if best is None or _merit(slip) > _merit(best):
            best, is_settled = slip, not (left or edit.cause.is_blunt)
            until = effort.spent + (_TRIES_FOR_AN_EQUAL if is_settled else _TRIES_FOR_A_BETTER)
        elif _merit(slip) == _merit(best) and _may_be_equal(edit, best):
            best.edits.append(edit)
    if found := best or further:
        found.target = check.id, failure
    return found


def _gets_further(edit: Edit, before: Failure, after: Failure | Broken) -> bool:
    """Whether a plainly right edit ends an error, so that the check meets the next fault."""
    if edit.weight < _CERTAIN or not before.finding.error or not isinstance(after, Failure):
        return False
    was, now = before.finding, after.finding
    if ran_away(was) or ran_away(now):
        return False
    # Another kind of error in the same function may well be the edit's own doing.
    is_another_name = was.error == now.error and was.summary != now.summary
    return is_another_name or _function_of(was) != _function_of(now)


def _function_of(finding: Finding) -> list[str]:
    """The function in which it failed. Not the line: a patched function's numbers are off."""
    return [line.place.partition(", in ")[2] for line in finding.lines[-1:]]


def _to_mend(edit: Edit, best: Slip | None) -> int:
    """How many checks an edit has to mend to be of any use beside the best so far."""
    if best is None:
        return 1
    is_sharper = best.edits[0].cause.is_blunt and not edit.cause.is_blunt
    return len(best.checks) + (not (is_sharper or _may_be_equal(edit, best)))


def _merit(slip: Slip) -> tuple[int, bool]:
    return len(slip.checks), not slip.edits[0].cause.is_blunt


def _may_be_equal(edit: Edit, slip: Slip) -> bool:
    """Whether its line would be worth showing beside those of the slip."""
    lines = [(other.filename, other.line) for other in slip.edits]
    if _is_twin(edit, slip):
        is_likely = True
    elif (first := slip.edits[0]).weight >= _CERTAIN:
        # Of two spellings of a name, either may be the slip.
        is_likely = edit.weight >= _CERTAIN and edit.cause.name == first.cause.name
    else:
        is_likely = edit.is_striking or _is_nearly_as_likely(edit, first)
    return is_likely and len(lines) < _MOST_LINES and (edit.filename, edit.line) not in lines


def _is_nearly_as_likely(edit: Edit, other: Edit) -> bool:
    return edit.likelihood >= other.likelihood / 10


def _is_twin(edit: Edit, slip: Slip) -> bool:
    """Where a call and its function disagree, either may have the slip."""
    one, other = edit.cause, slip.edits[0].cause
    return one.words == other.words and {one.name, other.name} in _TWINS


def _may_finish(edit: Edit, slip: Slip) -> bool:
    """Whether it is another likely edit of a line that the slip's edit may have mended in part."""
    first = slip.edits[0]
    is_likely = edit.line == first.line and _is_nearly_as_likely(edit, first)
    return is_likely and not set(slip.after.failed()) <= set(slip.before.failed())


def _related_failures(slip: Slip, check: Check, verifier: Verifier) -> list[Check]:
    """The checks that still fail with the edit, though they may have the same fault."""
    checker, edit = verifier.checker, slip.edits[0]
    function, finding = verifier.draft.function_around(edit), checker.result(check).finding
    may_hide_a_crash = finding and finding.error and not edit.is_striking
    # What an edit hides may show in the checks that were skipped until now.
    failed = (checker if edit.is_striking else slip.after).failed()
    left = [other for other in failed if other.id not in slip.checks]
    ran = slip.after.ran | checker.ran
    return [
        other
        for other in left
        if (checker.in_conversation(check) and checker.in_conversation(other))
        or (other.step == check.step and function in (None, *ran.get(other.id, ())))
        or (may_hide_a_crash and function in ran.get(other.id, ()))
    ]


def _edits(
    check: Check, failure: Failure, recording: Recording, verifier: Verifier
) -> Iterator[Edit]:
    """The edits to try for this failure, the likeliest first."""
    draft, checker, finding = verifier.draft, verifier.checker, failure.finding
    traceback = recording.traceback_of(failure)
    origin = origin_of(failure, recording, traceback) if traceback or not finding.error else None
    passed = [checker.ran[other.id] for other in checker.suite.checks if checker.passes(other)]
    message = finding.summary if finding.error else ""
    evidence = Evidence(
        sources=list(draft.sources.values()),
        globals=draft.globals,
        recording=recording,
        crash=position(traceback[-1]) if traceback and not ran_away(finding) else None,
        ran_away=ran_away(finding),
        words="\n".join([finding.summary, finding.missing, check.claim, finding.tried]),
        texts=failure.texts,
        missing=finding.missing,
        wanted=checker.suite.assignment.names,
    )
    weights = suspicion(recording, origin, traceback, message, trust_in_functions(passed))
    return likeliest_edits(evidence, weights)
