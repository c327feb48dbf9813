"""What a person can mark in an assignment, a cell of a student's work at a time."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from cardclass.assignment import check_cell_id
from cardclass_grader.grading.identifying import roster_of
from cardclass_grader.grading.register import Register
from cardclass_grader.grading.scoring import Scorer
from cardclass_grader.model.standing import Standing
from cardclass_grader.store.coursework import Coursework
from cardclass_grader.store.digests import digest
from cardclass_grader.store.gradebook import Grade, Gradebook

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
    #: The reasons for a look.
    reasons: str
    #: Made up for each sheet that is written, and so the same in its copies. Format 1 has none.
    sheet: str = ""

    def __str__(self) -> str:
        return "-".join([f"k{FORMAT}", *vars(self).values()])

    @classmethod
    def read(cls, text: str) -> "Key | None":
        found = _KEY.fullmatch(text)
        return cls(*found.groups("")[1:]) if found and int(found[1]) <= FORMAT else None


@dataclass(frozen=True)
class Item:
    assignment_id: str
    standing: Standing
    #: The others in the student's group.
    partners: list[str]
    cell: str
    title: str
    #: None for a written question.
    step: str | None
    grade: Grade
    #: Where a comment on it is kept. None for a step that has no answer cell of its own.
    comment_cell: str | None
    comment: str

    @property
    def key(self) -> Key:
        standing, grade = self.standing, self.grade
        return Key(
            digest([self.assignment_id, standing.student, self.cell])[:12],
            digest([standing.grounds.work, grade.auto, grade.max_score])[:8],
            mark_digest(grade.manual),
            comment_digest(self.comment),
            digest(standing.reasons)[:8],
        )


def items_of(work: Coursework, gradebook: Gradebook) -> Iterator[Item]:
    register, scorer = Register(work, gradebook, roster_of(work)), Scorer(work.assignment)
    steps = {check_cell_id(step.id): step.id for step in work.assignment.steps}
    for student in register.students:
        if entry := gradebook.entry(student):
            standing, partners = register.standing(student), register.partners(student)
            for cell, grade in entry.grades.items():
                beside = f"answer-{steps[cell]}" if cell in steps else cell
                yield Item(
                    work.id,
                    standing,
                    partners,
                    cell,
                    scorer.title(cell),
                    steps.get(cell),
                    grade,
                    beside if gradebook.takes_comment(beside) else None,
                    entry.comments.get(beside, ""),
                )


def mark_digest(mark: float | None) -> str:
    return digest([None if mark is None else f"{mark:g}"])[:8]


def comment_digest(comment: str) -> str:
    """The same after a spreadsheet has changed the line ends."""
    return digest(["".join(filter(str.isprintable, word)) for word in comment.split()])[:8]
