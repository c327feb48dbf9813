"""What the LMS says about when a student's work came: in its download, or in Moodle's worksheet."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta

from cardclass_grader.lms.worksheet import read_modified, read_status
from cardclass_grader.model.attempts import Attempt
from cardclass_grader.model.lateness import has_stated_days, is_past_due
from cardclass_grader.model.settings import SETTINGS_FILE, AssignmentSettings
from cardclass_grader.model.standing import Standing
from cardclass_grader.model.students import MOODLE, Enrolment
from cardclass_grader.store.ledger import Placement

DRAFT = "Moodle has this as a draft that was never submitted. It was marked all the same."
LOCKED = "Moodle's worksheet says that this grade cannot be changed."
_ENTER_IT = f"Enter the days under days_late in {SETTINGS_FILE}."


@dataclass
class Timing:
    late_flag: bool | None
    late_by: timedelta | None = None
    notes: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)


def timing_of(
    placement: Placement,
    attempt: Attempt | None,
    attempts: Sequence[Attempt],
    rows: Sequence[Enrolment],
    standing: Standing,
    rules: AssignmentSettings,
) -> Timing:
    """`attempt` is the one of `attempts` that was marked, and `rows` has the newest first."""
    timing = Timing(placement.late_flag)
    row = next((each for each in rows if each.status is not None), None)
    if not (attempt and row and any(each.source == MOODLE for each in attempts)):
        return timing
    status = read_status(row.status or "")
    if status.is_draft and attempt.source == MOODLE:
        timing.notes.append(DRAFT)
    if row.locked:
        timing.notes.append(LOCKED)
    modified = read_modified(row.modified)
    if status.unread:
        doubt = f"Moodle's worksheet says “{status.unread}”, which may be how late this is."
    elif status.late_by and attempt.migrated:
        doubt = "Moodle's worksheet says that this is late, but it has been marked as on time."
    elif status.late_by:
        return replace(timing, late_flag=True, late_by=status.late_by)
    else:
        timing.late_flag, doubt = False, ""
        if modified and not status.has_extension and is_past_due(standing, rules, modified):
            doubt = f"Moodle does not call this late, but dates it {row.modified}."
    if doubt and rules.penalty_per_day and not has_stated_days(standing, rules):
        timing.doubts.append(f"{doubt} {_ENTER_IT}")
    return timing
