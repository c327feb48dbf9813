"""The class report: the scores, the commonest mistakes, and how many pass each check."""

import statistics
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from urllib.parse import quote

from cardclass.assignment import Assignment
from cardclass.feedback.display.grouping import groups_by_step
from cardclass.results import Finding, Result
from cardclass_grader.course.records import MarkChange
from cardclass_grader.course.student_grade import StudentGrade
from cardclass_grader.reports.render import render

BANDS = 10
_URGENCY = ["review", "unreadable", "ungraded", "missing", "graded"]


@dataclass
class CommonMistake:
    name: str
    students: list[StudentGrade] = field(default_factory=list)
    #: Each check that failed for this reason, with whose it was.
    cases: list[tuple[StudentGrade, Result, Finding]] = field(default_factory=list)

    @property
    def example(self) -> tuple[StudentGrade, Result, Finding]:
        """The case that suits a slide best: one that shows code, and a call before a game."""
        return max(self.cases, key=lambda case: (bool(case[2].lines), not case[2].difference))


@dataclass
class PassRate:
    claim: str
    hidden: bool
    statuses: Counter[str] = field(default_factory=Counter)

    @property
    def passed_percent(self) -> float:
        return 100 * self.statuses["passed"] / self.statuses.total()


def commonest_mistakes(grades: Sequence[StudentGrade]) -> list[CommonMistake]:
    mistakes: dict[str, CommonMistake] = {}
    for grade in grades:
        steps = groups_by_step(grade.report).values() if grade.report else ()
        # Only what the student is shown, so that a slip is not counted under a second name.
        for result in (group.first for groups in steps for group in groups if group.is_explained):
            finding = result.finding
            if result.status == "failed" and finding and finding.mistake:
                mistake = mistakes.setdefault(finding.mistake, CommonMistake(finding.mistake))
                mistake.cases.append((grade, result, finding))
                if not mistake.students or mistake.students[-1] is not grade:
                    mistake.students.append(grade)
    return sorted(mistakes.values(), key=lambda mistake: (-len(mistake.students), mistake.name))


def _pass_rates(grades: Sequence[StudentGrade]) -> dict[str, list[PassRate]]:
    """The rate of each check, under its step's heading."""
    steps: dict[str, dict[str, PassRate]] = {}
    for report in (grade.report for grade in grades if grade.report):
        for step, heading in report.steps.items():
            rates = steps.setdefault(heading, {})
            for result in report.of_step(step):
                rate = rates.setdefault(result.id, PassRate(result.claim, result.hidden))
                rate.statuses[result.status] += 1
    return {heading: list(rates.values()) for heading, rates in steps.items() if rates}


def _spread(grades: Sequence[StudentGrade]) -> list[int]:
    """How many scores lie in each tenth of the maximum. Full marks count in the last."""
    counts = [0] * BANDS
    for grade in grades:
        if grade.score is not None:
            band = int(round(BANDS * grade.score / (grade.max_score or 1), 6))
            counts[min(max(band, 0), BANDS - 1)] += 1
    return counts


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
    to_look_at = [grade for grade in grades if grade.needs_attention]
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
        spread=_spread(grades),
        pass_rates=_pass_rates(grades),
        link=lambda student: quote(page_of(student)),
        confinement=confinement,
        strays=strays,
        warnings=warnings,
        changes=changes[::-1],
    )
