"""Tells a student whose work follows the kit's lesson that their course has changed it."""

from dataclasses import replace

from cardclass.assignment import Assignment, Edition
from cardclass.checking.checker import Checker
from cardclass.checking.declare import Check
from cardclass.checking.one_try import try_check
from cardclass.checking.student import Student
from cardclass.checking.transcripts.editions import following
from cardclass.results import Report
from cardclass.runtime.loader import Watch

_NOTE = "Some of this work follows another version of the lesson."


def note_usual_rules(report: Report, checker: Checker, watch: Watch) -> None:
    """Add to each failed check that would pass with the kit's own numbers and words."""
    assignment = checker.suite.assignment
    edition, usual = assignment.edition, replace(assignment, edition=Edition())
    changes = [
        f"{assignment.rules[name].label} {number}, not {assignment.rules[name].usual}"
        for name, number in edition.rules.items()
    ]
    changes += ["the lines are worded in another way"] * bool(edition.wording)
    for result in report.results if changes else ():
        if result.status == "failed" and result.finding and result.id in checker.ran:
            check = checker.suite.by_id[result.id]
            watch.progress(check.task)
            if not try_check(_following(usual, check), checker.student):
                result.finding.hint = (
                    "This would be right in another version of the lesson. In yours, "
                    f"{'; '.join(changes)}. {result.finding.hint}"
                ).strip()
                report.notes = [_NOTE]


def _following(assignment: Assignment, check: Check) -> Check:
    def run(student: Student) -> None:
        with following(assignment):
            check.function(student)

    return replace(check, function=run)
