"""The one way in which work is marked and saved, for `cardclass grade` and for nbgrader alike."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import islice

from cardclass_grader.grading.marking import Marking
from cardclass_grader.grading.preparing import release, set_points
from cardclass_grader.grading.saving import Marked, Saver
from cardclass_grader.grading.trial import try_source
from cardclass_grader.store.coursework import Coursework
from cardclass_grader.store.gradebook import Gradebook
from cardclass_grader.store.refunding import note_the_limit

#: How many students share a transaction: enough to hide its cost, few enough to lose little.
_GROUP = 8


@dataclass(frozen=True)
class Grading:
    gradebook: Gradebook
    #: How many submissions are to be marked. The others have not changed.
    count: int
    #: Each of them, as soon as its marks are saved.
    saved: Iterator[Marked]
    warnings: list[str]


@contextmanager
def grading(work: Coursework, students: Sequence[str], jobs: int, force: bool) -> Iterator[Grading]:
    """The caller holds the course's lock."""
    note_the_limit(work.course.root, work.id)
    set_points(work)
    basis = work.digest()
    marking = Marking(work, basis, students, force)
    with closing(marking.start(jobs)) as answers:
        trial = try_source(work, basis)
        release(work)
        with work.gradebook() as gradebook:
            saved = _saved(marking.results(answers, trial), Saver(work, gradebook))
            yield Grading(gradebook, len(marking), saved, trial.warnings)


def _saved(results: Iterator[Marked], saver: Saver) -> Iterator[Marked]:
    while group := list(islice(results, _GROUP)):
        saver.save(group)
        yield from group
