"""Tells a spare line that spoils the answers, such as `Card.points = 5`, from a part of them.

`Card.points = points` may well be how the method was added, and the two look alike. So the file is
marked with such a line and without it, and the line is left out only if that earns more.
"""

from collections.abc import Callable, Mapping

from cardclass.checking.checker import Checker
from cardclass.checking.suite import Suite
from cardclass.marking.runner import LoadedFile, Runner
from cardclass.runtime.loader import Watch
from cardclass.runtime.submission import Submission

#: Each costs one more marking.
_MOST_TRIED_ALONE = 6


def check_file(
    suite: Suite, submission: Submission, runner: Runner, watch: Watch
) -> tuple[LoadedFile, Checker]:
    """Load the file, without the lines that spoil its answers to the visible checks."""

    def without(statements: Mapping[int, str]) -> tuple[LoadedFile, Checker]:
        loaded = runner.load(submission, statements)
        return loaded, Checker(suite, loaded.student, watch)

    def score_without(statements: Mapping[int, str]) -> float:
        return without(statements)[1].report(suite.visible.checks).score()

    loaded, checker = without({})
    report = checker.report(suite.visible.checks)
    if report.all_passed or not loaded.overwrites:
        return loaded, checker
    return without(_spoilers(loaded.overwrites, report.score(), score_without))


def _spoilers(
    overwrites: Mapping[int, str], score: float, score_without: Callable[[dict[int, str]], float]
) -> dict[int, str]:
    """Those of the statements that are better left out. With them all, the file earns `score`."""
    left_out, best = dict(overwrites), score_without(dict(overwrites))
    # Each is put back unless that costs marks, so only those that do harm are named.
    for index in list(overwrites)[-_MOST_TRIED_ALONE:] if best != score else ():
        fewer = {other: what for other, what in left_out.items() if other != index}
        if (earned := score_without(fewer) if fewer else score) >= best:
            left_out, best = fewer, earned
    return left_out if best > score else {}
