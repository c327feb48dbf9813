"""The class's grades: gathers what `compute_grade` needs, and records what people decide."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta
from typing import TypeVar

from cardclass.errors import CardclassError
from cardclass_grader.course.context import AssignmentContext
from cardclass_grader.course.database import Database
from cardclass_grader.course.files import digest_files
from cardclass_grader.course.layout import handed_in
from cardclass_grader.course.reconcile import resolved
from cardclass_grader.course.records import MOODLE, NO_POINTS, Grounds, Review
from cardclass_grader.course.settings import SETTINGS_FILE
from cardclass_grader.course.spelling import id_key
from cardclass_grader.course.student_grade import StudentGrade
from cardclass_grader.grading.compute import NO_WORK, NOT_GRADED, MarkedWork, compute_grade
from cardclass_grader.grading.lateness import LatePolicy, Timing
from cardclass_grader.lms.names import safe_id, with_fingerprint
from cardclass_grader.lms.worksheet import read_status
from cardclass_grader.submissions import selection
from cardclass_grader.submissions.attempts import time_and_flag
from cardclass_grader.submissions.ownership import Ownership, Rows, roster_of
from cardclass_grader.submissions.roster import Person

T = TypeVar("T")

NOT_ON_ROSTER = "Not found on the roster."
_DRAFT = "Moodle has this as a draft that was never submitted. It was marked all the same."
_LOCKED = "Moodle's worksheet says that this grade cannot be changed."
_IN_SETTINGS = f"They are under excused in {SETTINGS_FILE}."
_IN_SHEET = "The LMS's sheet has EX. To end that, take it off there and export with a fresh sheet."


class Grades:
    """Everyone who has work or is on the roster, as the database has them when this is made."""

    def __init__(
        self, context: AssignmentContext, db: Database, roster: Rows | None = None
    ) -> None:
        self._context, self._db, self._rules = context, db, context.rules
        self._class = Ownership(context, db, roster_of(context) if roster is None else roster)
        self.owners, self._reviews = self._class.owners, db.reviews.read()
        self.warnings = list(self._class.warnings)
        self._listed = set(self._class.listed)
        self._people: dict[str, Person] = {}
        self._sharing = defaultdict(list)
        for student, owner in self.owners.items():
            unknown = Person(owner.identity.name, owner.identity.ids)
            self._people[student] = self._class.people.get(student, unknown)
            if self._people[student] in self._class.groups:
                self._sharing[owner.attempt].append(student)
        self._add_absent()
        self.students = sorted(self._people)
        self._due = self._due_date()
        self._warn_of_unknown_ids()

    def everyone(self) -> list[StudentGrade]:
        return [self.of(student) for student in self.students]

    def of(self, student: str) -> StudentGrade:
        person, gradebook = self._people.get(student, Person()), self._db.gradebook
        who = StudentGrade(student, "missing", round(sum(gradebook.points.values()), 6))
        who.name, who.lms_ids = person.name or gradebook.name_of(student), dict(person.ids)
        who.uploads, who.grounds = (
            self._class.uploads_of(person),
            Grounds(settings=self._context.weights),
        )
        who.partners, work = self._partners(student), self._work_of(student, person)
        if not work:
            is_there = self._context.folder("submitted", student).is_dir()
            who.notes.append(NOT_GRADED if is_there else NO_WORK)
        policy, excusal = self._policy(student, person, work), self._excusal(student, person)
        return compute_grade(who, work, self._context.assignment, policy, excusal)

    def find(self, label: str) -> str:
        """The student who has this id, in the course or in any system."""
        found = [s for s in self.students if s == label] or [
            student
            for student, person in self._people.items()
            if id_key(label) in map(id_key, (student, *person.ids.values()))
        ]
        if len(found) != 1:
            who = "Several students have" if found else "No student has"
            raise CardclassError(f"{who} the id {label}. Give one from the grade sheet.")
        return found[0]

    def compared_files(self) -> set[str]:
        """The digests of other attempts than those that count, whose results bear on a grade."""
        attempts = (
            selection.replaced_by(
                self._class.by_key[owner.attempt], self._people[student], self._class
            )
            for student, owner in self.owners.items()
        )
        kept = self._context.course.attempt_folder
        return {each.files for each in attempts if each and kept(each.files).is_dir()}

    def _partners(self, student: str) -> list[str]:
        """The others who have this student's work as a group."""
        sharing = self._sharing[self.owners[student].attempt] if student in self.owners else []
        return [each for each in sharing if each != student]

    def save(self, grades: Iterable[StudentGrade]) -> None:
        """Open and close reviews, and enter what nbgrader's own screens and export show."""
        db = self._db
        db.gradebook.set_due(self._due)
        db.set_state(due=self._due if self._due == self._rules.due else None)
        for grade in (each for each in grades if each.file):
            student, rows = grade.student, self._people[grade.student].rows
            last_name = next((r.last_name for r in rows if r.name == grade.name), "")
            db.gradebook.save_name(student, grade.name, last_name, is_listed=bool(rows))
            penalty = (grade.score_before_late or 0) - (grade.score or 0)
            db.gradebook.set_penalty(student, round(penalty, 6))
            # A 0 raises no flag by itself, but lowering the flag lets it stand.
            self._set_reviews(grade, self._reviews_for(grade, with_zero=bool(grade.reasons)))

    def confirm(self, student: str) -> None:
        """End the review of a student and of their group, and let their marks stand."""
        for grade in map(self.of, [student, *self._partners(student)]):
            for cell, each in grade.entry.grades.items():
                if each.manual is not None and each.max_score:
                    mark = min(each.manual, each.max_score)
                    self._db.gradebook.set_mark(grade.student, cell, mark)
            self._set_reviews(grade, resolved(self._reviews_for(grade, with_zero=True)))

    def restore(self, grade: StudentGrade) -> None:
        """Give by hand what a veto withholds."""
        for cell, points in grade.withheld.items():
            self._db.gradebook.set_mark(grade.student, cell, points)

    def _reviews_for(self, grade: StudentGrade, with_zero: bool) -> list[Review]:
        """An open review of the work lasts only as long as its reason does."""
        kept = [r for r in self._reviews.get(grade.student, []) if r.resolved or not r.files]
        reasons = list(grade.doubts)
        if grade.is_unseen_zero and with_zero:
            reasons.append(NO_POINTS)
        if grade.status == "excused":
            reasons = []
        return [*kept, *(Review(reason, grade.grounds.work) for reason in reasons)]

    def _set_reviews(self, grade: StudentGrade, reviews: list[Review]) -> None:
        self._reviews[grade.student] = reviews
        self._db.set_reviews(grade.student, reviews)

    def _add_absent(self) -> None:
        here, taken = set(self._people.values()), self._class.taken_ids() | self.owners.keys()
        for person in [*self._class.listed, *self._class.groups]:
            if person not in here:
                here.add(person)
                student = next(iter(person.filed_as), "") or safe_id(person.label)
                while student in self._people or (student in taken and not person.filed_as):
                    student = with_fingerprint(student, person.name)
                self._people[student] = person

    def _work_of(self, student: str, person: Person) -> MarkedWork | None:
        db, owner = self._db, self.owners.get(student)
        result, entry = owner and db.result(owner.result), db.gradebook.entry(student)
        if not (owner and result and entry):
            return None
        attempt, folder = (
            self._class.by_key[owner.attempt],
            self._context.folder("submitted", student),
        )
        about = attempt, person, self._class
        attempts = selection.beside(*about)
        rows = [row for row in self._class.rows_of(person) if row.status is not None]
        row = rows[0] if rows and any(each.source == MOODLE for each in attempts) else None
        private_notes = {
            _DRAFT: row and attempt.source == MOODLE and read_status(row.status or "").is_draft,
            _LOCKED: row and row.locked,
            NOT_ON_ROSTER: self._listed and person not in self._listed,
        }
        replaced = selection.replaced_by(*about)
        before = replaced and db.result(self._context.result_key(replaced.files))
        marked = result.files, result.checks, owner.submitted
        time = self._context.time_handed_in(student)
        return MarkedWork(
            result,
            entry,
            folder,
            attempt.origin,
            Timing(owner.submitted, time_and_flag(attempt, attempts)[1], attempt.received, row),
            partners=list(filter(None, map(db.gradebook.entry, self._partners(student)))),
            reviews=self._reviews.get(student, []),
            notes=list(selection.notes_on(*about)),
            private_notes=[note for note, applies in private_notes.items() if applies],
            doubts=list(selection.doubts_on(*about)),
            replaced=before.report if before else None,
            is_current=attempt.withdrawn
            or marked == (digest_files(handed_in(folder)), self._context.checks, time),
        )

    def _due_date(self) -> datetime | None:
        """One that a person has saved in the gradebook counts. Otherwise the settings' does."""
        saved, stated = self._db.gradebook.due(), self._rules.due
        if saved is None or saved in (stated, self._db.state().due):
            return stated
        saved = saved.astimezone(self._rules.zone)
        if stated:
            self._conflict("the due date", saved, stated)
        return saved

    def _policy(self, student: str, person: Person, work: MarkedWork | None) -> LatePolicy:
        group, rules = self._class.groups.get(person), self._rules
        # A group shares its members' entries, and a student's own comes first.
        ids = [student, *person.ids.values()]
        ids += [
            each
            for m in (group.members if group else ())
            for each in (*m.filed_as, *m.ids.values())
        ]
        extension = _entry_for(ids, rules.extensions)
        if isinstance(extension, timedelta):
            if self._due is None:
                raise CardclassError(
                    f"{SETTINGS_FILE} gives {student} extra days, but no due date. Set due."
                )
            extension = self._due + extension
        entries = [work.entry, *work.partners] if work else []
        if self._due and (saved := next((e.extension for e in entries if e.extension), None)):
            if extension not in (None, self._due + saved):
                self._conflict(f"{student}'s extension", self._due + saved, extension or self._due)
            extension = self._due + saved
        stated = _entry_for(ids, rules.days_late)
        return LatePolicy(
            self._due, extension, stated, rules.late_flag_days, rules.penalty_per_day, rules.zone
        )

    def _conflict(self, what: str, saved: datetime, stated: datetime) -> None:
        warning = (
            f"The gradebook has {what} as {saved:%Y-%m-%d %H:%M %Z}, which counts, and "
            f"{SETTINGS_FILE} as {stated:%Y-%m-%d %H:%M %Z}. Make them agree, or remove one."
        )
        if warning not in self.warnings:
            self.warnings.append(warning)

    def _excusal(self, student: str, person: Person) -> str:
        """A fresh sheet can end an EX. A newer roster cannot: it is edited for much else."""
        if _entry_for([student, *person.ids.values()], dict.fromkeys(self._rules.excused, True)):
            return _IN_SETTINGS
        said = [row.excused for row in self._class.rows_of(person) if row.excused is not None]
        is_excused = any(said) if self._class.is_roster_newer else any(said[:1])
        return _IN_SHEET if is_excused else ""

    def _warn_of_unknown_ids(self) -> None:
        known = {id_key(i) for s, person in self._people.items() for i in (s, *person.ids.values())}
        for table in ("extensions", "days_late", "excused"):
            self.warnings += [
                f"{SETTINGS_FILE} has {student!r} under {table}, but no student here has that id."
                for student in getattr(self._rules, table)
                if id_key(student) not in known
            ]


def _entry_for(ids: Sequence[str], table: Mapping[str, T]) -> T | None:
    """The entry for the first id that has one."""
    by_id = {id_key(key): value for key, value in table.items()}
    return next((by_id[key] for key in map(id_key, ids) if key in by_id), None)
