"""Gives points back, so that one proved slip costs no more than a share of the marks."""

from cardclass.marking.search.verifying import Slip
from cardclass.results import Report, SourceLine


def refund(report: Report, slip: Slip, line: SourceLine) -> None:
    """The slip costs what its edit gains. The first checks pay for it, and always something."""
    is_unsure = slip.is_doubtful and not slip.edits[0].is_striking
    if is_unsure or slip.is_misconception or report.vetoed:
        return
    suite, given = slip.before.suite, 0.0
    to_pay = most = max(round(suite.most_per_slip * suite.points() / 100, 2), 0.01)
    for result in sorted(report.results, key=lambda result: result.hidden):
        check = suite.by_id[result.id]
        gain = slip.after.result(check).earned - slip.before.result(check).earned
        gain = max(min(gain, result.points - result.score), 0)
        paid = min(gain, to_pay)
        to_pay, given = to_pay - paid, round(given + gain - paid, 6)
        result.refund = round(result.refund + gain - paid, 6)
    if given:
        report.notes.append(
            f"One slip ({line.place}) costs at most {most:g} of the checks' {suite.points():g} "
            f"points, so {given:g} are given back."
        )
