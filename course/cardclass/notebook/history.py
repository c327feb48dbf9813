"""The cells that this kernel has run, as a file that can be loaded apart from the live code."""

from pathlib import Path

from cardclass.runtime.own_files import add_own_files
from cardclass.runtime.source import defined_names
from cardclass.runtime.submission import Cell, Submission
from cardclass.text_files import read_text


def submission_of(history: list[str]) -> Submission:
    """`history` has the text of each run of a cell, at the number that stood beside it."""
    cells: list[Cell] = []
    later_texts: set[str] = set()
    later_names: list[set[str]] = []
    for number, text in reversed(list(enumerate(history))):
        names = set(defined_names(text))
        # The kernel does not say which cell it ran, but an edited cell defines much the same names.
        is_outdated = bool(names) and any(2 * len(names & n) >= len(names) for n in later_names)
        if text.strip() and text not in later_texts and not is_outdated:
            cells.insert(0, Cell("code", text, 0, file=f"cell [{number}]"))
            later_names.append(names)
        later_texts.add(text)
    for position, cell in enumerate(cells, start=1):
        cell.number = position
    submission = Submission(cells)
    add_own_files(submission, Path.cwd() / "notebook.ipynb", read_text)
    return submission
