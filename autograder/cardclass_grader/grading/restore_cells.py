"""Makes the notebook in autograded/: the student's work, in the form that nbgrader expects.

It has each of the lesson's graded cells once, with the lesson's own metadata and this run's
results. Nothing else of the submitted file is carried over: no output, metadata or attachment.
"""

import html
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from cardclass.assignment import Assignment, check_cell_id
from cardclass.feedback.display.html import step_html
from cardclass.results import Report
from cardclass.runtime.submission import Cell
from cardclass_grader.course.notebooks import JsonCell, Notebook, grade_id, role_of, text_of
from cardclass_grader.grading.match_cells import Matcher, Matches

_NOT_FOUND = "The submission has no cell of its own for this answer."


@dataclass(frozen=True)
class Restored:
    notebook: Notebook
    #: The answer cells that the student left as they were.
    unanswered: frozenset[str]


class CellRestorer:
    def __init__(self, assignment: Assignment, release: Notebook) -> None:
        self._release = release
        self._lesson: list[JsonCell] = release["cells"]
        self._matcher = Matcher(assignment, self._lesson)
        self._steps = {check_cell_id(step.id): step.id for step in assignment.steps}
        self._passed_html: dict[str, str] = {}

    def restore(
        self, cells: Sequence[Cell], report: Report | None, notes: Sequence[str]
    ) -> Restored:
        cells = [cell for cell in cells if cell.source.strip() or cell.grade_id]
        matches = self._matcher.match(cells)
        made = [_cell("markdown", "\n".join(notes))] if notes else []
        made += self._merge(cells, matches, report)
        written = self._matcher.written_answers(cells, matches)
        for cell in made:
            if text := written.get(grade_id(cell)):
                cell["source"] = _cell("markdown", text)["source"]
        taken = {cell["id"] for cell in self._lesson if "id" in cell}
        for number, cell in enumerate(made):
            if "id" not in cell:
                cell["id"] = f"{number}-own" if f"own-{number}" in taken else f"own-{number}"
        notebook = {**self._release, "nbformat_minor": 5, "cells": made}
        unwritten = (question for question, text in written.items() if not text)
        return Restored(notebook, frozenset([*self._untouched_code(cells, matches), *unwritten]))

    def _merge(
        self, cells: Sequence[Cell], matches: Matches, report: Report | None
    ) -> Iterator[JsonCell]:
        """The student's cells in their order, with each lost cell after the one that it follows."""
        lost: dict[int, list[int]] = defaultdict(list)
        anchor = len(cells) - 1
        for at, cell in enumerate(self._lesson):
            if at in matches:
                anchor = matches[at]
            elif grade_id(cell):
                lost[anchor].append(at)
        places = {own: at for at, own in matches.items()}
        for own in range(-1, len(cells)):
            if own in places:
                yield from self._restore(self._lesson[places[own]], cells[own], report)
            elif own >= 0:
                yield _cell(cells[own].kind, cells[own].source)
            for at in lost[own]:
                yield from self._restore(self._lesson[at], None, report)

    def _restore(
        self, given: JsonCell, own: Cell | None, report: Report | None
    ) -> Iterator[JsonCell]:
        kind = given["cell_type"]
        changed = own is not None and own.source.strip() != text_of(given).strip()
        if role_of(given).get("solution") and (changed or own is None):
            absent = f"# {_NOT_FOUND}" if kind == "code" else _NOT_FOUND
            yield {**given, "source": _cell(kind, own.source if own else absent)["source"]}
            return
        if own and changed:
            yield _cell(own.kind, own.source)  # An answer may have been typed into a locked cell.
        step = self._steps.get(grade_id(given))
        if report and step in report.steps:
            yield {**given, "outputs": [self._result(report, step)]}
        else:
            yield dict(given)

    def _result(self, report: Report, step: str) -> dict[str, object]:
        """A check cell's output, from whose plain text nbgrader reads partial credit."""
        # Most steps are passed whole at the first try, and then look the same for everyone.
        results = report.of_step(step)
        if report.vetoed or any(each.status != "passed" or each.second_try for each in results):
            shown = str(step_html(report, step))
        elif (shown := self._passed_html.get(step, "")) == "":
            shown = self._passed_html[step] = str(step_html(report, step))
        data = {"text/plain": str(report.score(step)), "text/html": shown}
        return {
            "output_type": "execute_result",
            "execution_count": None,
            "metadata": {},
            "data": data,
        }

    def _untouched_code(self, cells: Sequence[Cell], matches: Matches) -> Iterator[str]:
        matched = set(matches.values())
        # A cell that the student added may hold the answer, and then a person has to look.
        if any(cell.kind == "code" for own, cell in enumerate(cells) if own not in matched):
            return
        for at, given in enumerate(self._lesson):
            if role_of(given).get("solution") and given["cell_type"] == "code":
                text = cells[matches[at]].source.strip() if at in matches else ""
                if text in ("", text_of(given).strip()):
                    yield grade_id(given)


def _cell(kind: str, text: str) -> JsonCell:
    if kind == "code":
        return {
            "cell_type": "code",
            "metadata": {},
            "source": text,
            "execution_count": None,
            "outputs": [],
        }
    # Formgrader shows Markdown's HTML as it is, and a script there would act as the instructor.
    style = "white-space:pre-wrap;font-family:inherit"
    source = f'<pre style="{style}">{html.escape(text, quote=False)}</pre>'
    return {"cell_type": "markdown", "metadata": {}, "source": source}
