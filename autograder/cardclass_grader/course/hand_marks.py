"""Remembers what people have entered in the gradebook, and for which work.

So a mark is stale while other work counts, and is as it was once that download is undone. It also
goes with its work to another student, and is missed in an older copy of the gradebook.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import replace

from cardclass_grader.course.database import Database
from cardclass_grader.course.files import digest
from cardclass_grader.course.gradebook import GradebookEntry
from cardclass_grader.course.records import Attempt, Entered, Memory, Owner, Review

_COMMENT, _EXTRA = "comment on ", "extra credit in "
_LOST = "The gradebook is an older copy, without the {}. Import or enter it again, or confirm."
_TWICE = "Two submissions that are now this student's had other marks for {}. Confirm or change it."


def remember(
    db: Database, student: str, owner: Owner, entry: GradebookEntry, memory: Memory
) -> set[str]:
    """Bring `memory` up to date, and put back what the present work once had.

    Returns the keys under which a person has entered something.
    """
    # A marker sees the old work until the new is marked.
    result, held, changed = db.result(owner.result), _held(entry), set()
    files = result.files if result else owner.files
    points = owner.questions | (result.points if result else {})
    for key in held.keys() | memory.keys():
        work, is_stale, value, newest = files, False, held.get(key), _newest(memory, key)
        if grade := entry.grades.get(key):
            most = float(points.get(key, grade.max_score))
            work, is_stale = digest([files, grade.auto, most]), grade.is_stale
        values = memory.setdefault(key, [])
        now = next((each for each in _live(values)[::-1] if each.work == work), None)
        is_confirmed = grade and value is not None and not is_stale and now is not newest
        if is_confirmed or value != (newest and newest.value):
            now = Entered(value, owner.attempt, "" if is_stale else work)
            values[:] = [each for each in values if each.is_dormant or each.work != now.work]
            changed |= set() if is_stale else {key}
        elif now and (is_stale or now is not newest):
            values.remove(now)
            _show(db, student, key, now.value)
        else:
            continue
        values.append(now)
    return changed


def doubts(
    db: Database, students: Iterable[str], files: str, attempts: Mapping[str, Attempt]
) -> Iterator[str]:
    """The gradebook can call a mark stale, but not extra credit or a comment.

    A comment on the student's earlier work stands. Work that was taken back may be another's.
    """
    for memory in filter(None, map(db.hand_marks.get, students)):
        for key in memory:
            if (newest := _newest(memory, key)) and newest.value and newest.work != files:
                is_gone = newest.attempt not in attempts or attempts[newest.attempt].withdrawn
                if key.startswith(_EXTRA) or (key.startswith(_COMMENT) and is_gone):
                    yield f"The {key} was given for other work. Confirm or change it."


def lost(entry: GradebookEntry, memory: Memory, reviews: list[Review]) -> Iterator[Review]:
    """The reviews, with one for each thing that an older gradebook lacks. `memory` forgets it."""
    held = _held(entry)
    # This copy may be the one that has what the last one lacked.
    yield from (review for review in reviews if review.cell not in held)
    for key in memory:
        if (newest := _newest(memory, key)) and newest.value != held.get(key):
            memory[key] = [Entered(held.get(key), newest.attempt, "")]
            if newest.value is not None:
                is_mark = not key.startswith((_COMMENT, _EXTRA))
                what = f"mark of {newest.value:g} that {key} had" if is_mark else key
                yield Review(_LOST.format(what), cell=key)


def hand_over(
    db: Database, holder_of: Callable[[str, str], str], cleared: Collection[str] = ()
) -> None:
    """Move what was entered to those who now have its attempt, and make the gradebook show it.

    `holder_of` takes a student and an attempt's key, and returns that student if it is to stay.
    Those in `cleared` have lost their entries in the gradebook.
    """
    before, moving, twice = db.hand_marks.read(), [], set()
    after: dict[str, Memory] = defaultdict(lambda: defaultdict(list))
    # All leave before any arrives, since one's id may become the next one's.
    for student, memory in before.items():
        for key, each in ((key, each) for key, values in memory.items() for each in values):
            holder = holder_of(student, each.attempt)
            if holder == student or each.is_dormant:
                after[student][key].append(replace(each, is_dormant=holder != student))
            else:
                moving.append((student, holder, key, each))
    stayed = {(s, key): _newest(memory, key) for s, memory in after.items() for key in memory}
    for student, holder, key, each in reversed(moving):
        values = after[holder][key]
        own = next((other for other in _live(values) if other.work == each.work), None)
        if own is None or own.value is None:
            values[:] = [each, *(other for other in values if other is not own)]
        elif each.value not in (None, own.value):
            after[student][key].insert(0, replace(each, is_dormant=True))
        own = stayed.get((holder, key))
        if own and own.attempt != each.attempt and len({own.value, each.value} - {None}) == 2:
            twice.add((holder, key))
    for student, memory in ((each, after[each]) for each in before.keys() | after.keys()):
        old = {} if student in cleared else before.get(student, {})
        for key in old.keys() | memory.keys():
            if _live(old.get(key, [])) != _live(memory[key]):
                _show_newest(db, student, key, memory)
        db.hand_marks.write({student: {key: each for key, each in memory.items() if each}})
    for student, key in sorted(each for each in twice if each[1] in db.gradebook.points):
        review = Review(_TWICE.format(key), cell=key)
        db.set_reviews(student, [*(db.reviews.get(student) or []), review])


def _show_newest(db: Database, student: str, key: str, memory: Memory) -> None:
    """A mark is stale, until `remember` finds that it is for the present work."""
    value = newest.value if (newest := _newest(memory, key)) else None
    if value is not None and not db.gradebook.entry(student):
        db.gradebook.save_scores(student, None, {}, ())
    _show(db, student, key, value)
    db.gradebook.make_stale(student, {key} & db.gradebook.points.keys())


def _show(db: Database, student: str, key: str, value: float | str | None) -> None:
    gradebook, cell = db.gradebook, key.removeprefix(_COMMENT).removeprefix(_EXTRA)
    if isinstance(value, str) or key.startswith(_COMMENT):
        if gradebook.takes_comment(cell):
            gradebook.set_comment(student, cell, str(value or ""))
    elif cell in gradebook.points:
        (gradebook.set_mark if key == cell else gradebook.set_extra_credit)(student, cell, value)


def _held(entry: GradebookEntry) -> dict[str, float | str]:
    found: dict[str, float | str] = {_COMMENT + c: text for c, text in entry.comments.items()}
    for cell, grade in entry.grades.items():
        if grade.manual is not None:
            found[cell] = grade.manual
        if grade.extra_credit:
            found[_EXTRA + cell] = grade.extra_credit
    return found


def _live(values: list[Entered]) -> list[Entered]:
    return [each for each in values if not each.is_dormant]


def _newest(memory: Memory, key: str) -> Entered | None:
    return next(reversed(_live(memory.get(key, []))), None)
