"""A course's settings, which stand in its cardclass.toml."""

import difflib
import json
import math
import re
import tomllib
from collections.abc import Collection, Iterator
from dataclasses import asdict, fields
from datetime import datetime, timedelta, tzinfo
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    BaseModel,
    BeforeValidator,
    PlainValidator,
    ValidationError,
    ValidationInfo,
    model_validator,
)

from cardclass.catalog import ASSIGNMENTS
from cardclass.errors import CardclassError
from cardclass.limits import Limits
from cardclass.text_files import read_text
from cardclass_grader.course.dates import read_moment, read_zone

SETTINGS_FILE = "cardclass.toml"
SETTINGS_TEMPLATE = Path(__file__).with_name("settings_template.toml").read_text(encoding="utf-8")

_FORMAT = 1
_DAYS = re.compile(r"\+?(\d{1,3}(?:[.,]\d{1,2})?)\s*(?:d|days?)?", re.IGNORECASE)
_SIMPLE_LINE = re.compile(r"\s*(?P<key>[^=#\[\s][^=#]*?)\s*=\s*(?P<value>[^#\s][^#]*?)\s*(#.*)?")
_STRAIGHT_QUOTES = str.maketrans("“”„‘’\N{NO-BREAK SPACE}", '"""\'\' ')


class _KeyProblem(ValueError):
    """Its message begins with the key, within its table, that it is about."""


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


def _path(value: object, info: ValidationInfo) -> Path:
    folder: Path = (info.context or {})["folder"]
    return folder / Path(str(value).strip().replace("\\", "/")).expanduser()


def _programs(value: object, info: ValidationInfo) -> list[str]:
    """Each is a name to look for on PATH, or a path from the course's folder."""
    names = [str(each).strip() for each in (value if isinstance(value, list) else [value])]
    return [str(_path(n, info).absolute()) if re.search(r"[/\\]", n) else n for n in names]


def _groups(value: object, info: ValidationInfo) -> dict[str, list[str]] | Path:
    if isinstance(value, str):
        return _path(value, info)
    if isinstance(value, list) and all(isinstance(each, list) for each in value):
        value = {" and ".join(_names(members)): members for members in value}
    if not isinstance(value, dict) or any(isinstance(each, dict) for each in value.values()):
        raise ValueError('does not list groups. Write it like [["4021", "4022"], ["slee", "jo"]].')
    return {name: _names(members) for name, members in value.items()}


def _moment(value: object, info: ValidationInfo) -> datetime:
    return read_moment(value, _zone_so_far(info))


def _zone_so_far(info: ValidationInfo) -> tzinfo | None:
    """A cohort has no zone of its own, so it takes the one that was last noted."""
    context, due = info.context or {}, info.data.get("due")
    if "time_zone" in info.data:
        context["zone"] = info.data["time_zone"] or (due and due.tzinfo)
    return context.get("zone")


def _cohorts(table: object, info: ValidationInfo) -> dict[str, Any]:
    _zone_so_far(info)
    return _table(table)


def _extra_days(value: object) -> timedelta:
    if not (days := _DAYS.fullmatch(str(value).strip())):
        raise ValueError("is not a number of days. A date belongs under one assignment.")
    return timedelta(days=_number(days[1]))


def _which_attempt(value: object) -> str:
    if (word := str(value).strip().lower()) not in ("latest", "best"):
        raise ValueError('is not known. Use "latest" or "best".')
    return word


def _extension(value: object, info: ValidationInfo) -> datetime | timedelta:
    return _extra_days(value) if _DAYS.fullmatch(str(value).strip()) else _moment(value, info)


def _limits(table: object) -> Limits:
    readers = {limit.name: _whole if limit.type is int else _number for limit in fields(Limits)}
    limits: dict[str, Any] = {}
    for name, value in _respelt(table, readers).items():
        try:
            limits[name] = readers[name](value)
            if not limits[name]:
                raise ValueError("would stop every submission. Give a number above 0.")
        except ValueError as error:
            raise _KeyProblem(f"{name} = {value} {error}") from None
    return Limits(**limits)


def _table(value: object) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError("must be a table. Put its lines under a [heading] of that name.")
    return value


