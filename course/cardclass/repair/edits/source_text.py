"""The text of one cell, and edits of it."""

import ast
import textwrap
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple

from cardclass.feedback.causes import Cause
from cardclass.runtime.source import first_line, parsed


class Edit(NamedTuple):
    """Puts `text` in place of the characters from `start` to `end`."""

    filename: str
    start: int
    end: int
    text: str
    #: The line to show.
    line: int
    cause: Cause
    #: How often such an edit is the right one. A changed comparison has 1.
    weight: float
    #: That of its line.
    suspicion: float = 1

    @property
    def likelihood(self) -> float:
        return self.weight * self.suspicion

    @property
    def is_striking(self) -> bool:
        """Whether it mends what looks wrong even without a check."""
        return self.weight >= 10

    @property
    def is_weak(self) -> bool:
        """Whether edits like it often make a check pass without mending the fault."""
        return self.weight < 1 or self.cause.is_blunt

    def applied_to(self, text: str) -> str:
        return text[: self.start] + self.text + text[self.end :]


class SourceText:
    def __init__(self, filename: str, text: str) -> None:
        self.filename, self.text = filename, text
        self.lines = text.split("\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in self.lines)]

    @cached_property
    def tree(self) -> ast.Module:
        """Empty if the text is not valid Python."""
        return parsed(self.text)

    def offset(self, line: int, column: int = 0) -> int:
        text = self.lines[line - 1] if column else ""
        # ast counts columns in bytes.
        letters = column if text.isascii() else len(text.encode()[:column].decode(errors="ignore"))
        return self._starts[line - 1] + letters

    def span(self, node: Any) -> tuple[int, int]:
        start = self.offset(node.lineno, node.col_offset)
        return start, self.offset(node.end_lineno, node.end_col_offset)

    def of(self, node: ast.AST) -> str:
        start, end = self.span(node)
        return self.text[start:end]

    def replace(self, node: Any, text: str, cause: Cause, weight: float) -> Edit:
        return Edit(self.filename, *self.span(node), text, node.lineno, cause, weight)

    def between(self, start: int, end: int, text: str, cause: Cause, weight: float) -> Edit:
        line = self.text.count("\n", 0, start) + 1
        return Edit(self.filename, start, end, text, line, cause, weight)

    def exchange(self, first: Any, second: Any, cause: Cause, weight: float) -> Edit:
        (start, gap), (middle, end) = self.span(first), self.span(second)
        text = self.text[middle:end] + self.text[gap:middle] + self.text[start:gap]
        return Edit(self.filename, start, end, text, first.lineno, cause, weight)

    def indent_of(self, statement: ast.stmt) -> str:
        line = self.lines[statement.lineno - 1]
        return line[: len(line) - len(line.lstrip())]

    def whole_lines(self, first: ast.stmt, last: ast.stmt | None = None) -> tuple[int, int]:
        """From the start of one statement's first line to the start of the line after another."""
        return self.offset(first_line(first)), self.offset(last_line(last or first) + 1)

    def indented(self, start: int, end: int, indent: str) -> str:
        return textwrap.indent(textwrap.dedent(self.text[start:end]), indent)

    def insert(self, beside: ast.stmt, after: bool, code: str, cause: Cause, weight: float) -> Edit:
        at, text = self.whole_lines(beside)[after], f"{self.indent_of(beside)}{code}\n"
        line = beside.lineno if not after or hasattr(beside, "body") else last_line(beside)
        return Edit(self.filename, at, at, text, line, cause, weight)

    def move(
        self, moved: ast.stmt, to: int, indent: str, cause: Cause, weight: float, gap: str = ""
    ) -> Edit:
        """`to` is the start of a line outside the statement, and `gap` is left in its place."""
        start, end = self.whole_lines(moved)
        text = self.indented(start, end, indent)
        if to <= start:
            start, text = to, text + self.text[to:start] + gap
        else:
            end, text = to, gap + self.text[end:to] + text
        return Edit(self.filename, start, end, text, moved.lineno, cause, weight)


def is_read(node: ast.AST) -> bool:
    return not isinstance(getattr(node, "ctx", None), ast.Store | ast.Del)


def name_of(node: ast.AST) -> str:
    """The last word of a name or an attribute, and nothing for any other node."""
    return str(getattr(node, "attr", None) or getattr(node, "id", ""))


def is_docstring(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def last_line(statement: ast.stmt) -> int:
    return statement.end_lineno or statement.lineno


def blocks_of(statement: ast.stmt) -> Iterator[list[ast.stmt]]:
    """The lists of statements that stand directly under it."""
    parts = [*getattr(statement, "handlers", ()), *getattr(statement, "cases", ())]
    blocks = [getattr(statement, "body", []), *(part.body for part in parts)]
    return filter(
        None, [*blocks, getattr(statement, "orelse", []), getattr(statement, "finalbody", [])]
    )
