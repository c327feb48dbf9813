"""A student's feedback page."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

from markupsafe import Markup

from cardclass.assignment import Assignment, check_cell_id
from cardclass.feedback.display.grouping import groups_by_step, whole_group
from cardclass.results import Report, Result
from cardclass.runtime.source import defined_names
from cardclass.runtime.submission import Cell, Submission
from cardclass_grader.course.gradebook import CellGrade
from cardclass_grader.course.student_grade import StudentGrade, title_of
from cardclass_grader.reports.highlight import highlighted_lines
from cardclass_grader.reports.render import render

#: Several times a whole lesson's code. A cell that is longer holds pasted data.
_LONGEST_CELL = 100_000


@dataclass(frozen=True)
class _Part:
    """A step or a written question: its mark, and what the mark rests on."""

    title: str
    mark: CellGrade
    results: list[Result]
    written_answer: str = ""
    #: What the checks gave, if the instructor has given another mark.
    overruled: float | None = None


@dataclass(frozen=True)
class _Listing:
    label: str
    code: Markup
    #: Whether it holds an answer or a fault. The others are mostly the lesson's examples.
    matters: bool


def feedback_page(
    grade: StudentGrade,
    assignment: Assignment,
    submission: Submission | None,
    written: Mapping[str, str] | None = None,
) -> str:
    """`written` has the student's answer to each written question."""
    report = grade.report or Report(assignment.id)
    listings = list(_listings(submission, assignment, report)) if submission else []
    parts = list(_parts(grade, assignment, report, written or {}))
    overruled = [part for part in parts if part.overruled is not None]
    # Where the instructor has given every point, nothing is left to fix.
    forgiven = [r for p in overruled if (p.mark.score or 0) >= p.mark.max_score for r in p.results]
    to_fix = [result for result in report.results if result not in forgiven]
    first = replace(report, results=to_fix).first_to_fix()
    lifted = report.flags if report.vetoed and overruled and not grade.withheld else []
    return render(
        "feedback.html",
        grade=grade,
        assignment=assignment,
        report=report,
        notes=[note for note in grade.feedback_notes if note not in lifted],
        first=first and whole_group(report, first),
        groups=groups_by_step(report, first),
        parts=parts,
        overruled=overruled,
        answers=[listing for listing in listings if listing.matters],
        other_cells=[listing for listing in listings if not listing.matters],
    )


def _parts(
    grade: StudentGrade, assignment: Assignment, report: Report, written: Mapping[str, str]
) -> Iterator[_Part]:
    marks = dict(grade.cells)
    for step, heading in report.steps.items():
        cell, automatic = check_cell_id(step), report.score(step)
        title = title_of(cell, assignment) if cell in marks else heading
        mark = marks.pop(cell, CellGrade(report.max_score(step), automatic))
        overruled = automatic if mark.is_by_hand and mark.score != automatic else None
        yield _Part(title, mark, report.of_step(step), overruled=overruled)
    for cell, mark in marks.items():
        if mark.max_score or mark.score or written.get(cell):
            yield _Part(title_of(cell, assignment), mark, [], written.get(cell, ""))


def _listings(submission: Submission, assignment: Assignment, report: Report) -> Iterator[_Listing]:
    findings = [result.finding for result in report.results if result.finding]
    places = [line.place for finding in findings for line in finding.lines]
    named = {found.groups() for place in places if (found := re.match(r"(.+?), line (\d+)", place))}
    checks = {assignment.check_cell_source(step.id) for step in assignment.steps}
    for cell in submission.code_cells:
        if cell.source.strip() and cell.source.strip() not in checks:
            label = submission.label(cell)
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
