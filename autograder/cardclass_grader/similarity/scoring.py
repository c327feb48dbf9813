"""How much two submissions share, with each feature weighed by how rare it is in their class."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate
from typing import NamedTuple

from cardclass_grader.similarity.features import Feature, Kind, Profile

#: Beside a statement that is as rare. A sentence's is for each five words.
_WORTH: dict[Kind, float] = {
    **{"name": 0.2, "prose": 0.75},
    **{"comment": 1.75, "message": 1.25, "spelling": 2, "mistake": 2},
}
#: What is left of a score if only some functions in a row agree.
_WORTH_OF_A_PART = 0.5
#: The share of a sentence's phrases that must be found.
_MOST_OF_A_SENTENCE = 0.6


class Rarity:
    """Counts who has each feature. A family of near copies counts once, so that it cannot hide."""

    def __init__(self, family_of: Mapping[Profile, Profile], reference: Profile) -> None:
        self._family_of, self.reference = family_of, reference
        families = defaultdict(list)
        for profile, family in family_of.items():
            families[family].append(profile.keys)
        self.holders = Counter(key for keys in families.values() for key in set().union(*keys))
        self.class_size = size = len(families)
        #: By how many others have a feature. What half of them have weighs nothing.
        self.weights = [max(0, math.log(max(2, size) / (2 * n + 1))) for n in range(size + 1)]

    def are_family(self, one: Profile, other: Profile) -> bool:
        return self._family_of[one] is self._family_of[other]

    def score(self, one: Profile, other: Profile) -> float:
        """Simple work lies within much other work, so the side with more of its own decides."""
        return min(Overlap(one, other, self).score, Overlap(other, one, self).score)


class Shared(NamedTuple):
    feature: Feature
    weight: float
    #: How many others have it too.
    others: int


class Overlap:
    """What one submission has that is also in another. What is repeated counts once."""

    def __init__(self, one: Profile, other: Profile, rarity: Rarity) -> None:
        self._weights, self._holders = rarity.weights, rarity.holders
        self._references = rarity.reference.keys
        #: A match with the reference must be nearly whole, so no part of anything counts there.
        self._is_with_reference = rarity.reference in (one, other)
        pair = 1 if rarity.are_family(one, other) else 2
        #: For each key that both have, how many others have it.
        self._others = {key: rarity.holders[key] - pair for key in one.keys & other.keys}
        self._counted: set[str] = set()

        # A rare statement that is not shared takes away so many times its weight.
        cost = 5 if self._is_with_reference else 4
        # One fault fails many checks, and counts once.
        wording = sorted(self._wording(one.mistakes), key=lambda each: each.others)[:1]
        code, balances = [], []
        for features in one.passages.values():
            statements = [feature for feature in features if feature.kind == "code"]
            found = list(self._code(statements))
            balances.append(_weight_of(found) - cost * self._missed(statements))
            code += found
            wording += self._wording(feature for feature in features if feature.kind in _WORTH)
        best_run = max(accumulate(balances, lambda run, each: max(run, 0) + each), default=0)
        part = 0 if self._is_with_reference else _WORTH_OF_A_PART * best_run
        self.shared = code + wording
        #: The part of the score that would outlast new names and comments.
        self.score_of_code = max(0, sum(balances), part)
        self.score = self.score_of_code + _weight_of(wording)

    def _code(self, statements: Iterable[Feature]) -> Iterator[Shared]:
        for feature in statements:
            keys = (key for key in feature.keys if key in self._others)
            weights = [(self._rarity(key) * self._worth(key), key) for key in keys]
            if feature.sequence in self._others:
                # The statement before has had its own weight.
                before = self._rarity(feature.previous) if feature.previous in self._others else 0
                more = max(0, self._rarity(feature.sequence) - before)
                weights.append((more * self._worth(feature.sequence), feature.sequence))
            if weights:
                weight, key = max(weights)
                yield Shared(feature, 0 if key in self._counted else weight, self._others[key])
                self._counted.add(key)

    def _missed(self, statements: Iterable[Feature]) -> float:
        """The weight of the statements that the other lacks, less that of their shared parts."""
        total = 0.0
        for whole, *parts in (feature.keys for feature in statements if feature.keys):
            if whole not in self._others and whole not in self._counted:
                self._counted.add(whole)
                kept = max((self._rarity(key) for key in parts if key in self._others), default=0)
                weight = self._weights[self._holders[whole] - 1]
                total += weight if self._is_with_reference else max(0, weight - kept)
        return total

    def _wording(self, features: Iterable[Feature]) -> Iterator[Shared]:
        for feature in features:
            keys = [key for key in feature.keys if key in self._others and key not in self._counted]
            if len(keys) >= _MOST_OF_A_SENTENCE * len(feature.keys):
                self._counted.update(keys)
                usual = sorted(keys, key=self._others.__getitem__)[len(keys) // 2]
                is_sentence = feature.kind in ("comment", "message", "prose")
                length = (len(keys) + usual.count(" ")) / 5 if is_sentence else 1
                if weight := self._rarity_of_words(feature, usual) * _WORTH[feature.kind] * length:
                    yield Shared(feature, weight, self._others[usual])

    def _rarity_of_words(self, feature: Feature, key: str) -> float:
        """The reference's own sentences point to the reference, however many have them."""
        if key not in self._references:
            return self._rarity(key)
        if not self._is_with_reference:
            return 0
        return self._weights[0] if feature.kind in ("comment", "prose") else self._rarity(key)

    def _rarity(self, key: str) -> float:
        return self._weights[self._others[key]]

    def _worth(self, key: str) -> float:
        """The lesson leads honest students to the reference's statements, so those say less."""
        if key not in self._references:
            return 1
        return 0.5 if self._is_with_reference else 0.1


def _weight_of(shared: Iterable[Shared]) -> float:
    return sum(each.weight for each in shared)
