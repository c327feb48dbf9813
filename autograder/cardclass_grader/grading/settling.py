"""What a person does to settle a review, alike in Formgrader and in a marking sheet."""

from collections.abc import Iterable

from cardclass_grader.model.standing import Standing
from cardclass_grader.store.hand_marks import HandMarks
from cardclass_grader.store.records import Records


def mark_seen(hand: HandMarks, records: Records, students: Iterable[str]) -> None:
    """End the look, whether a flag, an old mark by hand or a score of 0 asked for it."""
    for student in students:
        hand.set_flag(student, False)
        hand.resolve(student)
        records.save_seen(student)


def restore_points(hand: HandMarks, standing: Standing) -> None:
    """Give by hand what a veto withholds."""
    for cell, points in standing.withheld.items():
        hand.set_mark(standing.student, cell, points)
