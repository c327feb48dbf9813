"""Runs a file's code a statement at a time, so that a spare cell cannot take the answers down."""

import ast
import builtins
import random
import warnings
from collections.abc import Callable
from dataclasses import dataclass

from cardclass.results import Finding, Mistake
from cardclass.runtime import source
from cardclass.runtime.counting import COMPILING, COUNTER, add_counting
from cardclass.runtime.guard import Stopped
from cardclass.runtime.reading import Handin
from cardclass.runtime.statements import Code, Statement, parse_code
from cardclass.runtime.work import Work

_SYNTAX = Mistake(
    "A syntax error", "Python cannot read this line, so none of that class or function exists."
)
_STOPS = {
    "steps": "ran on without end",
    "time": "took too long",
    "output": "kept printing",
    "input": "starts a game or asks for input",
}
_NOTES_SHOWN = 5


@dataclass
class Watch:
    """For a supervisor that can kill this process, and then mark the file again."""

    #: Told of each task before the student's code runs in it: "load:<n>" or "check:<id>".
    progress: Callable[[str], None] = lambda task: None
    #: What became of a task that is not to be tried again. None for any other.
    given_up: Callable[[str], Finding | None] = lambda task: None


@dataclass
class Loaded:
    code: Code
    notes: list[str]
    #: What each class or function raised that could not be defined.
    errors: dict[str, BaseException]


def load(handin: Handin, work: Work, watch: Watch) -> Loaded:
    """Run the file's code, which leaves its classes and functions in `work.names`."""
    work.names.update(__name__="__main__", __builtins__=builtins, display=print)
    loader = _Loader(handin, work, watch)
    if not COMPILING.search(handin.all_code):
        for statement in loader.code.statements:
            add_counting(statement.node, statement.filename)
        work.names[COUNTER], work.guard.counts_itself = work.guard.count, True
    random.seed(0)
    with warnings.catch_warnings(action="ignore"):
        # One outer call replaces input and output once, and not for every statement.
        if error := work.call(loader.run).error:
            raise error
    notes = [note for _, note in sorted(loader.notes.items())]
    if len(notes) > _NOTES_SHOWN:
        notes[_NOTES_SHOWN:] = [f"{len(notes) - _NOTES_SHOWN} more cells did not run to their end."]
    return Loaded(loader.code, notes, loader.errors)


