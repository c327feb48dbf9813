"""Finds assignments, with their checks and tables: the kit's, and a course's own.

Each is one module or package. Its checks stand in it and in its modules `test_*`, and its tables
in it and in its module `table`. What is heavy is imported only where it is needed.
"""

import json
import pkgutil
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, cast

from cardclass.assignment import Assignment, Edition, Program, python_name
from cardclass.errors import CardclassError
from cardclass.extensions import extension
from cardclass.scheme import SUFFIX, Scheme, read_scheme

if TYPE_CHECKING:
    from cardclass.checking.suite import Suite
    from cardclass.tables import Game

#: The kit's graded assignments, in the order of the course.
ASSIGNMENTS = ("playlist", "blackjoker", "house-of-cards", "twentyone")
LESSONS = ("start-here", *ASSIGNMENTS)

#: The suffix of the spare copy of a course's own lesson, which `lab --fresh` takes.
UNTOUCHED = ".untouched"

#: What follows the id in the name of an own assignment's checks.
OWN = "_checks"

#: Where the students' bundle keeps its course's lessons. The whole kit has no such folder.
BUNDLED = Path(__file__).with_name("lessons")


def find_assignment(assignment_id: str, folder: Path | None = None) -> Assignment:
    """One of the kit's assignments, or one whose `<id>_checks` is in `folder` or the bundle."""
    home = _home(assignment_id, folder)
    assignment = getattr(home, "ASSIGNMENT", None)
    if not isinstance(assignment, Assignment) or assignment.id != assignment_id:
        raise CardclassError(
            f'{home.__file__} must define ASSIGNMENT = Assignment("{assignment_id}", ...).'
        )
    return assignment


def course_assignment(assignment_id: str, folder: Path | None) -> Assignment:
    """The assignment, with the numbers and the wording of the course that it came from."""
    edition = _edition_of(json.dumps(find_scheme(assignment_id, folder).edition))
    return replace(find_assignment(assignment_id, folder), edition=edition)


@lru_cache(maxsize=4)
def _edition_of(text: str) -> Edition:
    """The same one each time, since what is worked out from it is kept."""
    return Edition(**json.loads(text))


def visible_suite(assignment_id: str, folder: Path | None = None) -> "Suite":
    """The checks that students have, as their course weights them."""
    scheme, home = _scheme_and_home(assignment_id, folder)
    assignment = course_assignment(assignment_id, folder)
    steps = []
    for step in assignment.steps:
        note = f" (only for {scheme.only_for[step.id]})" if step.id in scheme.only_for else ""
        steps.append(replace(step, title=step.title + note))
    tests = [home / name for name in scheme.tests]
    suite = declared_suite(replace(assignment, steps=steps), folder, tests)
    return replace(suite.adjusted(scheme.points, scheme.off), limits=scheme.all_limits())


def find_scheme(assignment_id: str, folder: Path | None) -> Scheme:
    return _scheme_and_home(assignment_id, folder)[0]


def _scheme_and_home(assignment_id: str, folder: Path | None) -> tuple[Scheme, Path]:
    """The one that came with the notebook, through nbgrader's exchange, or else the bundle's."""
    for home in filter(None, (folder, BUNDLED / lesson_folder(assignment_id))):
        if (file := home / f"{assignment_id}{SUFFIX}").is_file():
            return read_scheme(file), home
    return Scheme(), Path()


def lesson_folder(assignment_id: str) -> Path:
    """Within a workbook or the bundle. An own assignment's files may have any names."""
    return Path() if assignment_id in LESSONS else Path(assignment_id)


def declared_suite(
    assignment: Assignment, folder: Path | None = None, tests: Sequence[Path] = ()
) -> "Suite":
    """The checks that students have, as they are written. `tests` are files of further ones."""
    from cardclass.checking.suite import Suite
    from cardclass.plain_tests import checks_of

    others = tuple(find_assignment(other) for other in ASSIGNMENTS if other != assignment.id)
    suite = Suite(assignment, other_assignments=others)
    modules = modules_of(_home(assignment.id, folder), "test_")
    return suite.with_checks(checks_of([*modules, *tests], suite.assignment, hidden=False))


