"""The one way from work to grades, which every command takes: assign, mark, compute, publish."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

from cardclass import catalog
from cardclass.errors import CardclassError
from cardclass.runtime.submission import Submission
from cardclass_grader.course.configuration import config_files
from cardclass_grader.course.context import AssignmentContext, is_plain
from cardclass_grader.course.database import Database
from cardclass_grader.course.layout import Course, existing_course, open_course
from cardclass_grader.course.lock import changing
from cardclass_grader.course.reconcile import open_database, reconcile
from cardclass_grader.course.records import Owner
from cardclass_grader.course.settings import SETTINGS_FILE
from cardclass_grader.course.student_grade import StudentGrade
from cardclass_grader.grading import prepare
from cardclass_grader.grading.autograde import is_shown, results_for, save_results
from cardclass_grader.grading.grades import Grades
from cardclass_grader.grading.publish import FeedbackFiles, Published, publish
from cardclass_grader.grading.validate_solution import Validation, try_source
from cardclass_grader.submissions.sync import Submissions

#: Called with how many submissions are saved, and how many there are to mark.
Progress = Callable[[int, int], None]
#: Is shown each file that was marked, with what it holds if it could be read.
Reader = Callable[[AssignmentContext, Path | None, Submission | None], None]


class Pipeline:
    """One assignment of a course whose lock is held."""

    def __init__(self, context: AssignmentContext, db: Database, scratch: Path) -> None:
        self.context, self.db = context, db
        self.submissions = Submissions(context, db, scratch)
        self.warnings = self.submissions.warnings

    def update(self, force: bool = False, only: str = "") -> int:
        """Give each student the attempt that counts, and mark what is new. Returns how many are."""
        grades, students = self.to_mark(force, only)
        if students:
            list(self.mark(grades, students, cores()))
        elif not self.context.is_plain:
            with self.db.transaction():
                self.db.gradebook.set_points(self.context.questions)
        return len(students)

    def to_mark(self, force: bool = False, only: str = "") -> tuple[Grades, list[str]]:
        """The class, and those whose work or checks are not what they were last marked with."""
        context, db = self.context, self.db
        before = Grades(context, db, self.submissions.roster)
        if not context.is_plain:
            prepare.set_points(context)
            if force:
                self._drop_results(only)
            self._mark_compared(before)
        self.submissions.assign(before.ownership, lambda person: before.policy_of(person).best())
        with self.grades() as grades:
            grades.follow_cohorts()
        return grades, [
            student
            for student, owner in grades.owners.items()
            if only in ("", student)
            and not context.is_plain
            and context.folder("submitted", student).is_dir()
            and not is_shown(grades.context_of(student), db, student, owner)
        ]

    def mark(
        self, grades: Grades, students: list[str], jobs: int
    ) -> Iterator[tuple[str, Submission | None]]:
        """Yields each student as soon as their result is saved, with what their file holds."""
        by_cohort: dict[str, dict[str, Owner]] = defaultdict(dict)
        for student in students:
            by_cohort[grades.context_of(student).cohort][student] = grades.owners[student]
        for cohort, owners in by_cohort.items():
            yield from self._mark(cohort, [owner.files for owner in owners.values()], owners, jobs)
        if not self.context.is_plain:
            self.warnings[:0] = self._prepare().warnings

    def _mark(
        self, cohort: str, files: list[str], owners: dict[str, Owner], jobs: int
    ) -> Iterator[tuple[str, Submission | None]]:
        context = self.context.cohorts.get(cohort, self.context)
        results = results_for(context, self.db, dict.fromkeys(files), jobs, self._prepare)
        with closing(results):
            yield from save_results(context, self.db, results, owners)

    def _prepare(self) -> Validation:
        validation = try_source(self.context, self.db)
        prepare.release(self.context, self.db)
        return validation

    def _mark_compared(self, grades: Grades) -> None:
        """Attempts whose results are needed in order to select one."""
        unmarked = defaultdict(list)
        for policy in map(grades.policy_of, grades.ownership.attempts):
            for attempt in policy.compared():
                if not self.db.result(policy.context.result_key(attempt.files)):
                    unmarked[policy.context.cohort].append(attempt.files)
        for cohort, files in unmarked.items():
            list(self._mark(cohort, files, {}, cores()))

    def _drop_results(self, only: str) -> None:
        """So that the work is marked again. Work whose folder was deleted keeps its result."""
        db, owners = self.db, self.db.owners.read()
        deleted = {s for s in owners if not self.context.folder("submitted", s).is_dir()}
        again = {s: owners[s] for s in owners if s not in deleted and only in ("", s)}
        keys = {owner.result for owner in again.values()} if only else {*db.results.names()}
        with db.transaction():
            db.results.write(dict.fromkeys(keys - {owners[each].result for each in deleted}))
            db.owners.write({s: replace(owner, is_saved=False) for s, owner in again.items()})
        db.result.cache_clear()

    @contextmanager
    def grades(self) -> Iterator[Grades]:
        """One transaction, so that Formgrader cannot write between our reading and our writing."""
        with self.db.transaction():
            reconcile(self.db)
            yield Grades(self.context, self.db, self.submissions.roster)

    def compute(self) -> list[StudentGrade]:
        with self.grades() as grades:
            everyone = grades.everyone()
            grades.save(everyone)
        self.warnings += [
            each for each in dict.fromkeys(grades.warnings()) if each not in self.warnings
        ]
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
    """The pipeline for a command that comes after `grade`. It refuses an ungraded assignment."""
    with open_pipeline(existing_course(course_dir), assignment_id) as pipeline:
        if not has_work(pipeline.context.course, pipeline.db, assignment_id):
            raise CardclassError(
                f"Nothing is graded for {assignment_id} in {pipeline.context.course.root}. "
                f"Run `cardclass grade {assignment_id}` first."
            )
        yield pipeline


def has_work(course: Course, db: Database, assignment_id: str) -> bool:
    """Work on a plain assignment may have come by nbgrader's commands alone."""
    if db.of(assignment_id).owners.names():
        return True
    return is_plain(course, assignment_id) and bool(course.who_submitted(assignment_id))


