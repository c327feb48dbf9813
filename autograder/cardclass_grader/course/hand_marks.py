"""Remembers what people have entered in the gradebook, and for which work.

So a mark is stale while other work counts, and is as it was once that download is undone. It also
goes with its work to another student, and is missed in an older copy of the gradebook.
"""

from collections.abc import Iterator

from cardclass_grader.course.database import Database
from cardclass_grader.course.files import digest
from cardclass_grader.course.gradebook import CellGrade, GradebookEntry
from cardclass_grader.course.records import Memory, Owner, Review

_COMMENT, _EXTRA = "comment on ", "extra credit in "
_LOST = "The gradebook is an older copy, without the {}. Import or enter it again, or confirm."


def remember(
    db: Database, student: str, owner: Owner, entry: GradebookEntry, memory: Memory
) -> set[str]:
    """Bring `memory` up to date. Returns the keys under which a person has entered something."""
    files, entered = _marked_files(db, owner), set()
    for cell, grade in entry.grades.items():
        marks, most = memory.get(cell, {}), float(owner.questions.get(cell, grade.max_score))
        work = digest([files, grade.auto, most])
        is_back = work in marks and work != list(marks)[-1] and grade.manual is None
        if is_back or (grade.is_stale and work in marks):
            marks[work] = marks.pop(work)
            db.gradebook.set_mark(student, cell, _points(marks[work]))
        elif not grade.is_stale and (marks or grade.manual is not None):
            if marks.pop(work, None) != grade.manual:
                entered.add(cell)
            memory[cell] = marks | {work: grade.manual}
    now, before = _entered(entry), _newest(memory)
    for key in now.keys() | before.keys():
        if key.startswith((_COMMENT, _EXTRA)) and now.get(key) != before.get(key):
            memory[key] = {files: now.get(key)}
            entered.add(key)
    return entered


def lost(entry: GradebookEntry, memory: Memory, reviews: list[Review]) -> Iterator[Review]:
    """The reviews, with one for each thing that an older gradebook lacks. `memory` forgets it."""
    held = _entered(entry)
    # This copy may be the one that has what the last one lacked.
    yield from (review for review in reviews if review.cell not in held)
    for key, value in _newest(memory).items():
        if value != held.get(key):
            is_mark = not key.startswith((_COMMENT, _EXTRA))
            if is_mark:
                del memory[key]
            else:
                memory[key] = {"": held.get(key)}
            if value is not None:
                what = f"mark of {value:g} that {key} had" if is_mark else key
                yield Review(_LOST.format(what), cell=key)


def take(db: Database, student: str, owner: Owner) -> GradebookEntry:
    """Remove and return what was entered for the student's present work, and not for earlier."""
    entry = db.gradebook.entry(student) or GradebookEntry()
    files, memory = _marked_files(db, owner), db.hand_marks.get(student) or {}
    grades = {cell: g for cell, g in entry.grades.items() if g.is_by_hand and not g.is_stale}
    comments = {
        cell: text
        for cell, text in entry.comments.items()
        if files in memory.get(_COMMENT + cell, [files])
    }
    for cell in grades:
        db.gradebook.clear_mark(student, cell)
    for cell in comments:
        db.gradebook.set_comment(student, cell, "")
    return GradebookEntry(grades, comments)


def recalled(db: Database, memory: Memory) -> GradebookEntry:
    """What was entered for a student whom nbgrader has since removed from the gradebook."""
    newest = _newest(memory)
    grades = {
        cell: CellGrade(most, None, _points(newest.get(cell)), _points(newest.get(_EXTRA + cell)))
        for cell, most in db.gradebook.points.items()
    }
    texts = {key.removeprefix(_COMMENT): each for key, each in newest.items()}
    return GradebookEntry(grades, {c: t for c, t in texts.items() if t and isinstance(t, str)})


def give(
    db: Database, student: str, entry: GradebookEntry, memory: Memory, is_partner: bool
) -> None:
    """Give a student the `entry` and `memory` of another, whose work they have.

    Where both have a mark, a person confirms it. But a partner's own has always counted for them.
    """
    own = db.gradebook.entry(student) or GradebookEntry()
    grades = {cell: grade for cell, grade in entry.grades.items() if grade.is_by_hand}
    comments = entry.comments
    if is_partner:
        grades = {cell: grade for cell, grade in grades.items() if cell not in own.by_hand}
        comments = {cell: text for cell, text in comments.items() if cell not in own.comments}
    db.gradebook.add_by_hand(student, GradebookEntry(grades, comments))
    kept = db.hand_marks.get(student) or {}
    for cell in grades:
        kept.pop(cell, None)
        if cell in memory and cell not in own.by_hand:
            kept[cell] = memory[cell]
    db.hand_marks.write({student: kept})


def _marked_files(db: Database, owner: Owner) -> str:
    """The digest of the work that a marker sees, which is the old one until the new is marked."""
    result = db.result(owner.result)
    return result.files if result else owner.files


def _entered(entry: GradebookEntry) -> dict[str, float | str]:
    found: dict[str, float | str] = {_COMMENT + c: text for c, text in entry.comments.items()}
    for cell, grade in entry.grades.items():
        if grade.manual is not None:
            found[cell] = grade.manual
        if grade.extra_credit:
            found[_EXTRA + cell] = grade.extra_credit
    return found


def _newest(memory: Memory) -> dict[str, float | str | None]:
    return {key: list(values.values())[-1] for key, values in memory.items()}


def _points(value: float | str | None) -> float | None:
    return None if isinstance(value, str) else value
