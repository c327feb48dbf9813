"""The text of one cell, and edits of it."""

import ast
import re
import textwrap
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple

from cardclass.feedback.causes import Cause
from cardclass.runtime.source import first_line, parsed

#: The positions in a text of a first character, and of the one after the last.
Span = tuple[int, int]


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
    #: How likely its line is to hold the fault.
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
    """Reads a cell's text and makes edits of it. A `place` is a node of its tree, or a span."""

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

    def span(self, place: Any) -> Span:
        if type(place) is tuple:
            return place
        start = self.offset(place.lineno, place.col_offset)
        return start, self.offset(place.end_lineno, place.end_col_offset)

    def gap(self, left: ast.AST | Span, right: ast.AST | Span) -> Span:
        return self.span(left)[1], self.span(right)[0]

    def of(self, place: ast.AST | Span) -> str:
        start, end = self.span(place)
        return self.text[start:end]

    def is_elif(self, statement: ast.stmt) -> bool:
        return self.of(statement).startswith("elif")

    def indent_of(self, statement: ast.stmt) -> str:
        line = self.lines[statement.lineno - 1]
        return line[: len(line) - len(line.lstrip())]

    def whole_lines(self, first: ast.stmt, last: ast.stmt | None = None) -> Span:
        """From the start of one statement's first line to the start of the line after another."""
        return self.offset(first_line(first)), self.offset(last_line(last or first) + 1)

    def indented(self, lines: Span, indent: str) -> str:
        return textwrap.indent(textwrap.dedent(self.of(lines)), indent)

    def replace(
        self, place: ast.AST | Span, text: str, cause: Cause, weight: float, line: int = 0
    ) -> Edit:
        """`line` is the one to show, if that is not where the place begins."""
        start, end = self.span(place)
        line = line or getattr(place, "lineno", 0) or self.text.count("\n", 0, start) + 1
        return Edit(self.filename, start, end, text, line, cause, weight)

    def exchange(
        self, first: ast.AST | Span, second: ast.AST | Span, cause: Cause, weight: float
    ) -> Edit:
        both = self.span(first)[0], self.span(second)[1]
        text = self.of(second) + self.of(self.gap(first, second)) + self.of(first)
        return self.replace(both, text, cause, weight, getattr(first, "lineno", 0))

    def insert(
        self, beside: ast.stmt, after: bool, code: str, cause: Cause, weight: float, line: int = 0
    ) -> Edit:
        """A new line before or after a statement."""
        at, text = self.whole_lines(beside)[after], f"{self.indent_of(beside)}{code}\n"
        near = last_line(beside) if after and not hasattr(beside, "body") else beside.lineno
        return self.replace((at, at), text, cause, weight, line or near)

    def move(self, moved: ast.stmt, to: int, indent: str, cause: Cause, weight: float) -> Edit:
        """`to` is the start of a line outside the statement."""
        start, end = self.whole_lines(moved)
        text = self.indented((start, end), indent)
        if to <= start:
            return self.replace((to, end), text + self.text[to:start], cause, weight, moved.lineno)
        return self.replace((start, to), self.text[end:to] + text, cause, weight, moved.lineno)

    def rename(self, name: str, meant: str, cause: Cause, weight: float, line: int) -> Edit:
        """A name that is misspelt the same way all through its cell is one slip."""
        word = re.compile(rf"\b{re.escape(name)}\b")
        found = list(word.finditer(self.text))
        span = found[0].start(), found[-1].end()
        return self.replace(span, word.sub(meant, self.of(span)), cause, weight, line)


def as_one_text(parts: list[str], gap: str) -> str:
    """Code that joins the values of these expressions, as `print` does. One stays as it is."""
    return parts[0] if len(parts) == 1 else f"{gap!r}.join(map(str, [{', '.join(parts)}]))"


def is_read(node: ast.AST) -> bool:
    return not isinstance(getattr(node, "ctx", None), ast.Store | ast.Del)


def is_docstring(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def last_line(statement: ast.stmt) -> int:
    return statement.end_lineno or statement.lineno


def blocks_of(statement: ast.stmt) -> Iterator[list[ast.stmt]]:
    """The lists of statements that stand directly under it."""
    parts = [*getattr(statement, "handlers", ()), *getattr(statement, "cases", ())]
    blocks = [getattr(statement, "body", []), *(part.body for part in parts)]
    blocks += [getattr(statement, "orelse", []), getattr(statement, "finalbody", [])]
    return filter(None, blocks)
