"""What a row of a marking sheet is about, and the key by which it is found again."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from cardclass.assignment import Assignment, check_cell_id
from cardclass_grader.course.files import digest
from cardclass_grader.course.gradebook import CellGrade, Gradebook
from cardclass_grader.course.student_grade import StudentGrade, title_of

FORMAT = 2
_KEY = re.compile(r"k(\d+)" + r"-([0-9a-f]+)" * 5 + r"(?:-([0-9a-f]+))?")


@dataclass(frozen=True)
class Key:
    """Digests of what a row was written for. It is no number or date, so Excel leaves it be."""

    #: The assignment, the student and the cell.
    place: str
    #: The files, the automatic mark and the maximum.
    work: str
    mark: str
    comment: str
    #: The reasons for a review.
    reasons: str
    #: Made up for each sheet that is written, and so the same in its copies. Format 1 has none.
    sheet: str = ""

    def __str__(self) -> str:
        return "-".join([f"k{FORMAT}", *vars(self).values()])

    @classmethod
    def read(cls, text: str) -> "Key":
        """One that is damaged, or of a newer format, has no `place`."""
        found = _KEY.fullmatch(text)
        return cls(*found.groups("")[1:]) if found and int(found[1]) <= FORMAT else cls(*[""] * 5)


@dataclass(frozen=True)
class Item:
    """What one row of a sheet is about."""

    assignment_id: str
    grade: StudentGrade
    cell: str
    title: str
    #: None for a written question.
    step: str | None
    #: Where a comment on it is kept. None for a step that has no answer cell of its own.
    comment_cell: str | None

    @property
    def marks(self) -> CellGrade:
        return self.grade.entry.grades[self.cell]

    @property
    def comment(self) -> str:
        return self.grade.entry.comments.get(self.comment_cell or "", "")

    def place_under(self, student: str) -> str:
        return digest([self.assignment_id, student, self.cell])[:12]

    @cached_property
    def key(self) -> Key:
        return Key(
            self.place_under(self.grade.student),
            digest([self.grade.grounds.work, self.marks.auto, self.marks.max_score])[:8],
            mark_digest(self.marks.manual),
            comment_digest(self.comment),
            digest(self.grade.reasons)[:8],
        )


def items_of(
    grades: Iterable[StudentGrade], assignment: Assignment, gradebook: Gradebook
) -> Iterator[Item]:
    steps = {check_cell_id(step.id): step.id for step in assignment.steps}
    for grade in grades:
        for cell in grade.entry.grades:
            beside = f"answer-{steps[cell]}" if cell in steps else cell
            comment_cell = beside if gradebook.takes_comment(beside) else None
            title = title_of(cell, assignment)
            # In a plain assignment, a test cell is as a step.
            step = steps.get(cell) if steps or comment_cell else cell
            yield Item(assignment.id, grade, cell, title, step, comment_cell)


def mark_digest(mark: float | None) -> str:
    return digest([None if mark is None else f"{mark:g}"])[:8]


def comment_digest(comment: str) -> str:
    """The same after a spreadsheet has changed the line ends."""
    return digest(["".join(filter(str.isprintable, word)) for word in comment.split()])[:8]
