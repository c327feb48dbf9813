"""What the settings mean for one student: their cohort, deadline and counted attempt."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from functools import cached_property
from typing import TypeVar

from cardclass.errors import CardclassError
from cardclass.results import Report
from cardclass_grader.course.context import AssignmentContext
from cardclass_grader.course.database import Database
from cardclass_grader.course.names import id_key, words
from cardclass_grader.course.records import MOODLE, PLAIN, Attempt, Owner
from cardclass_grader.course.settings import SETTINGS_FILE
from cardclass_grader.grading.lateness import LatePolicy, Timing, lateness
from cardclass_grader.lms.moodle import read_status
from cardclass_grader.submissions.attempts import is_shown_later, latest, time_and_flag
from cardclass_grader.submissions.ownership import Ownership
from cardclass_grader.submissions.roster import Person

T = TypeVar("T")

NOT_ON_ROSTER = "Not found on the roster."
_IN_SETTINGS = f"They are under excused in {SETTINGS_FILE}."
_IN_SHEET = "The LMS's sheet has EX. To end that, take it off there and export with a fresh sheet."
_DELETED = "Its folder in submitted/ was deleted. Confirm the last grade, or give other work."
_SAME_TIME = (
    "It came with no time of handing in, so it counts as handed in with the attempt before."
)


class StudentPolicy:
    def __init__(
        self,
        person: Person,
        context: AssignmentContext,
        db: Database,
        ownership: Ownership,
        due: datetime | None,
    ) -> None:
        """`due` is the date for the whole class."""
        self._person, self._db, self._class, self._due = person, db, ownership, due
        self._rules, self._attempts = context.rules, ownership.attempts.get(person, [])
        self._section = next((row.section for row in person.rows if row.section), "")
        self.warnings: list[str] = []
        #: Those that list the student, or else those that their section names.
        self.cohorts = [
            name
            for name, cohort in context.rules.cohorts.items()
            if any(id_key(each) in person.id_keys for each in cohort.students)
        ] or [name for name in context.rules.cohorts if _has_phrase(self._section, name)]
        #: One who is in no cohort, or in two, has the assignment's own weights.
        self.context = context.cohorts[self.cohorts[0]] if len(self.cohorts) == 1 else context

    @property
    def excusal(self) -> str:
        """Why they are excused, if they are.

        A fresh sheet can end an EX. A newer roster cannot, since it is edited for much else.
        """
        if any(id_key(each) in self._person.id_keys for each in self._rules.excused):
            return _IN_SETTINGS
        said = [row.excused for row in self._class.rows_of(self._person) if row.excused is not None]
        return _IN_SHEET if any(said if self._class.is_roster_newer else said[:1]) else ""

    @cached_property
    def late_policy(self) -> LatePolicy:
        rules, group = self._rules, self._class.groups.get(self._person)
        # A group shares its members' entries: the longest extension, and their own days late first.
        members = [self._person, *(group.members if group else ())]
        ids = [each for member in members for each in member.id_keys]
        cohort = rules.cohorts.get(self.context.cohort)
        due = (cohort and cohort.due) or self._due
        extension = max(filter(None, (self._extension(m, due) for m in members)), default=None)
        return LatePolicy(due, extension, _entry_for(ids, rules.days_late), rules, due != self._due)

    def _extension(self, member: Person, due: datetime | None) -> datetime | None:
        extension = _entry_for(member.id_keys, self._rules.extensions)
        if extension is None and due:
            extension = _entry_for(member.id_keys, self.context.settings.extensions)
        if isinstance(extension, timedelta):
            if due is None:
                raise CardclassError(f"{SETTINGS_FILE} gives extra days, but no due date. Set due.")
            extension = due + extension
        for student in member.filed_as:
            if due and (extra := self._db.gradebook.extension(student)):
                self.warnings += conflict(f"{student}'s extension", due + extra, extension)
                extension = due + extra
        return extension

    def timing(self, attempt: Attempt) -> Timing:
        attempts, senders = self._beside(attempt), self._class.senders
        sender = senders.get(attempt.key, self._person)
        rows = (row for row in self._class.rows_of(sender) if row.status is not None)
        row = next(rows, None) if any(each.source == MOODLE for each in attempts) else None
        # Moodle's worksheet says how late the sender's latest attempt is, and no more.
        sent = [each for each in attempts if senders.get(each.key, self._person) is sender]
        if row and read_status(row.status or "").late_by and attempt not in latest(sent)[:1]:
            row = None
        is_earlier = attempt not in latest(attempts)
        return Timing(*time_and_flag(attempt, attempts), attempt.received, row, is_earlier)

    def compared(self) -> list[Attempt]:
        """The attempts whose results decide which one counts, or whether that needs a review."""
        live = [each for each in self._attempts if not each.withdrawn]
        if not live[1:]:
            return []
        if self._rules.attempts == "latest":
            live = _displaced(live)
        return [each for each in live if self.context.course.attempt_folder(each.files).is_dir()]

    def report_on(self, attempt: Attempt) -> Report | None:
        result = self._db.result(self.context.result_key(attempt.files))
        return result.report if result else None

    def best(self) -> Attempt | None:
        """Of equal ones, the latest. None unless there is such a choice to make."""
        top = max((score for _, score in self._scores), default=None)
        return None if top is None else latest([a for a, score in self._scores if score == top])[0]

    def notes_on(self, attempt: Attempt) -> Iterator[str]:
        """What the student is told about the attempt that counts."""
        attempts = self._beside(attempt)
        yield from attempt.notes
        if group := self._class.groups.get(self._person):
            yield f"This is the work of the group {group.name}."
        earlier = sum(is_shown_later(attempt, each) for each in attempts)
        if earlier and not (self._scores or attempt.is_by_hand):
            yield f"This is the latest of {earlier + 1} attempts; only it counts."
        if not (attempt.submitted or attempt.late_flag) and any(time_and_flag(attempt, attempts)):
            yield _SAME_TIME
        if told := " ".join(self._why_best(attempt)):
            yield f"The best attempt counts, by its checks less any late penalty. {told}"
        if self.context.cohort:
            yield f"It is graded for the cohort {self.context.cohort}."

    def doubts_on(self, attempt: Attempt) -> Iterator[str]:
        """Why a person should confirm that this attempt counts for this student."""
        yield from attempt.doubts
        if attempt.key in self._class.doubts:
            yield self._class.doubts[attempt.key]
        if attempt.withdrawn:
            yield _DELETED
        elif (folders := self._class.folders_of(self._person))[1:]:
            yield (
                f"{' and '.join(folders)} are one student, and nothing shows which work is the "
                "later. Delete the folder in submitted/ that should not count, and grade again."
            )
        elif not self._scores:
            yield from self._doubts_on_latest(attempt)
        elif unread := [each for each in latest(self.compared()) if not self.report_on(each)]:
            yield (
                f"The latest attempt, from {unread[0].origin}, could not be read, so an earlier "
                f"one counts. It is kept in attempts/{unread[0].files}."
            )
        # Another attempt may have lost only by lateness that is a guess.
        top = max((score for _, score in self._scores), default=0)
        for other, _ in self._scores:
            if other is not attempt and (report := self.report_on(other)) and report.score() > top:
                yield from filter(None, [lateness(self.timing(other), self.late_policy).doubt])
        if self._class.listed and not self._person.rows:
            yield NOT_ON_ROSTER
        if self._rules.cohorts and len(self.cohorts) != 1:
            which = f"the cohorts {' and '.join(self.cohorts)}" if self.cohorts else "no cohort"
            section = f"“{self._section}”" if self._section else "none"
            yield (
                f"They are in {which}, so the assignment's own points count. Their section is "
                f"{section}. Mend that or the cohort's name, "
                f"or list them under one cohort's students in {SETTINGS_FILE}."
            )

    def doubts_on_days_late(self, owner: Owner, timing: Timing) -> Iterator[str]:
        policy = self.late_policy
        is_stated = policy.days_late is not None and policy.days_late == owner.days_late
        if is_stated and owner.days_late_for != owner.files:
            own = lateness(timing, replace(policy, days_late=None))
            if policy.rules.penalty_per_day and own.days > lateness(timing, policy).days:
                yield f"Their days_late is for other work. {own.note}. Confirm or change it."

    def _doubts_on_latest(self, attempt: Attempt) -> Iterator[str]:
        attempts, senders = self._beside(attempt), self._class.senders
        if rivals := [each for each in latest(attempts) if each.contents != attempt.contents]:
            yield (
                f"Nothing shows which attempt is the latest. The one from {attempt.origin} was "
                f"marked, and not the one from {rivals[0].origin}, which is kept in "
                f"attempts/{rivals[0].files}."
            )
        elif self._person in self._class.groups and any(
            each.run == attempt.run
            and each.contents != attempt.contents
            and senders.get(each.key) is not senders.get(attempt.key)
            for each in attempts
        ):
            yield "Members of the group handed in different work, and the latest was marked."

    def _why_best(self, chosen: Attempt) -> Iterator[str]:
        def place(scored: tuple[Attempt, float]) -> int:
            return sum(is_shown_later(scored[0], other) for other, _ in self._scores)

        for number, (attempt, score) in enumerate(sorted(self._scores, key=place), start=1):
            when = " (late)" if attempt.late_flag else ""
            if time := attempt.submitted and attempt.submitted.astimezone(self._rules.zone):
                when = f" ({time.day} {time:%B, %H:%M})"
            counts = ", and counts" if attempt is chosen else ""
            yield f"Attempt {number}{when} comes to {score:g}{counts}."

    @cached_property
    def _scores(self) -> list[tuple[Attempt, float]]:
        """Under `attempts = "best"`, each that could be read, with its score after the penalty."""
        scores = []
        for attempt in self.compared() if self._rules.attempts == "best" else ():
            if report := self.report_on(attempt):
                days = lateness(self.timing(attempt), self.late_policy).days
                penalty = self.late_policy.penalty(days, self.context.max_score)
                scores.append((attempt, round(report.score() - penalty, 6)))
        return scores

    def _beside(self, attempt: Attempt) -> list[Attempt]:
        """The student's attempts that this one was selected from."""
        return [each for each in self._attempts if each.withdrawn == attempt.withdrawn]


def conflict(what: str, saved: datetime, stated: datetime | None) -> Iterator[str]:
    """A warning, if the gradebook and the settings give different dates."""
    if stated and stated != saved:
        yield (
            f"The gradebook has {what} as {saved:%Y-%m-%d %H:%M %Z}, which counts, and "
            f"{SETTINGS_FILE} as {stated:%Y-%m-%d %H:%M %Z}. Make them agree, or remove one."
        )


def _displaced(attempts: Sequence[Attempt]) -> list[Attempt]:
    """The attempt, if any, that a file given by hand replaces with nothing to show their order."""
    last = latest(attempts)[0]
    earlier = [each for each in attempts if each.run < last.run and last.source == PLAIN]
    return [each for each in latest(earlier)[:1] if not is_shown_later(last, each)]


def _has_phrase(text: str, phrase: str) -> bool:
    return f" {' '.join(words(phrase))} " in f" {' '.join(words(text))} "


def _entry_for(ids: Sequence[str], table: Mapping[str, T]) -> T | None:
    """The entry for the first id that has one."""
    by_id = {id_key(key): value for key, value in table.items()}
    return next((by_id[key] for key in ids if key in by_id), None)
