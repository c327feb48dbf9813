"""What came of loading a file: what was left out or undone, and why a name is missing."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

from cardclass.results import Finding, Mistake
from cardclass.runtime import source
from cardclass.runtime.dependencies import globals_read, reachable
from cardclass.runtime.guard import Stopped
from cardclass.runtime.statements import Code, Statement, Unparsed
from cardclass.runtime.submission import Cell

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
