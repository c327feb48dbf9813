"""Decides which of a student's attempts counts."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from cardclass_grader.course.records import IN_PLACE, MOODLE, Attempt

#: Files' dates that are closer than this say nothing: copying and zipping move them.
_CLEARLY_SECONDS = 600


def is_repeat(attempt: Attempt, known: Attempt) -> bool:
    """Whether a download brings an attempt that the course has, from an LMS or from submitted/."""
    if attempt.order and known.order:
        is_other = attempt.order != known.order
    else:
        times = attempt.submitted, known.submitted
        is_other = all(times) and attempt.submitted != known.submitted
    return (
        known.source in (attempt.source, IN_PLACE)
        and (attempt.contents == known.contents or attempt.files == known.files)
        and attempt.sender.chief_id == known.sender.chief_id
        and not (is_other or known.withdrawn)
    )


def seen_again(first: Attempt, again: Attempt) -> Attempt:
    """It keeps its place in the order. The LMS may since have moved the deadline, or its zone."""
    is_copy = again.is_by_hand and first.dated not in (None, again.dated)
    return replace(
        first,
        order=again.order,
        submitted=again.submitted or first.submitted,
        late_flag=first.late_flag if again.late_flag is None else again.late_flag,
        upload=again.upload,
        files=again.files,
        notes=again.notes,
        dated=max(filter(None, (first.dated, again.dated)), default=None),
        copied_run=again.run if is_copy else first.copied_run,
    )


def latest(attempts: Sequence[Attempt]) -> list[Attempt]:
    """Those that no other is known to follow, the likeliest first.

    `attempts` are in the order in which they were taken in.
    """
    last = [a for a in attempts if not any(_follows(b, a) for b in attempts if b is not a)]
    last = last or list(attempts)  # The evidence contradicts itself.
    last.reverse()
    return sorted(last, key=lambda a: any(_is_dated_later(b, a) for b in last))


def is_shown_later(attempt: Attempt, other: Attempt) -> bool:
    """Whether a clock or the LMS says so, and not just the order in which they were taken in."""
    if attempt.source == other.source and attempt.order and other.order:
        return attempt.order > other.order
    if attempt.submitted and other.submitted:
        return attempt.submitted > other.submitted
    # Moodle itself dates the entries of its zips.
    is_one_sender = attempt.sender.ids == other.sender.ids
    return attempt.source == MOODLE and is_one_sender and _is_dated_later(attempt, other)


def time_and_flag(
    attempt: Attempt, attempts: Sequence[Attempt]
) -> tuple[datetime | None, bool | None]:
    """Work that came by hand, with no time, is at least as late as what it replaces."""
    if attempt.submitted or attempt.late_flag is not None or not attempt.is_by_hand:
        return attempt.submitted, attempt.late_flag
    if attempt not in latest(attempts):
        attempts = [each for each in attempts if each.run <= attempt.run]
    times = [each.submitted for each in attempts if each.submitted]
    flags = [each.late_flag for each in attempts if each.late_flag is not None]
    return max(times, default=None), max(flags, default=None)


def _follows(attempt: Attempt, other: Attempt) -> bool:
    for first, second in ((attempt, other), (other, attempt)):
        if first.source == IN_PLACE and first.run > second.run:
            return first is attempt
    if is_shown_later(attempt, other) or is_shown_later(other, attempt):
        return is_shown_later(attempt, other)
    if attempt.run <= max(other.run, other.copied_run):
        return False
    if attempt.is_by_hand:
        return not _is_dated_later(other, attempt)
    # The same upload with other files: somebody has mended it in the download.
    return attempt.source == other.source and bool(attempt.order) and attempt.order == other.order


def _is_dated_later(attempt: Attempt, other: Attempt) -> bool:
    if attempt.source != other.source or attempt.dated is None or other.dated is None:
        return False
    return attempt.dated > other.dated + _CLEARLY_SECONDS
