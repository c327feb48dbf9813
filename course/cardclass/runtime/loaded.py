"""What came of loading a file: what was left out or undone, and why a name is missing."""

from collections.abc import Collection
from dataclasses import dataclass, field

from cardclass.results import Finding, Mistake
from cardclass.runtime import source
from cardclass.runtime.guard import Stopped
from cardclass.runtime.names_used import globals_read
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


def finding_for(part: Unparsed) -> Finding:
    line = source.line_in(part.filename, part.line)
    return Finding(f"SyntaxError: {part.message}", lines=[line], error="SyntaxError").advise(
        _SYNTAX
    )


@dataclass
class Loaded:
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
        needed = self._relied_on(wanted) if self.changes else set()
        return {
            index: found[0]
            for index, names in self.changes.items()
            if (found := [name for name in names if name.partition(".")[0] in needed])
        }

    def _relied_on(self, wanted: Collection[str]) -> set[str]:
        needed, new = set(wanted), set(wanted)
        while new:
            new = globals_read([s.node for s in self.code.statements if s.defines in new]) - needed
            needed |= new
        return needed

    def note(self, statement: Statement, what: str) -> None:
        place = source.line_in(statement.filename, statement.node.lineno).place
        self._note(statement.cell, f"{place} {what}")

    def note_error(self, statement: Statement, error: BaseException) -> None:
        if isinstance(error, Stopped):
            self.note(statement, f"{_STOPS[error.reason]}, and was stopped")
        elif isinstance(error, SystemExit):
            self.note(statement, "exits, which was ignored")
        else:
            self.note(statement, f"failed with {type(error).__name__}, and the rest was run")

    def note_unparsed(self, part: Unparsed) -> None:
        line = source.line_in(part.filename, part.line)
        self._note(part.cell, f"{line.place} has a syntax error, and was left out")
        self.blame(part.binds, finding_for(part))

    def blame(self, names: list[str], cause: BaseException | Finding) -> None:
        """The first cause stands, since a later one may only follow from it."""
        for name in names:
            self.causes.setdefault(name, cause)

    def _note(self, cell: Cell, text: str) -> None:
        start = text[0] if text.partition(",")[0].endswith(".py") else text[0].upper()
        self._notes.setdefault(cell.number, f"{start}{text[1:]}.")
