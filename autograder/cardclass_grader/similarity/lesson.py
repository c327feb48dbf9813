"""What the lesson gives every student, and what only the reference has."""

import re
from collections.abc import Sequence

from cardclass.assignment import Assignment
from cardclass.errors import CardclassError
from cardclass.runtime.dependencies import reachable
from cardclass.runtime.reader import read_submission
from cardclass.runtime.source import defined_names
from cardclass.runtime.submission import Cell, Submission
from cardclass_grader.course.context import AssignmentContext
from cardclass_grader.course.files import files_in
from cardclass_grader.course.layout import Course
from cardclass_grader.course.notebooks import JsonCell, read_lesson, role_of, text_of
from cardclass_grader.grading.match_cells import Matcher
from cardclass_grader.submissions.main_file import read_if_possible

#: The name of a function, a class or a constant that a cell defines.
_BOUND = re.compile(r"^(?:def +|class +|(?=\w+ *[:=]))(\w+)", re.MULTILINE)
_MARKER = re.compile(r"^[ \t#=]*(?:BEGIN|END) (?:SOLUTION|MARK SCHEME|HIDDEN TESTS)\b", re.M)


class Lesson:
    def __init__(
        self,
        given: Sequence[Cell],
        reference: Submission,
        source: Sequence[JsonCell],
        assignment: Assignment,
    ) -> None:
        """`given` is what students got. `reference` and `source` are both the source notebook."""
        self.given, self.reference, self._source = given, reference, source
        self.text = "\n".join(cell.source for cell in given)
        self.lines = {line.strip() for line in self.text.split("\n")}
        self._given_sources = {cell.source.strip() for cell in given}
        self._matcher = Matcher(assignment, source)
        answers = "\n".join(text_of(cell) for cell in source if role_of(cell).get("solution"))
        #: The classes and functions that students write.
        self.asked_for = frozenset(assignment.names or defined_names(answers))
        self.reference_lines = self.own_code_lines(self.answer_lines(reference))

    @classmethod
    def of(cls, context: AssignmentContext, earlier: Sequence[Cell] = ()) -> "Lesson":
        """`earlier` is what the students of earlier terms were given."""
        if not context.notebook("release").is_file():
            raise CardclassError(
                f"{context.notebook('release')} is missing, so what the lesson gives is not known. "
                f"Run `cardclass grade {context.id}` first."
            )
        source = context.notebook("source")
        given = [*released_cells(context.course, context), *earlier]
        reference = read_submission(source, context.settings.limits)
        return cls(given, reference, read_lesson(source)["cells"], context.assignment)

    def written_answers(self, submission: Submission) -> list[Cell]:
        """Not any text that the student added, which may be that of another term's lesson."""
        matches = self._matcher.match(submission.cells)
        answers = (own for at, own in matches.items() if role_of(self._source[at]).get("solution"))
        cells = (submission.cells[own] for own in sorted(answers))
        return [cell for cell in cells if cell.kind != "code"]

    def answer_lines(self, submission: Submission) -> list[str]:
        """Those of each cell that defines an answer or what one uses, without the blank ones."""
        code = [cell.source for cell in self.changed_cells(submission) if cell.kind == "code"]
        bound = {cell: _BOUND.findall(cell) for cell in code}

        def used_by(cell: str) -> list[str]:
            words = set(re.findall(r"\w+", cell))
            return [other for other in code if not words.isdisjoint(bound[other])]

        asked_for = [cell for cell in code if not self.asked_for.isdisjoint(defined_names(cell))]
        answers = set(reachable(asked_for, used_by))
        text = "\n".join(each for each in code if each in answers)
        return [line.rstrip() for line in text.split("\n") if line.strip()]

    def own_code_lines(self, lines: Sequence[str]) -> set[str]:
        return {line for line in map(str.strip, lines) if not line.startswith("#")} - self.lines

    def changed_cells(self, submission: Submission) -> list[Cell]:
        return [cell for cell in submission.cells if cell.source.strip() not in self._given_sources]

    def marker_in(self, submission: Submission) -> str:
        """A line that nbgrader takes out of the students' copy, if the work has one."""
        for cell in submission.cells:
            for found in _MARKER.finditer(cell.source) if "BEGIN " in cell.source else ():
                if (marker := found[0].strip()) not in self.text:
                    return marker
        return ""


def released_cells(course: Course, context: AssignmentContext) -> list[Cell]:
    """What `course`, this term's or an earlier one, gave its students for the assignment."""
    files = files_in(course.folder("release", context.id)).values()
    code = (file for file in files if file.suffix in (".ipynb", ".py"))
    submissions = (read_if_possible(file, context.settings.limits) for file in code)
    return [cell for submission in submissions if submission for cell in submission.cells]
