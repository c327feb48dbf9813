"""Opens the database, and takes note of what Formgrader has written without telling us.

The gradebook owns the marks by hand. The database remembers what work each was given for, so that
a mark is stale while other work counts, and is as it was once that download is undone.
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime

from cardclass.errors import CardclassError
from cardclass_grader.course import migration
from cardclass_grader.course.connection import connect
from cardclass_grader.course.context import is_plain
from cardclass_grader.course.database import Database
from cardclass_grader.course.files import digest
from cardclass_grader.course.gradebook import GradebookEntry
from cardclass_grader.course.layout import Course
from cardclass_grader.course.records import Owner, Review

FLAGGED = "Flagged in Formgrader."
DATABASE_LOST = (
    "cardclass.db was missing, or older than the gradebook, so lateness and excusals may be lost. "
    "Put the newest copy back, or grade the downloads again. Then confirm."
)
_MARK_LOST = (
    "The gradebook is an older copy, without the mark of {mark:g} that {cell} had. "
    "Import or enter it again, or confirm."
)

#: For one cell: by a digest of the work and its points, the mark that it had. The newest is last.
_Given = dict[str, float | None]


@contextmanager
def open_database(course: Course, assignment_id: str, create: bool = False) -> Iterator[Database]:
    """One assignment's part of the database, up to date with the gradebook."""
    with open_connection(course, create) as whole:
        db = whole.of(assignment_id)
        with db.transaction():
            # Only cardclass writes this sheet, so an earlier database has had the assignment.
            if not db.assignments.get(assignment_id) and course.grade_sheet(assignment_id).exists():
                db.set_state(older="database")
            db.set_state(is_plain=is_plain(course, assignment_id))
            db = whole.of(assignment_id)  # Which notebooks count depends on `is_plain`.
            reconcile(db)
        yield db


@contextmanager
def open_connection(course: Course, create: bool = False) -> Iterator[Database]:
    """The database as it is, for no assignment in particular."""
    if not (create or course.database.exists() or migration.is_needed(course)):
        raise CardclassError(
            f"{course.database} is missing, so whose work is whose and how late it was are not "
            "known. Nothing was written. Put it back, or run `cardclass grade` on the downloads."
        )
    with connect(course) as connection:
        db = Database(connection)
        if migration.is_needed(course):
            migration.migrate(course, db)
        yield db


def reconcile(db: Database, only: Collection[str] = ()) -> None:
    """Note what has changed in the gradebook, for all or `only` some, inside a transaction."""
    state, owners, gradebook = db.state(), db.owners.read(), db.gradebook
    reviews, given = db.reviews.read(), db.hand_marks.read()
    for student in only if only and not state.older else {*gradebook.students(), *owners}:
        entry, owner, own = gradebook.entry(student), owners.get(student), reviews.get(student, [])
        marks = given.setdefault(student, {})
        if state.older == "database":
            own = [*own, Review(DATABASE_LOST)]
        elif state.older == "gradebook":
            own = [*own, *_lost_marks(entry or GradebookEntry(), marks)]
            # Those that it still has may have been given for older work.
            gradebook.make_stale(student, gradebook.points)
            entry = gradebook.entry(student)
        # Formgrader's flag is up while a review is open, so a person can do either by the flag.
        elif entry and not entry.flagged:
            own = resolved(own)
        elif entry and all(review.resolved for review in own):
            own = [*own, Review(FLAGGED)]
        # nbgrader marks a plain assignment when it likes, so new files make the old marks stale.
        if state.is_plain and owner and owner.result != owner.files:
            gradebook.make_stale(student, gradebook.points if owner.result else ())
            db.owners.write({student: replace(owner, result=owner.files)})
            entry = gradebook.entry(student)
        if entry and owner and (marks or entry.by_hand):
            entered = _note_marks(db, student, owner, entry, marks)
            own = [review for review in own if review.cell not in entered]
        if state.older and owner:
            db.owners.write({student: replace(owner, is_saved=False)})
        if state.older or own != reviews.get(student, []):
            db.set_reviews(student, own)
    db.hand_marks.write(given)
    if state.older == "gradebook" and state.due:
        gradebook.set_due(state.due)
    db.set_state(older="")


def resolved(reviews: list[Review]) -> list[Review]:
    now = datetime.now(UTC)
    return [replace(review, resolved=review.resolved or now) for review in reviews]


def _note_marks(
    db: Database, student: str, owner: Owner, entry: GradebookEntry, given: dict[str, _Given]
) -> set[str]:
    """Bring `given` up to date. Returns the cells in which a person has entered a mark."""
    result, entered = db.result(owner.result), set()
    for cell, grade in entry.grades.items():
        marks, most = given.get(cell, {}), float(owner.questions.get(cell, grade.max_score))
        work = digest([result.files if result else owner.files, grade.auto, most])
        is_back = work in marks and work != list(marks)[-1] and grade.manual is None
        if is_back or (grade.is_stale and work in marks):
            marks[work] = marks.pop(work)
            db.gradebook.set_mark(student, cell, marks[work])
        elif not grade.is_stale and (marks or grade.manual is not None):
            if marks.pop(work, None) != grade.manual:
                entered.add(cell)
            given[cell] = marks | {work: grade.manual}
    return entered


def _lost_marks(entry: GradebookEntry, given: dict[str, _Given]) -> Iterator[Review]:
    """A review for each mark that an older copy of the gradebook lacks. `given` forgets it."""
    held = {cell: grade.manual for cell, grade in entry.grades.items()}
    for cell, marks in list(given.items()):
        if (mark := list(marks.values())[-1]) != held.get(cell):
            del given[cell]
            if mark is not None:
                yield Review(_MARK_LOST.format(mark=mark, cell=cell), cell=cell)
