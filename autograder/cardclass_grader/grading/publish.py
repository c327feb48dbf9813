"""Writes what people read: the feedback, the grade sheet, the history and the class report."""

import os
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

from cardclass.feedback.display.commands import command_line
from cardclass.runtime.submission import Submission
from cardclass_grader.course.context import AssignmentContext
from cardclass_grader.course.database import Database
from cardclass_grader.course.dates import TIMESTAMP_NAME
from cardclass_grader.course.files import digest, write_whole
from cardclass_grader.course.layout import SECRET_NAME
from cardclass_grader.course.notebooks import read_lesson
from cardclass_grader.course.records import Grounds, MarkChange
from cardclass_grader.course.student_grade import Hold, StudentGrade, listed
from cardclass_grader.grading.lateness import days
from cardclass_grader.grading.match_cells import Matcher
from cardclass_grader.reports.class_page import class_report
from cardclass_grader.reports.feedback import feedback_page
from cardclass_grader.reports.sheet import grade_sheet, history_sheet
from cardclass_grader.sandbox.system import confinement
from cardclass_grader.submissions.main_file import read_if_possible
from cardclass_grader.submissions.sync import strays_in

#: What holds a grade back, and what to do about it.
HOLDS: dict[Hold, tuple[str, str]] = {
    "review": ("In review", "The class report says why. To agree: {confirm} STUDENT..., or --all"),
    "zero": ("A 0 that nobody has seen", "Look at the work. To agree: {confirm} --zeros"),
    "unmarked": (
        "A written answer still to mark",
        "Mark it in Formgrader, or in a sheet from export --to marking.",
    ),
    "unreadable": ("Unreadable", "Grade a good file, or mark every step by hand."),
    "ungraded": ("Handed in, but not graded", "Run nbgrader autograde {assignment} in the course."),
    "missing": ("Missing", "Grade their work when it comes, or enter a mark in the LMS."),
}


class FeedbackFiles:
    """The students' folders in feedback/, as nbgrader's exchange needs them."""

    def __init__(self, context: AssignmentContext) -> None:
        self._context = context

    def write(self, grade: StudentGrade, submission: Submission | None = None) -> str:
        """Returns the page. `submission` saves reading the student's file again."""
        context = self._context
        path = context.course.feedback_page(context.id, grade.student)
        autograded = context.notebook("autograded", grade.student)
        marked_at = autograded.stat().st_mtime_ns if autograded.is_file() else None
        # A page ends with a digest of what it was made from, so that a rerun can leave it be.
        ending = f"<!-- {digest([grade, marked_at])} -->\n"
        if path.is_file() and (page := path.read_bytes()).endswith(ending.encode()):
            return page.decode()
        for name in (TIMESTAMP_NAME, SECRET_NAME):
            if (original := autograded.with_name(name)).is_file():
                write_whole(path.with_name(name), original.read_bytes())
        submission = submission or read_if_possible(grade.file, context.settings.limits)
        # Its check cells name the lesson.
        assignment = replace(context.assignment, id=context.lesson)
        text = feedback_page(grade, assignment, submission, self.written(submission)) + ending
        self._write_copies(grade.student, text)
        write_whole(path, text)
        return text

    def pages(self, student: str) -> list[Path]:
        """Those of a plain assignment are nbgrader's own, if they have been generated."""
        page = self._context.course.feedback_page(self._context.id, student)
        return sorted(page.parent.glob("*.html")) if self._context.is_plain else [page]

    def written(self, submission: Submission | None) -> dict[str, str]:
        return self._matcher.written_answers(submission.cells) if submission else {}

    @cached_property
    def _matcher(self) -> Matcher:
        released = self._context.notebook("release")
        cells = read_lesson(released)["cells"] if released.is_file() else []
        return Matcher(self._context.assignment, cells)

    def _write_copies(self, student: str, page: str) -> None:
        """The exchange looks for a page under the name of each notebook that was submitted."""
        submitted, folder = (
            self._context.folder(each, student) for each in ("submitted", "feedback")
        )
        if (submitted / SECRET_NAME).is_file():
            for notebook in submitted.glob("[!.]*.ipynb"):
                if notebook.stem != self._context.id:
                    write_whole(folder / f"{notebook.stem}.html", page)


@dataclass(frozen=True)
class Published:
    """What a command has to tell the instructor."""

    context: AssignmentContext
    grades: list[StudentGrade]
    warnings: list[str]
    #: The grades that are not what they were after the last run.
    changes: list[MarkChange]
    #: Of `grade`: how many submissions it marked, and the files that belong to nobody.
    marked: int = 0
    strays: Sequence[str] = ()

    def not_final(self, course_dir: Path, holds: Container[str] = HOLDS) -> list[str]:
        """A line for each thing that holds grades back: whose they are, and what to do."""
        name, lines = self.context.id, []
        confirm = command_line("confirm", name, "--course", course_dir)
        for hold, (what, advice) in HOLDS.items():
            if held := [grade for grade in self.grades if grade.hold == hold and hold in holds]:
                remedy = advice.format(confirm=confirm, assignment=name)
                lines.append(f"  {what}: {listed(held)}. {remedy}")
        return lines

    def lateness(self) -> list[str]:
        """A line on the whole class, by which a mistyped due date shows before marks go out."""
        if not (late := [each for each in self.grades if each.score != each.score_before_late]):
            return []
        longest = days(max(each.days_late for each in late))
        line = f"Late, and so marked down: {len(late)}, by up to {longest}."
        if wiped_out := sum(each.score == 0 for each in late):
            line += f" That leaves {wiped_out} with 0: check the due date."
        return [line]


def publish(
    context: AssignmentContext,
    db: Database,
    grades: list[StudentGrade],
    warnings: Sequence[str],
    cause: str,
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
    return Published(context, grades, warnings, [each for each in changes if each.has_moved])


def _changes_in(
    grades: Sequence[StudentGrade], history: Sequence[MarkChange], cause: str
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
