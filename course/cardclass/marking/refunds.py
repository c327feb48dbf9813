"""Gives points back, so that one proved slip costs no more than a share of the marks."""

from collections.abc import Sequence
from itertools import pairwise

from cardclass.checking.checker import Checker
from cardclass.repair.search import FoundSlip
from cardclass.results import Report

#: Work whose whole games earn nothing loses at least this many times the limit on one slip,
#: unless a single slip is all that is wrong.
_FOR_SPOILT_GAMES = 1.5


def refund(report: Report, slips: Sequence[FoundSlip], checkers: Sequence[Checker]) -> None:
    """Add refunds to the results, so that no slip costs more than the suite's `most_per_slip`.

    A slip costs what its edit gains, and the first checks pay for it. Two edits of a line are one
    slip. `checkers` mark the code before the first edit and after each.
    """
    suite = checkers[0].suite
    most = max(round(suite.most_per_slip * suite.points() / 100, 2), 0.01)
    if report.vetoed or not slips or report.score() >= suite.points() - most:
        return
    places = [slip.lines[0].place for slip in slips]
    to_pay, given = dict.fromkeys(places, most), dict.fromkeys(places, 0.0)
    all_proved, highest = True, _highest(report, checkers[-1], len(to_pay), most)
    for slip, place, (before, after) in zip(slips, places, pairwise(checkers), strict=True):
        all_proved = all_proved and slip.is_proved
        for result in sorted(report.results, key=lambda result: result.hidden):
            check = suite.by_id[result.id]
            # Whole games would not go right without the earlier edits too.
            if result.status == "passed" or not (all_proved if check.games else slip.is_proved):
                continue
            gain = after.result(check).earned - before.result(check).earned
            gain = max(min(gain, result.points - result.score), 0)
            back = round(max(min(gain - to_pay[place], highest - report.score()), 0), 6)
            to_pay[place] = max(to_pay[place] - (gain - back), 0)
            given[place] += back
            result.refund = round(result.refund + back, 6)
    report.notes += [
        f"One slip ({place}) costs at most {most:g} of the checks' {suite.points():g} points, so "
        f"{points:g} are given back."
        for place, points in given.items()
        if points
    ]


def _highest(report: Report, mended: Checker, count: int, most: float) -> float:
    """The score that points given back may reach."""
    suite = mended.suite
    games = (result for result in report.results if suite.by_id[result.id].games)
    is_spoilt = any(result.status == "failed" and not result.earned for result in games)
    is_one_slip = count == 1 and not mended.failed()
    return suite.points() - (_FOR_SPOILT_GAMES * most if is_spoilt and not is_one_slip else 0)
