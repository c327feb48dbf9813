"""What a course can set."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from pathlib import Path

from cardclass.limits import Limits

SETTINGS_FILE = "cardclass.toml"


@dataclass(frozen=True)
class AssignmentSettings:
    #: New weights, by the check's id.
    points: Mapping[str, float] = field(default_factory=dict)
    #: The ids of steps and checks that do not count.
    off: Sequence[str] = ()
    #: What one slip may cost, as a percentage of the maximum. None leaves that to the kit.
    most_per_slip: float | None = None
    due: datetime | None = None
    #: A percentage of the assignment's maximum.
    penalty_per_day: float = 0
    #: A student's own due date, by any of their ids.
    extensions: Mapping[str, datetime] = field(default_factory=dict)
    #: Days late as the instructor states them, for downloads that hold no times.
    days_late: Mapping[str, int] = field(default_factory=dict)
    #: The ids of each group's members, by the group's name.
    groups: Mapping[str, Sequence[str]] = field(default_factory=dict)
    #: A sheet that says who is in which group, in place of `groups`.
    group_sheet: Path | None = None
    #: The ids of those who need not hand it in.
    excused: Sequence[str] = ()
    #: This assignment's class list, or else the course's.
    roster: Path | None = None
    #: The zone of times that name none. None stands for this computer's.
    zone: tzinfo | None = None


@dataclass(frozen=True)
class Settings:
    limits: Limits = field(default_factory=Limits)
    roster: Path | None = None
    zone: tzinfo | None = None
    assignments: Mapping[str, AssignmentSettings] = field(default_factory=dict)
    #: Other Pythons, for notebooks that were written with a later one than the grader's.
    pythons: Sequence[str] = ()

    def assignment(self, assignment_id: str) -> AssignmentSettings:
        default = AssignmentSettings(roster=self.roster, zone=self.zone)
        return self.assignments.get(assignment_id, default)
