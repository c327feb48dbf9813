"""The class's grades: gathers what `compute_grade` needs, and records what people decide."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from cardclass.errors import CardclassError
from cardclass_grader.course import hand_marks
from cardclass_grader.course.context import AssignmentContext
from cardclass_grader.course.database import Database
from cardclass_grader.course.dates import TIMESTAMP_NAME
from cardclass_grader.course.files import digest_files
from cardclass_grader.course.gradebook import GradebookEntry
from cardclass_grader.course.layout import handed_in, read_note
from cardclass_grader.course.names import id_key, safe_id, with_fingerprint
from cardclass_grader.course.notebooks import read_lesson
from cardclass_grader.course.reconcile import resolved
from cardclass_grader.course.records import MOODLE, NO_POINTS, Grounds, Review, StoredResult
from cardclass_grader.course.settings import SETTINGS_FILE
from cardclass_grader.course.student_grade import Status, StudentGrade
from cardclass_grader.grading.compute import NO_WORK, MarkedWork, compute_grade
from cardclass_grader.grading.policies import NOT_ON_ROSTER, StudentPolicy, conflict
from cardclass_grader.lms.moodle import read_status
from cardclass_grader.submissions.ownership import Ownership, Rows, roster_of
from cardclass_grader.submissions.roster import Person

_DRAFT = "Moodle has this as a draft that was never submitted. It was marked all the same."
_LOCKED = "Moodle's worksheet says that this grade cannot be changed."


class Grades:
    """Everyone who has work or is on the roster, as the database has them when this is made."""

    def __init__(
        self, context: AssignmentContext, db: Database, roster: Rows | None = None
    ) -> None:
        self._context, self._db, self._reviews = context, db, db.reviews.read()
        ownership = Ownership(context, db, roster_of(context) if roster is None else roster)
        self.ownership, self.owners, self._people = ownership, ownership.owners, _by_id(ownership)
        self._policies: dict[Person, StudentPolicy] = {}
        #: By attempt, the members of the group who have it.
        self._sharing = defaultdict(list)
        for student, owner in self.owners.items():
            if self._people[student] in ownership.groups:
                self._sharing[owner.attempt].append(student)
        rules, saved = context.rules, db.gradebook.due()
        self._due, self._warnings = rules.due, list(ownership.warnings)
        # A due date that a person has saved in the gradebook counts.
        if saved and saved not in (rules.due, db.state().due):
            self._due = saved.astimezone(rules.zone)
            self._warnings += conflict("the due date", self._due, rules.due)
            if own := [name for name, cohort in rules.cohorts.items() if cohort.due]:
                self._warnings.append(f"The gradebook's due date is not for {' or '.join(own)}.")

    def policy_of(self, person: Person) -> StudentPolicy:
        if person not in self._policies:
            about = self._context, self._db, self.ownership, self._due
            self._policies[person] = StudentPolicy(person, *about)
        return self._policies[person]

    def context_of(self, student: str) -> AssignmentContext:
        return self.policy_of(self._people[student]).context

    def warnings(self) -> Iterator[str]:
        """With one for each setting that reaches nobody, as when an id is mistyped."""
        yield from self._warnings
        yield from (each for policy in self._policies.values() for each in policy.warnings)
        rules, people = self._context.rules, self._people.values()
        tables = {name: getattr(rules, name) for name in ("extensions", "days_late", "excused")}
        # Without a roster, one of these may just not have handed this assignment in.
        if self.ownership.listed:
            tables["[extensions]"] = self._context.settings.extensions
            tables |= {f"the cohort {name}": each.students for name, each in rules.cohorts.items()}
            filled = {cohort for person in people for cohort in self.policy_of(person).cohorts}
            for name in (each for each in rules.cohorts if each not in filled):
                yield f"Nobody is in the cohort {name}: no section on the roster has that name."
        known = {each for person in people for each in person.id_keys}
        for table, students in tables.items():
            for student in (each for each in students if id_key(each) not in known):
                yield f"{SETTINGS_FILE} has {student!r} under {table}, but no student has that id."

    def follow_cohorts(self) -> None:
        """A mark by hand is stale once its question is worth something else to the student."""
        gradebook = self._db.gradebook
        for student, owner in self.owners.items():
            context = self.context_of(student)
            questions = context.questions if context.cohort else {}
            if questions != owner.questions:
                before, owner.questions = gradebook.points | owner.questions, questions
                now = before | context.questions
                gradebook.make_stale(student, [c for c in gradebook.points if now[c] != before[c]])
        self._db.owners.write(self.owners)

    def everyone(self) -> list[StudentGrade]:
        return [self.of(student) for student in sorted(self._people)]

    def of(self, student: str) -> StudentGrade:
        person, gradebook = self._people.get(student, Person()), self._db.gradebook
        policy = self.policy_of(person)
        context = policy.context
        most = round(sum(gradebook.points.values()), 6) if context.is_plain else context.max_score
        who = StudentGrade(student, "missing", most, person.name or gradebook.name_of(student))
        who.lms_ids, who.uploads = dict(person.ids), self.ownership.uploads_of(person)
        who.partners, who.grounds = self._partners(student), Grounds(settings=context.weights)
        if not (work := self._work_of(student, policy) if student in self.owners else None):
            who.status, note = _why_no_grade(context, student)
            who.notes.append(note)
        return compute_grade(who, work, context.assignment, policy.late_policy, policy.excusal)

    def find(self, label: str) -> str:
        """The student who has this id, in the course or in any system."""
        if label in self._people:
            return label
        found = [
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
        db, due = self._db, self._due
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
            owner = replace(self.owners[student], points=points)
            stated = self.policy_of(self._people[student]).late_policy.days_late
            if stated != owner.days_late:
                owner.days_late, owner.days_late_for = stated, owner.files
            db.owners.write({student: owner})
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

    def _work_of(self, student: str, policy: StudentPolicy) -> MarkedWork | None:
        db, context, owner = self._db, policy.context, self.owners[student]
        folder, entry = context.folder("submitted", student), db.gradebook.entry(student)
        result = self._result_of(student, context)
        if not (result and entry):
            return None
        if result.report and not context.suite.gives_design_notes:
            result.report.design = []
        attempt, partners = self.ownership.by_key[owner.attempt], self._partners(student)
        timing = replace(policy.timing(attempt), submitted=owner.submitted)
        row, person, listed = timing.worksheet, self._people[student], self.ownership.listed
        private_notes = {
            _DRAFT: row and attempt.source == MOODLE and read_status(row.status or "").is_draft,
            _LOCKED: row and row.locked,
            NOT_ON_ROSTER: person.rows and listed and person not in listed,
        }
        replaced = policy.compared() if context.rules.attempts == "latest" else []
        now = digest_files(handed_in(folder)), context.checks, context.time_handed_in(student)
        return MarkedWork(
            result,
            entry,
            folder,
            attempt.origin,
            timing,
            partners=list(filter(None, map(db.gradebook.entry, partners))),
            reviews=self._reviews.get(student, []),
            notes=list(policy.notes_on(attempt)),
            private_notes=[note for note, applies in private_notes.items() if applies],
            doubts=[
                *policy.doubts_on(attempt),
                *policy.doubts_on_days_late(owner, timing),
                *self._other_maxima(student, entry),
                *hand_marks.doubts(db, [student, *partners], result.files, self.ownership.by_key),
            ],
            replaced=policy.report_on(replaced[0]) if replaced else None,
            points={}
            if context.is_plain
            else context.step_points | result.points | context.questions,
            is_current=attempt.withdrawn or now == (result.files, result.checks, owner.submitted),
        )

    def _other_maxima(self, student: str, entry: GradebookEntry) -> Iterator[str]:
        """A group's members may be in different cohorts."""
        own = self.context_of(student)
        for partner in self._partners(student):
            other, marked = self.context_of(partner), self._db.gradebook.entry(partner)
            if marked and other is not own and not own.is_plain:
                ours, theirs = (each.step_points | each.questions for each in (own, other))
                for cell in marked.by_hand.keys() - entry.by_hand.keys():
                    if (most := ours.get(cell)) and most != theirs.get(cell):
                        yield (
                            f"The group's mark for {cell} was entered under {partner}, in another "
                            f"cohort. Here it is out of {most:g}. Confirm or change it."
                        )

    def _result_of(self, student: str, context: AssignmentContext) -> StoredResult | None:
        """That of a plain assignment has no report, so the gradebook's scores count."""
        owner = self.owners[student]
        if not context.is_plain:
            return self._db.result(owner.result)
        folders = context.folder("autograded", student), context.folder("submitted", student)
        stamps = {read_note(folder, TIMESTAMP_NAME) for folder in folders}
        is_graded = folders[0].is_dir() and len(stamps) == 1
        return StoredResult(owner.files, context.checks, "nbgrader") if is_graded else None


