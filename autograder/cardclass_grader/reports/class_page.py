"""The class report."""

import statistics
from collections.abc import Callable, Sequence
from urllib.parse import quote

from cardclass.assignment import Assignment
from cardclass_grader.model.changes import MarkChange
from cardclass_grader.model.standing import Standing
from cardclass_grader.reports.tallies import commonest_mistakes, pass_rates, spread
from cardclass_grader.reports.templating import render

_URGENCY = ["review", "unreadable", "missing", "graded"]


def class_report(
    standings: Sequence[Standing],
    assignment: Assignment,
    *,
    confinement: str,
    strays: Sequence[str],
    warnings: Sequence[str] = (),
    changes: Sequence[MarkChange] = (),
    page_of: Callable[[str], str],
) -> str:
    """`page_of` gives the path from the report to a student's feedback."""
    standings = sorted(standings, key=lambda each: (each.name or each.student).casefold())
    scores = [standing.score for standing in standings if standing.score is not None]
    to_look_at = [standing for standing in standings if standing.needs_look]
    return render(
        "class.html",
        assignment=assignment,
        standings=standings,
        scores=scores,
        median=statistics.median(scores) if scores else None,
        mean=round(statistics.mean(scores), 1) if scores else None,
        max_score=max((standing.max_score for standing in standings), default=0),
        to_look_at=sorted(to_look_at, key=lambda standing: _URGENCY.index(standing.status)),
        to_mark=[standing for standing in standings if standing.needs_hand_marking],
        mistakes=commonest_mistakes(standings),
        spread=spread(standings),
        pass_rates=pass_rates(standings),
        link=lambda student: quote(page_of(student)),
        confinement=confinement,
        strays=strays,
        warnings=warnings,
        changes=changes[::-1],
    )
