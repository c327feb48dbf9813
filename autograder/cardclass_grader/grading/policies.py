"""What the settings mean for one student: their cohort, deadline and counted attempt."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from typing import TypeVar

from cardclass.errors import CardclassError
from cardclass.results import Report
from cardclass_grader.course.context import AssignmentContext
from cardclass_grader.course.database import Database
from cardclass_grader.course.names import id_key, words
from cardclass_grader.course.records import MOODLE, Attempt
from cardclass_grader.course.settings import SETTINGS_FILE
from cardclass_grader.grading.lateness import LatePolicy, Timing, lateness
from cardclass_grader.lms.moodle import read_status
from cardclass_grader.submissions.attempts import is_shown_later, latest, time_and_flag
from cardclass_grader.submissions.ownership import Ownership
from cardclass_grader.submissions.roster import Person
from cardclass_grader.submissions.selection import beside, replaced_by

T = TypeVar("T")

_IN_SETTINGS = f"They are under excused in {SETTINGS_FILE}."
_IN_SHEET = "The LMS's sheet has EX. To end that, take it off there and export with a fresh sheet."


class Policies:
    def __init__(self, context: AssignmentContext, db: Database, ownership: Ownership) -> None:
        self._context, self._db, self._class, self._rules = context, db, ownership, context.rules
        self.warnings: list[str] = []
        saved, self.due = db.gradebook.due(), self._rules.due
        # A due date that a person has saved in the gradebook counts.
        if saved and saved not in (self.due, db.state().due):
            self.due = saved.astimezone(self._rules.zone)
            self._conflict("the due date", self.due, self._rules.due)
            if own := [name for name, cohort in self._rules.cohorts.items() if cohort.due]:
                self.warnings.append(f"The gradebook's due date is not for {' or '.join(own)}.")

    def cohorts_of(self, person: Person) -> list[str]:
        """Those that list the student, or else those that their section names."""
        cohorts, ids, section = self._rules.cohorts, _ids(person), section_of(person)
        return [n for n in cohorts if not {*ids}.isdisjoint(map(id_key, cohorts[n].students))] or [
            name
            for name in cohorts
            if f" {' '.join(words(name))} " in f" {' '.join(words(section))} "
        ]

    def context_of(self, person: Person) -> AssignmentContext:
        """One who is in no cohort, or in two, has the assignment's own weights."""
        cohorts = self.cohorts_of(person)
        return self._context.cohorts[cohorts[0]] if len(cohorts) == 1 else self._context

    def excusal(self, person: Person) -> str:
        """A fresh sheet can end an EX. A newer roster cannot: it is edited for much else."""
        if _entry_for(_ids(person), dict.fromkeys(self._rules.excused, True)):
            return _IN_SETTINGS
        said = [row.excused for row in self._class.rows_of(person) if row.excused is not None]
        return _IN_SHEET if any(said if self._class.is_roster_newer else said[:1]) else ""

    def late_policy(self, person: Person) -> LatePolicy:
        rules, group = self._rules, self._class.groups.get(person)
        # A group shares its members' entries, and a student's own comes first.
        members = [person, *(group.members if group else ())]
        ids = [each for member in members for each in _ids(member)]
        cohort = rules.cohorts.get(self.context_of(person).cohort)
        due = (cohort and cohort.due) or self.due
        extension = _entry_for(ids, rules.extensions)
        if extension is None and due:
            extension = _entry_for(ids, self._context.settings.extensions)
        if isinstance(extension, timedelta):
            if due is None:
                raise CardclassError(f"{SETTINGS_FILE} gives extra days, but no due date. Set due.")
            extension = due + extension
        for student in (each for member in members[::-1] for each in member.filed_as):
            if due and (extra := self._db.gradebook.extension(student)):
                self._conflict(f"{student}'s extension", due + extra, extension)
                extension = due + extra
        return LatePolicy(due, extension, _entry_for(ids, rules.days_late), rules)

    def timing(self, attempt: Attempt, person: Person) -> Timing:
        attempts = beside(attempt, person, self._class)
        rows = (row for row in self._class.rows_of(person) if row.status is not None)
        row = next(rows, None) if any(each.source == MOODLE for each in attempts) else None
        # Moodle's worksheet says how late the latest attempt is, and no more.
        if row and read_status(row.status or "").late_by and attempt not in latest(attempts):
            row = None
        return Timing(*time_and_flag(attempt, attempts), attempt.received, row)

    def compared(self, person: Person) -> list[Attempt]:
        """The attempts whose results decide which one counts, or whether that needs a review."""
        live = [each for each in self._class.attempts.get(person, ()) if not each.withdrawn]
        if self._rules.attempts == "latest":
            live = list(
                filter(None, [replaced_by(latest(live)[0], person, self._class)] if live else [])
            )
        elif not live[1:]:
            live = []
        return [each for each in live if self._context.course.attempt_folder(each.files).is_dir()]

    def report_on(self, attempt: Attempt, person: Person) -> Report | None:
        result = self._db.result(self.context_of(person).result_key(attempt.files))
        return result.report if result else None

    def best(self, person: Person) -> Attempt | None:
        """Of equal ones, the latest. None unless there is such a choice to make."""
        scores = self._scores(person)
        top = max((score for _, score in scores), default=None)
        return latest([each for each, score in scores if score == top])[0] if scores else None

    def why_best(self, chosen: Attempt, person: Person) -> Iterator[str]:
        """For the student."""
        scores = self._scores(person)
        attempts = [attempt for attempt, _ in scores]
        scores.sort(key=lambda pair: sum(is_shown_later(pair[0], each) for each in attempts))
        told = []
        for number, (attempt, score) in enumerate(scores, start=1):
            when = " (late)" if attempt.late_flag else ""
            if time := attempt.submitted and attempt.submitted.astimezone(self._rules.zone):
                when = f" ({time.day} {time:%B, %H:%M})"
            counts = ", and counts" if attempt is chosen else ""
            told.append(f"Attempt {number}{when} comes to {score:g}{counts}.")
        if told:
            yield f"The best attempt counts, by its checks less any late penalty. {' '.join(told)}"

    def doubts_on_best(self, chosen: Attempt, person: Person) -> Iterator[str]:
        """An attempt may have lost only by lateness that is a guess."""
        scores, policy = self._scores(person), self.late_policy(person)
        top = max((score for _, score in scores), default=0)
        for attempt, _ in scores:
            report = self.report_on(attempt, person)
            if attempt is not chosen and report and report.score() > top:
                yield from filter(None, [lateness(self.timing(attempt, person), policy).doubt])

    def _scores(self, person: Person) -> list[tuple[Attempt, float]]:
        """Under `attempts = "best"`, each that could be read, with its score after the penalty."""
        scores, most = [], self.context_of(person).max_score
        for attempt in self.compared(person) if self._rules.attempts == "best" else ():
            if report := self.report_on(attempt, person):
                policy = self.late_policy(person)
                penalty = policy.penalty(lateness(self.timing(attempt, person), policy).days, most)
                scores.append((attempt, round(report.score() - penalty, 6)))
        return scores

    def _conflict(self, what: str, saved: datetime, stated: datetime | None) -> None:
        if stated and stated != saved:
            self.warnings.append(
                f"The gradebook has {what} as {saved:%Y-%m-%d %H:%M %Z}, which counts, and "
                f"{SETTINGS_FILE} as {stated:%Y-%m-%d %H:%M %Z}. Make them agree, or remove one."
            )

    def unknown_ids(self, people: Sequence[Person]) -> Iterator[str]:
        """A warning for each setting that reaches nobody, as when an id is mistyped."""
        rules, known = self._rules, {each for person in people for each in _ids(person)}
        tables = {name: getattr(rules, name) for name in ("extensions", "days_late", "excused")}
        # Without a roster, one of these may just not have handed this assignment in.
        if self._class.listed:
            tables["[extensions]"] = self._context.settings.extensions
            tables |= {f"the cohort {name}": each.students for name, each in rules.cohorts.items()}
            filled = {cohort for person in people for cohort in self.cohorts_of(person)}
            for name in (each for each in rules.cohorts if each not in filled):
                yield f"Nobody is in the cohort {name}: no section on the roster has that name."
        for table, students in tables.items():
            for student in (each for each in students if id_key(each) not in known):
                yield f"{SETTINGS_FILE} has {student!r} under {table}, but no student has that id."


def section_of(person: Person) -> str:
    return next((row.section for row in person.rows if row.section), "")


def _ids(person: Person) -> list[str]:
    return [id_key(each) for each in (*person.filed_as, *person.ids.values())]


def _entry_for(ids: Sequence[str], table: Mapping[str, T]) -> T | None:
    """The entry for the first id that has one."""
    by_id = {id_key(key): value for key, value in table.items()}
    return next((by_id[key] for key in ids if key in by_id), None)
