"""What the page and the sheet of a comparison show of each pair."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from markupsafe import Markup, escape

from cardclass_grader.course.names import id_key, name_key
from cardclass_grader.reports.highlight import highlighted_lines
from cardclass_grader.reports.sheet import as_text, csv_bytes
from cardclass_grader.similarity.answers import Passage
from cardclass_grader.similarity.features import Kind, Profile
from cardclass_grader.similarity.pairs import Pair
from cardclass_grader.similarity.scoring import Shared

_COLUMNS = ["student", "other", "name", "other_name", "other_from", "cluster", "strength", "why"]
#: How many pairs are shown side by side. The sheet has them all.
_MOST_SHOWN = 50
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


class MarkedCode(NamedTuple):
    """A passage, with the numbers of the lines that the other side of its pair has too."""

    passage: Passage
    shared: set[int]
    rare: set[int]

    def html_lines(self) -> Iterator[tuple[int, Markup]]:
        text = self.passage.text
        html = highlighted_lines(text) if self.passage.is_code else str(escape(text)).split("\n")
        return enumerate(map(Markup, html), self.passage.first_line)


_Row = tuple[MarkedCode | None, MarkedCode | None]


def members_of(cluster: Sequence[Pair]) -> list[Profile]:
    return list(dict.fromkeys(side for pair in cluster for side in (pair.one, pair.other)))


def to_show(clusters: Sequence[Sequence[Pair]]) -> list[Pair]:
    """Enough pairs to show everyone once. Each cluster's strongest comes before any second."""
    rank = {}
    for cluster in clusters:
        seen: set[Profile] = set()
        for pair in cluster:
            if not {pair.one, pair.other} <= seen:
                rank[pair] = len(seen)
                seen |= {pair.one, pair.other}
    return sorted(rank, key=rank.__getitem__)[:_MOST_SHOWN]


def sheet(clusters: Sequence[Sequence[Pair]]) -> bytes:
    """A row for each two students, so a group's work has one for each member."""
    rows = []
    for number, cluster in enumerate(clusters, start=1):
        for pair in cluster:
            one, other = pair.one.entry, pair.other.entry
            how = [str(number), f"{pair.strength:.1f}", " ".join(reasons(pair))]
            for a, b in product(one.students, other.students):
                who = [a, b, one.students[a], other.students[b], other.term]
                rows.append([as_text(each) for each in (*who, *how)])
    return csv_bytes(_COLUMNS, rows)


def side_by_side(pair: Pair) -> tuple[list[_Row], list[_Row]]:
    """Each function beside the one most like it: the rows with rare lines, and the others."""
    left, right = _marked(pair, pair.one), _marked(pair, pair.other)
    partners = _partners(pair.one, pair.other)
    rows: list[_Row] = [(left[a], right.pop(partners[a]) if a in partners else None) for a in left]
    rows += [(None, alone) for alone in right.values()]
    rare = [row for row in rows if any(side.rare for side in row if side)]
    return rare, [row for row in rows if row not in rare]


def rare_lines(pair: Pair, side: Profile) -> set[str]:
    """The text of each line in which this side shares something rare with the other."""
    found = set()
    for passage, _, rare in _marked(pair, side).values():
        lines = enumerate(passage.text.split("\n"), passage.first_line)
        found |= {line.strip() for number, line in lines if number in rare}
    return found


def _marked(pair: Pair, side: Profile) -> dict[Passage, MarkedCode]:
    weights = {each.feature: each.weight for each in pair.overlap(side).shared}
    found = {}
    for passage, features in side.passages.items():
        shared = {line for each in features if each in weights for line in each.lines}
        rare = {line for each in features if weights.get(each) for line in each.lines}
        found[passage] = MarkedCode(passage, shared, rare)
    return found


def _partners(one: Profile, other: Profile) -> dict[Passage, Passage]:
    """Which passage of `other` belongs beside each of `one`."""
    keys = {
        passage: {passage.name, *(key for feature in features for key in feature.keys)}
        for passage, features in (one.passages | other.passages).items()
    }
    likeness = {
        (a, b): len(keys[a] & keys[b]) / len(keys[a] | keys[b])
        for a, b in product(one.passages, other.passages)
        if keys[a] & keys[b]
    }
    partners: dict[Passage, Passage] = {}
    for a, b in sorted(likeness, key=lambda link: -likeness[link]):
        if a not in partners and b not in partners.values():
            partners[a] = b
    return partners


def reasons(pair: Pair) -> Iterator[str]:
    """Why it is listed, in sentences."""
    if pair.marker:
        yield f"It holds the line “{pair.marker}”, which the students' copy does not have."
    if pair.is_identical:
        yield "The answers are identical, line for line."
    elif pair.pasted_lines:
        yield f"It has nearly all of the reference's own lines word for word: {pair.pasted_lines}."
    if pair.stands_apart and not pair.is_identical:
        yield "Apart from names and layout, they are far more like each other than like any third."
    rare = [each for each in pair.overlap(pair.one).shared if each.weight]
    if code := [each for each in rare if each.feature.kind == "code"]:
        yield _about_code(code)
    for kind, words in _WORDING.items():
        found = sorted(
            (each for each in rare if each.feature.kind == kind), key=lambda s: -s.weight
        )
        if found:
            quotes = ", ".join(_quote(each.feature.text) for each in found[:_MOST_QUOTED])
            more = f", and {len(found) - _MOST_QUOTED} more" if found[_MOST_QUOTED:] else ""
            yield f"{words}: {quotes}{more}."
    if pair.other.entry.term and _may_be_one_person(pair):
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


def _may_be_one_person(pair: Pair) -> bool:
    ((old_id, old_name),) = pair.other.entry.students.items()
    return any(
        id_key(student) == id_key(old_id) or (name and name_key(name) == name_key(old_name))
        for student, name in pair.one.entry.students.items()
    )
