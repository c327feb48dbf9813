"""How far two pieces of work stand apart from the rest of their class.

Plain work has few rare statements, so even its copy shares little that is rare. But honest students
who write alike are about as like some third as they are like each other, and a copy is not.
"""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

from cardclass_grader.similarity.features import Profile

#: Shorter work is often the same by chance.
_FEWEST_STATEMENTS = 20
_COST_OF_A_DIFFERENCE = 1.4
#: Beside a statement: two statements in a row, and the way in which one is written.
_WORTH_OF_A_DETAIL = 0.5
#: In statements that nobody else has, for each step in the logarithm of the class's size.
_ENOUGH = 0.5
#: A smaller class may lack the third who writes like two others, so more is asked there.
_SMALL_CLASS = 20


class Distances:
    def __init__(self, profiles: Sequence[Profile]) -> None:
        self._holders = Counter(key for each in profiles for key in each.keys)
        size = len(profiles)
        # By how many others have it. What nobody else has weighs 1.
        self._weights = [math.log(size / (n + 0.5)) / math.log(2 * size) for n in range(size)]
        self._enough = _ENOUGH * math.log(max(size, _SMALL_CLASS)) * max(1, _SMALL_CLASS / size)

    def strength(self, one: Profile, other: Profile, nearest: Iterable[Profile]) -> float:
        """What the two share and the likest third lacks, less their differences. 1 is enough."""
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
        for whole, *parts in dict.fromkeys(trait.keys for trait in one.of_kind("code")):
            if whole not in other.keys:
                kept = max((self._weight(key, 2) for key in parts if key in other.keys), default=0)
                total += max(0, self._weight(whole, 1) - kept)
        return total

    def _weight(self, key: str, own_holders: int) -> float:
        return self._weights[self._holders[key] - own_holders]
