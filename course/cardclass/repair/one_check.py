"""Tries edits against one failed check."""

from collections.abc import Iterator

from cardclass.checking.declare import Check, StandIns
from cardclass.checking.one_try import Broken, try_check
from cardclass.feedback.causes import ARGUMENT_EXTRA, ARGUMENT_MISSING, ARGUMENT_ORDER, PARAMETERS
from cardclass.feedback.errors import ran_away
from cardclass.feedback.fault_localization import suspicion, trust_in_functions
from cardclass.feedback.provenance import origin_of
from cardclass.feedback.recording import Recording, position
from cardclass.repair.edits import likeliest_edits
from cardclass.repair.edits.evidence import Evidence
from cardclass.repair.edits.source_text import Edit
from cardclass.repair.verifier import SEARCH, Slip, Verifier
from cardclass.results import Failure, Finding

_MOST_LINES = 3
_TWINS = (
    {ARGUMENT_ORDER.name},
    {ARGUMENT_MISSING.name, PARAMETERS.name},
    {ARGUMENT_EXTRA.name, PARAMETERS.name},
)
#: After an edit of this weight, such as of a name that does not exist, only its equals are tried.
BEYOND_DOUBT = 40
#: The tries that go to a better edit, once one is found that is blunt, or leaves checks failing.
_TRIES_FOR_A_BETTER = 60
#: The tries that go to other lines, once any other is found.
_TRIES_FOR_AN_EQUAL = 12
#: What recording the failure and listing the edits cost.
_TRIES_FOR_THE_LIST = 20
#: How many more calls and turns of loops one call of a try may take than twice the failure's.
_MORE_COUNTS = 2_500


def slip_behind(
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
            if not _is_twin(edit, best):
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
            if effort.ran_away:  # A check may pass what it leaves to another check to mark.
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
    if edit.weight < BEYOND_DOUBT or not before.finding.error or not isinstance(after, Failure):
        return False
    was, now = before.finding, after.finding
    if ran_away(was) or ran_away(now):
        return False
    # Another kind of error in the same function may well be the edit's own doing.
    is_another_name = was.error == now.error and was.summary != now.summary
    return is_another_name or _function_of(was) != _function_of(now)


def _function_of(finding: Finding) -> list[str]:
    """Not its line, whose number an edit that is only swapped in does not keep."""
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
    elif (first := slip.edits[0]).weight >= BEYOND_DOUBT:
        # Of two spellings of a name, either may be the slip.
        is_likely = edit.weight >= BEYOND_DOUBT and edit.cause.name == first.cause.name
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
        if (checker.talks(check) and checker.talks(other))
        or (other.step == check.step and function in (None, *ran.get(other.id, ())))
        or (may_hide_a_crash and function in ran.get(other.id, ()))
    ]


def _edits(
    check: Check,
    failure: Failure,
    recording: Recording,
    verifier: Verifier,
) -> Iterator[Edit]:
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
