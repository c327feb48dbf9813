"""What a student hands in, once it is read: a notebook or a script, and the files it imports."""

from dataclasses import dataclass, field
from pathlib import Path

Version = tuple[int, int]


@dataclass
class Cell:
    """A notebook's cell, or a whole Python file."""

    #: "code", "markdown" or "raw".
    kind: str
    source: str
    #: Counted from 1, over cells of every kind.
    number: int
    #: From the nbgrader metadata, where the cell still has it.
    grade_id: str | None = None
    id: str | None = None
    #: The name by which this code is imported. Empty for the notebook's or the script's own.
    module: str = ""
    #: For a whole file beside the main one, its path from there.
    file: str = ""
    #: False for a file that the main one never reaches, though the two share an import.
    is_imported: bool = True
    #: The value that the cell showed when the notebook was saved. It earns nothing.
    saved_result: str = ""


@dataclass
class Submission:
    #: The main file's, and then one for each other file.
    cells: list[Cell]
    #: False for a Python file, which is one code cell.
    is_notebook: bool = True
    kernel: str | None = None
    #: What was forgiven in reading the file.
    notes: list[str] = field(default_factory=list)
    #: The Python that the notebook was last run with, if it says.
    python: Version | None = None
    #: The names of the main file and of its folder.
    name: str = ""
    folder: str = ""
    #: Where the code is told that it stands, and so looks for its data files.
    home: Path = Path()

    @property
    def code_cells(self) -> list[Cell]:
        return [cell for cell in self.cells if cell.kind == "code"]

    @property
    def all_code(self) -> str:
        return "\n".join(cell.source for cell in self.code_cells)

    @property
    def has_modules(self) -> bool:
        return any(cell.module for cell in self.cells)

    @property
    def unanswered(self) -> list[Cell]:
        """The written questions that are empty, or as nbgrader released them."""
        written = (cell for cell in self.cells if cell.kind == "markdown" and cell.grade_id)
        return [cell for cell in written if cell.source.strip() in ("", "YOUR ANSWER HERE")]

    def label(self, cell: Cell) -> str:
        """What feedback calls the cell: "cell 7", or a file's name."""
        if cell.file:
            return cell.file
        if self.is_notebook:
            return f"cell {cell.number}"
        return self.name if self.has_modules else "file"
