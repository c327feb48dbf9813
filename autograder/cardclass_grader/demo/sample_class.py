"""A made-up class, with the files that Canvas would give its instructor."""

import ast
import csv
import io
import random
import re
import textwrap
import tomllib
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from cardclass.errors import CardclassError
from cardclass_grader.course.files import write_whole
from cardclass_grader.course.layout import open_course
from cardclass_grader.course.lock import close_if_new
from cardclass_grader.course.notebooks import Notebook
from cardclass_grader.course.settings import SETTINGS_FILE
from cardclass_grader.demo import samples
from cardclass_grader.grading.pipeline import open_graded

ASSIGNMENT = "blackjoker"
DOWNLOAD = Path("from-canvas", "submissions.zip")
SHEET = Path("from-canvas", "grades.csv")
UPLOAD = Path("to-canvas", "grades.csv")
MARKING_SHEET = Path("marks.xlsx")
#: The kit's lessons give the written question none, and then there is nothing to mark by hand.
QUESTION_POINTS = 5

#: Says that a folder is the demo's own, and may be written again.
_MARKER = ".cardclass-demo"
_FIRST_ID = 101
_SETTINGS = f"""\
format = 1
time_zone = "UTC"
roster = "{SHEET.as_posix()}"

[assignments.{ASSIGNMENT}]
due = "2026-03-02 23:59"
penalty_per_day = "10%"
late_flag_days = 1
points = {{ question = {QUESTION_POINTS} }}

[assignments.{ASSIGNMENT}.cohorts.Undergraduates]
off = ["several-players"]

[assignments.{ASSIGNMENT}.cohorts.Postgraduates]
"""
#: The first names of the copied pair.
LENDER, BORROWER = "Eli", "Omar"


def _pasted_a_cell(notebook: Notebook) -> bytes:
    cells = notebook["cells"]
    first = next(at for at, cell in enumerate(cells) if cell["id"].startswith("answer-"))
    cells.insert(first, cells[first])
    return samples.notebook_bytes(notebook)


def _worked_in_colab(notebook: Notebook) -> bytes:
    for number, cell in enumerate(notebook["cells"]):
        cell.update(id=f"colab-{number}", metadata={})
    return samples.notebook_bytes(notebook)


def _stopped_halfway(notebook: Notebook) -> bytes:
    half = len(notebook["cells"]) * 3 // 5
    notebook["cells"][half:] = samples.untouched_notebook(ASSIGNMENT)["cells"][half:]
    return samples.notebook_bytes(notebook)


def _printed_to_pdf(notebook: Notebook) -> bytes:
    return b"%PDF-1.7\n% A stand-in for a notebook that was printed.\n"


@dataclass(frozen=True)
class _Sample:
    first_name: str
    #: Names in mistakes.toml, with spaces between them.
    mistakes: str = ""
    #: Turns the notebook into what was handed in. None if nothing was.
    save: Callable[[Notebook], bytes] | None = samples.notebook_bytes
    file_name: str = f"{ASSIGNMENT}.ipynb"
    late: bool = False
    #: For the written question, if that has been marked.
    mark: float | None = None


_CLASS = [
    _Sample("Ada", mark=5),
    _Sample("Ben", "ace-is-eleven", mark=4),
    _Sample("Cleo", "h-or-H", mark=3),
    _Sample("Dev", "mutable-default-hand dealer-draws-on-17", mark=1),
    _Sample("Eli", "ace-is-eleven prompt-misspelt", file_name=f"{ASSIGNMENT} (1).ipynb"),
    _Sample("Fay", save=_pasted_a_cell),
    _Sample("Gus", "hand-value-prints", save=_stopped_halfway),
    _Sample("Hana", "dealer-wins-a-tie", late=True, mark=4),
    _Sample("Ivo", "forgot-self-dot", mark=2),
    _Sample("José", "h-or-H shuffles-a-copy", save=_worked_in_colab),
    _Sample("Kit", "plays-blackjack", mark=3),
    _Sample("Lena", "mutable-default-hand", save=_stopped_halfway),
    _Sample("Mo", save=_printed_to_pdf, file_name=f"{ASSIGNMENT}.pdf"),
    _Sample("Nia", "mutable-default-hand ace-is-eleven"),
    _Sample("Omar", "h-or-H ace-is-eleven prompt-misspelt"),
    _Sample("Pia", save=None),
]
SIZE = len(_CLASS)
#: They write the game for one player only.
_UNDERGRADUATES = {"Ben", "Cleo", "Gus", "Ivo", "Lena", "Mo", "Pia"}


