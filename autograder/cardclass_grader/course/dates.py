"""Reads dates and time zones as people write them, and refuses those with two meanings."""

import re
from collections.abc import Iterable, Sequence
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from dateutil import parser, tz

#: The file in which nbgrader keeps the time of handing in.
TIMESTAMP_NAME = "timestamp.txt"

_END_OF_DAY = time(23, 59)
_EXAMPLE = 'Write it like "2027-03-01 23:59".'
_ZONE_NAME = re.compile(r"[(\[]?\b([A-Za-z]+(?:/[A-Za-z_+-]+)+)[)\]]?$")


def read_zone(name: object) -> tzinfo:
    wanted = str(name).strip().replace(" ", "_").casefold()
    for known in available_timezones():
        if known.casefold() == wanted:
            return ZoneInfo(known)
    raise ValueError('is not a time zone. Use a name such as "Europe/Berlin" or "UTC".')


def read_moment(value: object, zone: tzinfo | None) -> datetime:
    """A date with its zone. A date without a time stands for the end of that day."""
    if isinstance(value, datetime):
        moment = value
    elif isinstance(value, date):
        moment = datetime.combine(value, _END_OF_DAY)
    else:
        moment = _read_text(str(value).strip(), zone)
    if moment.tzinfo:
        return moment
    if zone is None:
        raise ValueError('has no time zone. Add a line such as time_zone = "Europe/Berlin".')
    return moment.replace(tzinfo=zone)


def parse_timestamp(text: str, zones: Sequence[tzinfo | None] = ()) -> datetime | None:
    """The time in nbgrader's timestamp.txt. None if there is none, or its zone is in doubt.

    The exchange names the zone by an abbreviation. One that `zones` do not use counts only if it
    means the same everywhere, as CEST does and CST does not.
    """
    try:
        local = parser.parse(text, ignoretz=True)

        def find_zone(abbreviation: str | None, offset: int | None) -> tzinfo:
            if offset is not None or not abbreviation:
                return tz.tzoffset(None, offset or 0)
            fits = _offsets(abbreviation, local, filter(None, zones))
            (only,) = fits or _offsets(abbreviation, local, _all_zones())
            return tz.tzoffset(None, only)

        return parser.parse(text, tzinfos=find_zone).astimezone(UTC)
    except (ValueError, OverflowError):
        return None


def _offsets(abbreviation: str, local: datetime, zones: Iterable[tzinfo]) -> set[timedelta]:
    moments = (local.replace(tzinfo=zone, fold=fold) for zone in zones for fold in (0, 1))
    return {each.utcoffset() or timedelta() for each in moments if each.tzname() == abbreviation}


@cache
def _all_zones() -> list[ZoneInfo]:
    return [ZoneInfo(name) for name in available_timezones()]


def _read_text(text: str, zone: tzinfo | None) -> datetime:
    if named := _ZONE_NAME.search(text):
        return read_moment(text[: named.start()], read_zone(named[1]))
    # dateutil reads "UTC+2" as POSIX does, two hours behind, which nobody means.
    text = re.sub(r"(?i)(UTC|GMT)\s*(?=[+-]\d)", "", text)
    year_first = bool(re.match(r"\d{4}", text))
    abbreviations = []

    def find_zone(abbreviation: str | None, offset: int | None) -> tzinfo | None:
        if offset is not None:
            return tz.tzoffset(None, offset) if offset else UTC
        if abbreviation:
            abbreviations.append(abbreviation)
        return None

    def read(default: datetime, day_first: bool = False) -> datetime:
        try:
            return parser.parse(text, default=default, dayfirst=day_first, tzinfos=find_zone)
        except (ValueError, OverflowError):
            raise ValueError(f"is not a date. {_EXAMPLE}") from None

    # Whatever the text leaves out comes from the default, so two defaults show it up.
    early, late = datetime(2000, 1, 1, 0), datetime(2004, 3, 3, 1)
    moment, other = read(early), read(late)
    if moment.date() != other.date() or str(moment.year) not in text:
        raise ValueError(f"needs a day, a month and a four-digit year. {_EXAMPLE}")
    if not year_first and (swapped := read(early, day_first=True)) != moment:
        raise ValueError(f"could be {moment:%d %B} or {swapped:%d %B}. {_EXAMPLE}")
    if moment.hour != other.hour:
        moment = datetime.combine(moment.date(), _END_OF_DAY, moment.tzinfo)
    if abbreviations and abbreviations[0] != moment.replace(tzinfo=zone).tzname():
        raise ValueError(
            f"names the zone {abbreviations[0]}, which can mean several. "
            'Leave it out, and set time_zone to a name such as "America/Chicago".'
        )
    return moment
