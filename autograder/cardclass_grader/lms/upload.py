"""What goes back to an LMS: its own sheet with the marks filled in, and a zip of the feedback."""

import io
import json
import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path
from typing import NamedTuple

from cardclass.assignment import Assignment
from cardclass.errors import CardclassError
from cardclass_grader.course.names import safe_file_name
from cardclass_grader.course.records import PLAIN
from cardclass_grader.course.student_grade import StudentGrade, listed
from cardclass_grader.lms.columns import (
    EXCUSED,
    enrolments,
    find_column,
    is_test_student,
    maximum_of,
    other_marks,
    read_number,
)
from cardclass_grader.lms.roster import read_roster

_LOCKED = "The grade cannot be changed in Moodle; unlock it, or it is passed over"
_SHARED_ROW = "One row fits several of these, so it got none of their marks"
_NO_MAXIMUM = "The sheet states no maximum, so marks are out of {:g}. --out-of sets another."


class Filled(NamedTuple):
    content: bytes
    maximum: float
    #: How many marks were written.
    marks: int
    #: What the instructor should know before uploading.
    warnings: list[str]


class Upload:
    """An LMS's own sheet, to fill with one assignment's marks. One that cannot be is refused."""

    def __init__(
        self,
        path: Path,
        system: str,
        assignment: Assignment,
        column_name: str | None = None,
        out_of: float | None = None,
    ) -> None:
        self._roster, self._system = read_roster(path), system
        if (actual := self._roster.system) not in (system, PLAIN):
            raise CardclassError(
                f"{path} is a sheet from {actual.capitalize()}. "
                f"Use --to {actual}, or another sheet."
            )
        self._column = find_column(self._roster, system, assignment, column_name)
        self.heading = self._roster.headings[self._column]
        self.enrolments = enrolments(self._roster, assignment, column_name)
        self._stated = maximum_of(self._roster, system, self._column)
        self._maximum = out_of or read_number(self._stated)
        if self._stated and not self._maximum:
            raise CardclassError(
                f'{path} gives "{self.heading}" a maximum of {self._stated}, which marks cannot '
                "safely be scaled to. State the maximum with --out-of."
            )

    def fill(
        self, places: Sequence[tuple[StudentGrade, int | None]], provisional: bool = False
    ) -> Filled:
        """Scale the marks to the maximum. `places` has each student's index in `enrolments`."""
        members, claims = self._roster.members, Counter(at for _, at in places)
        maximum = self._maximum or max(grade.max_score for grade, _ in places)
        decimal_mark = self._decimal_mark()
        cells, concerns = dict[int, str | None](), defaultdict(list)
        for grade, at in places:
            if at is not None and members[at][self._column].casefold() in EXCUSED:
                cells[members[at].number] = None
                concerns["Excused in the sheet, and left so"].append(grade)
            elif grade.status == "excused" and at is not None and self._system == "canvas":
                cells[members[at].number] = "EX"
                concerns["Excused, and entered as EX"].append(grade)
            elif grade.status == "excused":
                concerns["Excused, which you must also enter in the LMS"].append(grade)
            elif grade.score is None or (grade.hold and not provisional):
                continue
            elif at is None:
                concerns["Not found in the sheet, so enter these marks by hand"].append(grade)
            elif claims[at] > 1:
                concerns[_SHARED_ROW].append(grade)
            else:
                mark = _scaled(grade.score, grade.max_score, maximum)
                cells[members[at].number] = mark.replace(".", decimal_mark)
                if self.enrolments[at].locked:
                    concerns[_LOCKED].append(grade)
                elif read_number(members[at][self._column]) not in (None, float(mark)):
                    concerns["The sheet had another mark, now replaced"].append(grade)

        warnings = [f"{concern}: {listed(students)}." for concern, students in concerns.items()]
        if absent := [
            row.name or row.chief_id
            for at, row in enumerate(self.enrolments)
            if not (at in claims or members[at][self._column] or is_test_student(row))
        ]:
            warnings.append(f"In the sheet with no work, left out: {'; '.join(absent)}.")
        if not self._maximum:
            warnings.append(_NO_MAXIMUM.format(maximum))
        marks = sum(cell not in (None, "EX") for cell in cells.values())
        return Filled(self._with_only(cells), maximum, marks, warnings)

    def _with_only(self, cells: dict[int, str | None]) -> bytes:
        """`cells` has what to write, by row.

        Every other student goes, and every other assignment, since an LMS would write them back:
        Canvas erases a mark whose cell is blank.
        """
        roster, sheet = self._roster, self._roster.sheet
        rows = sheet.rows[: roster.headings.number]
        for row in roster.body:
            if cell := cells.get(row.number):
                sheet.put(row, self._column, cell)
            if row.number in cells or not roster.ids_in(row):
                rows.append(row)
        return sheet.to_bytes(rows, without=other_marks(roster, self._system, self._column))

    def _decimal_mark(self) -> str:
        """The one that the sheet's own numbers use."""
        cells = [self._stated, *(cell for row in self._roster.members for cell in row.cells)]
        numbers = (re.fullmatch(r"[\d.,\s]*\d([.,])(\d\d?|\d{4,})", cell) for cell in cells)
        return next((number[1] for number in numbers if number and read_number(number[0])), ".")


