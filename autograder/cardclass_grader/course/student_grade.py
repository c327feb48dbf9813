"""A student's grade in one assignment: what sheets, reports and uploads are made from."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Literal

from cardclass.assignment import Assignment, check_cell_id
from cardclass.results import Report
from cardclass_grader.course.gradebook import CellGrade, GradebookEntry
from cardclass_grader.course.names import name_and_id
from cardclass_grader.course.records import Grounds

Status = Literal["graded", "review", "unreadable", "ungraded", "missing", "excused"]
#: Why a grade is not final.
Hold = Literal["missing", "ungraded", "unreadable", "review", "zero", "unmarked"]


@dataclass
class StudentGrade:
    """Its repr has all that the student's feedback page shows, so a rerun can compare it."""

    student: str
    status: Status
    max_score: float
    name: str = ""
    #: The marks before and after the late penalty. None, not 0, when unreadable or missing.
    score_before_late: float | None = None
    score: float | None = None
    submitted: datetime | None = None
    days_late: int = 0
    #: With any extension.
    due: datetime | None = field(default=None, repr=False)
    #: What was repaired, stopped or flagged, a sentence each. They are for the instructor.
    notes: list[str] = field(default_factory=list, repr=False)
    #: Those of the notes that the student is told too.
    feedback_notes: list[str] = field(default_factory=list)
    #: The marks that count, with those entered for the student's group.
    cells: dict[str, CellGrade] = field(default_factory=dict)
    #: The instructor's comments, as (the cell's title, the comment).
    comments: list[tuple[str, str]] = field(default_factory=list)
    #: Whether a written answer that is worth points still waits for its mark.
    needs_hand_marking: bool = False
    #: Whether marking by hand was begun, where every step needs it, and not finished.
    is_partly_marked: bool = False
    #: All that asks for a review, and those of them that are doubts about the work itself.
    reasons: list[str] = field(default_factory=list, repr=False)
    doubts: list[str] = field(default_factory=list, repr=False)
    #: Whether it earns nothing, and nobody has let that stand yet.
    is_unseen_zero: bool = field(default=False, repr=False)
    report: Report | None = None
    #: The version of the kit that made the report.
    version: str = ""
    #: The other ids by which an LMS knows the student, such as {"canvas": "4021"}.
    lms_ids: dict[str, str] = field(default_factory=dict, repr=False)
    #: By system, its name for the student's upload, under which it takes the feedback back.
    uploads: dict[str, str] = field(default_factory=dict, repr=False)
    #: The others who have this work as a group.
    partners: list[str] = field(default_factory=list, repr=False)
    #: The file that was marked.
    file: Path | None = None
    #: The student's own entry, with the scores and maxima of the report.
    entry: GradebookEntry = field(default_factory=GradebookEntry, repr=False)
    grounds: Grounds = field(default_factory=Grounds, repr=False)

    @property
    def hold(self) -> Hold | None:
        """None if the grade is final."""
        if self.status == "excused":
            return None
        if self.status != "graded":
            return self.status
        if self.is_unseen_zero:
            return "zero"
        return "unmarked" if self.needs_hand_marking else None

    @property
    def needs_attention(self) -> bool:
        is_open = self.reasons or self.is_unseen_zero or self.is_partly_marked
        is_unmarked = self.status in ("missing", "ungraded", "unreadable") and not self.file
        return self.status != "excused" and bool(is_open or is_unmarked)

    @property
    def withheld(self) -> dict[str, float]:
        """By cell, what a veto takes from each step that nobody has marked by hand."""
        if not (self.report and self.report.vetoed):
            return {}
        by_hand = {cell for cell, mark in self.cells.items() if mark.is_by_hand}
        earned = {check_cell_id(step): self.report.earned(step) for step in self.report.steps}
        return {cell: points for cell, points in earned.items() if points and cell not in by_hand}

    def tell(self, *notes: str) -> None:
        """Add notes for the student and the instructor alike."""
        self.notes += notes
        self.feedback_notes += notes


def listed(grades: Iterable[StudentGrade]) -> str:
    names = "; ".join(name_and_id(each.name, each.student) for each in grades)
    return "".join(filter(str.isprintable, names))  # A name must not steer the terminal.


def title_of(cell: str, assignment: Assignment) -> str:
    for step in assignment.steps:
        if cell in (check_cell_id(step.id), f"answer-{step.id}"):
            return assignment.heading(step.id)
    return "Written question" if cell == "question" else cell
