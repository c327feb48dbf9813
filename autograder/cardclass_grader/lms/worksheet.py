"""What Moodle's grading worksheet says about a submission, beside its grade."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import takewhile

from dateutil import parser

from cardclass_grader.course.names import words

#: How a unit begins in English, German, French, Spanish, Portuguese, Italian and Dutch.
_UNITS = {
    r"year|jahr|ans?$|an[no]|jaar|jaren": timedelta(days=365),
    r"da[yg]|tag|jour|dia|giorn": timedelta(days=1),
    r"hour|stunde|heure|hora|or[ae]$|uur|uren": timedelta(hours=1),
    r"min": timedelta(minutes=1),
    r"se[ckg]|s$": timedelta(seconds=1),
}
_DRAFT = {"draft", "entwurf", "brouillon", "borrador", "rascunho", "bozza", "concept", "ontwerp"}
_NO = {"no", "nein", "non", "nao", "nee"}


@dataclass(frozen=True)
class SubmissionStatus:
    late_by: timedelta | None = None
    #: Words that may say how late it is, in a language that is not known here.
    unread: str = ""
    is_draft: bool = False
    has_extension: bool = False


def read_status(text: str) -> SubmissionStatus:
    """Of a cell such as "Submitted for grading - 3 days 2 hours late - Graded"."""
    is_draft = not _DRAFT.isdisjoint(words(text))
    # Only an extension has a date, and it comes last. Only lateness has other numbers.
    numbered = [part.strip() for part in text.split(" - ") if re.search(r"\d", part)]
    spans = list(takewhile(lambda part: not re.search(r"\d{4}", part), numbered))
    has_extension = len(spans) < len(numbered)
    spans = [span for span in spans if not {"early", "overdue"} & {*words(span)}]
    # A draft's span says how long it has been overdue, and grows until it is submitted.
    if is_draft and not any("late" in words(span) for span in spans):
        spans = []
    if not spans:
        return SubmissionStatus(None, "", is_draft, has_extension)
    late_by = _duration(spans[0])
    return SubmissionStatus(late_by, spans[0] if late_by is None else "", is_draft, has_extension)


def read_modified(text: str) -> datetime | None:
    """The local time in "Monday, 1 March 2027, 6:30 PM". None in another language."""
    with suppress(ValueError, OverflowError):
        return parser.parse(text, ignoretz=True) if re.search(r"\d{4}", text) else None
    return None


def means_no(text: str) -> bool:
    return "".join(words(text)) in _NO


def _duration(text: str) -> timedelta | None:
    total = timedelta()
    for count, word in re.findall(r"(\d+) ?([^\d ]*)", " ".join(words(text))):
        unit = next((unit for start, unit in _UNITS.items() if re.match(start, word)), None)
        if unit is None:
            return None
        total += int(count) * unit
    return total
