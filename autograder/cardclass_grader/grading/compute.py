"""The one function that computes a grade. It reads no file, and changes nothing."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from cardclass.assignment import Assignment, check_cell_id
from cardclass.results import Report
from cardclass_grader.course.gradebook import CellGrade, GradebookEntry
from cardclass_grader.course.records import NO_POINTS, SCORES_LESS, Review, StoredResult
from cardclass_grader.course.student_grade import StudentGrade, title_of
from cardclass_grader.grading.lateness import LatePolicy, Timing, lateness

NO_WORK = "Nothing was handed in."
NEWER_WORK = "The work or the checks have changed since it was marked. Run `cardclass grade`."
EXCUSED = "Excused from this assignment."
STALE_HAND_MARK = (
    "A mark by hand is older than the work, its checks or its points. Confirm or change it."
)
PARTLY_MARKED = "It is marked by hand in part, and has no score until every step is."
PARTLY_RESTORED = "Only some steps are marked by hand, and the others still earn nothing."
READ_BY_HAND = "The checks could not read it, so it was marked by hand."


@dataclass(frozen=True)
class MarkedWork:
    """The attempt that counts for a student, with what the checks and people have made of it."""

    result: StoredResult
    entry: GradebookEntry
    folder: Path = Path()
    origin: str = ""
    timing: Timing = field(default_factory=Timing)
    #: The entries of the others in the student's group.
    partners: Sequence[GradebookEntry] = ()
    reviews: Sequence[Review] = ()
    #: For the student; for the instructor alone; and what a person should confirm.
    notes: Sequence[str] = ()
    private_notes: Sequence[str] = ()
    doubts: Sequence[str] = ()
    #: The report on work that this one replaced, with nothing to show their order.
    replaced: Report | None = None
    #: What each cell is worth to this student, unless the report says.
    points: Mapping[str, float] = field(default_factory=dict)
    #: False if the files or the course's checks are no longer those of the result.
    is_current: bool = True


def compute_grade(
    student: StudentGrade,
    work: MarkedWork | None,
    assignment: Assignment,
    policy: LatePolicy,
    excusal: str = "",
) -> StudentGrade:
    """`student` says only who it is. `excusal` says why they are excused, if they are."""
    grade = replace(student, notes=list(student.notes), feedback_notes=[])
    grade.due = policy.extension or policy.due
    grade.grounds = replace(student.grounds, excused=bool(excusal))
    if work:
        grade.entry = _as_reported(work, assignment)
        counted, late = _shared(grade.entry, work.partners), lateness(work.timing, policy)
        _add_marks(grade, work, counted, assignment)
        if grade.score_before_late is not None:
            penalty = min(policy.penalty(late.days, grade.max_score), grade.score_before_late)
            grade.days_late, grade.score = late.days, round(grade.score_before_late - penalty, 6)
        is_at_stake = policy.rules.penalty_per_day and grade.score is not None
        _add_reasons(grade, work, assignment, late.doubt if is_at_stake else "")
        grade.tell(*(grade.report.notes if grade.report else []), *work.notes)
        grade.notes += work.private_notes
        if grade.score is not None and grade.score != grade.score_before_late:
            is_capped = policy.rules.penalty_per_day * late.days > policy.rules.most_penalty
            most = ", which is the most that lateness costs" if is_capped else ""
            grade.tell(f"{late.note}: {penalty:g} point{'s' * (penalty != 1)} off{most}.")
        elif grade.score is not None and late.note:
            grade.notes.append(f"{late.note}.")
        grade.grounds = replace(
            grade.grounds,
            work=work.result.files,
            origin=work.origin,
            automatic=round(sum(each.auto or 0 for each in counted.grades.values()), 6),
            max_score=grade.max_score,
            by_hand=counted.by_hand,
            days_late=grade.days_late,
            penalty_per_day=round(policy.penalty(grade.days_late, 100) / (grade.days_late or 1), 6),
        )
    if excusal:
        grade.status, grade.needs_hand_marking = "excused", False
        grade.notes.insert(0, f"{EXCUSED} {excusal}")
        grade.feedback_notes.insert(0, EXCUSED)
    return grade


def _add_marks(
    grade: StudentGrade, work: MarkedWork, entry: GradebookEntry, assignment: Assignment
) -> None:
    """Unreadable work is left without a score until a person has marked all of its steps."""
    result, cells = work.result, entry.grades
    steps = {check_cell_id(step.id) for step in assignment.steps}
    grade.status, grade.version = "unreadable", result.version
    grade.file, grade.submitted = work.folder / result.file, work.timing.submitted
    grade.max_score = round(sum(each.max_score for each in cells.values()), 6)
    grade.comments = [(title_of(cell, assignment), text) for cell, text in entry.comments.items()]
    unmarked = {cell for cell, each in cells.items() if each.score is None and each.max_score}
    if result.unreadable:
        if not entry.by_hand or unmarked & steps:
            grade.tell(result.unreadable)
            grade.is_partly_marked = any(each.score for each in cells.values())
            grade.notes += [PARTLY_MARKED] if entry.by_hand else []
            return
        grade.notes.append(result.unreadable)  # Its advice to hand in again is outdated.
        grade.tell(READ_BY_HAND)
    grade.report, grade.needs_hand_marking = result.report, bool(unmarked)
    grade.cells = {c: g for c, g in cells.items() if g.max_score or g.score or c not in steps}
    grade.score_before_late = round(sum(each.score or 0 for each in cells.values()), 6)
    if grade.withheld and any(entry.by_hand.get(step) for step in steps):
        grade.is_partly_marked = True
        grade.notes.append(PARTLY_RESTORED)


def _as_reported(work: MarkedWork, assignment: Assignment) -> GradebookEntry:
    """The report decides a step's score and its maximum, whatever a later kit makes that worth."""
    grades, report = dict(work.entry.grades), work.result.report
    for cell in work.points.keys() & grades.keys():
        grades[cell] = replace(grades[cell], max_score=float(work.points[cell]))
    for step in assignment.steps:
        if (cell := check_cell_id(step.id)) in grades:
            auto = float(report.score(step.id)) if report else None
            most = float(report.max_score(step.id)) if report else grades[cell].max_score
            grades[cell] = replace(grades[cell], auto=auto, max_score=most)
    return replace(work.entry, grades=grades)


