"""Where a student stands in one assignment: what sheets, reports and exports are made from."""

from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Literal

from cardclass.assignment import check_cell_id
from cardclass.results import Report
from cardclass_grader.model.changes import Grounds

Status = Literal["graded", "review", "unreadable", "missing", "excused"]


@dataclass
class CellMark:
    """The gradebook's marks for one graded cell: a step's checks, or a written question."""

    cell: str
    title: str
    #: With what was entered by hand. None for a written answer that nobody has marked yet.
    score: float | None
    max_score: float
    by_hand: bool = False


@dataclass
class Standing:
    student: str
    status: Status
    max_score: float
    name: str = ""
    #: The marks before and after the late penalty. None, not 0, when unreadable or missing.
    score_before_late: float | None = None
    score: float | None = None
    submitted: datetime | None = None
    days_late: int = 0
    #: What was repaired, stopped or flagged, a sentence each. They are for the instructor.
    notes: list[str] = field(default_factory=list)
    #: Those of the notes that the student is told too.
    feedback_notes: list[str] = field(default_factory=list)
    cells: list[CellMark] = field(default_factory=list)
    #: The instructor's comments from Formgrader, as (the cell's title, the comment).
    comments: list[tuple[str, str]] = field(default_factory=list)
    #: Whether a written answer that is worth points still waits for its mark.
    needs_hand_marking: bool = False
    #: Whether marking by hand was begun, where every step needs it, and not finished.
    is_partly_marked: bool = False
    #: Those of the notes that ask for a look.
    reasons: list[str] = field(default_factory=list)
    #: Whether a person has looked at work that earned nothing, and let that stand.
    is_seen: bool = False
    #: Whether a roster or an LMS's sheet has the student.
    is_listed: bool = False
    #: None when unreadable or missing, and for work that only nbgrader itself has graded.
    report: Report | None = None
    #: The other ids by which an LMS knows the student, such as {"canvas": "4021"}.
    lms_ids: dict[str, str] = field(default_factory=dict)
    #: By system, its name for the student's upload, under which it takes the feedback back.
    uploads: dict[str, str] = field(default_factory=dict)
    #: The file that was marked.
    file: Path | None = None
    grounds: Grounds = field(default_factory=Grounds, repr=False)

    @property
    def needs_look(self) -> bool:
        # Work that passes no check is more often the wrong file than the student's best.
        has_nothing = not (self.score_before_late or self.is_seen)
        is_open = self.status == "review" or has_nothing or self.is_partly_marked
        return is_open and self.status != "excused"

    @property
    def withheld(self) -> dict[str, float]:
        """By cell, what a veto takes from each step that nobody has marked by hand."""
        if not (self.report and self.report.vetoed):
            return {}
        by_hand = {mark.cell for mark in self.cells if mark.by_hand}
        earned = {check_cell_id(step): self.report.earned(step) for step in self.report.steps}
        return {cell: points for cell, points in earned.items() if points and cell not in by_hand}

    def tell(self, *notes: str) -> None:
        """Add notes for the student and the instructor alike."""
        self.notes += notes
        self.feedback_notes += notes