def _respelt(table: object, known: Collection[str]) -> dict[str, Any]:
    """The table with each key spelt as in `known`. Any other key is refused."""

    def bare(key: str) -> str:
        return re.sub(r"[\s_-]", "", key).casefold()

    spellings, values = {bare(key): key for key in known}, {}
    for key, value in _table(table).items():
        if bare(key) not in spellings:
            close = difflib.get_close_matches(key.lower(), list(known), n=1)
            advice = f"Did you mean {close[0]}?" if close else f"Use: {', '.join(known)}."
            raise _KeyProblem(f"{key} is not known here. {advice}")
        if spellings[bare(key)] in values:
            raise _KeyProblem(f"{key} is set twice. Remove one.")
        values[spellings[bare(key)]] = value
    return values


def _flattened(table: object, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """To TOML, the user name in `a.lee = 2` is a table a with a key lee."""
    for key, value in _table(table).items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


_BY_ID = BeforeValidator(lambda table: dict(_flattened(table)))
_Whole = Annotated[int, PlainValidator(_whole)]
_Names = Annotated[list[str], PlainValidator(_names)]
_Zone = Annotated[tzinfo | None, PlainValidator(read_zone)]
_Path = Annotated[Path | None, PlainValidator(_path)]
_Due = Annotated[datetime | None, PlainValidator(_moment)]
_Percentage = Annotated[float, PlainValidator(_percentage)]
_Points = Annotated[dict[str, Annotated[float, PlainValidator(_number)]], _BY_ID]


class Cohort(BaseModel, frozen=True):
    students: _Names = []
    due: _Due = None
    off: _Names = []
    points: _Points = {}

    @model_validator(mode="before")
    @classmethod
    def _as_spelt(cls, table: object) -> object:
        return _respelt(table, cls.model_fields)


class AssignmentSettings(BaseModel, frozen=True):
    """docs/settings.md says what each means. A date is read after the zone that it needs."""

    time_zone: _Zone = None
    roster: _Path = None
    lesson: Annotated[str, PlainValidator(lambda name: str(name).strip())] = ""
    steps: _Names = []
    due: _Due = None
    grace_minutes: _Whole = 0
    penalty_per_day: _Percentage = 0
    most_penalty: _Percentage = 100
    attempts: Annotated[Literal["latest", "best"], PlainValidator(_which_attempt)] = "latest"
    late_flag_days: _Whole | None = None
    extensions: Annotated[
        dict[str, Annotated[datetime | timedelta, PlainValidator(_extension)]], _BY_ID
    ] = {}
    days_late: Annotated[dict[str, _Whole], _BY_ID] = {}
    groups: Annotated[dict[str, list[str]] | Path, PlainValidator(_groups)] = {}
    excused: _Names = []
    off: _Names = []
    points: _Points = {}
    most_per_slip: Annotated[float | None, PlainValidator(_most_per_slip)] = None
    rules: dict[str, _Whole] = {}
    cohorts: Annotated[dict[str, Cohort], BeforeValidator(_cohorts)] = {}

    @model_validator(mode="before")
    @classmethod
    def _with_the_courses(cls, table: object, info: ValidationInfo) -> object:
        return (info.context or {}).get("inherited", {}) | _respelt(table, cls.model_fields)

    @property
    def zone(self) -> tzinfo | None:
        """The zone of times that name none. None stands for this computer's."""
        return self.time_zone or (self.due.tzinfo if self.due else None)

    def of_cohort(self, name: str) -> "AssignmentSettings":
        """With what the cohort adds to `off` and to `points`."""
        cohort = self.cohorts.get(name) or Cohort()
        added = {"off": [*self.off, *cohort.off], "points": self.points | cohort.points}
        return self.model_copy(update=added)


class Settings(BaseModel, frozen=True):
    time_zone: _Zone = None
    roster: _Path = None
    python: Annotated[list[str], PlainValidator(_programs)] = []
    limits: Annotated[Limits, PlainValidator(_limits)] = Limits()
    extensions: Annotated[dict[str, Annotated[timedelta, PlainValidator(_extra_days)]], _BY_ID] = {}
    assignments: dict[str, AssignmentSettings] = {}

    @model_validator(mode="before")
    @classmethod
    def _from_file(cls, table: dict[str, Any], info: ValidationInfo) -> object:
        if info.context is None:
            return table
        if astray := sorted(
            table.keys() & AssignmentSettings.model_fields - cls.model_fields.keys()
        ):
            raise _KeyProblem(
                f"{astray[0]} belongs to one assignment. "
                "Put it under a line such as [assignments.blackjoker]."
            )
        table = _respelt(table, cls.model_fields)
        info.context["inherited"] = {k: table[k] for k in ("time_zone", "roster") if k in table}
        # A misspelt assignment would lose its due date without a word.
        sources = [path.name for path in sorted(info.context["folder"].glob("source/*/"))]
        if sources and isinstance(table.get("assignments"), dict):
            sources += ASSIGNMENTS  # Their settings may be written before `cardclass init`.
            for name, own in table["assignments"].items():
                if isinstance(own, dict) and "lesson" in map(str.casefold, own):
                    if not re.fullmatch(r"[^\W_][\w-]*", name) or name == "course":
                        raise _KeyProblem(f"assignments.{name} needs another name, such as week1.")
                    sources.append(name)
            try:
                table["assignments"] = _respelt(table["assignments"], dict.fromkeys(sources))
            except _KeyProblem as error:
                new = 'A new one needs its folder in source/, or a line lesson = "…".'
                raise _KeyProblem(f"assignments.{error} {new}") from None
        return table

    @property
    def changed_limits(self) -> dict[str, float]:
        return dict(sorted(asdict(self.limits).items() - asdict(Limits()).items()))

    def lesson_of(self, assignment_id: str) -> str:
        return self.assignment(assignment_id).lesson or assignment_id

    def assignment(self, assignment_id: str) -> AssignmentSettings:
        default = AssignmentSettings.model_construct(roster=self.roster, time_zone=self.time_zone)
        return self.assignments.get(assignment_id, default)


def load_settings(course_dir: Path | None) -> Settings:
    """The course's settings, or the defaults if it has no settings file."""
    if course_dir is None or not (path := course_dir / SETTINGS_FILE).exists():
        return Settings()
    table = _read_toml(path)
    # First, since a newer format has unknown keys.
    for key in [key for key in table if key.casefold() == "format"]:
        if str(version := table.pop(key)).strip() not in (str(_FORMAT), f"{_FORMAT}.0"):
            raise CardclassError(
                f"{path}: format = {version} is not {_FORMAT}. If it comes from a newer "
                "cardclass, upgrade cardclass to use this course."
            )
    try:
        return Settings.model_validate(table, context={"folder": course_dir})
    except ValidationError as errors:
        first = errors.errors()[0]
        problem, keys = first.get("ctx", {}).get("error", "must be a table."), first["loc"]
        if isinstance(problem, _KeyProblem):
            raise CardclassError(f"{path}: {'.'.join(map(str, [*keys, problem]))}") from None
        setting = ".".join(map(str, keys))
        raise CardclassError(f"{path}: {setting} = {first['input']} {problem}") from None


def _read_toml(path: Path) -> dict[str, Any]:
    """TOML as people type it: with curly quotes, or with none."""
    text = read_text(path)
    lines = [_with_quotes(line) for line in text.translate(_STRAIGHT_QUOTES).splitlines()]
    try:
        return tomllib.loads("\n".join(lines) + "\n")
    except tomllib.TOMLDecodeError as error:
        raise CardclassError(
            f'{path} is not valid TOML: {error}. A line is a [heading] or name = "value".'
        ) from None


def _with_quotes(line: str) -> str:
    """Put in the quotes that TOML wants around `1 March 2027`, `10%` or `al@example.edu`."""
    parts = _SIMPLE_LINE.fullmatch(line)
    if not parts or parts["value"].startswith(("[", "{")) or parts["value"].count('"') == 1:
        return line
    key, value = parts["key"], parts["value"]
    if not _is_toml(f"{key} = 0"):
        key = json.dumps(key, ensure_ascii=False)
    # A backslash is a Windows path's, though TOML would read "lists\new.csv" as two lines.
    is_path = value.startswith('"') and "\\" in value
    if is_path or not _is_toml(f"key = {value}"):
        value = json.dumps(re.sub(r'^"(.*)"$', r"\1", value), ensure_ascii=False)
    return line if (key, value) == parts.group("key", "value") else f"{key} = {value}"


def _is_toml(text: str) -> bool:
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return False
    return True
