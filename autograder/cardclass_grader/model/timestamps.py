"""nbgrader's timestamp.txt, which says when work was handed in."""

from datetime import UTC, datetime, tzinfo

from dateutil import parser, tz

TIMESTAMP_NAME = "timestamp.txt"


def parse_timestamp(text: str) -> datetime | None:
    """None unless the text is a time. Without a known zone it is in UTC, as for nbgrader."""
    try:
        return parser.parse(text, tzinfos=_zone).astimezone(UTC)
    except (ValueError, OverflowError):
        return None


def _zone(name: str | None, offset: int | None) -> tzinfo:
    if offset is not None:
        return tz.tzoffset(name, offset)
    return (tz.gettz(name) if name else None) or UTC
