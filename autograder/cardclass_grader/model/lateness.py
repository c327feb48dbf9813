"""The penalty for late work, and the other settings that name a student."""

import math
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from typing import TypeVar

from cardclass_grader.model.settings import SETTINGS_FILE, AssignmentSettings
from cardclass_grader.model.spelling import id_key
from cardclass_grader.model.standing import Standing

T = TypeVar("T")


def charge_late(
    standing: Standing,
    rules: AssignmentSettings,
    late_flag: bool | None,
    late_by: timedelta | None = None,
    partners: Sequence[str] = (),
) -> None:
    """Work out `days_late` and `score` from `score_before_late`, and note the reason.

    `late_flag` and `late_by` are the LMS's own word on a submission that has no time, if it has
    any. `partners` holds the ids of the student's group, which shares its members' extensions.
    """
    if standing.score_before_late is None:
        return
    ids = _ids(standing)
    standing.days_late, reason = _lateness(
        standing.submitted, [ids, {*map(id_key, partners)}], rules, late_flag, late_by
    )
    penalty = standing.max_score * rules.penalty_per_day * standing.days_late / 100
    penalty = min(penalty, standing.score_before_late)
    standing.score = round(standing.score_before_late - penalty, 6)
    if penalty:
        standing.tell(f"{reason}: {penalty:g} points off.")
    elif reason:
        standing.notes.append(f"{reason}.")


def lateness_in_all(standings: Sequence[Standing]) -> list[str]:
    """A line on the whole class, by which a mistyped due date shows before marks go out."""
    late = [each for each in standings if each.score != each.score_before_late]
    if not late:
        return []
    longest = _days(max(each.days_late for each in late))
    line = f"Late, and so marked down: {len(late)}, by up to {longest}."
    if wiped_out := sum(each.score == 0 for each in late):
        line += f" That leaves {wiped_out} with 0: check the due date in {SETTINGS_FILE}."
    return [line]


def has_stated_days(standing: Standing, rules: AssignmentSettings) -> bool:
    return _entry_for([_ids(standing)], rules.days_late) is not None


def is_past_due(standing: Standing, rules: AssignmentSettings, local_time: datetime) -> bool:
    due = _entry_for([_ids(standing)], rules.extensions) or rules.due
    return due is not None and _days_begun(due, local_time.replace(tzinfo=rules.zone)) > 0


def is_excused(standing: Standing, rules: AssignmentSettings) -> bool:
    return bool(rules.excused) and not _ids(standing).isdisjoint(map(id_key, rules.excused))


def unknown_students(standings: Sequence[Standing], rules: AssignmentSettings) -> list[str]:
    """A warning for each setting that reaches nobody, as when an id is mistyped."""
    known = {each for standing in standings for each in _ids(standing)}
    tables = {
        "extensions": rules.extensions,
        "days_late": rules.days_late,
        "excused": rules.excused,
    }
    return [
        f"{SETTINGS_FILE} has {student!r} under {table}, but no student here has that id."
        for table, students in tables.items()
        for student in students
        if id_key(student) not in known
    ]


def _lateness(
    submitted: datetime | None,
    whose: Sequence[set[str]],
    rules: AssignmentSettings,
    late_flag: bool | None,
    late_by: timedelta | None,
) -> tuple[int, str]:
    if (stated := _entry_for(whose, rules.days_late)) is not None:
        return stated, f"{_days(stated)} late, as the instructor entered" if stated else ""
    extension = _entry_for(whose, rules.extensions)
    due = extension or rules.due
    if late_by and rules.due:
        submitted = rules.due + late_by
    elif late_by and not extension:
        days = math.ceil(late_by / timedelta(days=1))
        return days, f"{_days(days)} late"
    if due and submitted:
        days = _days_begun(due, submitted)
        if days:
            return days, f"{_days(days)} late{', even with the extension' if extension else ''}"
        used_extension = extension and rules.due and _days_begun(rules.due, submitted)
        return 0, "On time, with the extension" if used_extension else ""
    if late_flag and extension:
        return 0, "Flagged late by the LMS, which gives no time; the extension is taken to cover it"
    if late_flag:
        return 1, "Flagged late by the LMS, which gives no time; counted as 1 day"
    if due and late_flag is None:
        return 0, "The download gives no time of handing in, so it counts as on time"
    return 0, ""


def _days_begun(due: datetime, submitted: datetime) -> int:
    # In the due date's zone a day runs from 23:59 to 23:59, also when the clocks change.
    # Seconds are dropped, so that 23:59:30 meets a deadline of 23:59.
    handed_in = submitted.astimezone(due.tzinfo).replace(second=0, microsecond=0)
    return max(0, math.ceil((handed_in - due) / timedelta(days=1)))


def _days(count: int) -> str:
    return "1 day" if count == 1 else f"{count} days"


def _ids(standing: Standing) -> set[str]:
    return {id_key(each) for each in (standing.student, *standing.lms_ids.values())}


def _entry_for(whose: Sequence[set[str]], table: Mapping[str, T]) -> T | None:
    """The entry for the first set of ids that has one."""
    return next((table[key] for ids in whose for key in table if id_key(key) in ids), None)
