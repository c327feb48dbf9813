"""What one student's gradebook entry comes to: the marks that count, and whether to trust them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from cardclass.assignment import Assignment, check_cell_id
from cardclass_grader.model.standing import CellMark, Standing
from cardclass_grader.store.gradebook import GradebookEntry
from cardclass_grader.store.records import Record

STALE_HAND_MARK = (
    "A mark by hand is older than the work, its checks or its points. Confirm or change it."
)
PARTLY_MARKED = "It is marked by hand in part, and has no score until every step is."
PARTLY_RESTORED = "Only some steps are marked by hand, and the others still earn nothing."
READ_BY_HAND = "The checks could not read it, so it was marked by hand."


class Scorer:
    def __init__(self, assignment: Assignment) -> None:
        self._steps = {check_cell_id(s.id): assignment.heading(s.id) for s in assignment.steps}

    def title(self, cell: str) -> str:
        if cell == "question":
            return "Written question"
        return self._steps.get(cell.replace("answer-", "check-", 1), cell)

    def add_marks(self, standing: Standing, entry: GradebookEntry, record: Record | None) -> None:
        """Unreadable work is left without a score until a person has marked all of its steps."""
        standing.submitted = entry.submitted
        standing.comments = [(self.title(cell), text) for cell, text in entry.comments.items()]
        unmarked = {cell for cell, g in entry.grades.items() if g.score is None and g.max_score}
        if record and record.unreadable:
            if not entry.is_by_hand or unmarked & self._steps.keys():
                standing.tell(record.unreadable)
                standing.is_partly_marked = any(grade.score for grade in entry.grades.values())
                standing.notes += [PARTLY_MARKED] if entry.is_by_hand else []
                return
            standing.notes.append(record.unreadable)  # Its advice to hand in again is outdated.
            standing.tell(READ_BY_HAND)
        standing.report = record.report if record else None
        standing.cells = [
            CellMark(cell, self.title(cell), grade.score, grade.max_score, grade.is_by_hand)
            for cell, grade in entry.grades.items()
            if grade.max_score or grade.score or cell not in self._steps
        ]
        standing.score_before_late = round(sum(cell.score or 0 for cell in standing.cells), 6)
        standing.needs_hand_marking = bool(unmarked)
        steps = (mark for mark in standing.cells if mark.cell in self._steps)
        if standing.withheld and any(mark.by_hand and mark.score for mark in steps):
            standing.is_partly_marked = True
            standing.notes.append(PARTLY_RESTORED)

    def doubts(self, entry: GradebookEntry) -> Iterator[str]:
        by_hand = {c: g for c, g in entry.grades.items() if g.manual is not None and g.max_score}
        above = [cell for cell, grade in by_hand.items() if (grade.manual or 0) > grade.max_score]
        for cell in above:
            grade = by_hand[cell]
            yield (
                f"{self.title(cell)} has a mark by hand of {grade.manual:g}, which counts as its "
                f"maximum of {grade.max_score:g}. Confirm or change it."
            )
        if any(grade.unresolved for cell, grade in by_hand.items() if cell not in above):
            yield STALE_HAND_MARK


def shared(entry: GradebookEntry, partners: Sequence[GradebookEntry]) -> GradebookEntry:
    """What was entered by hand for one member of a group holds for those who have nothing there."""
    for other in partners:
        grades = {
            cell: replace(other.grades[cell], auto=own.auto)
            for cell, own in entry.grades.items()
            if cell in other.grades and other.grades[cell].is_by_hand and not own.is_by_hand
        }
        comments = other.comments | entry.comments
        entry = replace(entry, grades=entry.grades | grades, comments=comments)
    return entry
