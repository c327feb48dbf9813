"""The one way from work to grades, which every command takes: assign, mark, compute, publish."""

import os
from collections.abc import Callable, Collection, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from cardclass import catalog
from cardclass.errors import CardclassError
from cardclass.runtime.reading import Handin
from cardclass_grader.course.configuration import config_files
from cardclass_grader.course.context import AssignmentContext
from cardclass_grader.course.database import Database
from cardclass_grader.course.layout import Course, existing_course, open_course
from cardclass_grader.course.lock import changing
from cardclass_grader.course.notebooks import question_points, read_lesson
from cardclass_grader.course.reconcile import open_database, reconcile
from cardclass_grader.course.records import Owner
from cardclass_grader.course.student_grade import StudentGrade
from cardclass_grader.grading import preparing
from cardclass_grader.grading.feedback_files import FeedbackFiles
from cardclass_grader.grading.grades import Grades
from cardclass_grader.grading.marking import is_shown, results_for, save_results
from cardclass_grader.grading.publishing import Published, publish
from cardclass_grader.grading.trial import try_source
from cardclass_grader.submissions.sync import Submissions

#: Called with how many submissions are saved, and how many there are to mark.
Progress = Callable[[int, int], None]
#: Is shown each file that was marked, with what it holds if it could be read.
Reader = Callable[[AssignmentContext, Path | None, Handin | None], None]


class Pipeline:
    """One assignment of a course whose lock is held."""

    def __init__(self, context: AssignmentContext, db: Database, scratch: Path) -> None:
        self.context, self.db = context, db
        self.submissions = Submissions(context, db, scratch)
        self.warnings = self.submissions.warnings

    def update(self, force: bool = False, only: Collection[str] = ()) -> int:
        """Give each student the attempt that counts, and mark what is new. Returns how many are."""
        owners = self.to_mark(force, only)
        if owners:
            list(self.mark(owners, cores()))
        elif (source := self.context.notebook("source")).is_file():
            with self.db.transaction():
                self.db.gradebook.set_points(question_points(read_lesson(source)))
        return len(owners)

    def to_mark(self, force: bool = False, only: Collection[str] = ()) -> dict[str, Owner]:
        """Those who have other work or other checks than when they were last marked."""
        context, db = self.context, self.db
        self.submissions.assign()
        compared = Grades(context, db, self.submissions.roster).compared_files()
        owners = {
            student: owner
            for student, owner in db.owners.read().items()
            if context.folder("submitted", student).is_dir() and (student in only or not only)
        }
        if force:
            dropped = {owner.files for owner in owners.values()} | (set() if only else compared)
            with db.transaction():
                db.results.write(dict.fromkeys(map(context.result_key, dropped)))
                db.owners.write({s: replace(each, is_saved=False) for s, each in owners.items()})
            db.result.cache_clear()
        if unmarked := {files for files in compared if not db.result(context.result_key(files))}:
            list(save_results(context, db, results_for(context, db, unmarked, cores()), {}))
        return {
            s: each for s, each in owners.items() if force or not is_shown(context, db, s, each)
        }

    def mark(self, owners: dict[str, Owner], jobs: int) -> Iterator[tuple[str, Handin | None]]:
        context, db = self.context, self.db
        results = results_for(context, db, dict.fromkeys(o.files for o in owners.values()), jobs)
        with closing(results):
            yield from save_results(context, db, results, owners)
        self.warnings[:0] = try_source(context, db).warnings

    @contextmanager
    def grades(self) -> Iterator[Grades]:
        """One transaction, so that nobody in Formgrader gets between a look and a change."""
        with self.db.transaction():
            reconcile(self.db)
            yield Grades(self.context, self.db, self.submissions.roster)

    def compute(self) -> list[StudentGrade]:
        with self.grades() as grades:
            everyone = grades.everyone()
            grades.save(everyone)
        self.warnings += [each for each in grades.warnings if each not in self.warnings]
        return everyone

    def publish(self, cause: str = "") -> Published:
        return publish(self.context, self.db, self.compute(), self.warnings, cause)


@contextmanager
def open_pipeline(course: Course, assignment_id: str, create: bool = False) -> Iterator[Pipeline]:
    with changing(course) as scratch:
        context = AssignmentContext.load(course, assignment_id)
        with open_database(course, assignment_id, create) as db:
            yield Pipeline(context, db, scratch)


@contextmanager
def open_graded(course_dir: Path, assignment_id: str) -> Iterator[Pipeline]:
    """For the commands that come after `grade`."""
    with open_pipeline(existing_course(course_dir), assignment_id) as pipeline:
        if not pipeline.db.owners.read():
            raise CardclassError(
                f"Nothing is graded for {assignment_id} in {pipeline.context.course.root}. "
                f"Run `cardclass grade {assignment_id}` first."
            )
        yield pipeline


@dataclass(frozen=True)
class Graded(Published):
    course: Course
    #: How many submissions were marked in this run. The others had not changed.
    marked: int
    strays: list[str]


def grade(
    course_dir: Path,
    assignment_id: str,
    submissions: Path | None = None,
    *,
    jobs: int | None = None,
    force: bool = False,
    progress: Progress = lambda done, total: None,
    reader: Reader = lambda context, file, handin: None,
) -> Graded:
    course = open_course(course_dir)
    preparing.require_assignment(course, assignment_id)
    download = _download(course, assignment_id, submissions)
    with changing(course):
        is_new = not config_files(course.root) and not course.gradebook.exists()
        course = preparing.lay_out(
            course, [assignment_id, *(catalog.ASSIGNMENTS if is_new else ())]
        )
    with open_pipeline(course, assignment_id, create=True) as pipeline:
        context, db = pipeline.context, pipeline.db
        strays = pipeline.submissions.add(download) if download else []
        owners, feedback = pipeline.to_mark(force), FeedbackFiles(context)
        grades = Grades(context, db, pipeline.submissions.roster)
        progress(0, len(owners))
        for done, (student, handin) in enumerate(pipeline.mark(owners, jobs or cores()), start=1):
            # The feedback is written while the workers are busy, and the file is at hand.
            grades.owners[student].result = context.result_key(owners[student].files)
            feedback.write(each := grades.of(student), handin)
            reader(context, each.file, handin)
            progress(done, len(owners))
        _release_the_others(context)
        published = pipeline.publish()
    return Graded(**vars(published), course=course, marked=len(owners), strays=strays)


def _release_the_others(context: AssignmentContext) -> None:
    """A new course gets all the kit's assignments, also if its first run was cut off."""
    for name in catalog.ASSIGNMENTS:
        if not context.course.notebook("release", name).exists() and preparing.is_ours(
            context.course, name
        ):
            other = AssignmentContext.load(context.course, name)
            with open_database(context.course, name) as db:
                preparing.prepare(other, db)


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