class _Loader:
    def __init__(self, handin: Handin, work: Work, watch: Watch) -> None:
        self.handin, self.work, self.watch = handin, work, watch
        self.code = parse_code(handin)
        self.wanted = work.assignment.names
        self.errors: dict[str, BaseException] = {}
        #: The first thing that went wrong in each cell, by the cell's number.
        self.notes: dict[int, str] = {}
        self.defined_at: dict[str, int] = {}

    def run(self) -> None:
        # A statement may need a name from a cell that was moved below it, so it gets more tries.
        waiting = dict(enumerate(self.code.statements))
        errors: dict[int, BaseException] = {}
        while waiting:
            tried = {index: self._run(index, statement) for index, statement in waiting.items()}
            errors = {index: error for index, error in (errors | tried).items() if error}
            again = {i: waiting[i] for i in waiting if isinstance(errors.get(i), NameError)}
            waiting = again if len(again) < len(waiting) else {}
        self._uncover_builtins()
        for index, error in errors.items():
            self._failed(self.code.statements[index], error)
        for part in self.code.unparsed:
            line = source.line_in(part.filename, part.line)
            self._note(part.cell.number, f"{line.place} has a syntax error, and was left out")
            finding = Finding(f"SyntaxError: {part.message}", lines=[line], error="SyntaxError")
            if part.defines:
                self.work.unloaded.setdefault(part.defines, finding.advise(_SYNTAX))

    def _run(self, index: int, statement: Statement) -> BaseException | None:
        names, name = self.work.names, statement.defines
        if name and self.defined_at.get(name, -1) > index:
            return None
        task = f"load:{index}"
        if stop := self.watch.given_up(task):
            summary = stop.summary.rstrip(".")
            self._note(statement.cell.number, f"{self._place(statement)} was left out: {summary}")
            return None
        self.watch.progress(task)
        before = {wanted: names[wanted] for wanted in self.wanted if callable(names.get(wanted))}
        built_in = dict(vars(builtins))
        module = ast.Module([statement.node], [])
        outcome = self.work.call(
            lambda: exec(compile(module, statement.filename, "exec", dont_inherit=True), names)
        )
        vars(builtins).update(built_in)
        for wanted, definition in before.items():
            if not callable(names.get(wanted)):
                names[wanted] = definition
                note = f"{self._place(statement)} gives the name {wanted} away, which was undone"
                self._note(statement.cell.number, note)
        if name and not outcome.error:
            self.defined_at[name] = index
        if isinstance(outcome.error, MemoryError | Stopped) and not outcome.waiting:
            self._free_memory(statement, outcome.error)
        return outcome.error

    def _uncover_builtins(self) -> None:
        """Undo a spare `sum = 0` or `input = fake`, where a function needs the real one."""
        names = self.work.names
        covered = {
            name
            for name in names.keys() & vars(builtins).keys()
            if name[0] != "_" and (name in ("input", "print") or not callable(names[name]))
        }
        if not covered:
            return
        definitions = [statement.node for statement in self.code.statements if statement.defines]
        covered &= _called_or_used_as_types(definitions)
        for statement in self.code.statements:
            if not statement.defines:
                for name in sorted(covered & _names_in([statement.node], ast.Store)):
                    names.pop(name, None)
                    note = f"{self._place(statement)} hides Python's {name}, which was undone"
                    self._note(statement.cell.number, note)

    def _failed(self, statement: Statement, error: BaseException) -> None:
        if isinstance(error, Stopped):
            if error.reason == "input" and not self.handin.is_notebook:
                return  # a script is meant to start its program
            what = f"{_STOPS[error.reason]}, and was stopped"
        elif isinstance(error, SystemExit):
            what = "exits, which was ignored"
        elif isinstance(error, NotImplementedError) or self._lacks_an_answer(error):
            return  # the checks say what is not written yet
        else:
            what = f"failed with {type(error).__name__}, and the rest was run"
        self._note(statement.cell.number, f"{self._place(statement)} {what}")
        if statement.defines:
            self.errors.setdefault(statement.defines, error)

    def _lacks_an_answer(self, error: BaseException) -> bool:
        return isinstance(error, NameError) and error.name in self.wanted

    def _free_memory(self, statement: Statement, error: BaseException) -> None:
        """Let go of what a runaway statement piled up, unless a class or function needs it."""
        error.__traceback__ = None
        definitions = [other.node for other in self.code.statements if other.defines]
        for name in _names_in([statement.node]) - _names_in(definitions):
            if isinstance(self.work.names.get(name), list | dict | set | str | bytes | bytearray):
                del self.work.names[name]

    def _place(self, statement: Statement) -> str:
        return source.line_in(statement.filename, statement.node.lineno).place

    def _note(self, cell: int, text: str) -> None:
        self.notes.setdefault(cell, f"{text[0].upper()}{text[1:]}.")


def _names_in(nodes: list[ast.stmt], use: type[ast.expr_context] = ast.expr_context) -> set[str]:
    parts = (part for node in nodes for part in ast.walk(node))
    return {part.id for part in parts if isinstance(part, ast.Name) and isinstance(part.ctx, use)}


def _called_or_used_as_types(nodes: list[ast.stmt]) -> set[str]:
    uses: list[ast.expr] = []
    for part in (part for node in nodes for part in ast.walk(node)):
        match part:
            case ast.Call(ast.Name("isinstance"), [_, kinds]):
                uses += [part.func, *getattr(kinds, "elts", [kinds])]
            case ast.Call(called):
                uses.append(called)
            case ast.Compare(ast.Call(ast.Name("type")), _, [kinds]):
                uses += getattr(kinds, "elts", [kinds])
    return {use.id for use in uses if isinstance(use, ast.Name)}
