"""Cuts a file's code into top-level statements, keeping all that can be parsed."""

import __future__

import ast
import re
import sys
import textwrap
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from types import CodeType

from cardclass.runtime import source
from cardclass.runtime.step_counter import add_counting
from cardclass.runtime.submission import Cell, Submission

_DEFINITION = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
# IPython's own lines: %magic, !shell, name = !shell, and name? for help.
_MAGIC = re.compile(
    r"^([ \t]*)(?:(?:\w+ *= *)?[%!](?![= ])[%!]?.*|! .*|\??[\w.]+\?\??|\?.*)$", re.M
)
# IPython takes these off code that was pasted from a console.
_PROMPT = re.compile(r"^[ \t]*(?:>>>|\.{3,}:?|In \[\d+\]:)(?: |$)", re.M)
# These two run Python, which may define something.
_TIMED = re.compile(r"^([ \t]*)%time +", re.M)
_RUN = re.compile(r"""^([ \t]*)%run +(?:-i +)?["']?(?:\./)?(\w+)(?:\.py)?["']? *$""", re.M)
_CELL_MAGICS_OF_PYTHON = ("%%time", "%%capture", "%%prun")
_CARRIES_ON = re.compile(r"[\s#)\]}]|(else|elif|except|finally)\b|$")
# A line that sets out to define or import a name, however badly it is spelt.
_BINDING = re.compile(
    r"^(?:\w+ +(\w+) *[(\[:=\n]|[ \t]*class +(\w+)|(\w+) *[:=]|(?:from .*)?import\b(.*))", re.M
)

# Python parses deeper code than the functions that walk it can follow, such as a very long sum.
_MOST_DEPTH, _TOO_DEEP = 300, "the code is too deeply nested to read"
_NESTING = re.compile(r"[-+*/%|&^~@<>.(\[]|\b(?:elif|else|not|lambda)\b")

_NOT_COMPILED = (SyntaxError, RecursionError, MemoryError, ValueError)

LAZY_HINTS = __future__.annotations.compiler_flag


@dataclass
class Statement:
    """One top-level statement, which is compiled and run by itself."""

    cell: Cell
    filename: str
    node: ast.stmt
    #: How many of the functions that it defines are still as the lesson left them.
    gaps: int
    #: The compiler's flags, for what its file imports from `__future__`.
    flags: int = 0
    _counts: bool = False
    _by_flags: dict[int, CodeType] = field(default_factory=dict, init=False)

    def make_it_count(self) -> None:
        """From now on, its code tells the guard of each call and each turn of a loop."""
        if not self._counts:
            add_counting(self.node)
            self._counts, self._by_flags = True, {}

    def compile(self) -> CodeType:
        if (flags := self.flags) not in self._by_flags:
            module = ast.Module([self.node], [])
            self._by_flags[flags] = compile(module, self.filename, "exec", flags, dont_inherit=True)
        return self._by_flags[flags]

    @property
    def is_valid(self) -> bool:
        """Only compiling finds a `return` outside a function, or a `break` outside a loop."""
        try:
            self.compile()
        except _NOT_COMPILED:
            return False
        return True

    @property
    def binds(self) -> list[str]:
        """The globals that it gives a value, with "*" for an import of everything."""
        return list(_bound_by(self.node))

    @property
    def defines(self) -> str | None:
        return self.node.name if isinstance(self.node, _DEFINITION) else None


@dataclass
class Unparsed:
    """A part of a cell that is not valid Python."""

    cell: Cell
    filename: str
    line: int
    message: str
    #: The names that the part sets out to define.
    binds: list[str]
    text: str


@dataclass
class Code:
    """A submission's code, parsed as far as that is possible."""

    statements: list[Statement] = field(default_factory=list)
    unparsed: list[Unparsed] = field(default_factory=list)
    #: The cells whose IPython commands were left out.
    with_magics: list[Cell] = field(default_factory=list)
    #: The Python that was parsed, by its cell's number.
    texts: dict[int, str] = field(default_factory=dict)
    #: The code of each cell alone, by the cell's file name and text.
    cells: dict[tuple[str, str], "Code"] = field(default_factory=dict)

    @property
    def is_valid(self) -> bool:
        return not self.unparsed and all(statement.is_valid for statement in self.statements)

    @property
    def may_look_unwritten(self) -> bool:
        """Whether a method has slipped out of its class, or an exception lacks its base."""
        nodes = (statement.node for statement in self.statements)
        return any(source.takes_self(node) or source.is_bare_class(node) for node in nodes)


def parse_code(submission: Submission, earlier: Code | None = None) -> Code:
    """The cells that are as they were in `earlier` are not parsed or compiled again."""
    code, known = Code(), earlier.cells if earlier else {}
    with warnings.catch_warnings(action="ignore"):
        for cell in submission.code_cells:
            filename = source.register(submission.label(cell), cell.source)
            key = filename, cell.source.removesuffix("\n")
            code.cells[key] = own = known.get(key) or _parse_cell(cell, filename)
            code.statements += own.statements
            code.unparsed += own.unparsed
            code.with_magics += own.with_magics
            code.texts |= own.texts
    code.statements = _without_leftover_stubs(code.statements)
    futures = filter(_makes_hints_lazy, code.statements)
    lazy = {statement.cell.module for statement in futures}
    for statement in code.statements:
        statement.flags = LAZY_HINTS if statement.cell.module in lazy else 0
    return code


