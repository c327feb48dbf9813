"""Says in words why a pair is listed."""

from collections.abc import Iterator, Sequence

from cardclass_grader.course.names import id_key, name_key
from cardclass_grader.similarity.features import Kind
from cardclass_grader.similarity.pairs import Match
from cardclass_grader.similarity.scoring import Overlap, Shared

_MOST_QUOTED, _LONGEST_QUOTE = 3, 90
#: In the order in which they are told.
_WORDING: dict[Kind, str] = {
    "mistake": "Both fail a check in the same rare way",
    "spelling": "Both have the same odd spelling",
    "comment": "Both have the same comment",
    "message": "Both have the same text, which is not the lesson's",
    "prose": "Both written answers say",
    "name": "Both chose the same rare name",
}


def reasons(match: Match, overlap: Overlap) -> Iterator[str]:
    if match.marker:
        yield f"It holds the line “{match.marker}”, which the students' copy does not have."
    if match.is_identical:
        yield "The answers are identical, line for line."
    elif match.pasted_lines:
        yield f"It has nearly all of the reference's own lines word for word: {match.pasted_lines}."
    if match.stands_apart and not match.is_identical:
        yield "Apart from names and layout, they are far more like each other than like any third."
    rare = [each for each in overlap.shared if each.weight]
    if code := [each for each in rare if each.trait.kind == "code"]:
        yield _about_code(code)
    for kind, words in _WORDING.items():
        found = sorted((each for each in rare if each.trait.kind == kind), key=lambda s: -s.weight)
        if found:
            quotes = ", ".join(_quote(each.trait.text) for each in found[:_MOST_QUOTED])
            more = f", and {len(found) - _MOST_QUOTED} more" if found[_MOST_QUOTED:] else ""
            yield f"{words}: {quotes}{more}."
    if match.other.entry.term and _may_be_one_person(match):
        yield "The earlier work has the same id or name, so it may be this student's own."


def _about_code(code: Sequence[Shared]) -> str:
    count = "1 uncommon statement" if len(code) == 1 else f"{len(code)} uncommon statements"
    shared = f"They share {count}, in whole or in part, whatever the names and layout."
    if unique := sum(each.others == 0 for each in code):
        return f"{shared} Nobody else has {unique} of those, near copies aside."
    return shared


def _quote(text: str) -> str:
    text = text.rstrip(".")
    return f"“{text[:_LONGEST_QUOTE]}{'…' if text[_LONGEST_QUOTE:] else ''}”"


def _may_be_one_person(match: Match) -> bool:
    ((old_id, old_name),) = match.other.entry.students.items()
    return any(
        id_key(student) == id_key(old_id) or (name and name_key(name) == name_key(old_name))
        for student, name in match.one.entry.students.items()
    )
