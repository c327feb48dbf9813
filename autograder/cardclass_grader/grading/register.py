"""Where each student stands: the gradebook, with the stored reports, the class and lateness."""

from collections import defaultdict
from dataclasses import replace

from cardclass.results import Report
from cardclass_grader.grading.adopting import placements_of
from cardclass_grader.grading.identifying import Roll, Rows, roster_of
from cardclass_grader.grading.scoring import Scorer, shared
from cardclass_grader.grading.timing import timing_of
from cardclass_grader.lms.names import safe_id, with_fingerprint
from cardclass_grader.model.changes import Grounds
from cardclass_grader.model.lateness import charge_late, is_excused
from cardclass_grader.model.standing import Standing
from cardclass_grader.model.students import Person
from cardclass_grader.store.coursework import Coursework
from cardclass_grader.store.digests import digest, digest_files
from cardclass_grader.store.gradebook import Gradebook, GradebookEntry
from cardclass_grader.store.layout import handed_in, read_timestamp
from cardclass_grader.store.ledger import Ledger
from cardclass_grader.store.records import Record

NO_WORK = "Nothing was handed in."
NOT_ON_ROSTER = "Not found on the roster."
NOT_GRADED = "Handed in, but not graded yet. Run `cardclass grade`."
NEWER_WORK = "The submission has changed since it was marked. Run `cardclass grade`."
FLAGGED = "Flagged in Formgrader."
EXCUSED = "Excused from this assignment."


def standings(work: Coursework) -> list[Standing]:
    """Everyone who handed the assignment in or is on the roster, in the order of their ids."""
    with work.gradebook() as gradebook:
        register = Register(work, gradebook, roster_of(work))
        return [register.standing(student) for student in register.students]


