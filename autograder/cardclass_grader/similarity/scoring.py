"""How much two pieces of work share, with each trait weighed by how rare it is in their class."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from cardclass_grader.similarity.features import Kind, Profile, Trait

#: Beside a statement that is as rare. A sentence's is for each five words.
_WORTH: dict[Kind, float] = {
    **{"name": 0.2, "prose": 0.75},
    **{"comment": 1.75, "message": 1.25, "spelling": 2, "mistake": 2},
}
#: What is left of a score if only some functions in a row agree.
_WORTH_OF_A_PART = 0.5
#: The share of a sentence's phrases that must be found.
_MOST_OF_A_SENTENCE = 0.6


@dataclass(frozen=True)
class _Rules:
    #: The lesson leads honest students to the reference's statements, so those say less.
    worth_of_the_references: float
    #: What a rare statement that is not shared takes away, as a multiple of its weight.
    cost_of_a_difference: float
    #: Whether a part of a statement, or of the work, is enough.
    parts_count: bool


_BETWEEN_STUDENTS = _Rules(0.1, 4, parts_count=True)
_WITH_THE_REFERENCE = _Rules(0.5, 5, parts_count=False)


@dataclass(frozen=True, slots=True)
class Shared:
    trait: Trait
    #: The position of its passage. None for a mistake.
    passage: int | None
    weight: float
    #: How many others have it too.
    others: int


@dataclass(frozen=True)
class Overlap:
    """What one piece of work has that is also in another."""

    shared: list[Shared]
    score: float
    #: The part of the score that would outlast new names and comments.
    score_of_code: float


class Rarity:
    """Counts who has each trait. A family of near copies counts once, so that it cannot hide."""

    def __init__(self, families: Sequence[Sequence[Profile]], reference: Profile) -> None:
        self._family = {each: at for at, family in enumerate(families) for each in family}
        self._reference = reference
        self._holders = Counter[str]()
        for family in families:
            self._holders.update(set[str]().union(*(each.keys for each in family)))
        self.class_size = len(families)
        rest = max(0, len(families) - 2)
        # By how many others have it. What half of them have weighs nothing.
        self._weights = [
            max(0, math.log((rest + 2) / (2 * others + 1))) for others in range(len(families) + 1)
        ]
        #: The weight of a statement that nobody else has.
        self.unique = self._weights[0]

    def are_family(self, one: Profile, other: Profile) -> bool:
        return self._family[one] == self._family[other]

    def score(self, one: Profile, other: Profile) -> float:
        """Simple work lies within much other work, so the side with more of its own decides."""
        return min(self.overlap(one, other).score, self.overlap(other, one).score)

    def overlap(self, one: Profile, other: Profile) -> Overlap:
        pair = 1 if self.are_family(one, other) else 2
        others = {key: self._holders[key] - pair for key in one.keys & other.keys}
        rules = _WITH_THE_REFERENCE if self._reference in (one, other) else _BETWEEN_STUDENTS
        tally = _Tally(self._weights, self._holders, others, self._reference.keys, rules)
        code: list[Shared] = []
        # One fault fails many checks, and counts once.
        wording = sorted(tally.wording(None, one.mistakes), key=lambda each: each.others)[:1]
        balances = []
        for at, (_, traits) in enumerate(one.passages):
            statements = [trait for trait in traits if trait.kind == "code"]
            found = list(tally.code(at, statements))
            balances.append(
                _weight_of(found) - rules.cost_of_a_difference * tally.missed(statements)
            )
            code += found
            wording += tally.wording(at, (trait for trait in traits if trait.kind in _WORTH))
        best_run = max(accumulate(balances, lambda run, each: max(run, 0) + each), default=0)
        of_code = max(0, sum(balances), _WORTH_OF_A_PART * best_run if rules.parts_count else 0)
        return Overlap([*code, *wording], of_code + _weight_of(wording), of_code)


class _Tally:
    """Weighs the traits of one piece of work against another. What is repeated counts once."""

    def __init__(
        self,
        weights: list[float],
        holders: Counter[str],
        others: dict[str, int],
        references: set[str],
        rules: _Rules,
    ) -> None:
        self._weights, self._holders = weights, holders
        #: For each key that both have, how many others have it.
        self._others = others
        self._references, self._rules = references, rules
        self._counted: set[str] = set()

    def code(self, at: int, statements: Iterable[Trait]) -> Iterator[Shared]:
        for trait in statements:
            weights = [(self._weight(key), key) for key in trait.keys if key in self._others]
            if trait.sequence in self._others:
                # The statement before has had its own weight.
                before = self._rarity(trait.previous) if trait.previous in self._others else 0
                more = max(0, self._rarity(trait.sequence) - before)
                weights.append((more * self._worth(trait.sequence), trait.sequence))
            if weights:
                weight, key = max(weights)
                yield Shared(trait, at, 0 if key in self._counted else weight, self._others[key])
                self._counted.add(key)

    def missed(self, statements: Iterable[Trait]) -> float:
        """The weight of the statements that the other lacks, less that of their shared parts."""
        total = 0.0
        for whole, *parts in (trait.keys for trait in statements if trait.keys):
            if whole not in self._others and whole not in self._counted:
                self._counted.add(whole)
                kept = max((self._rarity(key) for key in parts if key in self._others), default=0)
                weight = self._weights[self._holders[whole] - 1]
                total += max(0, weight - kept) if self._rules.parts_count else weight
        return total

    def wording(self, at: int | None, traits: Iterable[Trait]) -> Iterator[Shared]:
        for trait in traits:
            keys = [key for key in trait.keys if key in self._others and key not in self._counted]
            if len(keys) >= _MOST_OF_A_SENTENCE * len(trait.keys):
                self._counted.update(keys)
                usual = sorted(keys, key=self._others.__getitem__)[len(keys) // 2]
                is_sentence = trait.kind in ("comment", "message", "prose")
                length = (len(keys) + usual.count(" ")) / 5 if is_sentence else 1
                if weight := self._rarity_of_words(trait, usual) * _WORTH[trait.kind] * length:
                    yield Shared(trait, at, weight, self._others[usual])

    def _rarity_of_words(self, trait: Trait, key: str) -> float:
        """The reference's own sentences point to the reference, however many have them."""
        if key not in self._references:
            return self._rarity(key)
        if self._rules is _BETWEEN_STUDENTS:
            return 0
        return self._weights[0] if trait.kind in ("comment", "prose") else self._rarity(key)

    def _rarity(self, key: str) -> float:
        return self._weights[self._others[key]]

    def _worth(self, key: str) -> float:
        return self._rules.worth_of_the_references if key in self._references else 1

    def _weight(self, key: str) -> float:
        return self._rarity(key) * self._worth(key)


def _weight_of(shared: Iterable[Shared]) -> float:
    return sum(each.weight for each in shared)