def _scaled(score: float, max_score: float, maximum: float) -> str:
    exact = Decimal(str(score)) * Decimal(str(maximum)) / Decimal(str(max_score or 1))
    return f"{exact.quantize(Decimal('0.01'), ROUND_HALF_UP).normalize():f}"


def feedback_zip(
    system: str, assignment_id: str, pages: Iterable[tuple[StudentGrade, str]]
) -> bytes:
    """Each page is named so that the LMS hands it to its student."""
    buffer, file_name = io.BytesIO(), f"{assignment_id}-feedback.html"
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for grade, page in pages:
            name = _entry_name(system, grade, file_name)
            if name in archive.NameToInfo:  # Two folders of one student.
                name = f"{grade.student}/{file_name}"
            archive.writestr(name, _as_notebook(page) if name.endswith(".ipynb") else page)
    return buffer.getvalue()


def is_delivered(system: str, grade: StudentGrade) -> bool:
    """Whether the LMS will know whose feedback this is."""
    return system in (grade.lms_ids if system == "moodle" else grade.uploads)


def _entry_name(system: str, grade: StudentGrade, file_name: str) -> str:
    if not is_delivered(system, grade):
        return f"{grade.student}/{file_name}"
    if system == "brightspace":
        return grade.uploads[system] + file_name
    # Canvas and Moodle split a name at "_", and look for the ids among the pieces.
    name = safe_file_name(grade.name or "Participant").replace("_", " ")
    if system == "moodle":
        return f"{name}_{grade.lms_ids['moodle']}_assignsubmission_file_/{file_name}"
    return f"feedback_{grade.uploads[system]}"


def _numbered(code: re.Match[str]) -> str:
    return "\n".join(f"{number:>3}  {line}" for number, line in enumerate(code[0].split("\n"), 1))


def _as_notebook(page: str) -> str:
    """Canvas shows feedback under the name of the student's own file, so it must open as that."""
    body = page.partition("<main>")[2].rpartition("</main>")[0] or page
    # A notebook drops the style sheet that numbers the lines, and sets what is between $ as maths.
    body = re.sub(r'(?s)(?<=<pre class="code">).*?(?=</pre>)', _numbered, body)
    body = f'<div class="mathjax_ignore tex2jax_ignore">{body}</div>'
    output = {"output_type": "display_data", "metadata": {}, "data": {"text/html": body}}
    cell = {
        "id": "feedback",
        "cell_type": "code",
        "source": "# Your feedback is below. Do not run this cell: that would clear it.",
        "metadata": {"editable": False},
        "execution_count": None,
        "outputs": [output],
    }
    # JupyterLab opens a notebook that names no kernel behind a dialog.
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    return json.dumps({"nbformat": 4, "nbformat_minor": 5, "metadata": metadata, "cells": [cell]})
