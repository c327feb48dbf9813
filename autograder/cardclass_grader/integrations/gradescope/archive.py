"""Writes the autograder's zip. It holds the kit and the course's checks, but no answer."""

import io
import json
import re
import zipfile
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

_SCRIPTS = ("setup.sh", "run_autograder")
#: The lessons and the sample answers give the answers away, and the rest is a tool's leavings.
_LEFT_OUT = re.compile(r"^(source|demo|sample_io)/|(^|/)(\.|__pycache__/)")
_UNUSED_IN_MARKING = {"jupyterlab", "nbgrader", "openpyxl"}
_SOLUTION = re.compile(r"(?<=BEGIN SOLUTION).*?(?=END SOLUTION)", re.DOTALL)


def write_autograder(assignment_id: str, course_dir: Path, out: Path) -> list[str]:
    """Returns warnings, such as of each check that the course's source notebook fails."""
    if not course_dir.is_dir():
        raise CardclassError(f"There is no folder {course_dir}. Name the course with --course.")
    work = AssignmentContext.load(open_course(course_dir), assignment_id).require_checks()
    require_free(out, work)
    if any(check.games for check in work.suite.checks):
        # The database has the seed. Without one, the games would be those that anybody can deal.
        is_graded = work.course.grade_sheet(work.id).exists()
        with changing(work.course), open_connection(work.course, create=not is_graded):
            pass
    buffer = io.BytesIO()
    with explaining_disk_errors(out):
        with zipfile.ZipFile(buffer, "w") as archive:
            for name, content in (*_kit(), *_course(work)):
                # With ZipInfo's fixed date, the same course always gives the same zip.
                entry = zipfile.ZipInfo(name)
                entry.create_system = 3  # Unix, so that the mode below counts.
                entry.external_attr = (0o100755 if name in _SCRIPTS else 0o100644) << 16
                archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
        write_whole(out, buffer.getvalue())
    warnings = try_source(work).warnings if work.notebook("source").is_file() else []
    if work.rules.cohorts:
        warnings.append("Gradescope knows no cohorts, so everyone has the assignment's own points.")
    return warnings


def _kit() -> Iterator[tuple[str, bytes | str]]:
    for script in _SCRIPTS:
        # Read as text, which undoes any Windows line endings.
        yield script, Path(__file__).with_name(script).read_text(encoding="utf-8")
    yield "requirements.txt", "".join(f"{line}\n" for line in _requirements())
    for package in (cardclass, cardclass_grader):
        yield from _files(Path(package.__path__[0]), f"kit/{package.__name__}", _LEFT_OUT)
    yield from _files(SAMPLE_IO, "kit/cardclass/sample_io", _LEFT_OUT)


def _course(work: AssignmentContext) -> Iterator[tuple[str, bytes | str]]:
    assignment_id, course_dir = work.lesson, work.course.root
    yield "assignment.txt", assignment_id
    yield f"course/{SETTINGS_FILE}", _marking_settings(work)
    suite = recorded_suite(assignment_id, course_dir, Weights.of(work.settings, work.id))
    yield f"course/{RECORDED}", recorded_games(suite, course_dir)
    if (edition := edition_file(course_dir, assignment_id)).is_file():
        yield f"course/{edition.relative_to(course_dir).as_posix()}", edition.read_bytes()
    not_checks = re.compile(r"\.ipynb$|(^|/)(\.|__pycache__/)")
    for folder in (f"checks/{assignment_id}", f"source/{assignment_id}"):
        yield from _files(course_dir / folder, f"course/{folder}", not_checks)
    lesson = work.course.notebook("source", assignment_id)
    blank = _blank_answers(lesson if lesson.is_file() else source_notebook(assignment_id))
    yield f"course/source/{assignment_id}/{assignment_id}.ipynb", blank


def _files(folder: Path, target: str, left_out: re.Pattern[str]) -> Iterator[tuple[str, bytes]]:
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder).as_posix()
        if path.is_file() and not left_out.search(name):
            yield f"{target}/{name}", path.read_bytes()


def _requirements() -> Iterator[str]:
    """The kit's own, no newer than those which mark on this computer."""
    for requirement in map(Requirement, metadata.requires("cardclass") or ()):
        if requirement.name in _UNUSED_IN_MARKING or "extra" in str(requirement.marker):
            continue
        if requirement.marker is None:
            requirement.specifier &= f"<={metadata.version(requirement.name)}"
        yield str(requirement)


def _marking_settings(work: AssignmentContext) -> str:
    """Only what decides a mark. The roster and the extensions are students' personal data."""
    heading = f"assignments.{json.dumps(work.lesson, ensure_ascii=False)}"
    weights = Weights.of(work.settings, work.id)
    tables = {
        "limits": asdict(work.settings.limits),
        heading: {
            "off": weights.off,
            "steps": weights.steps,
            "most_per_slip": f"{work.suite.most_per_slip}%",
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
