"""Decides which pairs are worth a look, and joins them into clusters."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from statistics import median_low

from cardclass_grader.similarity.collect import Entry
from cardclass_grader.similarity.features import Profile
from cardclass_grader.similarity.neighbours import Link, Neighbours, connected
from cardclass_grader.similarity.outliers import Distances
from cardclass_grader.similarity.quick_scan import Signs
from cardclass_grader.similarity.scoring import Rarity

#: A pair must score this, and as much as so many statements that nobody else has. Those weigh
#: more in a large class, where there are more pairs in which chance can strike.
_LEAST_SCORE, _LEAST_STATEMENTS = 4, 2.5
#: In a small class, usual statements pass for unique ones: about this share, over its size.
_UNIQUE_BY_LUCK = 0.7
#: Of identical work, each is paired with the first few, so that the list stays short.
_MOST_TWINS = 10
#: Only with one of its first few neighbours can a piece of work stand apart from all others.
_LIKEST = 3
#: Honest students who all write plainly look like a ring too.
_WORTH_IN_A_RING = 0.5


@dataclass(frozen=True, eq=False)
class Piece:
    """A submission that has been read."""

    entry: Entry
    profile: Profile
    signs: Signs


@dataclass(frozen=True, eq=False)
class Match:
    #: Always of this class.
    one: Piece
    other: Piece
    #: 1 is just enough to be listed.
    strength: float
    is_with_reference: bool
    #: Whether the two are far more like each other than like anybody else.
    stands_apart: bool

    @property
    def is_identical(self) -> bool:
        return self.one.signs.fingerprint == self.other.signs.fingerprint != ""

    @property
    def marker(self) -> str:
        return self.one.signs.marker if self.is_with_reference else ""

    @property
    def pasted_lines(self) -> int:
        return self.one.signs.pasted_lines if self.is_with_reference else 0


class Comparison:
    def __init__(self, current: Sequence[Piece], earlier: Sequence[Piece], reference: Piece):
        self._pieces, self._count = [*current, *earlier, reference], len(current)
        self._reference = len(self._pieces) - 1
        profiles = [piece.profile for piece in self._pieces]
        self._neighbours = neighbours = Neighbours(profiles)
        self._distances = Distances(profiles)
        self.rarity = Rarity(neighbours.families(), reference.profile)
        links = {
            *neighbours.links,
            *self._twins(),
            *((a, self._reference) for a in range(len(current))),
        }
        scores = {
            (a, b): self.rarity.score(self._pieces[a].profile, self._pieces[b].profile)
            for a, b in sorted(links)
            if a < self._count
        }
        enough = self._enough(scores)
        #: Those of which a copy with other names and comments would not be listed.
        self.too_plain = [
            each
            for at, each in enumerate(current)
            if self._apart(at, at) < 1
            and self.rarity.overlap(each.profile, each.profile).score_of_code < enough
        ]
        matches = {link: self._match(*link, score / enough) for link, score in scores.items()}
        listed = [link for link, match in matches.items() if _is_worth_a_look(match)]
        listed.sort(key=lambda link: -matches[link].strength)
        sets = connected(listed)
        cluster_of = {at: number for number, members in enumerate(sets) for at in members}
        #: The strongest first, and so within each.
        self.clusters: list[list[Match]] = [[] for _ in sets]
        for link in listed:
            self.clusters[cluster_of[link[0]]].append(matches[link])

    def _match(self, a: int, b: int, strength: float) -> Match:
        nearest = self._neighbours.nearest
        is_likest = b in nearest[a][:_LIKEST] or a in nearest[b][:_LIKEST]
        # The lesson leads honest students very near to the reference.
        apart = self._apart(a, b) if is_likest and b != self._reference else 0
        one, other = self._pieces[a], self._pieces[b]
        return Match(one, other, max(strength, apart), b == self._reference, apart >= 1)

    def _apart(self, a: int, b: int) -> float:
        """Further copies would be likest thirds too, so a ring is measured against outsiders."""
        places = {*self._neighbours.nearest[a], *self._neighbours.nearest[b], self._reference}
        one, other, *thirds = (self._pieces[at].profile for at in (a, b, *places))
        outsiders = [
            third
            for third in thirds
            if third is self._pieces[self._reference].profile
            or not any(self.rarity.are_family(third, each) for each in (one, other))
        ]
        strength = partial(self._distances.strength, one, other)
        return max(strength(thirds), _WORTH_IN_A_RING * strength(outsiders))

    def _twins(self) -> Iterator[Link]:
        by_fingerprint = defaultdict(list)
        for at, piece in enumerate(self._pieces):
            by_fingerprint[piece.signs.fingerprint].append(at)
        by_fingerprint.pop("", None)
        for twins in by_fingerprint.values():
            yield from combinations(twins[:_MOST_TWINS], 2)
            yield from ((twins[0], at) for at in twins[_MOST_TWINS:])

    def _enough(self, scores: dict[Link, float]) -> float:
        """More is asked where most students have something rare in common with two others."""
        length = len(self._pieces[self._reference].profile.of_kind("code"))
        by_luck = _UNIQUE_BY_LUCK * length / (self.rarity.class_size + 2)
        least = _LEAST_SCORE + (_LEAST_STATEMENTS + by_luck) * self.rarity.unique
        found: list[list[float]] = [[0, 0] for _ in self._pieces]
        for (a, b), score in scores.items():
            if not self.rarity.are_family(self._pieces[a].profile, self._pieces[b].profile):
                found[a].append(score)
                found[b].append(score)
        usual = median_low([sorted(each)[-2] for each in found[: self._count]] or [0])
        return least + min(least, usual)


def _is_worth_a_look(match: Match) -> bool:
    return match.strength >= 1 or match.is_identical or bool(match.marker or match.pasted_lines)