def grade(
    course_dir: Path,
    assignment_id: str,
    submissions: Path | None = None,
    *,
    jobs: int | None = None,
    force: bool = False,
    progress: Progress = lambda done, total: None,
    reader: Reader = lambda context, file, submission: None,
) -> Published:
    """What `cardclass grade` does. The course is made if it is new."""
    course = open_course(course_dir)
    _refuse_wrong_folder(course)
    prepare.require_assignment(course, assignment_id)
    download = _download(course, assignment_id, submissions)
    with changing(course):
        is_new = not config_files(course.root) and not course.gradebook.exists()
        course = prepare.lay_out(course, [assignment_id, *(catalog.ASSIGNMENTS if is_new else ())])
    with open_pipeline(course, assignment_id, create=True) as pipeline:
        context = pipeline.context
        strays = pipeline.submissions.add(download) if download else []
        (grades, students), feedback = pipeline.to_mark(force), FeedbackFiles(context)
        progress(0, len(students))
        marked = pipeline.mark(grades, students, jobs or cores())
        for done, (student, submission) in enumerate(marked, start=1):
            # The feedback is written while the workers are busy, and the file is at hand.
            feedback.write(each := grades.of(student), submission)
            reader(context, each.file, submission)
            progress(done, len(students))
        _release_the_others(context)
        return replace(pipeline.publish(), marked=len(students), strays=strays)


def _refuse_wrong_folder(course: Course) -> None:
    """A second course, beside the one that is meant, would lack its due dates and its roster."""
    if not (config_files(course.root) or (course.root / SETTINGS_FILE).exists()):
        for near in (*course.root.parents, *course.root.glob("*/")):
            if os.path.isfile(near / SETTINGS_FILE):  # noqa: PTH113 - it may be closed to us
                raise CardclassError(
                    f"{course.root} is not a course, but {near} is. Name that with --course. "
                    "If you do want a course here, make it with `cardclass init` first."
                )


def _release_the_others(context: AssignmentContext) -> None:
    """A new course gets all the kit's assignments, also if its first run was cut off."""
    course = context.course
    for name in catalog.ASSIGNMENTS:
        if not course.notebook("release", name).exists() and prepare.is_ours(course, name):
            with open_database(course, name) as db:
                prepare.prepare(AssignmentContext.load(course, name), db)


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
