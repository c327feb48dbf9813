"""A student's folder of lessons. Nothing here ever writes over a file."""

from collections.abc import Iterable, Iterator
from itertools import chain, count
from pathlib import Path

from cardclass import catalog, scheme
from cardclass.errors import CardclassError
from cardclass.extensions import extension

FIRST_LESSON = "start-here.ipynb"
_USUAL = Path("workbook")


def find(asked: Path | None) -> Path:
    """The workbook that is meant. Inside one it is that one, and not a new one within it."""
    if asked and asked.exists():
        return asked
    here, folder = Path.cwd(), asked or _USUAL
    for above in (here, *here.parents):
        if above.name == str(folder) and any(above.glob("*.ipynb")):
            return above
    return here if not (asked or folder.exists()) and (here / FIRST_LESSON).exists() else folder


def fill(folder: Path) -> list[Path]:
    """Add the lessons that `folder` lacks, with the files that go with them, and return those."""
    lacking = [name for name in _contents() if not (folder / name).exists()]
    return [_write_new(_untouched(name), [folder / name]) for name in lacking]


def fresh_copy(folder: Path, lesson: str) -> Path:
    """Put an untouched copy of a lesson beside the worked one."""
    for home in (folder, folder / lesson):
        if (untouched := home / f"{lesson}{catalog.UNTOUCHED}").is_file():
            return _write_new(untouched.read_bytes(), _names(home / f"{lesson}.ipynb"))
    if (name := lessons().get(lesson)) is None:
        raise CardclassError(
            f"There is no lesson {lesson!r}. The lessons are: {', '.join(lessons())}. For one of "
            f"your course's own, name the folder that holds {lesson}{catalog.UNTOUCHED}."
        )
    return _write_new(_untouched(name), _names(folder / name))


def lessons() -> dict[str, Path]:
    """Where each lesson's notebook goes in a workbook."""
    notebooks = (name for name in _contents() if name.suffix == ".ipynb")
    return {
        name.stem: name for name in notebooks if name.parent == catalog.lesson_folder(name.stem)
    }


def belongs(name: Path) -> bool:
    """Whether a file of the bundle's lessons/ is copied to the workbook.

    The checks and weights are not, so that installing a newer bundle brings them up to date.
    """
    if len(name.parts) > 1 and name.parts[1].removesuffix(".py") == name.parts[0] + catalog.OWN:
        return False
    return not (name.name.endswith(scheme.SUFFIX) or "__pycache__" in name.parts)


def _contents() -> list[Path]:
    if not catalog.BUNDLED.is_dir():
        return [Path(f"{lesson}.ipynb") for lesson in catalog.LESSONS]
    files = sorted(path for path in catalog.BUNDLED.rglob("*") if path.is_file())
    return [name for file in files if belongs(name := file.relative_to(catalog.BUNDLED))]


def _untouched(name: Path) -> bytes:
    """The whole kit has no bundled lessons, and makes them from the sources."""
    if student_copy_text := extension("grader", "student_copy_text"):
        return str(student_copy_text(name.stem)).encode()
    return (catalog.BUNDLED / name).read_bytes()


def _names(notebook: Path) -> Iterator[Path]:
    endings = chain(["", "-fresh"], (f"-fresh-{number}" for number in count(2)))
    return (notebook.with_stem(notebook.stem + ending) for ending in endings)


def _write_new(content: bytes, names: Iterable[Path]) -> Path:
    """Write to the first of `names` that is free."""
    for path in names:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with path.open("xb") as file:
                file.write(content)
        except FileExistsError:
            continue
        except OSError:
            # Half a notebook would be taken for the student's work, and never be replaced.
            path.unlink(missing_ok=True)
            raise
        break
    return path
