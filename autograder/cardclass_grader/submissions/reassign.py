"""When work turns out to be another student's, what was entered by hand goes with it."""

from collections import defaultdict

from cardclass_grader.course import hand_marks
from cardclass_grader.course.database import Database
from cardclass_grader.course.records import Identity, Owner
from cardclass_grader.submissions.attempts import Selection
from cardclass_grader.submissions.ownership import Ownership


def reassign(db: Database, ownership: Ownership, selection: Selection) -> list[str]:
    """Returns what to tell the instructor. Marks for work that nobody has now stay in place."""
    before, said = ownership.owners, []
    holders = defaultdict(list)
    for student, person in selection.people.items():
        for attempt in ownership.attempts[person]:
            holders[attempt.key].append(student)
    # An attempt that was taken back goes with its sender's others, since it may come again.
    by_sender = {each.sender.chief_id: holders[key] for key, each in ownership.by_key.items()}
    for download in (each for each in db.downloads.read().values() if each.is_undone):
        for attempt in (each for each in download.attempts if each.key not in ownership.by_key):
            holders[attempt.key] = by_sender.get(attempt.sender.chief_id, [])
    staying = selection.owners.keys() & ownership.people.keys()
    # The others have no work any more, or their id is now somebody else's.
    leaving = [student for student in before if student not in staying]
    db.forget_students(leaving)
    for student in leaving:
        db.owners.write({student: Owner(Identity(), is_placed=False)})
        db.set_reviews(student, [])
        db.gradebook.remove(student)

    def holder_of(student: str, attempt: str) -> str:
        return student if student in holders[attempt] else next(iter(holders[attempt]), student)

    hand_marks.hand_over(db, holder_of, leaving)
    for student, owner in before.items():
        new_owner = holder_of(student, owner.attempt)
        if new_owner != student:
            if student in leaving:
                said.append(f"The work that was filed as {student} is {new_owner}'s.")
            known = selection.owners[new_owner]
            known.former_ids = [*known.former_ids, *owner.former_ids, student]
    return said
