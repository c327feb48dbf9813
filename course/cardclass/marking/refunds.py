"""Gives points back, so that one slip costs no more than a share of the marks."""

from itertools import groupby

from cardclass.results import Report, Result


def refund_slips(report: Report, percentage: float) -> None:
    """The first checks that a slip fails pay for it. It always costs something."""
    most = max(round(percentage * report.max_score() / 100, 2), 0.01)
    mended = [r for r in report.results if r.finding and r.finding.is_mended and not report.vetoed]
    for _, group in groupby(sorted(mended, key=_slip), key=_slip):
        results, to_pay = sorted(group, key=lambda result: result.hidden), most
        for result in results:
            paid = min(result.points, to_pay)
            result.refund, to_pay = round(result.points - paid, 6), to_pay - paid
        if refund := round(sum(result.refund for result in results), 6):
            lines = (r.finding.lines for r in results if r.finding and r.status == "failed")
            where = "".join(f" ({line.place})" for line in next(lines, [])[:1])
            report.notes.append(
                f"One slip{where} costs at most {most:g} of the checks' {report.max_score():g} "
                f"points, so the checks that it fails earn {refund:g} back."
            )


def _slip(result: Result) -> int:
    return result.finding.slip if result.finding else 0
