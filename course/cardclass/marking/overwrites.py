"""Tells a spare line that spoils the answers, such as `Card.points = 5`, from a part of them.

`Card.points = points` may well be how the method was added, and the two look alike. So the file is
marked with such a line and without it, and the line is left out only if that earns more.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from cardclass.checking.student import Student
from cardclass.limits import Limits
from cardclass.marking.judge import Judge
from cardclass.marking.students import load_student
from cardclass.marking.suite import Suite
from cardclass.results import Finding, Report
from cardclass.runtime.handin import Handin
from cardclass.runtime.loading import Loaded, Watch

#: Each costs one more marking.
_MOST_TRIED_ALONE = 6


@dataclass
class Judged:
    student: Student
    loaded: Loaded
    judge: Judge
    report: Report
    #: Loading the file again under this leaves the same lines out.
    watch: Watch


def judge_file(suite: Suite, handin: Handin, limits: Limits | None, watch: Watch) -> Judged:
    """Load the file and run the checks, without the lines that spoil its answers."""

    def without(statements: Mapping[int, str]) -> Judged:
        own_watch = _leaving_out(statements, watch)
        student, loaded = load_student(handin, suite.assignment, limits, own_watch, suite.lesson)
        judge = Judge(suite, student, own_watch)
        return Judged(student, loaded, judge, judge.report(), own_watch)

    whole = without({})
    overwrites = {} if whole.report.all_passed else whole.loaded.overwrites(suite.assignment.names)
    left_out = _spoilers(
        overwrites, whole.report.score(), lambda some: without(some).report.score()
    )
    return without(left_out) if left_out else whole


def _spoilers(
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


def _leaving_out(statements: Mapping[int, str], watch: Watch) -> Watch:
    """A watch under which the loader passes over these statements, and says so."""
    reasons = {f"load:{i}": Finding(f"it overwrites {what}") for i, what in statements.items()}
    return replace(watch, given_up=lambda task: reasons.get(task) or watch.given_up(task))
