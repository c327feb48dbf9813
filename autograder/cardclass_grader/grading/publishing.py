"""Writes what people read: the feedback, the grade sheet, the history and the class report."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from cardclass_grader.course.context import AssignmentContext
from cardclass_grader.course.database import Database
from cardclass_grader.course.files import write_whole
from cardclass_grader.course.records import MarkChange
from cardclass_grader.course.student_grade import StudentGrade
from cardclass_grader.grading.feedback_files import FeedbackFiles
from cardclass_grader.grading.history import changes_in
from cardclass_grader.grading.lateness import days
from cardclass_grader.reports import class_report, grade_sheet, history_sheet
from cardclass_grader.sandbox import confinement


@dataclass(frozen=True)
class Published:
    grades: list[StudentGrade]
    warnings: list[str]
    #: The grades that are not what they were after the last run.
    changes: list[MarkChange]


def publish(
    context: AssignmentContext,
    db: Database,
    grades: list[StudentGrade],
    warnings: Sequence[str],
    cause: str = "",
) -> Published:
    course, feedback, history = context.course, FeedbackFiles(context), db.history()
    for grade in grades:
        if grade.file:
            feedback.write(grade)
    changes = changes_in(grades, history, cause)
    warnings = [*warnings, *_versions(grades)]
    report = course.class_report(context.id)
    strays = (f"{each.name}: {file}" for each in db.downloads().values() for file in each.strays)

    def page_of(student: str) -> str:
        page = course.feedback_page(context.id, student)
        return Path(os.path.relpath(page, report.parent)).as_posix()

    page = class_report(
        grades,
        context.assignment,
        confinement=confinement().description,
        strays=list(dict.fromkeys(strays)),
        changes=[each for each in (*history, *changes) if each.has_moved],
        warnings=warnings,
        page_of=page_of,
    )
    write_whole(report, page)
    write_whole(course.grade_sheet(context.id), grade_sheet(grades))
    write_whole(course.history_sheet(context.id), history_sheet([*history, *changes]))
    # Last, so that a run that was cut off still has these changes to tell when it is repeated.
    with db.transaction():
        db.add_history(changes)
        db.prune_results()
    return Published(grades, warnings, [each for each in changes if each.has_moved])


def _versions(grades: Sequence[StudentGrade]) -> Iterator[str]:
    counts = Counter(grade.version for grade in grades if grade.report)
    if len(counts) > 1:
        each = ", ".join(f"{count} by {version}" for version, count in counts.most_common())
        yield (
            f"This class was marked by {len(counts)} versions of cardclass: {each}. "
            "`cardclass grade --force` marks all by this one, which may move grades."
        )


def lateness_in_all(grades: Sequence[StudentGrade]) -> list[str]:
    """A line on the whole class, by which a mistyped due date shows before marks go out."""
    late = [each for each in grades if each.score != each.score_before_late]
    if not late:
        return []
    longest = days(max(each.days_late for each in late))
    line = f"Late, and so marked down: {len(late)}, by up to {longest}."
    if wiped_out := sum(each.score == 0 for each in late):
        line += f" That leaves {wiped_out} with 0: check the due date."
    return [line]
