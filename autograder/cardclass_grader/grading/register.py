"""Where each student stands: the gradebook, with the stored reports, the roster and lateness."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from cardclass.assignment import check_cell_id
from cardclass_grader.lms.roster import Roster, apply_roster, read_roster
from cardclass_grader.model.lateness import charge_late
from cardclass_grader.model.standing import CellMark, Standing
from cardclass_grader.store.coursework import Coursework
from cardclass_grader.store.digests import digest_files
from cardclass_grader.store.gradebook import Grade, Gradebook, GradebookEntry
from cardclass_grader.store.layout import handed_in, read_timestamp
from cardclass_grader.store.records import Record

NOT_GRADED = "Handed in, but not graded yet. Run `cardclass grade`."
NEWER_WORK = "The submission has changed since it was marked. Run `cardclass grade`."
FLAGGED = "Flagged in Formgrader."
STALE_HAND_MARK = "A mark by hand is older than the work or its checks; confirm it in Formgrader."


def standings(work: Coursework) -> list[Standing]:
    """Everyone who handed the assignment in or is on the roster, in the order of their ids."""
    with work.gradebook() as gradebook:
        register = Register(work, gradebook, roster_of(work))
        return [register.standing(student) for student in register.students]


def roster_of(work: Coursework) -> Roster | None:
    return read_roster(work.rules.roster) if work.rules.roster else None


class Register:
    """The class, from which a student's standing can be had as soon as their work is marked."""

    def __init__(self, work: Coursework, gradebook: Gradebook, roster: Roster | None) -> None:
        self._work, self._gradebook = work, gradebook
        self._max_score = round(sum(gradebook.points.values()), 6)

        present = sorted({*gradebook.students(), *work.course.who_submitted(work.id)})
        self._receipts = {student: self._work.records.receipt(student) for student in present}
        # Matching with the roster needs the whole class, but none of its marks.
        people = [
            Standing(student, "graded", self._max_score, receipt.name, lms_ids=receipt.lms_ids)
            for student, receipt in self._receipts.items()
        ]
        if roster:
            people = apply_roster(people, roster, self._max_score)
        self._people = {person.student: person for person in people}
        self.students = list(self._people)

    def standing(self, student: str) -> Standing:
        person = self._people[student]
        if student not in self._receipts:
            return person
        standing = replace(person, name=person.name or self._gradebook.name_of(student), notes=[])
        entry = self._gradebook.entry(student)
        if entry is None:
            return replace(standing, status="missing", notes=[NOT_GRADED])
        record = self._work.records.record(student)
        receipt = self._receipts[student]
        notes = receipt.notes if record is None or record.files == receipt.files else []
        if record and not record.explains(entry):
            record = None

        submitted = self._work.notebook("submitted", student)
        standing.file = submitted.parent / record.file if record else submitted
        self._add_marks(standing, entry, record)
        standing.notes += [*notes, *person.notes]
        charge_late(standing, self._work.rules, receipt.late_flag)
        return standing

    def _add_marks(self, standing: Standing, entry: GradebookEntry, record: Record | None) -> None:
        standing.submitted = entry.submitted
        standing.comments = [(self._title(cell), text) for cell, text in entry.comments.items()]
        unmarked = [g for g in entry.grades.values() if g.score is None and g.max_score > 0]
        if record and record.unreadable:
            standing.notes.append(record.unreadable)
            # Such work has a score only once a person has marked all of it.
            if unmarked or all(grade.manual is None for grade in entry.grades.values()):
                standing.status = "unreadable"
                return
            standing.notes.append("It was marked by hand.")
        standing.report = record.report if record else None
        standing.cells = [
            CellMark(cell, self._title(cell), grade.score, grade.max_score, _by_hand(grade))
            for cell, grade in entry.grades.items()
            if grade.max_score or _by_hand(grade) or cell not in self._step_titles
        ]
        standing.score_before_late = round(sum(cell.score or 0 for cell in standing.cells), 6)
        standing.needs_hand_marking = bool(unmarked)

        flags = record.flags if record else []
        doubts = list(self._doubts(standing.student, entry, record))
        if entry.flagged or doubts:
            standing.status = "review"
        standing.notes += [*flags, *doubts, *(standing.report.notes if standing.report else [])]

    def _doubts(self, student: str, entry: GradebookEntry, record: Record | None) -> Iterator[str]:
        if entry.flagged and not (record and record.flags):
            yield FLAGGED
        if any(grade.manual is not None and grade.unresolved for grade in entry.grades.values()):
            yield STALE_HAND_MARK
        folder = self._work.folder("submitted", student)
        if not folder.is_dir():
            return
        other_files = record and record.files != digest_files(handed_in(folder))
        if other_files or read_timestamp(folder) != entry.submitted:
            yield NEWER_WORK

    @cached_property
    def _step_titles(self) -> dict[str, str]:
        steps = self._work.assignment.steps
        return {check_cell_id(step.id): self._work.assignment.heading(step.id) for step in steps}

    def _title(self, cell: str) -> str:
        if cell == "question":
            return "Written question"
        return self._step_titles.get(cell.replace("answer-", "check-", 1), cell)


def _by_hand(grade: Grade) -> bool:
    return grade.manual is not None or bool(grade.extra_credit)
