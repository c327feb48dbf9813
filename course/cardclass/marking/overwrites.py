"""Tells a spare line that spoils the answers, such as `Card.points = 5`, from a part of them.

`Card.points = points` may well be how the method was added, and the two look alike. So the file is
marked with such a line and without it, and the line is left out only if that earns more.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace

from cardclass.results import Finding
from cardclass.runtime.loading import Watch

#: Each costs one more marking.
_MOST_TRIED_ALONE = 6


def spoilers(
    overwrites: Mapping[int, str], score: float, score_without: Callable[[dict[int, str]], float]
) -> dict[int, str]:
    """Those of the statements that are better left out. With them all, the file earns `score`."""
    if not overwrites:
        return {}
    left_out, best = dict(overwrites), score_without(dict(overwrites))
    # Each is put back unless that costs marks, so only those that do harm are named.
    for index in list(overwrites)[-_MOST_TRIED_ALONE:] if best != score else ():
        fewer = {other: what for other, what in left_out.items() if other != index}
        if (earned := score_without(fewer) if fewer else score) >= best:
            left_out, best = fewer, earned
    return left_out if best > score else {}


def leaving_out(statements: Mapping[int, str], watch: Watch) -> Watch:
    """A watch under which the loader passes over these statements, and says so."""
    reasons = {f"load:{i}": Finding(f"it overwrites {what}") for i, what in statements.items()}
    return replace(watch, given_up=lambda task: reasons.get(task) or watch.given_up(task))
