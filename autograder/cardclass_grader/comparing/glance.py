"""The two signs that need no weighing, and that `cardclass grade` has time to look for."""

from collections import Counter
from dataclasses import dataclass

from cardclass.runtime.reading import Handin
from cardclass.runtime.source import defined_names
from cardclass_grader.comparing.gathering import this_class
from cardclass_grader.comparing.lesson import Lesson
from cardclass_grader.grading.marking import read_if_possible
from cardclass_grader.store.coursework import Coursework
from cardclass_grader.store.digests import digest

#: Shorter answers are often the same by chance.
_FEWEST_IDENTICAL_LINES = 25


@dataclass(frozen=True)
class Signs:
    #: The same for identical answers, comments and all. Empty if they are too short to tell.
    fingerprint: str
    #: A line that only the source notebook has.
    marker: str

    @classmethod
    def of(cls, handin: Handin, lesson: Lesson) -> "Signs":
        code = (cell.source for cell in lesson.changed_cells(handin) if cell.kind == "code")
        answers = (each for each in code if not lesson.asked_for.isdisjoint(defined_names(each)))
        lines = [line.rstrip() for each in answers for line in each.split("\n") if line.strip()]
        own = {line for line in map(str.strip, lines) if not line.startswith("#")} - lesson.lines
        is_long = len(own) >= _FEWEST_IDENTICAL_LINES
        return cls(digest(lines) if is_long else "", lesson.marker_in(handin))


def glance(work: Coursework) -> str:
    """A sentence on what was seen, or nothing."""
    lesson = Lesson.of(work)
    handins = (read_if_possible(each.file, work.settings.limits) for each in this_class(work))
    signs = [Signs.of(handin, lesson) for handin in handins if handin]
    counts = Counter(each.fingerprint for each in signs if each.fingerprint)
    seen = []
    if identical := sum(count for count in counts.values() if count > 1):
        seen.append(f"{identical} submissions have answers identical to another's")
    if marked := sum(bool(each.marker) for each in signs):
        count = "1 submission holds" if marked == 1 else f"{marked} submissions hold"
        seen.append(f"{count} the reference's own markers")
    return f"{', and '.join(seen)}." if seen else ""
