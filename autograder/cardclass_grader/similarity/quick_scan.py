"""The signs that need no weighing, and that `cardclass grade` has time to look for."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from cardclass.runtime.submission import Submission
from cardclass_grader.course.context import AssignmentContext
from cardclass_grader.course.files import digest
from cardclass_grader.similarity.collect import this_class
from cardclass_grader.similarity.lesson import Lesson
from cardclass_grader.submissions.main_file import read_if_possible

#: Shorter answers are often the same by chance.
_FEWEST_IDENTICAL_LINES = 25
_NEARLY_ALL = 0.9


@dataclass(frozen=True)
class Signs:
    #: The same for identical answers, comments and all. Empty if they are too short to tell.
    fingerprint: str
    #: A line that only the source notebook has.
    marker: str
    #: How many of the reference's lines it has word for word, if that is nearly all of them.
    pasted_lines: int

    @classmethod
    def of(cls, submission: Submission, lesson: Lesson) -> "Signs":
        lines = lesson.answer_lines(submission)
        own = lesson.own_code_lines(lines)
        fingerprint = digest(lines) if len(own) >= _FEWEST_IDENTICAL_LINES else ""
        pasted = len(own & lesson.reference_lines)
        enough = max(_FEWEST_IDENTICAL_LINES, _NEARLY_ALL * len(lesson.reference_lines))
        return cls(fingerprint, lesson.marker_in(submission), pasted if pasted >= enough else 0)


class QuickScan:
    """Gathers the signs while a class is graded, for one line of the summary."""

    def __init__(self) -> None:
        self._lesson: Lesson | None = None
        self._signs: dict[Path | None, Signs] = {}

    def see(
        self, context: AssignmentContext, file: Path | None, submission: Submission | None
    ) -> None:
        """`submission` is what `file` holds, which then need not be read again."""
        if submission:
            self._lesson = self._lesson or Lesson.of(context)
            self._signs[file] = Signs.of(submission, self._lesson)

    def sentence(self, context: AssignmentContext) -> str:
        """On what there is to see in the whole class. Empty if that is nothing."""
        files = [each.file for each in this_class(context)]
        for file in files:
            if file not in self._signs:
                self.see(context, file, read_if_possible(file, context.settings.limits))
        signs = [self._signs[file] for file in files if file in self._signs]
        counts = Counter(each.fingerprint for each in signs if each.fingerprint)
        seen = []
        if identical := sum(count for count in counts.values() if count > 1):
            seen.append(f"{identical} submissions have answers identical to another's")
        if marked := sum(bool(each.marker) for each in signs):
            count = "1 submission holds" if marked == 1 else f"{marked} submissions hold"
            seen.append(f"{count} the reference's own markers")
        return f"{', and '.join(seen)}." if seen else ""
