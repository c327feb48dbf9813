"""Finds the few submissions that each may be like, and whether two stand apart from those.

Plain work has few rare statements, so even its copy shares little that is rare. But honest students
who write alike are about as like some third as they are like each other, and a copy is not.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from cardclass.runtime.dependencies import reachable
from cardclass_grader.similarity.features import Profile

Link = tuple[Profile, Profile]

_NEIGHBOURS = 12
#: For one submission: how many holders of its keys are looked at, in all and for one key.
_MOST_HOLDERS, _MOST_FOR_A_KEY = 3_000, 60
#: How much of their rare code two submissions share, if they are of one family.
_NEAR_COPY = 0.8
#: Shorter work is often the same by chance.
_FEWEST_STATEMENTS = 20
_COST_OF_A_DIFFERENCE = 1.4
#: Beside a statement: two statements in a row, and the way in which one is written.
_WORTH_OF_A_DETAIL = 0.5
#: In statements that nobody else has, for each step in the logarithm of the class's size.
_ENOUGH = 0.5
#: A smaller class may lack the third who writes like two others, so more is asked there.
_SMALL_CLASS = 20


class Neighbours:
    def __init__(self, profiles: Sequence[Profile]) -> None:
        self._holders: dict[str, list[Profile]] = defaultdict(list)
        for profile in profiles:
            for key in profile.keys:
                self._holders[key].append(profile)
        size = len(profiles)
        self._rarity = {key: math.log((size + 1) / len(who)) for key, who in self._holders.items()}
        # By how many others have a key. What nobody else has weighs 1.
        self._weights = [math.log(size / (n + 0.5)) / math.log(2 * size) for n in range(size)]
        self._enough = _ENOUGH * math.log(max(size, _SMALL_CLASS)) * max(1, _SMALL_CLASS / size)
        #: The most alike first.
        self.nearest = {profile: self._nearest(profile) for profile in profiles}
        self.links = [(one, other) for one, others in self.nearest.items() for other in others]

    def _nearest(self, profile: Profile) -> list[Profile]:
        """By its rarest keys, so that not every pair of a class has to be tried."""
        shared: dict[Profile, float] = defaultdict(float)
        left = _MOST_HOLDERS
        for key in sorted(profile.keys, key=lambda key: (len(self._holders[key]), key)):
            holders, rarity = self._holders[key][:_MOST_FOR_A_KEY], self._rarity[key]
            for holder in holders:
                shared[holder] += rarity
            if (left := left - len(holders)) < 0:
                break
        shared.pop(profile, None)
        return [holder for holder, _ in Counter(shared).most_common(_NEIGHBOURS)]

    def families(self) -> dict[Profile, Profile]:
        """For each submission, the one that stands for it and all its near copies."""
        code = {p: {key for f in p.of_kind("code") for key in f.keys} for p in self.nearest}
        rarity_of = self._rarity.__getitem__
        totals = {profile: math.fsum(map(rarity_of, keys)) for profile, keys in code.items()}
        links = [(profile, profile) for profile in code]
        for a, b in self.links:
            if math.fsum(map(rarity_of, code[a] & code[b])) > _NEAR_COPY * max(
                totals[a], totals[b]
            ):
                links.append((a, b))
        return connected(links)

    def apart(self, one: Profile, other: Profile, nearest: Iterable[Profile]) -> float:
        """What two share and the nearest third lacks, less their differences. 1 is enough."""
        statements = one.statements & other.statements
        if len(statements) < _FEWEST_STATEMENTS:
            return 0
        pair = len({one, other})
        shared = {key: self._weight(key, pair) for key in statements}
        details = one.details & other.details
        shared |= {key: _WORTH_OF_A_DETAIL * self._weight(key, pair) for key in details}
        thirds = (third for third in nearest if third not in (one, other))
        theirs_alone = min(
            (math.fsum(shared[key] for key in shared.keys() - third.keys) for third in thirds),
            default=0,
        )
        differences = self._differences(one, other) + self._differences(other, one)
        return (theirs_alone - _COST_OF_A_DIFFERENCE * differences) / self._enough

    def _differences(self, one: Profile, other: Profile) -> float:
        """The weight of the statements that the other lacks, less that of their shared parts."""
        total = 0.0
        for whole, *parts in dict.fromkeys(feature.keys for feature in one.of_kind("code")):
            if whole not in other.keys:
                kept = max((self._weight(key, 2) for key in parts if key in other.keys), default=0)
                total += max(0, self._weight(whole, 1) - kept)
        return total

    def _weight(self, key: str, own_holders: int) -> float:
        return self._weights[len(self._holders[key]) - own_holders]


def connected(links: Iterable[Link]) -> dict[Profile, Profile]:
    """For each end of a link, one that stands for all to which links lead from there."""
    linked = defaultdict(list)
    for a, b in links:
        linked[a].append(b)
        linked[b].append(a)
    found: dict[Profile, Profile] = {}
    for first in linked:
        if first not in found:
            found |= dict.fromkeys(reachable([first], linked.__getitem__), first)
    return found
