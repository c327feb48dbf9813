"""Runs a file's code a statement at a time, so that a spare cell cannot take the answers down."""

import ast
import builtins
import copy
import sys
import warnings
from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from importlib import import_module

from cardclass.results import Finding, Mistake
from cardclass.runtime import source
from cardclass.runtime.dependencies import (
    called_or_used_as_types,
    globals_read,
    names_in,
    reachable,
)
from cardclass.runtime.guard import Outcome, Stopped
from cardclass.runtime.namespaces import JoinedNames, Namespace, globals_of
from cardclass.runtime.overwrites import LibraryGuard, StateBefore
from cardclass.runtime.own_files import OwnModules
from cardclass.runtime.seeding import seeded
from cardclass.runtime.statements import LAZY_HINTS, Code, Statement, Unparsed, parse_code
from cardclass.runtime.stdio import do_nothing
from cardclass.runtime.step_counter import COMPILING, COUNTER
from cardclass.runtime.submission import Cell, Submission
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
#: From this version on, Python works a type hint out only when it is asked for.
_LAZY_HINTS_SINCE = (3, 14)
_HINT_PASSED_OVER = "has a type hint that needs Python 3.14, so Python {}.{} passed over it"


def syntax_finding(part: Unparsed) -> Finding:
    """The syntax error, as a failed check shows it."""
    lines = [source.line_in(part.filename, part.line)]
    return Finding(f"SyntaxError: {part.message}", lines=lines, error="SyntaxError").advise(_SYNTAX)


@dataclass
class Loaded:
    """The record of one load, from which the notes on the file are made."""

    code: Code
    #: Why each name could not be defined: what its statement raised, or why that was not run.
    causes: dict[str, BaseException | Finding] = field(default_factory=dict)
    #: By a statement's index: the members of the student's classes that it changed, and the
    #: globals to which it gave another value.
    changes: dict[int, list[str]] = field(default_factory=dict)
    #: The student's other files that were imported.
    files: list[str] = field(default_factory=list)
    #: The first thing that went wrong in each cell, by the cell's number.
    _notes: dict[int, str] = field(default_factory=dict)

    @property
    def notes(self) -> list[str]:
        notes = [note for _, note in sorted(self._notes.items())]
        if len(notes) > _NOTES_SHOWN:
            more = len(notes) - _NOTES_SHOWN
            notes[_NOTES_SHOWN:] = [f"{more} more cells did not run to their end."]
        others = ", ".join(sorted(set(self.files)))
        return [f"The marks include the code in {others}.", *notes] if others else notes

    def overwrites(self, wanted: Collection[str]) -> dict[int, str]:
        """The statements that changed what the answers `wanted` rely on, each with what."""
        if not self.changes:
            return {}
        definitions = defaultdict(list)
        for statement in self.code.statements:
            definitions[statement.defines or ""].append(statement.node)
        needed = reachable(wanted, lambda name: globals_read(definitions[name]))
        return {
            index: found[0]
            for index, names in self.changes.items()
            if (found := [name for name in names if name.partition(".")[0] in needed])
        }

    def note(self, statement: Statement, what: str) -> None:
        """`what` follows the statement's place, as in "Cell 3, line 1 exits"."""
        line = source.line_in(statement.filename, statement.node.lineno)
        self._note(statement.cell, line.place, what)

    def note_error(self, statement: Statement, error: BaseException) -> None:
        if isinstance(error, Stopped):
            self.note(statement, f"{_STOPS[error.reason]}, and was stopped")
        elif isinstance(error, SystemExit):
            self.note(statement, "exits, which was ignored")
        else:
            self.note(statement, f"failed with {type(error).__name__}, and the rest was run")

    def note_unparsed(self, part: Unparsed) -> None:
        finding = syntax_finding(part)
        self._note(part.cell, finding.lines[0].place, "has a syntax error, and was left out")
        self.blame(part.binds, finding)

    def blame(self, names: list[str], cause: BaseException | Finding) -> None:
        """The first cause stands, since a later one may only follow from it."""
        for name in names:
            self.causes.setdefault(name, cause)

    def _note(self, cell: Cell, place: str, what: str) -> None:
        if not place.partition(",")[0].endswith(".py"):
            place = place[0].upper() + place[1:]
        self._notes.setdefault(cell.number, f"{place} {what}.")


