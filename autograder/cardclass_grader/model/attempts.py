"""An attempt is one handing-in. This decides which of a student's attempts is the latest."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from cardclass_grader.model.students import MOODLE, PLAIN, Identity

#: The source of what was found in submitted/, where a person or nbgrader's exchange put it.
IN_PLACE = "submitted"
#: Files' dates that are closer than this say nothing: copying and zipping move them.
_CLEARLY_SECONDS = 600


@dataclass
class Attempt:
    #: The LMS, "plain" for files that the instructor gathered, or IN_PLACE.
    source: str
    sender: Identity
    #: The source's own order, in which a later attempt is higher.
    order: int | None = None
    submitted: datetime | None = None
    #: Whether the LMS calls it late, or None if the download does not say.
    late_flag: bool | None = None
    #: The newest date on its files, in seconds. It can order attempts, but never makes one late.
    dated: float | None = None
    #: The LMS's name for the upload, under which it takes the feedback back.
    upload: str = ""
    notes: list[str] = field(default_factory=list)
    #: Why a person should confirm whose it is, or when it came.
    doubts: list[str] = field(default_factory=list)

    #: From here on, what the course adds. The key is unique within the assignment.
    key: str = ""
    #: The name of the download that brought it.
    download: str = ""
    #: Digests of its files: with their names, and of their contents alone.
    files: str = ""
    contents: str = ""
    #: The run that took it in, and the last that brought a new copy of it. Runs count up.
    run: int = 0
    copied_run: int = 0
    #: Whether it was marked before the course kept its attempts, and the digests it replaced then.
    migrated: bool = False
    replaces: list[str] = field(default_factory=list)

    @property
    def is_by_hand(self) -> bool:
        """Whether giving it to cardclass says that it is newer than what the course has."""
        return self.source in (PLAIN, IN_PLACE)

    @property
    def origin(self) -> str:
        return self.download or "submitted/"

    def is_repeat_of(self, known: "Attempt") -> bool:
        if self.order and known.order:
            is_other = self.order != known.order
        else:
            is_other = (
                bool(self.submitted and known.submitted) and self.submitted != known.submitted
            )
        is_same_work = (self.source, self.contents) == (known.source, known.contents)
        return is_same_work and self.sender.chief_id == known.sender.chief_id and not is_other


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
    if attempt.submitted or not attempt.is_by_hand:
        return attempt.submitted, attempt.late_flag
    # Deleting timestamp.txt, and changing nothing else, is a way to take the time off.
    is_undated = attempt.source == IN_PLACE and any(
        each.contents == attempt.contents for each in attempts if each is not attempt
    )
    times = [each.submitted for each in attempts if each.submitted and not is_undated]
    flags = [each.late_flag for each in attempts if each.late_flag is not None]
    return max(times, default=None), max(flags, default=None)


def _follows(attempt: Attempt, other: Attempt) -> bool:
    for first, second in ((attempt, other), (other, attempt)):
        if first.source == IN_PLACE and first.run > second.run:
            return first is attempt
    if is_shown_later(attempt, other) or is_shown_later(other, attempt):
        return is_shown_later(attempt, other)
    for first, second in ((attempt, other), (other, attempt)):
        if first.contents != second.contents and {second.files, second.contents} & {
            *first.replaces
        }:
            return first is attempt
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