def _shared(entry: GradebookEntry, partners: Sequence[GradebookEntry]) -> GradebookEntry:
    """What was entered by hand for one member of a group holds for those who have nothing there."""
    for other in partners:
        grades = {
            cell: replace(other.grades[cell], auto=own.auto, max_score=own.max_score)
            for cell, own in entry.grades.items()
            if cell in other.grades and other.grades[cell].is_by_hand and not own.is_by_hand
        }
        comments = other.comments | entry.comments
        entry = replace(entry, grades=entry.grades | grades, comments=comments)
    return entry


def _add_reasons(
    grade: StudentGrade, work: MarkedWork, assignment: Assignment, late_doubt: str
) -> None:
    """A doubt that a person has resolved stays a note, for as long as the work is the same."""
    report, files = grade.report, work.result.files
    doubts = [*(report.flags if report else []), *work.doubts, *filter(None, [late_doubt])]
    if report and work.replaced and report.score() < work.replaced.score():
        doubts.append(SCORES_LESS.format(work.replaced.score()))
    resolved = {each.reason for each in work.reviews if each.resolved and each.files == files}
    others = [each.reason for each in work.reviews if not (each.resolved or each.files)]
    others += _about_hand_marks(grade.cells, assignment)
    others += [] if work.is_current else [NEWER_WORK]
    grade.doubts = [each for each in doubts if each not in resolved]
    grade.reasons = list(dict.fromkeys([*grade.doubts, *others]))
    grade.notes += dict.fromkeys([*grade.reasons, *doubts])
    grade.feedback_notes += _about_the_work(report) if report else []
    # Work that passes no check is more often the wrong file than the student's best.
    steps = [each for cell, each in grade.cells.items() if cell.startswith("check-") or not report]
    is_given = grade.score_before_late == 0 and any(each.is_by_hand for each in steps)
    grade.is_unseen_zero = not (grade.score or is_given or NO_POINTS in resolved)
    if grade.score is not None:
        grade.status = "review" if grade.reasons or grade.is_partly_marked else "graded"


def _about_hand_marks(cells: Mapping[str, CellGrade], assignment: Assignment) -> Iterator[str]:
    is_stale = False
    for cell, each in cells.items():
        if each.manual is not None and 0 < each.max_score < each.manual:
            yield (
                f"{title_of(cell, assignment)} has a mark by hand of {each.manual:g}, which counts "
                f"as its maximum of {each.max_score:g}. Confirm or change it."
            )
        elif each.is_stale and each.max_score:
            is_stale = True
    if is_stale:
        yield STALE_HAND_MARK


def _about_the_work(report: Report) -> list[str]:
    """The flags, without those that tell the instructor what is wrong with a check."""
    faults = [each.finding.fault for each in report.results if each.finding and each.finding.fault]
    return [flag for flag in report.flags if not any(fault in flag for fault in faults)]
