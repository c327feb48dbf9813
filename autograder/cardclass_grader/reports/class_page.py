"""The class report."""

import statistics
from collections.abc import Callable, Sequence
from urllib.parse import quote

from cardclass.assignment import Assignment
from cardclass_grader.course.records import MarkChange
from cardclass_grader.course.student_grade import StudentGrade
from cardclass_grader.reports.render import render
from cardclass_grader.reports.tallies import commonest_mistakes, pass_rates, spread

_URGENCY = ["review", "unreadable", "ungraded", "missing", "graded"]


def class_report(
    grades: Sequence[StudentGrade],
    assignment: Assignment,
    *,
    confinement: str,
    strays: Sequence[str],
    warnings: Sequence[str] = (),
    changes: Sequence[MarkChange] = (),
    page_of: Callable[[str], str],
) -> str:
    """`page_of` gives the path from the report to a student's feedback."""
    grades = sorted(grades, key=lambda each: (each.name or each.student).casefold())
    most = max((grade.max_score for grade in grades), default=0)
    marked = [(grade.score, grade.max_score) for grade in grades if grade.score is not None]
    # Cohorts have maxima of their own.
    scores = [round(score * most / (own or 1), 2) for score, own in marked]
    to_look_at = [grade for grade in grades if grade.needs_look]
    return render(
        "class.html",
        assignment=assignment,
        grades=grades,
        scores=scores,
        median=statistics.median(scores) if scores else None,
        mean=round(statistics.mean(scores), 1) if scores else None,
        max_score=most,
        is_scaled=any(own != most for _, own in marked),
        to_look_at=sorted(to_look_at, key=lambda grade: _URGENCY.index(grade.status)),
        to_mark=[grade for grade in grades if grade.needs_hand_marking],
        mistakes=commonest_mistakes(grades),
        spread=spread(grades),
        pass_rates=pass_rates(grades),
        link=lambda student: quote(page_of(student)),
        confinement=confinement,
        strays=strays,
        warnings=warnings,
        changes=changes[::-1],
    )
