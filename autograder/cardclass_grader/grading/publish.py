"""Writes what people read: the feedback, the grade sheet, the history and the class report."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from cardclass_grader.course.context import AssignmentContext
from cardclass_grader.course.database import Database
from cardclass_grader.course.files import write_whole
from cardclass_grader.course.records import Grounds, MarkChange
from cardclass_grader.course.student_grade import StudentGrade
from cardclass_grader.grading.feedback_files import FeedbackFiles
from cardclass_grader.grading.lateness import days
from cardclass_grader.reports import class_report, grade_sheet, history_sheet
from cardclass_grader.sandbox import confinement
from cardclass_grader.submissions.sync import strays_in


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
    course, feedback = context.course, FeedbackFiles(context)
    history = [change for run in db.history.read().values() for change in run]
    for grade in grades:
        if grade.file and not context.is_plain:
            feedback.write(grade)
    changes = _changes_in(grades, history, cause)
    warnings = [*warnings, *_versions(grades)]
    report = course.class_report(context.id)

    def page_of(student: str) -> str:
        pages = feedback.pages(student)
        return Path(os.path.relpath(pages[0], report.parent)).as_posix() if pages else ""

    page = class_report(
        grades,
        context.assignment,
        confinement=confinement().description,
        strays=list(dict.fromkeys(strays_in(db))),
        changes=[each for each in (*history, *changes) if each.has_moved],
        warnings=warnings,
        page_of=page_of,
    )
    write_whole(report, page)
    write_whole(course.grade_sheet(context.id), grade_sheet(grades))
    write_whole(course.history_sheet(context.id), history_sheet([*history, *changes]))
    # Last, so that a run that was cut off still has these changes to tell when it is repeated.
    with db.transaction():
        db.history.append(changes)
        # A result by earlier checks is of no more use once nobody has it.
        in_use = {owner.result for owner in db.owners.read().values()}
        current = tuple(each.checks for each in (context, *context.cohorts.values()))
        outdated = (key for key in db.results.names() if not key.endswith(current))
        db.results.write({key: None for key in outdated if key not in in_use})
    return Published(grades, warnings, [each for each in changes if each.has_moved])


def _changes_in(
    grades: Sequence[StudentGrade], history: Sequence[MarkChange], cause: str = ""
) -> list[MarkChange]:
    """`cause` says why work has been replaced, where that is known."""
    last = {change.student: change for change in history}
    now = {each.student: (each.name, each.score, each.grounds) for each in grades}
    gone = {key: (each.name, None, Grounds()) for key, each in last.items() if key not in now}
    time, changes = datetime.now(UTC).isoformat(timespec="seconds"), []
    for waiting in (each.student for each in grades if each.status == "ungraded"):
        del now[waiting]
    for student, (name, score, grounds) in (now | gone).items():
        then = last.get(student)
        before, rested_on = (then.after, then.grounds) if then else (None, Grounds())
        if (score, grounds) != (before, rested_on):
            why = "; ".join(_reasons(rested_on, grounds)) or "marked again"
            why = cause if cause and grounds.work != rested_on.work else why
            changes.append(MarkChange(time, student, name, before, score, why, grounds, not last))
    return changes


def _reasons(then: Grounds, now: Grounds) -> Iterator[str]:
    is_new_work = now.work != then.work
    if is_new_work and not now.work:
        yield "the work was removed, or is filed under another id"
        return
    is_reweighted = then.work and now.settings != then.settings
    if is_new_work:
        what = "the settings changed, and other work counts" if is_reweighted else "new work"
        yield f"{what} ({now.origin})" if now.origin else what
    elif now.work and now.automatic != then.automatic:
        yield "the settings changed" if is_reweighted else "the checks changed"
    if now.work and then.work and now.max_score != then.max_score:
        yield f"the maximum went from {then.max_score:g} to {now.max_score:g}"
    if now.by_hand != then.by_hand:
        yield "a mark by hand"
    if now.days_late != then.days_late:
        cause = "" if is_new_work else "the settings or the LMS changed the "
        yield f"{cause}days late from {then.days_late} to {now.days_late}"
    elif now.days_late and now.penalty_per_day != then.penalty_per_day:
        yield "the settings changed the late penalty"
    if now.excused != then.excused:
        yield "excused" if now.excused else "no longer excused"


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
