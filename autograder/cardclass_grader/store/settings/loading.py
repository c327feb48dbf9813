"""Reads cardclass.toml."""

import math
import re
from dataclasses import fields
from datetime import datetime, timedelta, tzinfo
from functools import partial
from importlib import resources
from pathlib import Path
from typing import Any

from cardclass.errors import CardclassError
from cardclass.limits import Limits
from cardclass_grader.model.settings import SETTINGS_FILE, AssignmentSettings, Settings
from cardclass_grader.store.settings.dates import read_moment, read_zone
from cardclass_grader.store.settings.sections import Section, read_section

SETTINGS_TEMPLATE = (resources.files(__package__) / "template.toml").read_text(encoding="utf-8")

_FORMAT = 1
_COURSE_KEYS = ["format", "time_zone", "roster", "python", "limits", "assignments"]
_ASSIGNMENT_KEYS = [
    *("due", "time_zone", "penalty_per_day", "extensions", "days_late"),
    *("roster", "off", "points", "most_per_slip", "groups", "excused"),
]
_DAYS = re.compile(r"\+?(\d{1,3}(?:[.,]\d{1,2})?)\s*(?:d|days?)?", re.IGNORECASE)


def load_settings(course_dir: Path | None) -> Settings:
    """The course's settings, or the defaults if it has no settings file."""
    if course_dir is None or not (course_dir / SETTINGS_FILE).exists():
        return Settings()
    section = read_section(course_dir / SETTINGS_FILE)
    section.get("format", _known_format, _FORMAT)  # First, since a newer format has unknown keys.
    if astray := sorted((set(section.values) & set(_ASSIGNMENT_KEYS)) - set(_COURSE_KEYS)):
        raise CardclassError(
            f"{section.path}: {astray[0]} belongs to one assignment. "
            "Put it under a line such as [assignments.blackjoker]."
        )
    section = section.with_keys(_COURSE_KEYS)
    zone = section.get("time_zone", read_zone, None)
    roster = _path(section, "roster", None)
    assignments = section.section("assignments")
    # A misspelt assignment would lose its due date without a word.
    if sources := sorted(path.name for path in course_dir.glob("source/*") if path.is_dir()):
        assignments = assignments.with_keys(sources)
    return Settings(
        limits=_limits(section.section("limits")),
        pythons=section.get("python", partial(_programs, course_dir), ()),
        roster=roster,
        zone=zone,
        assignments={
            name: _assignment(assignments.section(name), zone, roster)
            for name in assignments.values
        },
    )


def _limits(section: Section) -> Limits:
    readers = {limit.name: _whole if limit.type is int else _number for limit in fields(Limits)}

    def read(name: str, value: object) -> float:
        if not readers[name](value):
            raise ValueError("would stop every submission. Give a number above 0.")
        return readers[name](value)

    section = section.with_keys(readers)
    values: dict[str, Any] = {
        name: section.get(name, partial(read, name), 0.0) for name in section.values
    }
    return Limits(**values)


def _assignment(section: Section, zone: tzinfo | None, roster: Path | None) -> AssignmentSettings:
    section = section.with_keys(_ASSIGNMENT_KEYS)
    zone = section.get("time_zone", read_zone, zone)
    due = section.get("due", lambda value: read_moment(value, zone), None)
    zone = zone or (due.tzinfo if due else None)
    has_sheet = isinstance(section.values.get("groups"), str)
    return AssignmentSettings(
        points=section.section("points").each(_number),
        off=section.get("off", _names, []),
        most_per_slip=section.get("most_per_slip", _most_per_slip, None),
        due=due,
        penalty_per_day=section.get("penalty_per_day", _percentage, 0.0),
        extensions=section.section("extensions").each(lambda value: _extension(value, due, zone)),
        days_late=section.section("days_late").each(_whole),
        groups={} if has_sheet else section.get("groups", _groups, {}),
        group_sheet=_path(section, "groups", None) if has_sheet else None,
        excused=section.get("excused", _names, []),
        roster=_path(section, "roster", roster),
        zone=zone,
    )


def _path(section: Section, key: str, default: Path | None) -> Path | None:
    def read(value: object) -> Path:
        return section.path.parent / Path(str(value).strip().replace("\\", "/")).expanduser()

    return section.get(key, read, default)


def _programs(course_dir: Path, value: object) -> list[str]:
    """Each is a name to look for on PATH, or a path from the course's folder."""

    def program(name: str) -> str:
        is_path = "/" in name or "\\" in name
        return str((course_dir / Path(name).expanduser()).absolute()) if is_path else name

    return [program(str(each).strip()) for each in (value if isinstance(value, list) else [value])]


def _known_format(value: object) -> int:
    if _number(value) > _FORMAT:
        raise ValueError("comes from a newer cardclass. Upgrade cardclass to use this course.")
    return _FORMAT


def _number(value: object) -> float:
    text = str(value).strip()
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
        raise ValueError("could be thousands or a fraction. Write it without the comma.")
    try:
        number = float(text.replace(",", "."))
    except ValueError:
        number = math.nan
    if not 0 <= number < math.inf:
        raise ValueError("is not a number from 0 up. Write it like 2 or 2.5.")
    return int(number) if number.is_integer() else number


def _whole(value: object) -> int:
    number = _number(value)
    if not isinstance(number, int):
        raise ValueError("is not a whole number. Round it.")
    return number


def _percentage(value: object) -> float:
    text = str(value).strip()
    number = _number(text.removesuffix("%"))
    if 0 < number < 1 and not text.endswith("%"):
        raise ValueError(f'could be "{number:g}%" or "{number * 100:g}%". Write one of those.')
    if number > 100:
        raise ValueError('is more than all the marks. Give a percentage, such as "10%".')
    return number


def _most_per_slip(value: object) -> float:
    if value is False or str(value).strip().lower() == "off":
        return 100
    if not (percentage := _percentage(value)):
        raise ValueError('would make a slip cost nothing. Give more than 0%, or "off".')
    return percentage


def _names(value: object) -> list[str]:
    names = value if isinstance(value, list) else str(value).split(",")
    return [name for each in names if (name := str(each).strip())]


def _groups(value: object) -> dict[str, list[str]]:
    if isinstance(value, list) and all(isinstance(each, list) for each in value):
        value = {" and ".join(_names(members)): members for members in value}
    if not isinstance(value, dict) or any(isinstance(each, dict) for each in value.values()):
        raise ValueError('does not list groups. Write it like [["4021", "4022"], ["slee", "jo"]].')
    return {name: _names(members) for name, members in value.items()}


def _extension(value: object, due: datetime | None, zone: tzinfo | None) -> datetime:
    days = _DAYS.fullmatch(str(value).strip())
    if not days:
        return read_moment(value, zone)
    if due is None:
        raise ValueError("counts days from a due date, and there is none. Set due.")
    return due + timedelta(days=_number(days[1]))
