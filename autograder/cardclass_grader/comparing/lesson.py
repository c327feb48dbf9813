"""What the lesson gives every student, and what only the reference has."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from cardclass.errors import CardclassError
from cardclass.runtime.reading import Cell, Handin, read_handin
from cardclass.runtime.source import defined_names
from cardclass_grader.grading.marking import read_if_possible
from cardclass_grader.store.coursework import Coursework
from cardclass_grader.store.digests import files_in
from cardclass_grader.store.layout import Course
from cardclass_grader.store.notebooks import grade_id, read_lesson, role_of

_MARKER = re.compile(r"^[ \t#=]*(?:BEGIN|END) (?:SOLUTION|MARK SCHEME|HIDDEN TESTS)\b", re.M)


@dataclass(frozen=True)
class Lesson:
    #: The cells of the students' copy and the Python files beside it, also those of earlier terms.
    given: Sequence[Cell]
    #: The source notebook.
    reference: Handin
    #: The ids of the cells in which students answer.
    answer_cells: frozenset[str]
    #: The classes and functions that the checks ask for.
    asked_for: frozenset[str]

    @classmethod
    def of(cls, work: Coursework, earlier: Sequence[Cell] = ()) -> "Lesson":
        if not work.notebook("release").is_file():
            raise CardclassError(
                f"{work.notebook('release')} is missing, so what the lesson gives is not known. "
                f"Run `cardclass grade {work.id}` first."
            )
        source = work.notebook("source")
        cells = read_lesson(source)["cells"]
        answer_cells = frozenset(grade_id(c) for c in cells if role_of(c).get("solution"))
        reference = read_handin(source, work.settings.limits)
        answers = "\n".join(c.source for c in reference.code_cells if c.grade_id in answer_cells)
        asked_for = frozenset(work.assignment.names or defined_names(answers))
        return cls(
            [*released_cells(work.course, work), *earlier], reference, answer_cells, asked_for
        )

    @cached_property
    def text(self) -> str:
        return "\n".join(cell.source for cell in self.given)

    @cached_property
    def lines(self) -> frozenset[str]:
        return frozenset(line.strip() for line in self.text.split("\n"))

    @cached_property
    def _sources(self) -> frozenset[str]:
        return frozenset(cell.source.strip() for cell in self.given)

    def changed_cells(self, handin: Handin) -> list[Cell]:
        return [cell for cell in handin.cells if cell.source.strip() not in self._sources]

    def marker_in(self, handin: Handin) -> str:
        """A line that nbgrader takes out of the students' copy, if the work has one."""
        for cell in handin.cells:
            for found in _MARKER.finditer(cell.source) if "BEGIN " in cell.source else ():
                if (marker := found[0].strip()) not in self.text:
                    return marker
        return ""


def released_cells(course: Course, work: Coursework) -> list[Cell]:
    """What `course`, this term's or an earlier one, gave its students for the assignment."""
    files = files_in(course.folder("release", work.id)).values()
    code = (file for file in files if file.suffix in (".ipynb", ".py"))
    handins = (read_if_possible(file, work.settings.limits) for file in code)
    return [cell for handin in handins if handin for cell in handin.cells]
