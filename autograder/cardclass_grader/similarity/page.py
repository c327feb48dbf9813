"""The page and the sheet of a comparison."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

from markupsafe import Markup, escape

from cardclass_grader.reports.highlight import highlighted_lines
from cardclass_grader.reports.sheet import as_text, csv_bytes
from cardclass_grader.similarity.pairs import Match, Piece
from cardclass_grader.similarity.reasons import reasons
from cardclass_grader.similarity.scoring import Overlap, Rarity

_COLUMNS = ["student", "other", "name", "other_name", "other_from", "cluster", "strength", "why"]
#: How many pairs are shown side by side. The sheet has them all.
_MOST_SHOWN = 50


@dataclass(frozen=True)
class MarkedCode:
    place: str
    #: For each line: its number, its HTML, and "rare", "usual" or "" for how it is shared.
    lines: list[tuple[int, Markup, str]]


Beside = tuple[MarkedCode | None, MarkedCode | None]


class PairView:
    def __init__(self, match: Match, rarity: Rarity) -> None:
        self.match, self._rarity = match, rarity
        self.reasons = list(reasons(match, self._overlap(match.one, match.other)))

    @property
    def rare_rows(self) -> list[Beside]:
        return [row for row in self._rows if _has_rare_lines(row)]

    @property
    def other_rows(self) -> list[Beside]:
        return [row for row in self._rows if not _has_rare_lines(row)]

    @cached_property
    def _rows(self) -> list[Beside]:
        """Each function beside the one that is most like it, wherever that stands."""
        one, other = self.match.one, self.match.other
        left, right = (_marked(a, self._overlap(a, b)) for a, b in ((one, other), (other, one)))
        partners = _partners(one, other)
        alone = [each for at, each in enumerate(right) if at not in partners.values()]
        return [
            *(
                (each, right[partners[at]] if at in partners else None)
                for at, each in enumerate(left)
            ),
            *((None, each) for each in alone),
        ]

    def rare_lines(self, piece: Piece) -> set[str]:
        other = self.match.other if piece is self.match.one else self.match.one
        found = set()
        for shared in self._overlap(piece, other).shared:
            if shared.weight and shared.passage is not None:
                passage = piece.profile.passages[shared.passage][0]
                lines = dict(enumerate(passage.text.split("\n"), passage.first_line))
                found |= {lines.get(number, "").strip() for number in shared.trait.lines}
        return found

    def _overlap(self, piece: Piece, other: Piece) -> Overlap:
        return self._rarity.overlap(piece.profile, other.profile)


def members_of(cluster: Sequence[PairView]) -> list[Piece]:
    return list(dict.fromkeys(p for view in cluster for p in (view.match.one, view.match.other)))


def to_show(clusters: Sequence[Sequence[PairView]]) -> set[PairView]:
    """Enough pairs to show everyone once. Each cluster's strongest comes before any second."""
    ranked = []
    for cluster in clusters:
        seen: set[Piece] = set()
        for view in cluster:
            if not seen.issuperset(pieces := (view.match.one, view.match.other)):
                ranked.append((len(seen), view))
                seen.update(pieces)
    return {view for _, view in sorted(ranked, key=lambda each: each[0])[:_MOST_SHOWN]}


def sheet(clusters: Sequence[Sequence[PairView]]) -> bytes:
    """A row for each two students, so a group's work has one for each member."""

    def rows() -> Iterator[list[str]]:
        for number, cluster in enumerate(clusters, start=1):
            for view in cluster:
                one, other = view.match.one.entry, view.match.other.entry
                for a, b in product(one.students, other.students):
                    who = [a, b, one.students[a], other.students[b], other.term]
                    how = [str(number), f"{view.match.strength:.1f}", " ".join(view.reasons)]
                    yield [as_text(each) for each in (*who, *how)]

    return csv_bytes(_COLUMNS, rows())


def _has_rare_lines(row: Beside) -> bool:
    return any(mark == "rare" for side in row if side for *_, mark in side.lines)


def _marked(piece: Piece, overlap: Overlap) -> list[MarkedCode]:
    marks: Mapping[int | None, dict[int, str]] = defaultdict(dict)
    for shared in sorted(overlap.shared, key=lambda each: each.weight):
        mark = "rare" if shared.weight else "usual"
        marks[shared.passage].update(dict.fromkeys(shared.trait.lines, mark))
    found = []
    for at, (passage, _) in enumerate(piece.profile.passages):
        text = passage.text
        html = highlighted_lines(text) if passage.is_code else str(escape(text)).split("\n")
        numbered = enumerate(map(Markup, html), passage.first_line)
        found.append(MarkedCode(passage.place, [(n, h, marks[at].get(n, "")) for n, h in numbered]))
    return found


def _partners(one: Piece, other: Piece) -> dict[int, int]:
    """By position: which passage of `other` belongs beside each of `one`."""
    left, right = (
        [
            {passage.name, *(key for trait in traits for key in trait.keys)}
            for passage, traits in piece.profile.passages
        ]
        for piece in (one, other)
    )
    likeness = {
        (a, b): len(mine & theirs) / len(mine | theirs)
        for (a, mine), (b, theirs) in product(enumerate(left), enumerate(right))
        if mine & theirs
    }
    partners: dict[int, int] = {}
    for a, b in sorted(likeness, key=lambda link: -likeness[link]):
        if a not in partners and b not in partners.values():
            partners[a] = b
    return partners
