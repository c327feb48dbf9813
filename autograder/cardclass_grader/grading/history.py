"""Whose grade has changed since the history last spoke of it, and why."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from cardclass_grader.course.records import Grounds, MarkChange
from cardclass_grader.course.student_grade import StudentGrade


def changes_in(
    grades: Sequence[StudentGrade], history: Sequence[MarkChange], cause: str = ""
) -> list[MarkChange]:
    """`cause` says why work has been replaced, where that is known."""
    last = {change.student: change for change in history}
    now = {each.student: (each.name, each.score, each.grounds) for each in grades}
    gone = {key: (each.name, None, Grounds()) for key, each in last.items() if key not in now}
    time, changes = datetime.now(UTC).isoformat(timespec="seconds"), []
    for student, (name, score, grounds) in (now | gone).items():
        then = last.get(student)
        before, rested_on = (then.after, then.grounds) if then else (None, Grounds())
        if (score, grounds) != (before, rested_on):
            why = "; ".join(_reasons(rested_on, grounds)) or "marked again"
            why = cause if cause and grounds.work != rested_on.work else why
            changes.append(MarkChange(time, student, name, before, score, why, grounds, not last))
    return changes


def _reasons(then: Grounds, now: Grounds) -> Iterator[str]:
    is_new_work = now.work != then.work
    if is_new_work and not now.work:
        yield "the work was removed, or is filed under another id"
        return
    if is_new_work:
        yield f"new work ({now.origin})" if now.origin else "new work"
    elif now.work and now.automatic != then.automatic:
        yield "the checks changed" if now.settings == then.settings else "the settings changed"
    elif now.work and now.max_score != then.max_score:
        yield f"the maximum went from {then.max_score:g} to {now.max_score:g}"
    if now.by_hand != then.by_hand:
        yield "a mark by hand"
    if now.days_late != then.days_late:
        cause = "" if is_new_work else "the settings or the LMS changed the "
        yield f"{cause}days late from {then.days_late} to {now.days_late}"
    elif now.days_late and now.penalty_per_day != then.penalty_per_day:
        yield "the settings changed the late penalty"
    if now.excused != then.excused:
        yield "excused" if now.excused else "no longer excused"
