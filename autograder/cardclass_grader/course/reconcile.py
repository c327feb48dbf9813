"""Opens the database, and takes note of what Formgrader has written without telling us."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime

from cardclass.errors import CardclassError
from cardclass_grader.course import hand_marks, migration
from cardclass_grader.course.connection import connect
from cardclass_grader.course.context import is_plain
from cardclass_grader.course.database import Database
from cardclass_grader.course.gradebook import GradebookEntry
from cardclass_grader.course.layout import Course
from cardclass_grader.course.records import AssignmentState, Owner, Review

FLAGGED = "Flagged in Formgrader."
DATABASE_LOST = (
    "cardclass.db was missing, or older than the gradebook, so lateness and excusals may be lost. "
    "Put the newest copy back, or grade the downloads again. Then confirm."
)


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
    if not (state.older or only):
        _keep_for_groups(db, owners)
    if state.is_plain and (state.points != gradebook.points or state.older == "gradebook"):
        _outdate_plain(db, owners, state)
    reviews, memories = db.reviews.read(), db.hand_marks.read()
    for student in only if only and not state.older else {*gradebook.students(), *owners}:
        entry, owner, own = gradebook.entry(student), owners.get(student), reviews.get(student, [])
        memory = memories.setdefault(student, {})
        if state.older == "database":
            own = [*own, Review(DATABASE_LOST)]
        elif state.older == "gradebook":
            own = list(hand_marks.lost(entry or GradebookEntry(), memory, own))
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
        if entry and owner and (memory or entry.by_hand or entry.comments):
            entered = hand_marks.remember(db, student, owner, entry, memory)
            own = [review for review in own if review.cell not in entered]
        if state.older and owner:
            db.owners.write({student: replace(owner, is_saved=False)})
        if state.older or own != reviews.get(student, []):
            db.set_reviews(student, own)
    db.hand_marks.write(memories)
    if state.older == "gradebook" and state.due:
        gradebook.set_due(state.due)
    db.set_state(older="")


def resolved(reviews: list[Review]) -> list[Review]:
    now = datetime.now(UTC)
    return [replace(review, resolved=review.resolved or now) for review in reviews]


def _outdate_plain(db: Database, owners: dict[str, Owner], state: AssignmentState) -> None:
    """nbgrader keeps its scores when points change, and does not know an older gradebook."""
    points = db.gradebook.points
    changed = [cell for cell in points if state.points.get(cell, points[cell]) != points[cell]]
    for student, owner in owners.items():
        db.gradebook.make_stale(student, changed)
        grades = (db.gradebook.entry(student) or GradebookEntry()).grades
        is_odd = any(g.auto not in (None, 0, points[c]) for c, g in grades.items() if c in changed)
        owner.is_outdated |= is_odd or state.older == "gradebook"
    db.owners.write(owners)
    db.set_state(points=points)


def _keep_for_groups(db: Database, owners: dict[str, Owner]) -> None:
    """A group's marks are entered under one member, and must outlast that member's removal."""
    heirs = {}
    for student in db.hand_marks.names():
        if student in owners and not db.gradebook.entry(student):
            sharing = (s for s, each in owners.items() if each.attempt == owners[student].attempt)
            if partner := next(filter(db.gradebook.entry, sharing), None):
                heirs[student] = partner
    if heirs:
        hand_marks.hand_over(db, lambda student, attempt: heirs.get(student, student))
