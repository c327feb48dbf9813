"""A student's feedback page."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from markupsafe import Markup

from cardclass.assignment import Assignment, check_cell_id
from cardclass.results import Report, Result
from cardclass.runtime.reading import Cell, Handin
from cardclass.runtime.source import defined_names
from cardclass_grader.model.standing import CellMark, Standing
from cardclass_grader.reports.highlight import highlighted_lines
from cardclass_grader.reports.templating import render

#: Several times a whole lesson's code. A cell that is longer holds pasted data.
_LONGEST_CELL = 100_000


@dataclass(frozen=True)
class _Part:
    """A step or a written question: its mark, and what the mark rests on."""

    mark: CellMark
    results: list[Result]
    written_answer: str = ""


@dataclass(frozen=True)
class _Listing:
    label: str
    code: Markup
    #: Whether it holds an answer or a fault. The others are mostly the lesson's examples.
    matters: bool


def feedback_page(standing: Standing, assignment: Assignment, handin: Handin | None) -> str:
    report = standing.report or Report(assignment.id)
    listings = list(_listings(handin, assignment, report)) if handin else []
    return render(
        "feedback.html",
        standing=standing,
        assignment=assignment,
        report=report,
        first=report.first_to_fix(),
        parts=list(_parts(standing, report, handin)),
        answers=[listing for listing in listings if listing.matters],
        other_cells=[listing for listing in listings if not listing.matters],
    )


def _parts(standing: Standing, report: Report, handin: Handin | None) -> Iterator[_Part]:
    marks = {mark.cell: mark for mark in standing.cells}
    for step, heading in report.steps.items():
        cell = check_cell_id(step)
        earned = CellMark(cell, heading, report.score(step), report.max_score(step))
        yield _Part(marks.pop(cell, earned), report.of_step(step))
    cells = handin.cells if handin else []
    written = {cell.grade_id: cell.source for cell in cells if cell.kind == "markdown"}
    for mark in marks.values() if standing.score is not None else ():
        if mark.max_score or mark.cell in written:
            yield _Part(mark, [], written.get(mark.cell, ""))


def _listings(handin: Handin, assignment: Assignment, report: Report) -> Iterator[_Listing]:
    findings = [result.finding for result in report.results if result.finding]
    places = [line.place for finding in findings for line in finding.lines]
    named = {found.groups() for place in places if (found := re.match(r"(.+?), line (\d+)", place))}
    checks = {assignment.check_cell_source(step.id) for step in assignment.steps}
    for cell in handin.code_cells:
        if cell.source.strip() and cell.source.strip() not in checks:
            label = handin.label(cell)
            lines = {int(number) for where, number in named if where == label}
            code = _code(cell.source[: _LONGEST_CELL + 1], frozenset(lines))
            yield _Listing(label, code, bool(lines) or _is_answer(cell, assignment))


def _is_answer(cell: Cell, assignment: Assignment) -> bool:
    defines_one = not set(assignment.names).isdisjoint(defined_names(cell.source))
    return defines_one or (cell.grade_id or "").startswith("answer-")


@lru_cache(maxsize=256)  # The lesson's examples are the same in every notebook.
def _code(source: str, named_lines: frozenset[int]) -> Markup:
    if len(source) > _LONGEST_CELL:
        source += "\n… (the rest is too long to show)"
    return Markup(
        "\n".join(
            f'<span class="named">{line}</span>'
            if number in named_lines
            else f"<span>{line}</span>"
            for number, line in enumerate(highlighted_lines(source), start=1)
        )
    )
