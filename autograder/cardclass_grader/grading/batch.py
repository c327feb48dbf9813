"""`cardclass grade`, from the download to the class report."""

import os
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from cardclass.errors import CardclassError
from cardclass.runtime.reading import Handin
from cardclass_grader.grading import preparing
from cardclass_grader.grading.filing import Filing
from cardclass_grader.grading.identifying import Roll, Rows, roster_of
from cardclass_grader.grading.publishing import Published, Publisher
from cardclass_grader.grading.sequence import grading
from cardclass_grader.model.changes import MarkChange
from cardclass_grader.model.standing import Standing
from cardclass_grader.store.coursework import Coursework
from cardclass_grader.store.digests import digest
from cardclass_grader.store.layout import Course, open_course
from cardclass_grader.store.lock import changing
from cardclass_grader.store.notebooks import question_points, read_lesson
from cardclass_grader.store.suites import full_suite

#: Called with how many submissions are saved, and how many there are to mark.
Progress = Callable[[int, int], None]
#: Is shown each file that was marked, with what it holds if it could be read.
Reader = Callable[[Coursework, Path, Handin | None], None]


@dataclass(frozen=True)
class Graded:
    course: Course
    standings: list[Standing]
    #: How many submissions were marked in this run. The others had not changed.
    marked: int
    warnings: list[str]
    strays: list[str]
    changes: list[MarkChange]


def grade(
    course_dir: Path,
    assignment_id: str,
    submissions: Path | None = None,
    *,
    jobs: int | None = None,
    force: bool = False,
    progress: Progress = lambda done, total: None,
    reader: Reader = lambda work, file, handin: None,
) -> Graded:
    course = open_course(course_dir)
    preparing.require_assignment(course, assignment_id)
    download = _download(course, assignment_id, submissions)
    with changing(course) as scratch:
        others = preparing.adopt(course, assignment_id)
        work = Coursework.load(course, assignment_id)
        roster = roster_of(work)  # A fault in it should not have to wait for the marking.
        filing = Filing(work, roster, scratch)
        if download:
            filing.take_in(download)
        filed = filing.finish()
        students = course.who_submitted(assignment_id)
        with grading(work, students, jobs or cores(), force) as run:
            progress(0, run.count)
            for other in others:
                suite = full_suite(other, course.root, work.settings)
                preparing.prepare(replace(work, suite=suite))
            publisher = Publisher(work, run.gradebook, roster)
            for done, marked in enumerate(run.saved, start=1):
                publisher.publish(marked.student, marked.handin)
                file = work.folder("submitted", marked.student) / marked.record.file
                reader(work, file, marked.handin)
                progress(done, run.count)
            published = publisher.finish([*run.warnings, *filed.warnings])
    return Graded(
        course, published.standings, run.count, published.warnings, filed.strays, published.changes
    )


def refresh(work: Coursework, sheet: tuple[Path, Rows] | None = None) -> Published:
    """Write the sheet, the report and the feedback again, with what was entered by hand since.

    `sheet` is the LMS's, with its rows. Where it shows whose work something is, the work is moved
    and marked there.
    """
    with changing(work.course) as scratch:
        with work.gradebook() as gradebook:
            if not gradebook.students():
                raise CardclassError(
                    f"Nothing is graded for {work.id} in {work.course.root}. "
                    f"Run `cardclass grade {work.id}` first."
                )
            if work.notebook("source").is_file():
                gradebook.set_points(question_points(read_lesson(work.notebook("source"))))
        roster = roster_of(work)
        filing = Filing(work, roster, scratch)
        if sheet:
            filing.ledger.sheet, filing.ledger.roster_then = list(sheet[1]), digest(roster)
            _require_fit(sheet[0], filing.roll())
        filed = filing.finish()
        if filed.written:
            with grading(work, filed.written, cores(), force=False) as run:
                deque(run.saved, maxlen=0)
        with work.gradebook() as gradebook:
            return Publisher(work, gradebook, roster).finish(filed.warnings)


def _require_fit(sheet: Path, roll: Roll) -> None:
    if roll.is_sheet_foreign:
        raise CardclassError(
            f"{sheet} does not have the download's participant numbers or groups, so it belongs "
            "to another assignment. Download this assignment's grading worksheet."
        )
    if not {*roll.in_sheet} & {*roll.attempts, *roll.owners.values()}:
        raise CardclassError(
            f"No student in {sheet} has the id or the name of one who was graded. "
            "Use this class's sheet; an anonymous download fits none."
        )


def _download(course: Course, assignment_id: str, submissions: Path | None) -> Path | None:
    """What there is to take in, or None if the work is in the course already."""
    submitted = course.submitted_root(assignment_id)
    if submissions is None or submissions.resolve() == submitted:
        if not course.who_submitted(assignment_id):
            raise CardclassError(
                f"{submitted} holds nothing for {assignment_id}. Name a folder or a zip of "
                "submissions, or run `nbgrader collect` first."
            )
        return None
    if not submissions.exists():
        raise CardclassError(f"{submissions} does not exist. Name a folder or zip of submissions.")
    if course.root.is_relative_to(submissions.resolve()):
        raise CardclassError(
            f"{submissions} holds the course itself. Put the submissions in a folder of their "
            "own, or name another folder with --course."
        )
    return submissions


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
