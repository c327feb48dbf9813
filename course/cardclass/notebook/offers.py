"""Lets a student watch the call on which a check has failed."""

from markupsafe import Markup

from cardclass.checking.suite import Suite
from cardclass.feedback.display.grouping import groups_by_step
from cardclass.notebook.shell import live_student
from cardclass.objects.failed_call import watch_check
from cardclass.objects.stepper import offer_html
from cardclass.results import Report

#: Each costs two more runs of its check, and some room in the saved notebook.
_MOST_OFFERS = 3


def offers_to_watch(suite: Suite, report: Report, step: str) -> dict[str, Markup]:
    """By the id of the first check that fails for each cause."""
    student, offers = live_student(suite.assignment.id), {}
    student.assignment = suite.assignment
    firsts = (group.first for group in groups_by_step(report)[step])
    for result in [first for first in firsts if first.status == "failed"][:_MOST_OFFERS]:
        finding = result.finding
        # After a syntax error the kernel holds older code than the finding is about.
        if finding is None or finding.is_syntax_error:
            continue
        if watched := watch_check(suite.by_id[result.id], student, finding):
            offers[result.id] = offer_html(watched)
    return offers