def _by_id(ownership: Ownership) -> dict[str, Person]:
    """Everyone, by their id in the course. One who has no work is given an id for now."""
    people = {}
    for student, owner in ownership.owners.items():
        unknown = Person(owner.identity.name, owner.identity.ids, [student])
        people[student] = ownership.people.get(student, unknown)
    here, taken = set(people.values()), ownership.taken_ids()
    members = (each for each in ownership.groups if not ownership.attempts.get(each))
    for person in dict.fromkeys([*ownership.listed, *members]):
        if person not in here:
            student = next(iter(person.filed_as), "") or safe_id(person.label)
            while student in people or (student in taken and not person.filed_as):
                student = with_fingerprint(student, person.name)
            people[student] = person
    return people


def _why_no_grade(context: AssignmentContext, student: str) -> tuple[Status, str]:
    if not (folder := context.folder("submitted", student)).is_dir():
        return "missing", NO_WORK
    if not context.is_plain:
        return "ungraded", "Handed in, but not graded yet. Run `cardclass grade`."
    names = [path.name for path in context.source_notebooks()]
    try:
        if [read_lesson(folder / name) for name in names if (folder / name).is_file()]:
            command = f"nbgrader autograde {context.id}"
            return "ungraded", f"Handed in, but not graded yet. Run `{command}`."
    except CardclassError:
        return "unreadable", "A notebook is damaged, so nbgrader cannot mark it."
    return "unreadable", f"nbgrader marks only {' and '.join(names)}, which was not handed in."
