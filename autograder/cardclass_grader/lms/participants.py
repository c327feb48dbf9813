"""Moodle's numbers, which hold for one assignment only, and may be a group's or a person's."""

from collections.abc import Collection, Sequence

from cardclass_grader.course.names import id_key, may_be_one_name, name_forms, squashed
from cardclass_grader.course.records import MOODLE, Enrolment, Identity


def are_groups(
    senders: Sequence[Identity], group_names: Collection[str], rows: Sequence[Enrolment]
) -> bool:
    """An assignment in Moodle is for groups or is not, so one group's folder shows them all."""
    people = {form for row in rows for form in name_forms(row.name)}
    return any(
        squashed(who.name) in group_names and not name_forms(who.name) & people for who in senders
    )


def numbers_fit(rows: Sequence[Enrolment], participants: Sequence[Identity]) -> bool:
    """False for the worksheet of another assignment, which numbers the same people anew."""
    by_number = {id_key(row.ids[MOODLE]): row.name for row in rows if MOODLE in row.ids}
    if not (by_number and participants):
        return True
    names = {form for name in by_number.values() for form in name_forms(name)}
    pairs = [
        (who.name, by_number[number])
        for who in participants
        if (number := id_key(who.ids[MOODLE])) in by_number
    ]
    is_moved = any(name_forms(a) & names and not name_forms(a) & name_forms(b) for a, b in pairs)
    return not is_moved and any(may_be_one_name(a, b) for a, b in pairs)


def without_numbers(rows: Sequence[Enrolment]) -> list[Enrolment]:
    """Who is in the class, without what the worksheet says about its own assignment."""
    kept = (
        Enrolment({kind: each for kind, each in row.ids.items() if kind != MOODLE}, row.name)
        for row in rows
    )
    return [row for row in kept if row.ids or row.name]
