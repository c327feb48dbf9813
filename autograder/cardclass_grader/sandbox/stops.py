"""Why a statement or a check was given up, and how the student is told."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum

from cardclass.limits import Limits
from cardclass.results import Finding, Mistake
from cardclass.runtime import source
from cardclass_grader.sandbox.journal import Frame

_LINES_SHOWN = 3


class Excess(Enum):
    TIME = "was still running after {limits.check_seconds:g} seconds"
    WAITING = "was waiting for something that never came"
    MEMORY = "used more than {limits.memory_mb} MB of memory"
    DISK = "wrote more than {limits.file_mb} MB of files"
    CRASH = "ended or crashed Python itself"
    GARBLED = "gave the grader a reply that is too large or cannot be read"
    TOTAL_TIME = "had used all of its {limits.submission_seconds:g} seconds"

    def words(self, limits: Limits) -> str:
        return self.value.format(limits=limits)


_MISTAKES = {
    Excess.TIME: Mistake(
        "A calculation without end",
        "Look for a huge number, or for a sum or a search over something that has no end.",
    ),
    Excess.WAITING: Mistake(
        "Waiting for ever", "Nothing here needs a lock or a queue. Read answers with input()."
    ),
    Excess.MEMORY: Mistake(
        "Using up the memory", "Look for a list or a text that is huge, or that keeps growing."
    ),
}


@dataclass
class Stop:
    excess: Excess
    stack: list[Frame] = field(default_factory=list)


def finding_for(stops: Mapping[str, Stop], limits: Limits, task: str) -> Finding | None:
    """A stop is worded when it is asked for, since only then are the student's lines loaded."""
    if (stop := stops.get(task)) is None:
        return None
    what = stop.excess.words(limits)
    if not task.startswith("check:"):
        return Finding(f"it {what}")
    if stop.excess is Excess.TOTAL_TIME:
        return Finding(f"This was not tried, because your code {what}.")
    finding = Finding(f"Your code {what}, so this check was stopped.")
    for filename, number, function in reversed(list(dict.fromkeys(stop.stack))[:_LINES_SHOWN]):
        line = source.line_in(filename, number)
        line.place += "" if function.startswith("<") else f", in {function}"
        finding.lines.append(line)
    return finding.advise(_MISTAKES.get(stop.excess))
