"""Puts a student's attempts in order, and selects the one that counts."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from cardclass_grader.course.names import safe_id, with_fingerprint
from cardclass_grader.course.records import GROUP, IN_PLACE, MOODLE, PLAIN, Attempt, Identity, Owner
from cardclass_grader.submissions.ownership import Ownership
from cardclass_grader.submissions.roster import INTERNAL, Person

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
    """The first attempt, updated by a new download: the LMS may have moved the deadline."""
    is_copy = again.is_by_hand and first.dated not in (None, again.dated)
    return replace(
        first,
        sender=again.sender if again.source == first.source == MOODLE else first.sender,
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
    """The attempts that no other is known to follow, with the likeliest to be the last first.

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


@dataclass
class Selection:
    """Who is to have which attempt."""

    #: By the student's id in the course.
    owners: dict[str, Owner] = field(default_factory=dict)
    people: dict[str, Person] = field(default_factory=dict)


def select_attempts(
    ownership: Ownership, present: Collection[str], best: Callable[[Person], Attempt | None]
) -> Selection:
    """`present` has those whose folder is still there. Without a `best`, the latest counts."""
    selection, before = Selection(), ownership.owners
    taken = {each.casefold() for each in ownership.taken_ids()}
    for person, attempts in ownership.attempts.items():
        folders = sorted(ownership.folders_of(person), key=lambda folder: folder not in present)
        if _is_dropped(person, ownership, present):
            continue
        live = [attempt for attempt in attempts if not attempt.withdrawn]
        last = latest(live) if live else attempts
        last = [chosen] if (chosen := best(person)) else last
        # Nothing replaces the work in a deleted folder, or in two folders that have no order.
        held = {f: each for f in folders for each in last if each.key == before[f].attempt}
        if not live or len({attempt.contents for attempt in held.values()}) > 1:
            selection.owners |= {folder: before[folder] for folder in held}
            selection.people |= dict.fromkeys(held, person)
            continue
        student = folders[0] if folders else _new_id(person, ownership, taken)
        owner = before[student] if folders else Owner(_identity(person, ownership))
        wanted = last[0].files, time_and_flag(last[0], live)[0]
        is_same = student in present and bool(folders) and wanted == (owner.files, owner.submitted)
        selection.people[student] = person
        selection.owners[student] = replace(
            owner,
            attempt=last[0].key,
            files=wanted[0],
            submitted=wanted[1],
            is_placed=is_same and owner.is_placed,
            is_saved=is_same and owner.is_saved,
        )
    return selection


def _is_dropped(person: Person, ownership: Ownership, present: Collection[str]) -> bool:
    """One who has left the class is still the sender of what their group handed in."""
    if person.rows or not ownership.listed or person not in ownership.groups:
        return False
    held = {ownership.owners[each].attempt for each in present if each in ownership.owners}
    is_gone = not any(folder in present for folder in ownership.folders_of(person))
    return is_gone and any(attempt.key in held for attempt in ownership.attempts[person])


def _new_id(person: Person, ownership: Ownership, taken: set[str]) -> str:
    if person.filed_as:
        return person.filed_as[0]
    own = _own_senders(person, ownership)
    is_apt = own and not (person.rows and own[0].kind in {*INTERNAL, GROUP})
    wanted = safe_id(own[0].chief_id if is_apt else person.label)
    while wanted.casefold() in taken:
        wanted = with_fingerprint(wanted, person.name)
    taken.add(wanted.casefold())
    return wanted


def _identity(person: Person, ownership: Ownership) -> Identity:
    for sender in _own_senders(person, ownership):
        if sender.kind != PLAIN:
            return sender
    return Identity(person.lasting_ids or dict(person.ids), person.name)


def _own_senders(person: Person, ownership: Ownership) -> list[Identity]:
    return [a.sender for a in ownership.attempts[person] if ownership.senders.get(a.key) is person]
