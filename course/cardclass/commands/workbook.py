"""A student's folder of lessons. Nothing here ever writes over a file."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path

from cardclass import catalog
from cardclass.errors import CardclassError
from cardclass.extensions import extension
from cardclass.text_files import read_text

#: Where the students' bundle keeps its notebooks. The whole kit makes them from the sources.
BUNDLED_LESSONS = Path(__file__).parent.with_name("lessons")


def fill(folder: Path) -> list[Path]:
    """Add the lessons that `folder` lacks, and return them."""
    folder.mkdir(parents=True, exist_ok=True)
    lacking = [name for name in catalog.LESSONS if not (folder / f"{name}.ipynb").exists()]
    return [_write_new(_student_copy(name), _names(folder, name)) for name in lacking]


def fresh_copy(folder: Path, lesson: str) -> Path:
    """Put an untouched copy of a lesson beside the worked one."""
    if lesson in catalog.LESSONS:
        return _write_new(_student_copy(lesson), _names(folder, lesson))
    for home in (folder, folder / lesson):
        if (untouched := home / f"{lesson}{catalog.UNTOUCHED}").is_file():
            return _write_new(read_text(untouched), _names(home, lesson))
    raise CardclassError(
        f"There is no lesson {lesson!r}. The lessons are: {', '.join(catalog.LESSONS)}. "
        f"For one of your course's own, name the folder that holds {lesson}{catalog.UNTOUCHED}."
    )


def _names(folder: Path, lesson: str) -> Iterator[Path]:
    yield folder / f"{lesson}.ipynb"
    yield folder / f"{lesson}-fresh.ipynb"
    for number in count(2):
        yield folder / f"{lesson}-fresh-{number}.ipynb"


def _write_new(text: str, names: Iterator[Path]) -> Path:
    path = next(names)
    try:
        with path.open("x", encoding="utf-8", newline="\n") as file:
            file.write(text)
    except FileExistsError:
        return _write_new(text, names)
    except OSError:
        # Half a notebook would be taken for the student's work, and never be replaced.
        path.unlink(missing_ok=True)
        raise
    return path


def _student_copy(lesson: str) -> str:
    if student_copy_text := extension("grader", "student_copy_text"):
        return str(student_copy_text(lesson))
    return (BUNDLED_LESSONS / f"{lesson}.ipynb").read_text(encoding="utf-8")
