"""Finds the Python files that belong with a notebook or a script, by what each imports.

It goes by the words of the lines that import, since a file with a syntax error has imports too.
"""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from cardclass.runtime.submission import Cell, Submission

#: No student has more; a folder of downloads may.
_MOST_FILES = 60
_IMPORTING = re.compile(
    r"(?:from +[\w.]+ +import|import(?:_module)?|sys\.path|%run)\b(?: *\([^)]*|[^;\n]*)"
)
#: What a browser or an LMS adds to the name of a file that it has seen before.
_COPY_NUMBER = re.compile(r"(?:-\d+| ?\(\d+\))$")


def imported_words(code: str) -> set[str]:
    """Every name of a module that `code` may import, among other words."""
    imports = _IMPORTING.findall(re.sub(r"#.*", "", code))
    return set(re.findall(r"\w+", " ".join(imports)))


def add_own_files(submission: Submission, path: Path, read: Callable[[Path], str]) -> None:
    """Add a cell for each file that the work at `path` imports, or that imports one of those."""
    words = imported_words(submission.all_code)
    seen = {path}

    def add(file: Path, module: str, code: str, is_imported: bool) -> None:
        name, number = file.relative_to(path.parent).as_posix(), len(submission.cells) + 1
        submission.cells.append(Cell("code", code, number, None, None, module, name, is_imported))
        words.update(imported_words(code))
        seen.add(file)

    def add_imported(is_imported: bool) -> None:
        while len(seen) < _MOST_FILES:
            taken = {cell.module for cell in submission.cells}
            for file, module in _candidates(path.parent, words):
                wanted = file not in seen and module.rpartition(".")[2] in words
                if wanted and module not in taken and not _is_hidden(module, submission):
                    add(file, module, read(file), is_imported)
                    break
            else:
                return

    add_imported(True)
    own = {cell.module for cell in submission.cells if cell.module}
    own |= set() if submission.is_notebook else {_module_name(path)}
    for file, module in list(_candidates(path.parent, set()))[:_MOST_FILES] if own else ():
        if file not in seen and not own.isdisjoint(imported_words(code := read(file))):
            add(file, module, code, False)
            add_imported(False)


def _candidates(folder: Path, words: set[str], package: str = "") -> Iterator[tuple[Path, str]]:
    """Each Python file with its module's name. Only the folders that are named are entered."""
    with suppress(OSError):
        # The shortest name first, so that card.py comes before card-1.py.
        for entry in sorted(folder.iterdir(), key=lambda entry: (len(entry.name), entry.name)):
            # A link could lead to the answers.
            if entry.suffix.lower() == ".py" and entry.is_file() and not entry.is_symlink():
                if entry.stem != "__init__":
                    yield entry, package + _module_name(entry)
                elif package:
                    yield entry, package[:-1]
            elif entry.name in words and entry.is_dir() and not entry.is_symlink():
                yield from _candidates(entry, words, f"{package}{entry.name}.")


def _module_name(file: Path) -> str:
    return _COPY_NUMBER.sub("", file.stem)


def _is_hidden(module: str, submission: Submission) -> bool:
    """A kernel has Python's own `random` loaded before it could see a student's random.py."""
    top = module.partition(".")[0]
    loaded = sys.stdlib_module_names if submission.is_notebook else sys.builtin_module_names
    return top in loaded or top.startswith("cardclass")