@dataclass
class Watch:
    """The link to a supervisor that can kill this process, and then mark the file again."""

    #: Told of each task before the student's code runs in it: "load:<n>" or "check:<id>".
    progress: Callable[[str], None] = lambda task: None
    #: What became of a task that is not to be tried again. None for any other.
    given_up: Callable[[str], Finding | None] = lambda task: None

    def as_one_task(self, name: str) -> "Watch":
        """Whatever runs under the result is given up as a whole, if it has to be killed."""
        return replace(self, progress=lambda task: self.progress(name))


def load(submission: Submission, work: Work, watch: Watch, earlier: Code | None = None) -> Loaded:
    """Run the file's code, which leaves its classes and functions in `work.names`."""
    loader = _Loader(submission, parse_code(submission, earlier), work, watch)
    if not COMPILING.search(submission.all_code):
        for statement in loader.statements:
            statement.make_it_count()
        work.guard.counts_itself = True
    work.guard.around += [loader.modules.installed, loader.libraries.protected]
    with seeded(0), warnings.catch_warnings(action="ignore"):
        # One outer call replaces input and output once, and not for every statement.
        if error := work.call(loader.run).error:
            raise error
    return loader.loaded


class _Loader:
    def __init__(self, submission: Submission, code: Code, work: Work, watch: Watch) -> None:
        self.submission, self.work, self.watch = submission, work, watch
        self.loaded = Loaded(code)
        self.statements = self.loaded.code.statements
        self.wanted = work.assignment.names
        self.main = globals_of(work.names)[0]
        self.modules = OwnModules(submission, self.main, self._run_import)
        self.libraries = LibraryGuard(submission.all_code, work.names)
        # The student's classes, without the lesson's examples, which no answer names.
        answers = {s.cell.source for s in self.statements if s.defines in self.wanted}
        classes = (s.node.name for s in self.statements if isinstance(s.node, ast.ClassDef))
        self.classes = sorted({name for name in classes if any(name in a for a in answers)})
        self.task = ""

    def run(self) -> None:
        self.main.update(__name__="__main__", __doc__=None, __spec__=None, display=do_nothing)
        if not self.submission.is_notebook:
            path = (self.submission.home / self.submission.name).absolute()
            self.main.update(__file__=str(path), __package__=self.submission.folder)
        self._run_module("", self.main)
        self.modules.main_is_loaded = True
        # An answer may stand in a file that the main one does not import, such as its tests.
        for statement in self.statements:
            name, module = statement.defines, statement.cell.module
            if module and name in self.wanted and not self._is_bound(name):
                self.work.call(lambda: import_module(module))  # noqa: B023
        if isinstance(self.work.names, JoinedNames):
            self.work.names.refresh()
        # The lesson's empty class must not hide why the student's own is missing.
        stubs = {statement.defines for statement in self.statements if statement.gaps}
        for name in set(filter(self._is_bound, self.loaded.causes)) - stubs:
            del self.loaded.causes[name]
        # What a function imports later is loaded in the time of the check that calls it.
        self.watch = replace(self.watch, progress=lambda task: None)

    def _is_bound(self, name: str | None) -> bool:
        return any(name in part for part in globals_of(self.work.names))

    def _run_import(self, module: str, names: Namespace) -> None:
        task = self.task
        globals_of(self.work.names).append(names)
        self.loaded.files += [
            c.file for c in self.submission.cells if c.file and c.module == module
        ]
        self._run_module(module, names)
        self._begin(task)

    def _run_module(self, module: str, names: Namespace) -> None:
        names.update({"__builtins__": builtins, COUNTER: self.work.guard.count})
        own = {i: s for i, s in enumerate(self.statements) if s.cell.module == module}
        errors: dict[int, BaseException] = {}
        defined_at: dict[str | None, int] = {}
        # A statement may need a name from a cell that was moved below it, so it gets more tries.
        waiting = list(own)
        while waiting:
            for index in waiting:
                errors.pop(index, None)
                name = own[index].defines
                if name and defined_at.get(name, -1) > index:
                    continue
                if error := self._run(index, names):
                    errors[index] = error
                else:
                    defined_at[name] = index
            again = [index for index in waiting if isinstance(errors.get(index), NameError)]
            waiting = again if len(again) < len(waiting) else []
        self._uncover_builtins(list(own.values()), names)
        for part in self.loaded.code.unparsed:
            if part.cell.module == module:
                self.loaded.note_unparsed(part)
        for index in sorted(errors):
            self._failed(own[index], errors[index])

    def _run(self, index: int, names: Namespace) -> BaseException | None:
        statement, task = self.statements[index], f"load:{index}"
        if stop := self.watch.given_up(task):
            what = f"was left out: {stop.summary.rstrip('.')}"
            self.loaded.note(statement, what)
            line = source.line_in(statement.filename, statement.node.lineno)
            self.loaded.blame(statement.binds, Finding(f"This line {what}.", lines=[line]))
            return None
        self._begin(task)
        if isinstance(statement.node, ast.Import | ast.ImportFrom):
            return self._import(statement, names)
        outcome = (
            self._execute(statement, names) if statement.defines else self._inspect(index, names)
        )
        if isinstance(outcome.error, MemoryError | Stopped) and not outcome.waiting:
            self._free_memory(statement, outcome.error, names)
        return outcome.error

    def _inspect(self, index: int, names: Namespace) -> Outcome:
        """Run a statement that may be a spare one, and undo or record what it overwrites."""
        statement = self.statements[index]
        before = {wanted: names[wanted] for wanted in self.wanted if callable(names.get(wanted))}
        classes = (kind for kind in map(names.get, self.classes) if isinstance(kind, type))
        own = StateBefore(names, classes)
        with self.libraries.protected() as undone:
            outcome = self._execute(statement, names)
        self.work.guard.streams.set_threads_aside()
        if undone:
            self.loaded.note(statement, f"overwrites {undone[0]}, which was undone")
        for wanted, definition in before.items():
            if not callable(names.get(wanted)):
                names[wanted] = definition
                self.loaded.note(statement, f"gives the name {wanted} away, which was undone")
        if changed := [*own.changed_members(), *own.rebound_globals()]:
            self.loaded.changes[index] = changed
        return outcome

    def _begin(self, task: str) -> None:
        self.task = task
        self.watch.progress(task)

    def _execute(self, statement: Statement, names: Namespace) -> Outcome:
        outcome = self.work.call(lambda: exec(statement.compile(), names))
        written_with = self.submission.python or _LAZY_HINTS_SINCE
        if (
            isinstance(outcome.error, Exception)
            and (statement.defines or isinstance(statement.node, ast.AnnAssign))
            and sys.version_info < _LAZY_HINTS_SINCE <= written_with
        ):
            lazy = replace(statement, flags=LAZY_HINTS)
            outcome = self.work.call(lambda: exec(lazy.compile(), names))
            if not outcome.error:
                statement.flags = LAZY_HINTS
                self.loaded.note(statement, _HINT_PASSED_OVER.format(*sys.version_info))
        return outcome

    def _import(self, statement: Statement, names: Namespace) -> BaseException | None:
        """One name at a time, so that a missing one does not take the others with it."""
        assert isinstance(statement.node, ast.Import | ast.ImportFrom)
        if len(statement.node.names) == 1:
            return self._execute(statement, names).error
        errors = []
        for alias in statement.node.names:
            single = copy.copy(statement.node)
            single.names = [alias]
            errors.append(self._execute(replace(statement, node=single), names).error)
        return next(filter(None, errors), None)

    def _uncover_builtins(self, statements: list[Statement], names: Namespace) -> None:
        """Undo a spare `sum = 0` or `input = fake`, where a function needs the real one."""
        covered = {
            name
            for name in names.keys() & vars(builtins).keys()
            if name[0] != "_" and (name in ("input", "print") or not callable(names[name]))
        }
        if not covered:
            return
        covered &= called_or_used_as_types([s.node for s in statements if s.defines])
        for statement in statements:
            if not statement.defines:
                for name in sorted(covered & names_in([statement.node], ast.Store)):
                    names.pop(name, None)
                    self.loaded.note(statement, f"hides Python's {name}, which was undone")

    def _failed(self, statement: Statement, error: BaseException) -> None:
        if isinstance(error, NotImplementedError):
            return  # the checks say what is not written yet
        lacks_an_answer = isinstance(error, NameError) and error.name in self.wanted
        is_example = lacks_an_answer and not statement.defines
        self.loaded.blame([n for n in statement.binds if n in self.wanted or not is_example], error)
        asks = isinstance(error, Stopped) and error.reason == "input"
        # A lesson's example fails until its answer is there, and a script is meant to start.
        if not (is_example or (asks and not self.submission.is_notebook)):
            self.loaded.note_error(statement, error)

    def _free_memory(self, statement: Statement, error: BaseException, names: Namespace) -> None:
        """Let go of what a runaway statement piled up, unless a class or function needs it."""
        error.__traceback__ = None
        definitions = [other.node for other in self.statements if other.defines]
        for name in names_in([statement.node]) - names_in(definitions):
            if isinstance(names.get(name), list | dict | set | str | bytes | bytearray):
                del names[name]
