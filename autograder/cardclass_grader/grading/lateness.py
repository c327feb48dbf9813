"""How late work is, or why that is not known."""

import math
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import NamedTuple

from cardclass_grader.course.records import LATE_FLAG, NO_TIME, Enrolment
from cardclass_grader.course.settings import SETTINGS_FILE, AssignmentSettings
from cardclass_grader.lms.moodle import read_modified, read_status

_DAY = timedelta(days=1)
_ENTER_IT = f"Enter the days under days_late in {SETTINGS_FILE}."


@dataclass(frozen=True)
class Timing:
    """What is known of when work was handed in."""

    submitted: datetime | None = None
    #: Whether the LMS calls it late, or None if the download does not say.
    late_flag: bool | None = None
    #: When the course got it.
    received: datetime | None = None
    #: The sender's row of Moodle's worksheet.
    worksheet: Enrolment | None = None
    #: Whether the student has a later attempt.
    is_earlier: bool = False


@dataclass(frozen=True)
class LatePolicy:
    """As it applies to one student."""

    due: datetime | None = None
    extension: datetime | None = None
    #: The days late, if the instructor has stated them.
    days_late: int | None = None
    #: For the rest, which is the same for everyone.
    rules: AssignmentSettings = field(default_factory=AssignmentSettings)
    #: Whether `due` is their cohort's, which the LMS may not know.
    has_own_due: bool = False

    def penalty(self, days_late: int, max_score: float) -> float:
        share = min(self.rules.penalty_per_day * days_late, self.rules.most_penalty)
        return max_score * share / 100

    def days_begun(self, due: datetime, submitted: datetime) -> int:
        # In the due date's zone a day runs from 23:59 to 23:59, also when the clocks change.
        # Seconds are dropped, so that 23:59:30 meets a deadline of 23:59.
        late_by = submitted.astimezone(due.tzinfo).replace(second=0, microsecond=0) - due
        return max(0, math.ceil((late_by - timedelta(minutes=self.rules.grace_minutes)) / _DAY))


class Lateness(NamedTuple):
    days: int = 0
    note: str = ""
    #: Why `days` is only a guess, if it is.
    doubt: str = ""


def lateness(timing: Timing, policy: LatePolicy) -> Lateness:
    if (stated := policy.days_late) is not None:
        own = lateness(timing, replace(policy, days_late=None))
        if timing.is_earlier and own.days < stated and not own.doubt:
            return own
        return Lateness(stated, f"{days(stated)} late, as the instructor entered" if stated else "")
    due = policy.extension or policy.due
    if timing.worksheet:
        return _by_worksheet(timing, timing.worksheet, policy)
    if due and timing.submitted:
        return _by_clock(timing.submitted, due, policy)
    if timing.late_flag:
        return _by_flag(policy)
    if not due or timing.late_flag is False or (timing.received and timing.received <= due):
        return Lateness()
    return Lateness(0, "The download gives no time of handing in, so it counts as on time", NO_TIME)


def days(count: int) -> str:
    return "1 day" if count == 1 else f"{count} days"


def _by_clock(submitted: datetime, due: datetime, policy: LatePolicy) -> Lateness:
    if late := policy.days_begun(due, submitted):
        even = ", even with the extension" if policy.extension else ""
        return Lateness(late, f"{days(late)} late{even}")
    if submitted >= due + timedelta(minutes=1):
        return Lateness(0, "On time, within the grace period")
    is_used = policy.extension and policy.due and policy.days_begun(policy.due, submitted)
    return Lateness(0, "On time, with the extension" if is_used else "")


def _by_length(late_by: timedelta, policy: LatePolicy) -> Lateness:
    """`late_by` is the LMS's word, counted from the class's due date."""
    if policy.due:
        return _by_clock(policy.due + late_by, policy.extension or policy.due, policy)
    if policy.extension:
        return Lateness(0, "Late in the LMS; the extension is taken to cover it", NO_TIME)
    late = max(0, math.ceil((late_by - timedelta(minutes=policy.rules.grace_minutes)) / _DAY))
    return Lateness(late, f"{days(late)} late" if late else "")


def _by_flag(policy: LatePolicy) -> Lateness:
    flagged = "Flagged late by the LMS, which gives no time"
    if policy.rules.late_flag_days is not None:
        late = _by_length(policy.rules.late_flag_days * _DAY, policy).days
        return Lateness(late, f"{flagged}; counted as {days(late)}")
    if policy.extension:
        return Lateness(0, f"{flagged}; the extension is taken to cover it", LATE_FLAG)
    return Lateness(1, f"{flagged}; counted as 1 day", LATE_FLAG)


def _by_worksheet(timing: Timing, row: Enrolment, policy: LatePolicy) -> Lateness:
    status, modified = read_status(row.status or ""), read_modified(row.modified)
    due, doubt = policy.extension or policy.due, ""
    if status.late_by and timing.late_flag is not False:
        late = _by_length(status.late_by, policy)
        if not (due and (policy.has_own_due or (status.has_extension and policy.extension))):
            return late
        if modified:
            return _by_clock(modified.replace(tzinfo=policy.rules.zone), due, policy)
        return late._replace(doubt=f"Moodle may count from another date than theirs. {_ENTER_IT}")
    if not status.has_work:
        is_early = timing.late_flag is False or (due and timing.received and timing.received <= due)
        doubt = "" if is_early else "Moodle's worksheet has no submission. It may be an old one."
    elif status.unread:
        doubt = f"Moodle's worksheet says “{status.unread}”, which may be how late this is."
    elif status.late_by:
        doubt = "Moodle's worksheet says that this is late, but the course has it as on time."
    elif due and modified and not status.has_extension:
        is_late = policy.days_begun(due, modified.replace(tzinfo=policy.rules.zone))
        doubt = f"Moodle does not call this late, but dates it {row.modified}." if is_late else ""
    on_time = lateness(replace(timing, late_flag=False, worksheet=None), policy)
    return on_time._replace(doubt=doubt and f"{doubt} {_ENTER_IT}")
