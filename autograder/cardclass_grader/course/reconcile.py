"""Takes note of what has happened to the gradebook, where Formgrader writes without telling us.

The gradebook owns the marks by hand. The database remembers what work each was given for, so that
a mark is stale while other work counts, and sound again once that download is undone.
"""

from dataclasses import replace
from datetime import UTC, datetime

from cardclass_grader.course.database import Database
from cardclass_grader.course.files import digest
from cardclass_grader.course.gradebook import GradebookEntry
from cardclass_grader.course.records import Owner, Review

FLAGGED = "Flagged in Formgrader."
DATABASE_LOST = (
    "cardclass.db was missing, or older than the gradebook, so lateness and excusals may be lost. "
    "Put the newest copy back, or grade the downloads again. Then confirm."
)


def reconcile(db: Database) -> None:
    """The caller makes the transaction."""
    state, owners = db.state(), db.owners.read()
    reviews, given = db.reviews.read(), db.hand_marks.read()
    older = state.older if state else ""
    for student in {*db.gradebook.students(), *(owners if older else ())}:
        entry, own = db.gradebook.entry(student), reviews.get(student, [])
        if older == "database":
            own = [*own, Review(DATABASE_LOST)]
        elif older == "gradebook":
            own = [*own, *_lost_marks(db, student, entry, given.get(student, {}))]
            entry = db.gradebook.entry(student)
        elif entry:
            own = _follow_the_flag(entry, own)
        if older and (student in owners or entry):
            db.gradebook.set_flag(student, any(not review.resolved for review in own))
        if older and student in owners:
            db.owners.write({student: replace(owners[student], is_saved=False)})
        if entry and student in owners:
            before = given.get(student, {})
            after = _note_marks(db, student, owners[student], entry, before)
            db.hand_marks.write({student: after})
            entered = {cell for cell in after if after[cell] != before.get(cell)}
            if ended := [review for review in own if review.cell in entered and not older]:
                own = [review for review in own if review not in ended]
                db.gradebook.set_flag(student, any(not review.resolved for review in own))
        if own != reviews.get(student, []):
            db.reviews.write({student: own})
    if state and older:
        if older == "gradebook" and state.due:
            db.gradebook.set_due(state.due)
        db.save_state(replace(state, older=""))


def resolved(reviews: list[Review]) -> list[Review]:
    now = datetime.now(UTC)
    return [replace(review, resolved=review.resolved or now) for review in reviews]


def _follow_the_flag(entry: GradebookEntry, reviews: list[Review]) -> list[Review]:
    """Formgrader's flag is up while a review is open, so a person can do either by the flag."""
    if not entry.flagged:
        return resolved(reviews)
    return reviews if any(not each.resolved for each in reviews) else [*reviews, Review(FLAGGED)]


def _note_marks(
    db: Database,
    student: str,
    owner: Owner,
    entry: GradebookEntry,
    given: dict[str, tuple[float, str]],
) -> dict[str, tuple[float, str]]:
    """By cell, each mark by hand, with a digest of what it was given for."""
    result = db.result(owner.result) if entry.is_by_hand else None
    files, marks = result.files if result else owner.files, {}
    for cell, grade in entry.grades.items():
        if grade.manual is not None:
            now = grade.manual, digest([files, grade.auto, grade.max_score])
            mark, given_for = given.get(cell, (None, ""))
            marks[cell] = now
            if grade.is_stale and (mark, given_for) != now:
                marks[cell] = grade.manual, given_for if mark == grade.manual else ""
            elif grade.is_stale:
                db.gradebook.set_mark(student, cell, grade.manual)
    return marks


def _lost_marks(
    db: Database, student: str, entry: GradebookEntry | None, given: dict[str, tuple[float, str]]
) -> list[Review]:
    """An older gradebook lacks some marks, and may hold others that were given for older work."""
    marks = {cell: grade.manual for cell, grade in (entry.grades if entry else {}).items()}
    for cell, mark in marks.items():
        if mark is not None:
            db.gradebook.set_mark(student, cell, mark, stale=True)
    return [
        Review(
            f"The gradebook is an older copy, without the mark of {mark:g} that {cell} had. "
            "Import or enter it again, or confirm.",
            cell=cell,
        )
        for cell, (mark, _) in given.items()
        if marks.get(cell) != mark
    ]
