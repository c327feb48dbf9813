"""Finds the few pieces of work that each may be like, without trying every pair of a class."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from cardclass_grader.similarity.features import Profile

#: Two positions in a list, the lower first.
Link = tuple[int, int]

_NEIGHBOURS = 12
#: For one piece of work: how many holders of its traits are looked at, in all and for one trait.
_MOST_HOLDERS, _MOST_FOR_A_TRAIT = 3_000, 60
#: How much of their rare code two pieces of work share, if they are of one family.
_NEAR_COPY = 0.8


class Neighbours:
    def __init__(self, profiles: Sequence[Profile]) -> None:
        self._profiles = profiles
        self._holders: dict[str, list[int]] = defaultdict(list)
        for at, profile in enumerate(profiles):
            for key in profile.keys:
                self._holders[key].append(at)
        self._weights = {
            key: math.log((len(profiles) + 1) / len(holders))
            for key, holders in self._holders.items()
        }
        #: For each, the likest first.
        self.nearest = [self._nearest(at) for at in range(len(profiles))]
        self.links = sorted(
            {(min(a, b), max(a, b)) for a, others in enumerate(self.nearest) for b in others}
        )

    def families(self) -> list[list[Profile]]:
        code = [
            {key for trait in each.of_kind("code") for key in trait.keys} for each in self._profiles
        ]
        weight_of = self._weights.__getitem__
        totals = [math.fsum(map(weight_of, keys)) for keys in code]
        near = (
            (a, b)
            for a, b in self.links
            if math.fsum(map(weight_of, code[a] & code[b])) > _NEAR_COPY * max(totals[a], totals[b])
        )
        alone = ((at, at) for at in range(len(code)))
        return [[self._profiles[at] for at in each] for each in connected([*near, *alone])]

    def _nearest(self, at: int) -> list[int]:
        """By their rarest traits."""
        keys = sorted(self._profiles[at].keys, key=lambda key: (len(self._holders[key]), key))
        shared: dict[int, float] = defaultdict(float)
        left = _MOST_HOLDERS
        for key in keys:
            holders, weight = self._holders[key][:_MOST_FOR_A_TRAIT], self._weights[key]
            for holder in holders:
                shared[holder] += weight
            if (left := left - len(holders)) < 0:
                break
        shared.pop(at, None)
        return [holder for holder, _ in Counter(shared).most_common(_NEIGHBOURS)]


def connected(links: Iterable[Link]) -> list[list[int]]:
    """The sets that the links join, in the order of their first link."""
    linked = defaultdict(list)
    for a, b in links:
        linked[a].append(b)
        linked[b].append(a)
    found = []
    for start in list(linked):
        members, waiting = [], [start]
        while waiting:
            if (at := waiting.pop()) in linked:
                members.append(at)
                waiting += linked.pop(at)
        found.append(sorted(members))
    return [members for members in found if members]
