"""Notices what happened to a notebook on its way. None of it changes a mark."""

import re
from collections import Counter
from collections.abc import Iterator

from cardclass.assignment import Assignment, check_cell_id
from cardclass.checking.suite import Suite
from cardclass.runtime.source import defined_names
from cardclass.runtime.statements import Code, Statement
from cardclass.runtime.submission import Submission

_OFF_LIMITS = re.compile(r"^\s*(?:from|import)\s+(cardclass_solutions|cardclass_grader)\b", re.M)


def file_warnings(submission: Submission, code: Code, suite: Suite) -> list[str]:
    """Notes on what was forgiven, such as a deleted check cell or an answer in a new cell."""
    notes, assignment = [*submission.notes], suite.assignment
    if submission.is_notebook and not other_assignment(submission, suite):
        notes += _damage_to_cells(submission, assignment)
        notes += _answers_out_of_place(submission, code, assignment)
        if submission.kernel not in (None, "python3", "python"):  # the last is the site's
            notes.append(f"The notebook names the kernel {submission.kernel!r}; Python 3 was used.")
    if code.with_magics:
        places = ", ".join(submission.label(cell) for cell in code.with_magics)
        notes.append(f"Commands that start with % or ! were not run ({places}).")
    for package in sorted(set(_OFF_LIMITS.findall(submission.all_code))):
        notes.append(f"{package} is the instructor's, and cannot be imported in grading.")
    return notes


def other_assignment(submission: Submission, suite: Suite) -> str | None:
    """The assignment that this file belongs to, if it is plainly not the one given."""
    text, assignment = submission.all_code, suite.assignment
    named = Counter(re.findall(r"""cardclass\.(?:check|start)\(\s*["']([\w-]+)["']""", text))
    defined = set(defined_names(text))
    own = len(defined & set(assignment.names))
    if assignment.id in named or own * 2 > len(assignment.names):
        return None
    if named:
        return str(named.most_common(1)[0][0])
    shared = {other.id: len(defined & set(other.names)) for other in suite.other_assignments}
    best = max(shared, key=lambda other: shared[other], default=None)
    return best if best and shared[best] > max(own, 1) else None


def _damage_to_cells(submission: Submission, assignment: Assignment) -> Iterator[str]:
    ids = Counter(cell.grade_id for cell in submission.cells if cell.grade_id)
    if not ids:
        yield "The notebook has lost its nbgrader metadata; the answers were found by their names."
        return
    if pasted := [grade_id for grade_id, count in ids.items() if count > 1]:
        yield f"A cell was copied and pasted ({', '.join(pasted)}); the copy does no harm."
    damaged: dict[str, list[str]] = {}
    by_id = {cell.grade_id: cell for cell in reversed(submission.cells)}
    sources = {cell.source.strip() for cell in submission.code_cells}
    for number, step in enumerate(assignment.steps, start=1):
        cell, original = by_id.get(check_cell_id(step.id)), assignment.check_cell_source(step.id)
        if cell is None:
            fate = "stripped of its metadata" if original in sources else "deleted"
        elif cell.kind != "code":
            fate = "turned into text"
        elif cell.source.strip() != original:
            fate = "edited"
        else:
            continue
        damaged.setdefault(fate, []).append(str(number))
    for fate, numbers in damaged.items():
        yield f"The check cell of step {', '.join(numbers)} was {fate}; the original counts."


def _answers_out_of_place(
    submission: Submission, code: Code, assignment: Assignment
) -> Iterator[str]:
    positions = {cell.grade_id: cell.number for cell in submission.cells if cell.grade_id}
    if not positions:
        return
    last: dict[str, Statement] = {s.defines: s for s in code.statements if s.defines}
    for name in assignment.names:
        statement, step = last.get(name), assignment.step_of(name)
        if statement is None or step is None or statement.gaps or statement.cell.module:
            continue
        cell = statement.cell
        if cell.number > positions.get(check_cell_id(step.id), len(submission.cells)):
            yield f"{name} stands below its check, in cell {cell.number}, and was marked there."
        elif not cell.grade_id:
            yield f"{name} stands in a new cell, number {cell.number}, and was marked there."
