"""Puts like answers side by side, so that a marker gives them like marks."""

import math
from collections import Counter
from collections.abc import Sequence

from cardclass_grader.course.names import words


def order_by_likeness(texts: Sequence[str]) -> list[int]:
    """The texts' places, each followed by the nearest of the rest. Rare words count for most."""
    sets = [frozenset(words(text)) for text in texts]
    counts = Counter(word for each in sets for word in each)
    weights = {word: math.log(1 + len(sets) / count) for word, count in counts.items()}
    sizes = [math.fsum(weights[word] for word in each) for each in sets]

    def likeness(one: int, other: int) -> float:
        shared = math.fsum(weights[word] for word in sets[one] & sets[other])
        return shared / (sizes[one] + sizes[other] - shared) if shared else 0

    rest, order = sorted(range(len(texts)), key=lambda at: (sizes[at], texts[at])), list[int]()
    while rest:
        order.append(max(rest, key=lambda at: likeness(order[-1], at)) if order else rest[0])
        rest.remove(order[-1])
    return order
