"""`cardclass grade`, from the download to the class report."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from cardclass.errors import CardclassError
from cardclass_grader.grading import preparing
from cardclass_grader.grading.intake import take_in
from cardclass_grader.grading.publishing import Publisher
from cardclass_grader.grading.register import roster_of
from cardclass_grader.grading.sequence import grading
from cardclass_grader.model.standing import Standing
from cardclass_grader.store.coursework import Coursework
from cardclass_grader.store.layout import Course, open_course
from cardclass_grader.store.lock import changing
from cardclass_grader.store.suites import full_suite

#: Called with how many submissions are saved, and how many there are to mark.
Progress = Callable[[int, int], None]


@dataclass(frozen=True)
class Graded:
    course: Course
    standings: list[Standing]
    #: How many submissions were marked in this run. The others had not changed.
    marked: int
    warnings: list[str]
    strays: list[str]


def grade(
    course_dir: Path,
    assignment_id: str,
    submissions: Path | None = None,
    *,
    jobs: int | None = None,
    force: bool = False,
    progress: Progress = lambda done, total: None,
) -> Graded:
    course = open_course(course_dir)
    preparing.require_assignment(course, assignment_id)
    download = _download(course, assignment_id, submissions)
    with changing(course) as scratch:
        others = preparing.adopt(course, assignment_id)
        work = Coursework.load(course, assignment_id)
        roster = roster_of(work)  # A fault in it should not have to wait for the marking.
        warnings = take_in(work, download, scratch) if download else []
        students = course.who_submitted(assignment_id)
        with grading(work, students, jobs or _cores(), force) as run:
            progress(0, run.count)
            for other in others:
                suite = full_suite(other, course.root, work.settings)
                preparing.prepare(replace(work, suite=suite))
            publisher = Publisher(work, run.gradebook, roster)
            for done, marked in enumerate(run.saved, start=1):
                publisher.publish(marked.student, marked.handin)
                progress(done, run.count)
            standings, warnings = publisher.finish([*run.warnings, *warnings])
    return Graded(course, standings, run.count, warnings, work.records.strays() if download else [])


def refresh(work: Coursework) -> list[Standing]:
    """Write the sheet, the report and the feedback again, with what was entered by hand since."""
    with changing(work.course), work.gradebook() as gradebook:
        if not gradebook.students():
            raise CardclassError(
                f"Nothing is graded for {work.id} in {work.course.root}. "
                f"Run `cardclass grade {work.id}` first."
            )
        standings, _ = Publisher(work, gradebook, roster_of(work)).finish()
    return standings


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


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