def compiled_ahead(submission: Submission) -> Code:
    """For `parse_code`'s `earlier`. None of it is run."""
    code = parse_code(submission)
    with warnings.catch_warnings(action="ignore"):
        for statement in code.statements:
            statement.make_it_count()
            with suppress(*_NOT_COMPILED):
                statement.compile()
    return code


def _parse_cell(cell: Cell, filename: str) -> Code:
    code, text = Code(), cell.source
    if cell.module and not cell.file:
        text = text.replace("%%", "# ", 1)
    tree = _parse(text)
    if isinstance(tree, SyntaxError):
        python = _PROMPT.sub("", text) if _PROMPT.match(text.lstrip("\n")) else text
        python = _RUN.sub(r"\1from \2 import *", _TIMED.sub(r"\1", python))
        text = _without_magics(python)
        if text != python:
            code.with_magics.append(cell)
        text = textwrap.dedent(text)
        tree = _parse(text)
    code.texts[cell.number] = text
    parts = _salvage(text) if isinstance(tree, SyntaxError) else [(text, tree)]
    for part, parsed in parts:
        if isinstance(parsed, SyntaxError):
            names = re.findall(r"\w+", " ".join(map(" ".join, _BINDING.findall(part + "\n"))))
            line = parsed.lineno or 1
            code.unparsed.append(Unparsed(cell, filename, line, parsed.msg, names, part))
        else:
            source.SkipPlaceholders().visit(parsed)
            code.statements += [
                Statement(cell, filename, node, _gaps(node)) for node in parsed.body
            ]
    return code


def _parse(text: str) -> ast.Module | SyntaxError:
    try:
        tree = ast.parse(text)
    except SyntaxError as error:
        return error
    except (RecursionError, MemoryError, ValueError):
        return SyntaxError(_TOO_DEEP)
    # Counting is quick, and nothing nests without one of these.
    may_be_deep = len(_NESTING.findall(text)) > _MOST_DEPTH
    return SyntaxError(_TOO_DEEP) if may_be_deep and _depth(tree) > _MOST_DEPTH else tree


def _depth(tree: ast.AST) -> int:
    level, depth = [tree], 0
    while level := [child for node in level for child in ast.iter_child_nodes(node)]:
        depth += 1
    return depth


def _without_magics(text: str) -> str:
    first = text.lstrip()
    if first.startswith("%%") and not first.startswith(_CELL_MAGICS_OF_PYTHON):
        return ""
    return _MAGIC.sub(r"\1pass", text)


def _salvage(text: str) -> Iterator[tuple[str, ast.Module | SyntaxError]]:
    """Parse each stretch that starts at the left edge on its own, at its own line numbers."""
    lines = text.split("\n")
    starts = [
        index
        for index, line in enumerate(lines)
        if index == 0 or not (_CARRIES_ON.match(line) or lines[index - 1].startswith("@"))
    ]
    ends = [*starts[1:], len(lines)]
    at = 0
    while at < len(starts):
        # A long string or a bracket may hold lines at the left edge, so try a few stretches as one.
        tries = []
        for end in ends[at : at + 20]:
            part = "\n" * starts[at] + "\n".join(lines[starts[at] : end])
            tries.append((part, _parse(part)))
            if not _is_unclosed(tries[-1][1]):
                break
        parsed = isinstance(tries[-1][1], ast.Module)
        yield tries[-1] if parsed else tries[0]
        at += len(tries) if parsed else 1


def _is_unclosed(parsed: ast.Module | SyntaxError) -> bool:
    return isinstance(parsed, SyntaxError) and bool(re.search("never closed|triple", parsed.msg))


def _without_leftover_stubs(statements: list[Statement]) -> list[Statement]:
    """Where an answer stands in a new cell or file, the lesson's empty one must not replace it."""
    fewest: dict[tuple[str, str | None], int] = {}
    for statement in statements:
        # A module's own class of that name is never a leftover: it may be a base for another's.
        for module in {statement.cell.module, *([""] if statement.cell.is_imported else [])}:
            key = module, statement.defines
            fewest[key] = min(statement.gaps, fewest.get(key, sys.maxsize))
    return [s for s in statements if s.gaps == fewest[s.cell.module, s.defines]]


def _makes_hints_lazy(statement: Statement) -> bool:
    node = statement.node
    is_future = isinstance(node, ast.ImportFrom) and node.module == "__future__"
    return is_future and "annotations" in statement.binds


def _bound_by(node: ast.AST) -> Iterator[str]:
    if isinstance(node, _DEFINITION):
        yield node.name
    elif isinstance(node, ast.alias):
        yield node.asname or node.name.partition(".")[0]
    elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        yield node.id
    elif not isinstance(node, ast.comprehension):
        for part in ast.iter_child_nodes(node):
            yield from _bound_by(part)


def _gaps(node: ast.stmt) -> int:
    """How many of the functions in a definition are still to be written."""
    if isinstance(node, ast.ClassDef):
        is_empty = all(isinstance(part, ast.Pass | ast.Expr) for part in node.body)
        if is_empty and any(hasattr(part, "was_placeholder") for part in node.body):
            return sys.maxsize
        return sum(map(_gaps, node.body))
    return isinstance(node, source.Function) and source.is_unwritten(node)
