"""Selects the attempt that counts for each student, and says what is unsure about it."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field, replace

from cardclass_grader.course.records import GROUP, MOODLE, PLAIN, Attempt, Identity, Owner
from cardclass_grader.lms.names import safe_id, with_fingerprint
from cardclass_grader.submissions.attempts import is_shown_later, latest, time_and_flag
from cardclass_grader.submissions.ownership import Ownership
from cardclass_grader.submissions.roster import INTERNAL, Person

_DELETED = "Its folder in submitted/ was deleted. Confirm the last grade, or give other work."
_SAME_TIME = (
    "It came with no time of handing in, so it counts as handed in with the attempt before."
)


@dataclass
class Selection:
    #: By the student's id in the course.
    owners: dict[str, Owner] = field(default_factory=dict)
    people: dict[str, Person] = field(default_factory=dict)
    #: For each id that loses its work, who has that work now. None if nobody has.
    new_owners: dict[str, str | None] = field(default_factory=dict)


def select_attempts(
    ownership: Ownership, present: Collection[str], best: Callable[[Person], Attempt | None]
) -> Selection:
    """`present` has those whose folder is still there. Without a `best`, the latest counts."""
    selection, before = Selection(), ownership.owners
    taken = {each.casefold() for each in ownership.taken_ids()}
    for person, attempts in ownership.attempts.items():
        folders = sorted(ownership.folders_of(person), key=lambda folder: folder not in present)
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
    holders = {
        attempt.key: student
        for student, person in reversed(selection.people.items())
        for attempt in ownership.attempts[person]
    }
    for student, owner in before.items():
        if student not in selection.owners or student not in ownership.people:
            selection.new_owners[student] = holders.get(owner.attempt)
    return selection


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
    lasting = {kind: each for kind, each in person.ids.items() if kind != MOODLE}
    return Identity(lasting or dict(person.ids), person.name)


def _own_senders(person: Person, ownership: Ownership) -> list[Identity]:
    return [a.sender for a in ownership.attempts[person] if ownership.senders.get(a.key) is person]


def beside(attempt: Attempt, person: Person, ownership: Ownership) -> list[Attempt]:
    """The student's attempts that this one was selected from."""
    return [each for each in ownership.attempts[person] if each.withdrawn == attempt.withdrawn]


def notes_on(
    attempt: Attempt, person: Person, ownership: Ownership, by_order: bool
) -> Iterator[str]:
    """What the student is told about the attempt that counts, `by_order` or as the best."""
    attempts = beside(attempt, person, ownership)
    yield from attempt.notes
    if group := ownership.groups.get(person):
        yield f"This is the work of the group {group.name}."
    earlier = sum(is_shown_later(attempt, each) for each in attempts)
    if earlier and by_order and not attempt.is_by_hand:
        yield f"This is the latest of {earlier + 1} attempts; only it counts."
    if not (attempt.submitted or attempt.late_flag) and any(time_and_flag(attempt, attempts)):
        yield _SAME_TIME


def doubts_on(
    attempt: Attempt, person: Person, ownership: Ownership, by_order: bool
) -> Iterator[str]:
    """Why a person should confirm that this attempt counts for this student."""
    attempts, senders = beside(attempt, person, ownership), ownership.senders
    yield from attempt.doubts
    if attempt.key in ownership.doubts:
        yield ownership.doubts[attempt.key]
    if attempt.withdrawn:
        yield _DELETED
    elif (folders := ownership.folders_of(person))[1:]:
        yield (
            f"{' and '.join(folders)} are one student, and nothing shows which work is the later. "
            "Delete the folder in submitted/ that should not count, and grade again."
        )
    elif not by_order:
        return
    elif rivals := [each for each in latest(attempts) if each.contents != attempt.contents]:
        yield (
            f"Nothing shows which attempt is the latest. The one from {attempt.origin} was "
            f"marked, and not the one from {rivals[0].origin}, which is kept in "
            f"attempts/{rivals[0].files}."
        )
    elif person in ownership.groups and any(
        each.run == attempt.run
        and each.contents != attempt.contents
        and senders.get(each.key) is not senders.get(attempt.key)
        for each in attempts
    ):
        yield "Members of the group handed in different work, and the latest was marked."


def replaced_by(attempt: Attempt, person: Person, ownership: Ownership) -> Attempt | None:
    """The attempt that a file given by hand has displaced, with nothing to show their order."""
    earlier = [each for each in beside(attempt, person, ownership) if each.run < attempt.run]
    if attempt.source != PLAIN or not earlier:
        return None
    before = latest(earlier)[0]
    return None if is_shown_later(attempt, before) else before
