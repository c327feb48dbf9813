"""When work turns out to be another student's, what was entered by hand goes with it."""

from collections.abc import Mapping

from cardclass_grader.course import hand_marks
from cardclass_grader.course.database import Database
from cardclass_grader.course.records import Identity, Owner
from cardclass_grader.submissions.attempts import Selection


def reassign(db: Database, before: Mapping[str, Owner], selection: Selection) -> list[str]:
    """Returns what to tell the instructor. Marks for work that nobody has now stay in place."""
    memories, said = db.hand_marks.read(), []
    # All leave before any arrives, since one's id may become the next one's.
    entries = {student: db.gradebook.entry(student) for student in selection.leaving}
    db.forget_students(entries)
    for student, entry in entries.items():
        db.owners.write({student: Owner(Identity(), is_placed=False)})
        db.set_reviews(student, [])
        if entry and student not in selection.new_owners and (entry.by_hand or entry.comments):
            db.gradebook.save_scores(student, None, {}, ())
        elif entry:
            db.gradebook.remove(student)
            db.hand_marks.write({student: None})
    for student in selection.new_owners.keys() - selection.leaving:
        entries[student] = hand_marks.take(db, student, before[student])

    for student, new_owner in selection.new_owners.items():
        said.append(f"The work that was filed as {student} is {new_owner}'s.")
        if owner := selection.owners.get(new_owner):
            owner.former_ids = [*owner.former_ids, *before[student].former_ids, student]
        if entry := entries[student]:
            had = before[new_owner].attempt if new_owner in before else None
            is_partner = had == before[student].attempt
            hand_marks.give(db, new_owner, entry, memories.get(student, {}), is_partner)
    return said