class Register:
    """The class, from which a student's standing can be had as soon as their work is marked."""

    def __init__(self, work: Coursework, gradebook: Gradebook, roster: Rows) -> None:
        self._work, self._gradebook = work, gradebook
        self._max_score = round(sum(gradebook.points.values()), 6)
        self._scorer, rules = Scorer(work.assignment), work.rules
        self._settings = digest(
            [work.settings.limits, sorted(rules.points.items()), sorted(rules.off)]
        )

        self._present = {*gradebook.students(), *work.course.who_submitted(work.id)}
        self._ledger = Ledger.load(work.records.folder)
        self._placements = placements_of(work, self._ledger, sorted(self._present))
        self._roll = Roll(work, roster, self._ledger, self._placements)
        self._listed = set(self._roll.listed)
        self._people: dict[str, Person] = {}
        self._sharing = defaultdict(list)
        for student in sorted(self._present):
            placement = self._placements[student]
            unknown = Person(placement.owner.name, placement.owner.ids)
            self._people[student] = self._roll.owners.get(student, unknown)
            if self._people[student] in self._roll.groups and placement.attempt:
                self._sharing[placement.attempt].append(student)
        self._add_absent()
        self.students = sorted(self._people)
        self.warnings = self._roll.warnings
        #: The digest of each student's doubts, where they are new.
        self._to_flag: dict[str, str] = {}

    def partners(self, student: str) -> list[str]:
        """The others who have this student's work as a group."""
        sharing = self._sharing.get(self._placements[student].attempt, ())
        return [each for each in sharing if each != student]

    def standing(self, student: str) -> Standing:
        person = self._people[student]
        name = person.name or (self._gradebook.name_of(student) if self._gradebook.points else "")
        standing = Standing(student, "missing", self._max_score, name, lms_ids=dict(person.ids))
        standing.is_listed = bool(person.rows)
        if student not in self._present:
            standing.notes.append(NO_WORK)
        elif entry := self._gradebook.entry(student):
            partners = filter(None, map(self._gradebook.entry, self.partners(student)))
            self._add_work(standing, person, shared(entry, list(partners)))
        else:
            standing.notes.append(NOT_GRADED)
        in_sheet = (row.excused for row in self._roll.rows_of(person) if row.excused is not None)
        if next(in_sheet, False) or is_excused(standing, self._work.rules):
            standing.status, standing.needs_hand_marking = "excused", False
            standing.notes.insert(0, EXCUSED)
            standing.feedback_notes.insert(0, EXCUSED)
            standing.grounds = replace(standing.grounds, excused=True)
        return standing

    def save_flags(self) -> None:
        """Raise Formgrader's flag for new doubts, and lower it where they are gone."""
        if not self._to_flag:
            return
        with self._gradebook.by_hand() as hand:
            for student, reasons in self._to_flag.items():
                record = self._work.records.record(student)
                if reasons or not (record and record.flags):
                    hand.set_flag(student, bool(reasons))
                self._placements[student].flagged_for = reasons
        self._ledger.save()

    def _add_absent(self) -> None:
        here, taken = set(self._people.values()), self._roll.taken_ids() | self._present
        for person in [*self._roll.listed, *self._roll.groups]:
            if person not in here:
                here.add(person)
                student = next(iter(person.filed_as), "") or safe_id(person.label)
                while student in self._people or (student in taken and not person.filed_as):
                    student = with_fingerprint(student, person.name)
                self._people[student] = person

    def _add_work(self, standing: Standing, person: Person, entry: GradebookEntry) -> None:
        student, rules = standing.student, self._work.rules
        record, placement = self._work.records.record(student), self._placements[student]
        marked = record.files if record else placement.files
        notes = placement.notes if marked == placement.files else []
        if record and not record.explains(entry):
            record = None
        submitted = self._work.notebook("submitted", student)
        standing.file = submitted.parent / record.file if record else submitted
        attempts, attempt = (
            self._roll.attempts.get(person, []),
            self._ledger.attempts.get(placement.attempt),
        )
        standing.uploads = self._roll.uploads_of(person)
        timing = timing_of(
            placement, attempt, attempts, self._roll.rows_of(person), standing, rules
        )

        automatic = round(sum(grade.auto or 0 for grade in entry.grades.values()), 6)
        doubts = [*placement.doubts, *timing.doubts]
        if record and record.report and automatic < (placement.replaced_score or 0):
            doubts.append(
                f"This work scores less than the work that it replaced "
                f"({placement.replaced_score:g}), and has no time to show that it is the later."
            )
        self._scorer.add_marks(standing, entry, record)
        self._set_status(standing, entry, record, doubts)
        standing.tell(*(standing.report.notes if standing.report else []), *notes)
        standing.notes += timing.notes
        if self._listed and person not in self._listed:
            standing.notes.append(NOT_ON_ROSTER)
        members = self._roll.groups[person].members if person in self._roll.groups else []
        partners = [each for m in members for each in (*m.filed_as, *m.ids.values())]
        charge_late(standing, rules, timing.late_flag, timing.late_by, partners)
        standing.grounds = Grounds(
            marked,
            attempt.origin if attempt else "",
            automatic,
            self._max_score,
            {cell: grade.score or 0 for cell, grade in entry.grades.items() if grade.is_by_hand},
            standing.days_late,
            rules.penalty_per_day if standing.days_late else 0,
            settings=self._settings,
        )

    def _set_status(
        self, standing: Standing, entry: GradebookEntry, record: Record | None, doubts: list[str]
    ) -> None:
        """A new doubt raises Formgrader's flag, and taking that off ends the review."""
        student, score = standing.student, standing.score_before_late
        flags = record.flags if record else []
        placement, is_flagged = self._placements[student], entry.flagged
        flag_for = digest([placement.attempt, doubts]) if doubts else ""
        if flag_for != placement.flagged_for:
            self._to_flag[student] = flag_for
            is_flagged = bool(doubts) or (is_flagged and bool(flags))
        if not (score or is_flagged):
            is_settled = bool(flags or doubts) or (score is not None and entry.is_by_hand)
            standing.is_seen = is_settled or self._work.records.is_seen(student)
        if score is None:
            standing.status = "unreadable"
            standing.reasons = doubts
            standing.notes += doubts
            return
        to_mend = [*self._scorer.doubts(entry), *self._newer_work(student, entry, record)]
        if is_flagged and not (flags or doubts):
            to_mend.insert(0, FLAGGED)
        is_open = is_flagged or to_mend or standing.is_partly_marked
        standing.status = "review" if is_open else "graded"
        standing.reasons = [*flags, *doubts, *to_mend]
        standing.notes += standing.reasons
        standing.feedback_notes += _about_the_work(standing.report) if standing.report else []

    def _newer_work(self, student: str, entry: GradebookEntry, record: Record | None) -> list[str]:
        folder = self._work.folder("submitted", student)
        if not folder.is_dir():
            return []
        other_files = record and record.files != digest_files(handed_in(folder))
        return [NEWER_WORK] if other_files or read_timestamp(folder) != entry.submitted else []


def _about_the_work(report: Report) -> list[str]:
    """The flags, without those that tell the instructor what is wrong with a check."""
    faults = [each.finding.fault for each in report.results if each.finding and each.finding.fault]
    return [flag for flag in report.flags if not any(fault in flag for fault in faults)]
