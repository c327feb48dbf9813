"""The students' bundle, written from a list of what may go in."""

import json
from collections.abc import Iterator
from importlib.metadata import requires, version
from pathlib import Path
from string import Template

from packaging.requirements import Requirement

import cardclass
from cardclass import catalog
from cardclass.errors import CardclassError
from cardclass.transcripts.runs import SAMPLE_IO
from cardclass_grader.store.lessons import student_copy_text

#: Each folder of the bundle, where its files come from, and the only kinds of file that it takes.
_ALLOWED = {
    "cardclass": (
        Path(cardclass.__file__).parent,
        ("*.py", "*.html", "*.css", "py.typed"),
    ),
    "sample_io": (SAMPLE_IO, ("stdin.txt", "stdout.txt", "deck.txt", "args.txt", "hall.json")),
}
_STUDENTS_NEED = {
    "click",
    "ipywidgets",
    "jinja2",
    "jupyterlab",
    "markupsafe",
    "matplotlib",
    "pytest",
}
_TEMPLATES = Path(__file__).parent


def write_bundle(folder: Path) -> None:
    files = dict(_contents())
    # Whatever else is in the folder would be handed out too, and may be somebody's work.
    for path in sorted(path for path in folder.rglob("*") if not path.is_dir()):
        if files.get(path.relative_to(folder).as_posix()) != path.read_bytes():
            raise CardclassError(
                f"{folder} holds {path.relative_to(folder)}, which is not this bundle's. "
                "Name a new or empty folder."
            )
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def _contents() -> Iterator[tuple[str, bytes]]:
    needed = [
        line for line in requires("cardclass") or () if Requirement(line).name in _STUDENTS_NEED
    ]
    project = Template((_TEMPLATES / "pyproject.toml.in").read_text(encoding="utf-8"))
    filled = project.substitute(version=version("cardclass"), dependencies=json.dumps(needed))
    yield "pyproject.toml", filled.encode()
    yield "README.md", (_TEMPLATES / "README.md").read_bytes()
    for lesson in catalog.LESSONS:
        yield f"lessons/{lesson}.ipynb", student_copy_text(lesson).encode()
    for top, (home, patterns) in _ALLOWED.items():
        for path in sorted(path for pattern in patterns for path in home.rglob(pattern)):
            yield f"{top}/{path.relative_to(home).as_posix()}", path.read_bytes()
