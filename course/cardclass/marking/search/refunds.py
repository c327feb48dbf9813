"""Gives points back, so that one proved slip costs no more than a share of the marks."""

from collections.abc import Sequence

from cardclass.marking.search.verifying import Slip, failed_in
from cardclass.results import Report

#: Times the limit on a slip: the least that is lost with spoilt games, unless by one slip alone.
_FOR_SPOILT_GAMES = 1.5


def refund(report: Report, slips: Sequence[Slip], places: Sequence[str]) -> None:
    """A slip costs what its edit gains. The first checks pay for it, and always something.

    `places` has the line of each. Two edits of one line are one slip.
    """
    if report.vetoed or not slips:
        return
    suite = slips[0].before.suite
    most = max(round(suite.most_per_slip * suite.points() / 100, 2), 0.01)
    to_pay, given = dict.fromkeys(places, most), dict.fromkeys(places, 0.0)
    all_proved, highest = True, _highest(report, slips, len(to_pay), most)
    for slip, place in zip(slips, places, strict=True):
        all_proved = all_proved and slip.is_proved
        for result in sorted(report.results, key=lambda result: result.hidden):
            check = suite.by_id[result.id]
            # Whole games would not go right without the earlier edits too.
            if not (all_proved if check.games else slip.is_proved):
                continue
            gain = slip.after.result(check).earned - slip.before.result(check).earned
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


def _highest(report: Report, slips: Sequence[Slip], count: int, most: float) -> float:
    """The score that points given back may reach."""
    suite = slips[0].before.suite
    games = (result for result in report.results if suite.by_id[result.id].games)
    is_spoilt = any(result.status == "failed" and not result.earned for result in games)
    is_one_slip = count == 1 and not failed_in(slips[-1].after)
    return suite.points() - (_FOR_SPOILT_GAMES * most if is_spoilt and not is_one_slip else 0)
