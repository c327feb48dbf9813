"""A copy of a student's code, loaded apart from theirs, in which edits are tried.

An edit of one function's body or of one constant is patched into the loaded code, which is many
times as fast as loading it again.
"""

import ast
import re
import textwrap
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import cached_property
from types import CodeType, FrameType, FunctionType
from typing import Any, TypeGuard

from cardclass.assignment import Assignment
from cardclass.checking.student import Student, load_student
from cardclass.feedback.recording import Recording
from cardclass.limits import Limits
from cardclass.repair.edits.source_text import Edit, SourceText, last_line
from cardclass.results import SourceLine
from cardclass.runtime import source
from cardclass.runtime.dependencies import functions_in
from cardclass.runtime.namespaces import globals_of, is_defined_in
from cardclass.runtime.state import SavedState
from cardclass.runtime.statements import Code
from cardclass.runtime.step_counter import COMPILING, add_counting
from cardclass.runtime.submission import Cell, Submission

#: What takes about as long as one try: calls and turns of loops, and characters to load again.
_COUNTS_IN_A_TRY, _CHARACTERS_IN_A_TRY = 600, 1_500
#: Edited code that takes more, in a check or in one of its calls, is taken to run without end.
_MOST_COUNTS, _MOST_COUNTS_IN_A_CALL = 400_000, 12_000
#: Recording is slow, so a recorded check gets only so many.
_MOST_RECORDED = 20_000
#: An edit that makes a text or a list double in a loop would fill the memory before it is stopped.
_LONGEST_VALUE = 1_000_000


@dataclass
class Effort:
    """The work that is done, in counts and not in time, so that all machines agree."""

    tries: float = 0
    #: How often the student's code has called a function or gone round a loop.
    counts: int = 0
    #: The code is taken to run without end at this count, or after so many in one call.
    last_count: float = float("inf")
    most_in_a_call: float = _MOST_COUNTS_IN_A_CALL

    @property
    def spent(self) -> float:
        return self.tries + self.counts / _COUNTS_IN_A_TRY

    @property
    def ran_away(self) -> bool:
        return self.counts > self.last_count

    def allow(self, in_all: int = _MOST_COUNTS, in_a_call: int = _MOST_COUNTS_IN_A_CALL) -> None:
        """For the next try of a check."""
        self.last_count = self.counts + in_all
        self.most_in_a_call = min(in_a_call, _MOST_COUNTS_IN_A_CALL)

    def lift_limits(self) -> None:
        """Until the next `allow`, only the guard's usual limits hold."""
        self.last_count = self.most_in_a_call = float("inf")

    def is_exhausted(self, counts: int, in_call: int) -> bool:
        """For the guard, which tells of its new counts and of all in this call."""
        self.counts += counts
        if in_call > self.most_in_a_call:
            self.last_count = 0  # The check's other calls would only run away as well.
        return self.ran_away