def suite_for(assignment_id: str, file: Path, course: Path | None) -> "Suite":
    """The checks to run on a file. With a `course`, the hidden ones and its own as well."""
    if course is None:
        return visible_suite(assignment_id, file.parent)
    if not course.is_dir():
        raise CardclassError(f"There is no course folder {course}.")
    if (full_suite := extension("grader", "full_suite")) is None:
        raise CardclassError("A course needs the whole cardclass kit, not the students' bundle.")
    return cast("Suite", full_suite(assignment_id, course))


def find_program(
    name: str, folders: Iterable[Path] = ()
) -> tuple[Assignment, Program, Path | None]:
    """The program, of an assignment in one of `folders` or else of the kit's, and that folder."""
    folders = [*folders, *sorted(BUNDLED.glob("*/"))]
    homes = [(own, folder) for folder in folders for own in own_assignments(folder)]
    # The assignment of the same name first, so that another's faulty file is not in the way.
    homes.sort(key=lambda home: home[0] != name)
    kits = [(assignment_id, None) for assignment_id in ASSIGNMENTS]
    known = []
    for assignment_id, folder in [*kits, *homes] if name in ASSIGNMENTS else [*homes, *kits]:
        assignment = find_assignment(assignment_id, folder)
        for program in assignment.programs:
            if program.name == name:
                return assignment, program, folder
            known.append(program.name)
    raise CardclassError(f"There is no program {name!r}. The programs are: {', '.join(known)}.")


def find_game(name: str, folder: Path | None = None) -> "Game":
    """The table of a program. One that has none of its own gets the console."""
    from cardclass.tables import Game
    from cardclass.tables.console import ConsoleGame

    assignment, program, home = find_program(name, [folder] if folder else [])
    assignment = course_assignment(assignment.id, home or folder)
    for module in modules_of(_home(assignment.id, home), "table"):
        for game in vars(module).values():
            is_game = isinstance(game, type) and issubclass(game, Game)
            if is_game and getattr(game, "program", None) is program:
                return cast(Game, game(assignment, program))
    return ConsoleGame(assignment, program)


def kit_programs() -> list[Program]:
    return [program for name in ASSIGNMENTS for program in find_assignment(name).programs]


def own_assignments(folder: Path) -> list[str]:
    """The ids of the assignments in a folder."""
    files = [*folder.glob(f"*{OWN}.py"), *folder.glob(f"*{OWN}/__init__.py")]
    names = (file.relative_to(folder).parts[0].removesuffix(".py") for file in files)
    return sorted({name.removesuffix(OWN) for name in names} - set(LESSONS))


def modules_of(home: ModuleType, prefix: str) -> list[ModuleType]:
    """A module and, if it is a package, its modules whose names start with `prefix`."""
    from cardclass.check_import import naming_the_line

    names = sorted(found.name for found in pkgutil.iter_modules(getattr(home, "__path__", [])))
    with naming_the_line(Path(home.__file__ or "")):
        inner = [import_module(f"{home.__name__}.{n}") for n in names if n.startswith(prefix)]
    return [home, *inner]


def _home(assignment_id: str, folder: Path | None) -> ModuleType:
    if assignment_id in LESSONS:
        return import_module(f"cardclass.assignments.{python_name(assignment_id)}")
    name = f"{assignment_id}{OWN}"
    for home in filter(None, (folder, BUNDLED / assignment_id)):
        if assignment_id in own_assignments(home):
            file = home / f"{name}.py"
            path = (file if file.is_file() else home / name).resolve()
            content = tuple(map(Path.read_bytes, [path] if path.is_file() else path.rglob("*.py")))
            return _import_own(path, python_name(name), content)
    message = f"There is no assignment {assignment_id!r}. The kit's are: {', '.join(ASSIGNMENTS)}."
    if folder:
        message += f" One of your own needs {folder / name}.py, or tests and `cardclass init`."
    raise CardclassError(message)


@lru_cache(maxsize=1)
def _import_own(path: Path, name: str, content: object) -> ModuleType:
    """It is read again once its `content` has changed. Private checks import it by `name`."""
    from cardclass.check_import import import_path

    return import_path(path, name)