def make_class(folder: Path) -> None:
    """Write the download, Canvas's sheet and the settings, which keep any edits."""
    write_whole(folder / DOWNLOAD, _download())
    write_whole(folder / SHEET, _sheet())
    if not (folder / SETTINGS_FILE).exists():
        write_whole(folder / SETTINGS_FILE, _SETTINGS)


def mark_some(folder: Path) -> int:
    """Enter marks for some written answers, as an assistant would. Returns how many have one."""
    marks = {str(n): each.mark for n, each in enumerate(_CLASS, start=_FIRST_ID) if each.mark}
    with open_graded(folder, ASSIGNMENT) as pipeline:
        with pipeline.grades() as grades:
            for student, mark in marks.items():
                if grades.of(student).needs_hand_marking:
                    pipeline.db.gradebook.set_mark(student, "question", mark)
        pipeline.publish()
    return len(marks)


def claim(folder: Path) -> None:
    """Make the folder the demo's own, unless it holds something else."""
    if (folder / _MARKER).is_file():
        return
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise CardclassError(
            f"{folder} is already in use, and not by the demo. Name a new or empty folder."
        )
    close_if_new(open_course(folder))
    (folder / _MARKER).touch()


def _download() -> bytes:
    catalogue, answers = _read_toml("mistakes.toml"), _read_toml("answers.toml")
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for number, student in enumerate(_CLASS, start=_FIRST_ID):
            if student.save:
                edits = [edit for name in student.mistakes.split() for edit in catalogue[name]]
                who = f"sample{student.first_name.lower()}{'_LATE' if student.late else ''}"
                notebook = samples.worked_notebook(ASSIGNMENT, edits)
                notebook = _in_own_way(notebook, student.first_name)
                question = next(cell for cell in notebook["cells"] if cell["id"] == "question")
                question["source"] = answers.get(student.first_name, question["source"])
                name = f"{who}_{number}_9{number}_{student.file_name}"
                archive.writestr(name, student.save(notebook))
    return buffer.getvalue()


def _sheet() -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "BlackJoker (71)"])
    writer.writerow(["    Points Possible", "", "", "", "", "20.00"])
    for number, student in enumerate(_CLASS, start=_FIRST_ID):
        name = f"Sample, {student.first_name}"
        section = "Undergraduates" if student.first_name in _UNDERGRADUATES else "Postgraduates"
        writer.writerow([name, number, f"S{number}", f"sample{number}", section, ""])
    return text.getvalue()


def _in_own_way(notebook: Notebook, first_name: str) -> Notebook:
    """Give the student some code of their own. One of them copies another."""
    bodies = _bodies_of(first_name)
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code" and cell["id"].startswith("answer-"):
            lines = cell["source"].split("\n")
            for name, function in reversed(list(_functions(ast.parse(cell["source"])))):
                if name in bodies:
                    first = function.body[ast.get_docstring(function) is not None]
                    body = textwrap.indent(bodies[name], " " * first.col_offset)
                    lines[first.lineno - 1 : function.end_lineno] = [body]
            cell["source"] = "\n".join(line for line in lines if not _is_giveaway(line))
    return notebook


def _is_giveaway(line: str) -> bool:
    """A docstring that only the reference has would show where the rest of the code is from."""
    return bool(re.fullmatch(r' +""".*"""', line)) and line not in _given_lines()


@cache
def _given_lines() -> set[str]:
    cells = samples.untouched_notebook(ASSIGNMENT)["cells"]
    return {line for cell in cells for line in cell["source"].split("\n")}


def _bodies_of(first_name: str) -> dict[str, str]:
    ways = _read_toml("own_ways.toml")
    chance = random.Random(LENDER if first_name == BORROWER else first_name)
    bodies = {name: chance.choice(choices) for name, choices in ways["usual"].items()}
    if first_name not in (LENDER, BORROWER):
        return bodies
    names = ways["renamed"] if first_name == BORROWER else {}
    return bodies | {
        name: re.sub(r"#.*|\w+", lambda word: names.get(word[0], word[0]), body)
        for name, body in ways["copied"].items()
    }


def _functions(tree: Any, prefix: str = "") -> Iterator[tuple[str, ast.FunctionDef]]:
    for node in tree.body:
        if isinstance(node, ast.ClassDef):
            yield from _functions(node, f"{node.name}.")
        elif isinstance(node, ast.FunctionDef):
            yield prefix + node.name, node


def _read_toml(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(name).read_text(encoding="utf-8"))