class Draft:
    """One version of the code. All drafts of a search count against the same `effort`."""

    def __init__(
        self,
        submission: Submission,
        assignment: Assignment,
        limits: Limits,
        effort: Effort,
        earlier: Code,
    ):
        self._submission, self.limits, self.effort = submission, limits, effort
        if COMPILING.search(submission.all_code):
            # Such code does not count for itself, so only the guard's own limit can stop it.
            limits = replace(limits, steps=min(limits.steps, 10_000))
        self.student, loaded = load_student(submission, assignment, limits, earlier=earlier)
        self.code = loaded.code
        self._cells = self.register()
        self.sources = {name: SourceText(name, cell.source) for name, cell in self._cells.items()}
        self.student.guard.is_exhausted = effort.is_exhausted
        self.student.guard.is_too_large = _holds_a_huge_value
        self._state = SavedState(self.student.names)
        effort.tries += 2 + len(submission.all_code) / _CHARACTERS_IN_A_TRY

    def register(self) -> dict[str, Cell]:
        """Make tracebacks show this draft's lines. Gives the cells by their file names."""
        label = self._submission.label
        return {source.register(label(cell), cell.source): cell for cell in self._submission.cells}

    @contextmanager
    def recording(self) -> Iterator[Recording]:
        """What the code does meanwhile, line by line."""
        self.effort.allow(_MOST_RECORDED)
        with self.student.guard.observed(recording := Recording(self.student.guard)):
            yield recording

    def line_of(self, filename: str, line: int, edited: "Draft") -> SourceLine:
        """A line of `edited` as it stands in this draft, whatever the edits did to its cell."""
        text, number = self.sources[filename], line
        if edited is not self:
            matcher = SequenceMatcher(None, edited.sources[filename].lines, text.lines, False)
            for _, start, end, own_start, own_end in matcher.get_opcodes():
                if start < line <= end:
                    number = max(min(own_start + line - start, own_end), 1)
        place = source.line_in(filename, number, _definition_around(text, number)).place
        return SourceLine(place, text.lines[number - 1].strip()[:300])

    def as_written(self, line: SourceLine, edited: "Draft") -> SourceLine:
        """As `line_of`, for a line that a finding shows."""
        if found := re.match(r".*?\bline (\d+)", line.place):
            for filename in edited.sources:
                if source.line_in(filename, int(found[1])).place == found[0]:
                    return self.line_of(filename, int(found[1]), edited)
        return line

    @cached_property
    def globals(self) -> dict[str, dict[str, Any]]:
        """Those of each file, by its name."""
        by_module = {part.get("__name__"): part for part in globals_of(self.student.names)}
        return {name: by_module.get(c.module or "__main__", {}) for name, c in self._cells.items()}

    def edited(self, edit: Edit) -> "Draft":
        """Another draft, loaded anew with this edit."""
        cell = self._cells[edit.filename]
        cells = self._cells | {edit.filename: replace(cell, source=edit.applied_to(cell.source))}
        submission = replace(self._submission, cells=list(cells.values()))
        return Draft(submission, self.student.assignment, self.limits, self.effort, self.code)

    @contextmanager
    def trying(self, edit: Edit) -> Iterator[Student | None]:
        """The code with this edit, for a while. None if that is not valid Python."""
        self.effort.tries += 1
        with ExitStack() as undo:
            undo.callback(self._state.restore)
            try:
                student = self.student if self._patch(edit, undo) else self.edited(edit).student
            except (SyntaxError, ValueError):
                student = None
            yield student

    def _patch(self, edit: Edit, undo: ExitStack) -> bool:
        """Put the edit into the loaded code. False unless it is in one function or constant."""
        text, (owner, statement) = self.sources[edit.filename], self._statement_around(edit)
        if statement is None:
            return False
        start, end = text.whole_lines(statement)
        changed = text.text[start : edit.start] + edit.text + text.text[edit.end : end]
        if isinstance(statement, ast.Assign):
            return self._assign(ast.parse(textwrap.dedent(changed)), owner, edit)
        function = self._functions.get((edit.filename, source.first_line(statement)))
        if (
            function
            and _is_in_body(statement, edit, text)
            and (code := recompiled(function, changed))
        ):
            undo.callback(setattr, function, "__code__", function.__code__)
            function.__code__ = code
            return True
        return False

    def function_around(self, edit: Edit) -> str | None:
        """Its qualified name, if the edit is all inside one function's body."""
        owner, statement = self._statement_around(edit)
        if _is_in_body(statement, edit, self.sources[edit.filename]):
            return f"{owner.name}.{statement.name}" if owner else statement.name
        return None

    @cached_property
    def _functions(self) -> dict[tuple[str, int], Any]:
        """The student's functions and methods, by their file and their first line."""
        names = self.student.names
        own = [v for part in globals_of(names) for v in part.values() if is_defined_in(v, names)]
        functions = [function for value in own for function in functions_in(value)]
        return {(f.__code__.co_filename, f.__code__.co_firstlineno): f for f in functions}

    def _statement_around(self, edit: Edit) -> tuple[ast.ClassDef | None, ast.stmt | None]:
        """The statement of a cell or of a class that holds all of the edit, and that class."""
        text, owner = self.sources[edit.filename], None
        waiting = text.tree.body
        while True:
            for statement in waiting:
                start, end = text.whole_lines(statement)
                # What is put in after its last line is part of it only if it is indented further.
                follows = (
                    edit.start == end
                    and not edit.text[len(text.indent_of(statement)) :][:1].isspace()
                )
                if start < edit.start + (edit.end > edit.start) and edit.end <= end and not follows:
                    break
            else:
                return None, None
            if owner or not isinstance(statement, ast.ClassDef):
                return owner, statement
            owner, waiting = statement, statement.body

    def _assign(self, tree: ast.Module, owner: ast.ClassDef | None, edit: Edit) -> bool:
        """Give a constant its new value. False if that takes more than one assignment."""
        names = self.globals[edit.filename]
        values: dict[str, Any] = {}
        kind = names.get(owner.name) if owner else None
        if not isinstance(tree.body[0], ast.Assign) or (owner and type(kind) is not type):
            return False
        code = compile(tree, edit.filename, "exec", dont_inherit=True)
        if self.student.call(lambda: exec(code, names, values if owner else names)).error:
            return False
        for name, value in values.items():
            setattr(kind, name, value)
        return True


def _definition_around(text: SourceText, number: int) -> str:
    """Such as "Card.points". Empty for a line outside any class or function."""
    nodes = [n for n in source.walk(text.tree) if isinstance(n, source.Function | ast.ClassDef)]
    return ".".join(node.name for node in nodes if node.lineno <= number <= last_line(node))


def _is_in_body(node: ast.stmt | None, edit: Edit, text: SourceText) -> TypeGuard[source.Function]:
    return isinstance(node, source.Function) and edit.start >= text.offset(node.body[0].lineno)


def _holds_a_huge_value(frame: FrameType) -> bool:
    variables = frame.f_locals
    values = [*variables.values(), *getattr(variables.get("self"), "__dict__", {}).values()]
    return any(type(v) in (str, list, tuple) and len(v) > _LONGEST_VALUE for v in values)


def recompiled(function: FunctionType, text: str) -> CodeType | None:
    """The code of `text`, a changed definition of `function`, if it can take the old one's place.

    Raises SyntaxError.
    """
    old = function.__code__
    owner = old.co_qualname.rpartition(".")[0]
    # Inside a class of the same name, `super()` and private names mean what they did.
    tree = ast.parse(f"class {owner}:\n{text}" if owner.isidentifier() else text)
    block = getattr(tree.body[0], "body", []) if owner else tree.body
    if len(tree.body) != 1 or len(block) != 1:
        return None
    add_counting(tree.body[0])
    code = compile(tree, old.co_filename, "exec", dont_inherit=True)
    for _ in range(2 if owner else 1):
        code = [inner for inner in code.co_consts if isinstance(inner, CodeType)][-1]
    return code if (code.co_name, code.co_freevars) == (old.co_name, old.co_freevars) else None
