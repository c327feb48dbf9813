"""Decides which pairs are worth a look, and joins them into clusters."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from statistics import median_low

from cardclass_grader.similarity.features import Profile
from cardclass_grader.similarity.neighbours import Link, Neighbours, connected
from cardclass_grader.similarity.scoring import Overlap, Rarity

#: A pair must score this, and as much as so many statements that nobody else has. Those weigh
#: more in a large class, where there are more pairs in which chance can strike.
_LEAST_SCORE, _LEAST_STATEMENTS = 4, 2.5
#: In a small class, usual statements pass for unique ones: about this share, over its size.
_UNIQUE_BY_LUCK = 0.7
#: Of identical work, each is paired with the first few, so that the list stays short.
_MOST_TWINS = 10
#: Only with one of its first few neighbours can a submission stand apart from all others.
_NEAREST = 3
#: Honest students who all write plainly look like a ring too.
_WORTH_IN_A_RING = 0.5


@dataclass(frozen=True, eq=False)
class Pair:
    #: Always of this class.
    one: Profile
    other: Profile
    rarity: Rarity
    #: 1 is just enough to be listed.
    strength: float
    #: Whether the two are far more like each other than like anybody else.
    stands_apart: bool

    @property
    def is_identical(self) -> bool:
        return self.one.signs.fingerprint == self.other.signs.fingerprint != ""

    @property
    def marker(self) -> str:
        return self.one.signs.marker if self.other is self.rarity.reference else ""

    @property
    def pasted_lines(self) -> int:
        return self.one.signs.pasted_lines if self.other is self.rarity.reference else 0

    def overlap(self, side: Profile) -> Overlap:
        """What one of the two has that is also in the other."""
        return Overlap(side, self.other if side is self.one else self.one, self.rarity)


class Comparison:
    """Compares this class's work with itself, with that of earlier terms and with the reference."""

    def __init__(self, current: Sequence[Profile], earlier: Sequence[Profile], reference: Profile):
        self._current, self._reference = current, reference
        everyone = [*current, *earlier, reference]
        self._neighbours = Neighbours(everyone)
        self._rarity = Rarity(self._neighbours.families(), reference)
        scores = {link: self._rarity.score(*link) for link in self._links(everyone)}
        enough = self._enough(scores)
        pairs = [self._pair(*link, score / enough) for link, score in scores.items()]
        listed = [
            p for p in pairs if p.strength >= 1 or p.is_identical or p.marker or p.pasted_lines
        ]
        listed.sort(key=lambda pair: -pair.strength)
        cluster_of, clusters = connected((p.one, p.other) for p in listed), defaultdict(list)
        for pair in listed:
            clusters[cluster_of[pair.one]].append(pair)
        #: The strongest first, and so within each.
        self.clusters = list(clusters.values())
        #: Those that are not listed, and of which a disguised copy would not be either.
        self.too_plain = [
            each
            for each in current
            if each not in cluster_of
            and self._apart(each, each) < 1
            and Overlap(each, each, self._rarity).score_of_code < enough
        ]

    def _links(self, everyone: list[Profile]) -> list[Link]:
        """The pairs to score, each once and in the class's order. None is of two earlier works."""
        links = [*self._neighbours.links, *_twins(everyone)]
        links += [(each, self._reference) for each in self._current]
        at = {profile: number for number, profile in enumerate(everyone)}
        numbers = sorted({(min(at[a], at[b]), max(at[a], at[b])) for a, b in links})
        return [(everyone[a], everyone[b]) for a, b in numbers if a < len(self._current)]

    def _pair(self, one: Profile, other: Profile, strength: float) -> Pair:
        nearest = self._neighbours.nearest
        is_near = other in nearest[one][:_NEAREST] or one in nearest[other][:_NEAREST]
        # The lesson leads honest students very near to the reference.
        apart = self._apart(one, other) if is_near and other is not self._reference else 0
        return Pair(one, other, self._rarity, max(strength, apart), apart >= 1)

    def _apart(self, one: Profile, other: Profile) -> float:
        """Of three copies, the third would hide each two. So they are also held to outsiders."""
        nearest, are_family = self._neighbours.nearest, self._rarity.are_family
        thirds = {*nearest[one], *nearest[other]}
        outsiders = [t for t in thirds if not (are_family(t, one) or are_family(t, other))]
        apart = partial(self._neighbours.apart, one, other)
        from_all = apart([*thirds, self._reference])
        return max(from_all, _WORTH_IN_A_RING * apart([*outsiders, self._reference]))

    def _enough(self, scores: dict[Link, float]) -> float:
        """More is asked where most students have something rare in common with two others."""
        length = len(self._reference.of_kind("code"))
        by_luck = _UNIQUE_BY_LUCK * length / (self._rarity.class_size + 2)
        least = _LEAST_SCORE + (_LEAST_STATEMENTS + by_luck) * self._rarity.weights[0]
        found: dict[Profile, list[float]] = defaultdict(lambda: [0, 0])
        for (one, other), score in scores.items():
            if not self._rarity.are_family(one, other):
                found[one].append(score)
                found[other].append(score)
        usual = median_low([sorted(found[each])[-2] for each in self._current] or [0])
        return least + min(least, usual)


def _twins(profiles: Sequence[Profile]) -> Iterator[Link]:
    by_fingerprint = defaultdict(list)
    for profile in profiles:
        by_fingerprint[profile.signs.fingerprint].append(profile)
    by_fingerprint.pop("", None)
    for twins in by_fingerprint.values():
        yield from combinations(twins[:_MOST_TWINS], 2)
        yield from ((twins[0], twin) for twin in twins[_MOST_TWINS:])
