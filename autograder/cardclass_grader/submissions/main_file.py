"""Finds the worked file among those that a student handed in."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from cardclass.assignment import Assignment
from cardclass.errors import Unreadable
from cardclass.limits import Limits
from cardclass.runtime.reader import read_submission
from cardclass.runtime.source import definitions
from cardclass.runtime.submission import Cell, Submission
from cardclass_grader.course.notebooks import Notebook, role_of, text_of

_SOLUTION_REGION = re.compile(r"BEGIN SOLUTION.*?END SOLUTION", re.DOTALL)
_STUB = "raise NotImplementedError()"
#: A folder with more files than this holds a library or a backup; the likeliest are read.
_MOST_FILES_READ = 25


@dataclass(frozen=True)
class Choice:
    file: str
    notes: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Written:
    """What a file holds of the student's own: the answers begun, and their lines."""

    names: frozenset[str]
    lines: frozenset[str]
    #: The other files that are marked with it.
    files: frozenset[Path]
    #: How many of those it imports. The main file imports the most.
    imports: int

    @property
    def size(self) -> tuple[int, int, int]:
        return len(self.names), len(self.lines), self.imports

    def rivals(self, chosen: "_Written", name: str) -> bool:
        if self.names - chosen.names and name.lower().endswith(".py"):
            return True
        # Another assignment's notebook may share a helper's name with this one, but not half.
        return self.lines != chosen.lines and 2 * len(self.names) >= len(chosen.names)


class Chooser:
    """Chooses the file to mark: the one with most of the student's own work."""

    def __init__(self, assignment: Assignment, source: Notebook, limits: Limits) -> None:
        self._names = set(assignment.names)
        self._expected = f"{assignment.id}.ipynb"
        self._limits = limits
        self._given = {_STUB, *_given_lines(source)}

    def choose(self, files: Mapping[str, Path]) -> Choice:
        """`files` is not empty. If none holds code, the likeliest is chosen, to say what it is."""
        likeliest = sorted(files, key=self._unlikeliness)[:_MOST_FILES_READ]
        read = {name: self._work_in(files[name]) for name in likeliest} if len(files) > 1 else {}
        readable = {name: work for name, work in read.items() if work}
        if not readable:
            return Choice(likeliest[0], self._notes(likeliest[0], []))
        best = max(readable, key=lambda name: readable[name].size)
        chosen = readable.pop(best)
        others = [name for name in read if name != best and files[name] not in chosen.files]
        if rivals := [n for n in others if n in readable and readable[n].rivals(chosen, n)]:
            flag = f"Several files hold work. {best} was graded, and not {', '.join(rivals)}."
            return Choice(best, flags=[flag])
        return Choice(best, self._notes(best, list(filter(_is_code, others))))

    def _notes(self, chosen: str, passed_over: list[str]) -> list[str]:
        if passed_over:
            return [f"{chosen} was graded; there is no other work in {', '.join(passed_over)}."]
        if chosen != self._expected and not chosen.lower().endswith(".py"):
            return [f"{chosen} was taken in place of {self._expected}."]
        return []

    def _unlikeliness(self, name: str) -> tuple[bool, bool, bool, int, str]:
        is_notebook = ".ipynb" in name.lower()
        return name != self._expected, not is_notebook, not _is_code(name), name.count("/"), name

    def _work_in(self, path: Path) -> _Written | None:
        try:
            cells = read_submission(path, self._limits).cells
        except Unreadable:
            return None
        names: set[str] = set()
        lines: set[str] = set()
        files = set()
        for cell in cells:
            found = self._answers_in(cell) if cell.kind == "code" else {}
            # A file that is not imported counts only if it repeats no answer.
            if cell.is_imported or names.isdisjoint(found):
                names.update(found)
                lines.update(*found.values())
                files.add(path.parent / cell.file)
        imports = sum(cell.is_imported for cell in cells if cell.file)
        return _Written(frozenset(names), frozenset(lines), frozenset(files), imports)

    def _answers_in(self, cell: Cell) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {}
        for name, body in definitions(cell.source):
            if name in self._names and (own := _code_lines(body) - self._given):
                found.setdefault(name, set()).update(own)
        return found


def read_if_possible(path: Path | None, limits: Limits) -> Submission | None:
    try:
        return read_submission(path, limits) if path else None
    except Unreadable:
        return None


def _is_code(name: str) -> bool:
    return ".ipynb" in name.lower() or name.lower().endswith(".py")


def _code_lines(code: str) -> set[str]:
    stripped = (line.strip() for line in code.splitlines())
    return {line for line in stripped if line and not line.startswith("#")}


def _given_lines(source: Notebook) -> Iterator[str]:
    """The lines that the answer cells hold before the student has written anything."""
    for cell in source["cells"]:
        if role_of(cell).get("solution") and _SOLUTION_REGION.search(text_of(cell)):
            yield from _code_lines(_SOLUTION_REGION.sub("", text_of(cell)))
