"""Works out which of a student's cells is which of the lesson's, whatever happened to them."""

import ast
import warnings
from collections.abc import Sequence

from cardclass.assignment import Assignment
from cardclass.runtime.source import defined_names
from cardclass.runtime.submission import Cell
from cardclass_grader.course.notebooks import JsonCell, grade_id, role_of, text_of

#: The position of the student's cell, by the position of the lesson's.
Matches = dict[int, int]


class Matcher:
    def __init__(self, assignment: Assignment, lesson: Sequence[JsonCell]) -> None:
        self._texts = [text_of(cell).strip() for cell in lesson]
        self._by_id = {grade_id(cell): at for at, cell in enumerate(lesson) if grade_id(cell)}
        self._ids = {cell["id"] for cell in lesson if "id" in cell}
        answers = {at: cell for at, cell in enumerate(lesson) if role_of(cell).get("solution")}
        asked = {f"answer-{step.id}": step.names for step in assignment.steps}
        self._code_answers = {
            at: {*defined_names(text_of(cell)), *asked.get(grade_id(cell), ())}
            for at, cell in answers.items()
            if cell["cell_type"] == "code"
        }
        self._written_answers = [at for at in answers if at not in self._code_answers]

    def match(self, cells: Sequence[Cell]) -> Matches:
        """Surer signs go first. No cell of either side is matched twice."""
        matches: Matches = {}
        self._by_label(cells, matches)
        self._by_text(cells, matches)
        self._by_definitions(cells, matches)
        self._by_place(cells, matches)
        return matches

    def written_answers(
        self, cells: Sequence[Cell], matches: Matches | None = None
    ) -> dict[str, str]:
        """By the question's id, the student's own words in and around its cell.

        If there are none, any text that they added elsewhere may be the answer.
        """
        matches = self.match(cells) if matches is None else matches
        added = [own for own in _unmatched(cells, matches) if self._is_added_text(cells[own])]
        elsewhere = [own for own in added if cells[own].kind != "code"]
        return {
            name: self._own_words(cells, self._around(at, cells, matches, added), at)
            or self._own_words(cells, elsewhere, at)
            for name, at in self._by_id.items()
            if at in self._written_answers
        }

    def _around(
        self, at: int, cells: Sequence[Cell], matches: Matches, added: Sequence[int]
    ) -> list[int]:
        """The answer's cell, those added beside it, and the question's, in which some type."""
        above = [matches[each] for each in sorted(matches) if each < at] or [-1]
        below = [matches[each] for each in sorted(matches) if each > at] or [len(cells)]
        question = self._texts[at - 1]
        return [
            own
            for own, cell in enumerate(cells)
            if own == matches.get(at)
            or (own in added and above[-1] < own < below[0])
            or (question and cell.source.strip().startswith(question))
        ]

    def _is_added_text(self, cell: Cell) -> bool:
        is_the_lessons = cell.id in self._ids and cell.grade_id is None
        if is_the_lessons or cell.source.strip() in self._texts:
            return False
        return cell.kind != "code" or _is_prose(cell.source)

    def _own_words(self, cells: Sequence[Cell], which: Sequence[int], at: int) -> str:
        """Without the question's text and the stub's."""
        texts = (cells[own].source.strip().removeprefix(self._texts[at - 1]) for own in which)
        own = (text.strip().removeprefix(self._texts[at]).strip() for text in texts)
        return "\n\n".join(dict.fromkeys(filter(None, own)))

    def _by_label(self, cells: Sequence[Cell], matches: Matches) -> None:
        for own, cell in enumerate(cells):
            at = self._by_id.get(cell.grade_id or cell.id or "")
            # Of pasted copies the last one counts, unless it is still blank.
            if at is not None and (at not in matches or cell.source.strip() != self._texts[at]):
                matches[at] = own

    def _by_text(self, cells: Sequence[Cell], matches: Matches) -> None:
        free: dict[str, list[int]] = {}
        for own in _unmatched(cells, matches):
            free.setdefault(cells[own].source.strip(), []).append(own)
        for at, text in enumerate(self._texts):
            if at not in matches and free.get(text):
                matches[at] = free[text].pop(0)

    def _by_definitions(self, cells: Sequence[Cell], matches: Matches) -> None:
        for own in reversed(_unmatched(cells, matches)):
            defined = defined_names(cells[own].source) if cells[own].kind == "code" else []
            for at, names in self._code_answers.items():
                if at not in matches and names.intersection(defined):
                    matches[at] = own
                    break

    def _by_place(self, cells: Sequence[Cell], matches: Matches) -> None:
        """A written answer is the student's own text that follows the cell above the question."""
        for at in self._written_answers:
            if at not in matches and at - 1 in matches:
                own = matches[at - 1] + 1
                if own in _unmatched(cells, matches) and cells[own].kind != "code":
                    matches[at] = own


def _is_prose(code: str) -> bool:
    """Whether a code cell holds only comments or strings, or what is no Python at all."""
    try:
        with warnings.catch_warnings(action="ignore"):
            statements = ast.parse(code).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return True
    return all(isinstance(s, ast.Expr) and isinstance(s.value, ast.Constant) for s in statements)


def _unmatched(cells: Sequence[Cell], matches: Matches) -> list[int]:
    return sorted(set(range(len(cells))) - set(matches.values()))
