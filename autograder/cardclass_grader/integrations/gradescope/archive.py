"""Writes the autograder's zip. It holds the kit and the course's checks, but no answer."""

import json
import re
from collections.abc import Iterator
from dataclasses import asdict
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement

import cardclass
import cardclass_grader
from cardclass.checking.transcripts.runs import SAMPLE_IO
from cardclass.errors import CardclassError
from cardclass_grader.course.context import AssignmentContext
from cardclass_grader.course.editions import edition_file
from cardclass_grader.course.files import explaining_disk_errors, write_whole
from cardclass_grader.course.games import RECORDED, recorded_games
from cardclass_grader.course.layout import open_course
from cardclass_grader.course.lessons import source_notebook
from cardclass_grader.course.lock import changing
from cardclass_grader.course.notebooks import read_lesson, role_of, text_of
from cardclass_grader.course.reconcile import open_connection
from cardclass_grader.course.settings import SETTINGS_FILE
from cardclass_grader.course.suites import Weights, recorded_suite
from cardclass_grader.grading.overwrite_guard import require_free
from cardclass_grader.grading.validate_solution import try_source
from cardclass_grader.integrations.bundle.folder import Files, read_files, zipped

_SCRIPTS = ("setup.sh", "run_autograder")
#: The lessons and the sample answers give the answers away.
_SECRET = ("source/", "demo/", "sample_io/")
_LEFT_BY_A_TOOL = re.compile(r"(^|/)(\.|__pycache__/)")
_UNUSED_IN_MARKING = {"jupyterlab", "nbgrader", "openpyxl"}
_SOLUTION = re.compile(r"(?<=BEGIN SOLUTION).*?(?=END SOLUTION)", re.DOTALL)


def write_autograder(assignment_id: str, course_dir: Path, out: Path) -> list[str]:
    """Returns warnings, such as of each check that the course's source notebook fails."""
    if not course_dir.is_dir():
        raise CardclassError(f"There is no folder {course_dir}. Name the course with --course.")
    context = AssignmentContext.load(open_course(course_dir), assignment_id).require_checks()
    require_free(out, context)
    if any(check.games for check in context.suite.checks):
        # The database has the seed. Without one, the games would be those that anybody can deal.
        is_graded = context.course.grade_sheet(context.id).exists()
        with changing(context.course), open_connection(context.course, create=not is_graded):
            pass
    with explaining_disk_errors(out):
        write_whole(out, zipped(_kit() | _course(context), executable=_SCRIPTS))
    warnings = try_source(context).warnings if context.notebook("source").is_file() else []
    if context.rules.cohorts:
        warnings.append("Gradescope knows no cohorts, so everyone has the assignment's own points.")
    return warnings


def _kit() -> Files:
    # Read as text, which undoes any Windows line endings.
    files = {name: Path(__file__).with_name(name).read_text("utf-8").encode() for name in _SCRIPTS}
    files["requirements.txt"] = "".join(f"{line}\n" for line in _requirements()).encode()
    for package in (cardclass, cardclass_grader):
        files |= read_files(Path(package.__path__[0]), f"kit/{package.__name__}/", _is_of_the_kit)
    return files | read_files(SAMPLE_IO, "kit/cardclass/sample_io/", _is_of_the_kit)


def _is_of_the_kit(name: str) -> bool:
    return not (name.startswith(_SECRET) or _LEFT_BY_A_TOOL.search(name))


def _course(context: AssignmentContext) -> Files:
    lesson, root = context.lesson, context.course.root
    suite = recorded_suite(lesson, root, Weights.of(context.settings, context.id))
    files = {
        "assignment.txt": lesson.encode(),
        f"course/{SETTINGS_FILE}": _marking_settings(context).encode(),
        f"course/{RECORDED}": recorded_games(suite, root).encode(),
    }
    if (edition := edition_file(root, lesson)).is_file():
        files[f"course/{edition.relative_to(root).as_posix()}"] = edition.read_bytes()
    for folder in (f"checks/{lesson}/", f"source/{lesson}/"):
        files |= read_files(root / folder, f"course/{folder}", _may_be_a_check)
    source = context.course.notebook("source", lesson)
    blank = _blank_answers(source if source.is_file() else source_notebook(lesson))
    return files | {f"course/source/{lesson}/{lesson}.ipynb": blank.encode()}


def _may_be_a_check(name: str) -> bool:
    return not (name.endswith(".ipynb") or _LEFT_BY_A_TOOL.search(name))


def _requirements() -> Iterator[str]:
    """The kit's own, no newer than those which mark on this computer."""
    for requirement in map(Requirement, metadata.requires("cardclass") or ()):
        if requirement.name in _UNUSED_IN_MARKING or "extra" in str(requirement.marker):
            continue
        if requirement.marker is None:
            requirement.specifier &= f"<={metadata.version(requirement.name)}"
        yield str(requirement)


def _marking_settings(context: AssignmentContext) -> str:
    """Only what decides a mark. The roster and the extensions are students' personal data."""
    heading = f"assignments.{json.dumps(context.lesson, ensure_ascii=False)}"
    weights = Weights.of(context.settings, context.id)
    tables = {
        "limits": asdict(context.settings.limits),
        heading: {
            "off": weights.off,
            "steps": weights.steps,
            "most_per_slip": f"{context.suite.most_per_slip}%",
        },
        f"{heading}.points": weights.points,
        f"{heading}.rules": weights.rules,
    }
    lines = ["format = 1"]
    for table, values in tables.items():
        lines.append(f"[{table}]")
        lines += [
            " = ".join(json.dumps(side, ensure_ascii=False) for side in setting)
            for setting in values.items()
        ]
    return "\n".join(lines) + "\n"


def _blank_answers(lesson: Path) -> str:
    """The lesson's answer cells without the answers, by which an untouched copy is known."""
    if not lesson.is_file():
        raise CardclassError(f"The assignment has no notebook {lesson.name}. Add it to source/.")
    cells = [
        {"metadata": {"nbgrader": role_of(cell)}, "source": _SOLUTION.sub(" ", text_of(cell))}
        for cell in read_lesson(lesson)["cells"]
        if cell["cell_type"] == "code" and _SOLUTION.search(text_of(cell))
    ]
    return json.dumps({"cells": cells})
