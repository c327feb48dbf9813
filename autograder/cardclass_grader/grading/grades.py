"""The class's grades: gathers what `compute_grade` needs, and records what people decide."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from cardclass.assignment import check_cell_id
from cardclass.errors import CardclassError
from cardclass_grader.course.context import AssignmentContext
from cardclass_grader.course.database import Database
from cardclass_grader.course.dates import TIMESTAMP_NAME
from cardclass_grader.course.files import digest_files
from cardclass_grader.course.layout import handed_in, read_note
from cardclass_grader.course.names import id_key
from cardclass_grader.course.notebooks import read_lesson
from cardclass_grader.course.reconcile import resolved
from cardclass_grader.course.records import MOODLE, NO_POINTS, Grounds, Review, StoredResult
from cardclass_grader.course.settings import SETTINGS_FILE
from cardclass_grader.course.student_grade import Status, StudentGrade
from cardclass_grader.grading.compute import NO_WORK, MarkedWork, compute_grade
from cardclass_grader.grading.policies import Policies, section_of
from cardclass_grader.lms.moodle import read_status
from cardclass_grader.lms.names import safe_id, with_fingerprint
from cardclass_grader.submissions import selection
from cardclass_grader.submissions.ownership import Ownership, Rows, roster_of
from cardclass_grader.submissions.roster import Person

NOT_ON_ROSTER = "Not found on the roster."
_DRAFT = "Moodle has this as a draft that was never submitted. It was marked all the same."
_LOCKED = "Moodle's worksheet says that this grade cannot be changed."


class Grades:
    """Everyone who has work or is on the roster, as the database has them when this is made."""

    def __init__(
        self, context: AssignmentContext, db: Database, roster: Rows | None = None
    ) -> None:
        self._context, self._db = context, db
        self._class = Ownership(context, db, roster_of(context) if roster is None else roster)
        self._policies = Policies(context, db, self._class)
        self.owners, self._reviews = self._class.owners, db.reviews.read()
        self._people: dict[str, Person] = {}
        self._sharing = defaultdict(list)
        for student, owner in self.owners.items():
            unknown = Person(owner.identity.name, owner.identity.ids, [student])
            self._people[student] = self._class.people.get(student, unknown)
            if self._people[student] in self._class.groups:
                self._sharing[owner.attempt].append(student)
        self._add_absent()
        self.students = sorted(self._people)

    @property
    def warnings(self) -> list[str]:
        unknown = self._policies.unknown_ids(list(self._people.values()))
        return list(dict.fromkeys([*self._class.warnings, *self._policies.warnings, *unknown]))

    def context_of(self, student: str) -> AssignmentContext:
        return self._policies.context_of(self._people[student])

    def follow_cohorts(self) -> None:
        """A mark by hand is stale once its question is worth something else to the student."""
        db = self._db
        for student, owner in self.owners.items():
            context = self.context_of(student)
            questions = context.questions if context.cohort else {}
            entry = db.gradebook.entry(student) if questions != owner.questions else None
            for cell, grade in entry.grades.items() if entry else ():
                before = owner.questions.get(cell, grade.max_score)
                if grade.manual is not None and context.questions.get(cell, before) != before:
                    db.gradebook.set_mark(student, cell, grade.manual, stale=True)
            self.owners[student] = replace(owner, questions=questions)
        db.owners.write(self.owners)

    def everyone(self) -> list[StudentGrade]:
        return [self.of(student) for student in self.students]

    def of(self, student: str) -> StudentGrade:
        person, gradebook = self._people.get(student, Person()), self._db.gradebook
        context, policies = self._policies.context_of(person), self._policies
        most = round(sum(gradebook.points.values()), 6) if context.is_plain else context.max_score
        who = StudentGrade(student, "missing", most, person.name or gradebook.name_of(student))
        who.lms_ids, who.uploads = dict(person.ids), self._class.uploads_of(person)
        who.partners, who.grounds = self._partners(student), Grounds(settings=context.weights)
        if not (work := self._work_of(student, person, context)):
            who.status, note = _why_no_grade(context, student)
            who.notes.append(note)
        policy, excusal = policies.late_policy(person), policies.excusal(person)
        return compute_grade(who, work, context.assignment, policy, excusal)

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

    def _partners(self, student: str) -> list[str]:
        """The others who have this student's work as a group."""
        sharing = self._sharing[self.owners[student].attempt] if student in self.owners else []
        return [each for each in sharing if each != student]

    def save(self, grades: Iterable[StudentGrade]) -> None:
        """Open and close reviews, and enter what nbgrader's own screens and export show."""
        db, due = self._db, self._policies.due
        db.gradebook.set_due(due)
        db.set_state(due=due if due == self._context.rules.due else None)
        for grade in (each for each in grades if each.file):
            student, rows = grade.student, self._people[grade.student].rows
            last_name = next((r.last_name for r in rows if r.name == grade.name), "")
            db.gradebook.save_name(student, grade.name, last_name, is_listed=bool(rows))
            penalty = (grade.score_before_late or 0) - (grade.score or 0)
            db.gradebook.set_penalty(student, round(penalty, 6))
            own = {cell: each.max_score for cell, each in grade.entry.grades.items()}
            points = dict(sorted(own.items() - db.gradebook.points.items()))
            db.owners.write({student: replace(self.owners[student], points=points)})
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

    def _work_of(
        self, student: str, person: Person, context: AssignmentContext
    ) -> MarkedWork | None:
        db, policies, owner = self._db, self._policies, self.owners.get(student)
        result, entry = self._result_of(student, context), db.gradebook.entry(student)
        if not (owner and result and entry):
            return None
        attempt, folder = self._class.by_key[owner.attempt], context.folder("submitted", student)
        about = attempt, person, self._class, not policies.best(person)
        timing = replace(policies.timing(attempt, person), submitted=owner.submitted)
        row = timing.worksheet
        private_notes = {
            _DRAFT: row and attempt.source == MOODLE and read_status(row.status or "").is_draft,
            _LOCKED: row and row.locked,
            NOT_ON_ROSTER: person.rows and self._class.listed and person not in self._class.listed,
        }
        notes = [*selection.notes_on(*about), *policies.why_best(attempt, person)]
        notes += [f"It is graded for the cohort {context.cohort}."] if context.cohort else []
        doubts = [*selection.doubts_on(*about), *policies.doubts_on_best(attempt, person)]
        replaced = policies.compared(person) if context.rules.attempts == "latest" else []
        steps = {check_cell_id(s.id): context.suite.points(s.id) for s in context.assignment.steps}
        now = digest_files(handed_in(folder)), context.checks, context.time_handed_in(student)
        return MarkedWork(
            result,
            entry,
            folder,
            attempt.origin,
            timing,
            partners=list(filter(None, map(db.gradebook.entry, self._partners(student)))),
            reviews=self._reviews.get(student, []),
            notes=notes,
            private_notes=[note for note, applies in private_notes.items() if applies],
            doubts=[*doubts, *self._doubts_about(person)],
            replaced=policies.report_on(replaced[0], person) if replaced else None,
            points={} if context.is_plain else steps | context.questions,
            is_current=attempt.withdrawn or now == (result.files, result.checks, owner.submitted),
        )

    def _result_of(self, student: str, context: AssignmentContext) -> StoredResult | None:
        """That of a plain assignment has no report, so the gradebook's scores count."""
        if not (owner := self.owners.get(student)):
            return None
        if not context.is_plain:
            return self._db.result(owner.result)
        autograded, submitted = (
            context.folder(each, student) for each in ("autograded", "submitted")
        )
        stamps = {read_note(folder, TIMESTAMP_NAME) for folder in (autograded, submitted)}
        is_graded = autograded.is_dir() and len(stamps) == 1
        return StoredResult(owner.files, context.checks, "nbgrader") if is_graded else None

    def _doubts_about(self, person: Person) -> Iterator[str]:
        if self._class.listed and not person.rows:
            yield NOT_ON_ROSTER
        cohorts = self._policies.cohorts_of(person)
        if self._context.rules.cohorts and len(cohorts) != 1:
            which = f"the cohorts {' and '.join(cohorts)}" if cohorts else "no cohort"
            section = f"“{section_of(person)}”" if section_of(person) else "none"
            yield (
                f"They are in {which}, so the assignment's own points count. Their section is "
                f"{section}. Mend that or the cohort's name, "
                f"or list them under one cohort's students in {SETTINGS_FILE}."
            )


def _why_no_grade(context: AssignmentContext, student: str) -> tuple[Status, str]:
    if not (folder := context.folder("submitted", student)).is_dir():
        return "missing", NO_WORK
    if not context.is_plain:
        return "ungraded", "Handed in, but not graded yet. Run `cardclass grade`."
    names = [path.name for path in context.folder("source").glob("[!.]*.ipynb")]
    try:
        if [read_lesson(folder / name) for name in names if (folder / name).is_file()]:
            command = f"nbgrader autograde {context.id}"
            return "ungraded", f"Handed in, but not graded yet. Run `{command}`."
    except CardclassError:
        return "unreadable", "A notebook is damaged, so nbgrader cannot mark it."
    return "unreadable", f"nbgrader marks only {' and '.join(names)}, which was not handed in."
