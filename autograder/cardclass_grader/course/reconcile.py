"""Opens the database, and takes note of what Formgrader has written without telling us.

The gradebook owns the marks by hand. The database remembers what work each was given for, so that
a mark is stale while other work counts, and is as it was once that download is undone.
"""

import sqlite3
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


#: For one cell: by a digest of the work and its points, the mark that it had. The newest is last.
_Given = dict[str, float | None]


@contextmanager
def open_database(course: Course, assignment_id: str, create: bool = False) -> Iterator[Database]:
    """It is up to date with the gradebook."""
    with open_connection(course, create) as connection:
        db = Database(connection, assignment_id)
        with db.transaction():
            # Only cardclass writes this sheet, so an earlier database has had the assignment.
            if not db.assignments.get(assignment_id) and course.grade_sheet(assignment_id).exists():
                db.set_state(older="database")
            db.set_state(is_plain=is_plain(course, assignment_id))
            db = db.of(assignment_id)
            reconcile(db)
        yield db


@contextmanager
def open_connection(course: Course, create: bool = False) -> Iterator[sqlite3.Connection]:
    if not (create or course.database.exists() or migration.is_needed(course)):
        raise CardclassError(
            f"{course.database} is missing, so whose work is whose and how late it was are not "
            "known. Nothing was written. Put it back, or run `cardclass grade` on the downloads."
        )
    with connect(course) as connection:
        migration.migrate(course, connection)
        yield connection


def reconcile(db: Database, only: Collection[str] = ()) -> None:
    """The caller makes the transaction. `only` names the students, unless it is for all."""
    older, plain, owners = db.state().older, db.state().is_plain, db.owners.read()
    reviews, given = db.reviews.read(), db.hand_marks.read()
    for student in (not older and only) or {*db.gradebook.students(), *owners}:
        entry, own = db.gradebook.entry(student), reviews.get(student, [])
        marks = given.setdefault(student, {})
        if older == "database":
            own = [*own, Review(DATABASE_LOST)]
        elif older == "gradebook":
            own = [*own, *_lost_marks(db, student, entry, marks)]
            entry = db.gradebook.entry(student)
        elif entry:
            own = _follow_the_flag(entry, own)
        if plain and student in owners and owners[student].result != owners[student].files:
            entry = _follow_the_work(db, student, owners[student], entry)
        if entry and student in owners and (marks or entry.is_by_hand):
            entered = _note_marks(db, student, owners[student], entry, marks)
            own = [review for review in own if review.cell not in entered]
        if older and student in owners:
            db.owners.write({student: replace(owners[student], is_saved=False)})
        if older or own != reviews.get(student, []):
            db.set_reviews(student, own)
    db.hand_marks.write(given)
    if older == "gradebook" and db.state().due:
        db.gradebook.set_due(db.state().due)
    db.set_state(older="")


def resolved(reviews: list[Review]) -> list[Review]:
    now = datetime.now(UTC)
    return [replace(review, resolved=review.resolved or now) for review in reviews]


def _follow_the_flag(entry: GradebookEntry, reviews: list[Review]) -> list[Review]:
    """Formgrader's flag is up while a review is open, so a person can do either by the flag."""
    if not entry.flagged:
        return resolved(reviews)
    return reviews if any(not each.resolved for each in reviews) else [*reviews, Review(FLAGGED)]


def _follow_the_work(
    db: Database, student: str, owner: Owner, entry: GradebookEntry | None
) -> GradebookEntry | None:
    """nbgrader marks a plain assignment when it likes, so new files make the old marks stale."""
    for cell, grade in entry.grades.items() if entry and owner.result else ():
        if grade.manual is not None:
            db.gradebook.set_mark(student, cell, grade.manual, stale=True)
    db.owners.write({student: replace(owner, result=owner.files)})
    return db.gradebook.entry(student)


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


def _lost_marks(
    db: Database, student: str, entry: GradebookEntry | None, given: dict[str, _Given]
) -> Iterator[Review]:
    """An older gradebook lacks some marks, and may hold others that were given for older work."""
    held = {cell: grade.manual for cell, grade in (entry.grades if entry else {}).items()}
    for cell, mark in held.items():
        if mark is not None:
            db.gradebook.set_mark(student, cell, mark, stale=True)
    for cell, marks in list(given.items()):
        if (mark := list(marks.values())[-1]) != held.get(cell):
            del given[cell]
            if mark is not None:
                lost = (
                    f"The gradebook is an older copy, without the mark of {mark:g} that {cell} had."
                )
                yield Review(f"{lost} Import or enter it again, or confirm.", cell=cell)
