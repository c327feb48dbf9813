"""Makes a course folder, and keeps its points, release and gradebook in step with the checks."""

import re
from collections.abc import Sequence
from importlib import resources
from pathlib import Path
from string import Template

from cardclass import catalog
from cardclass.assignment import check_cell_id
from cardclass.errors import CardclassError
from cardclass_grader.grading.trial import try_source
from cardclass_grader.model.settings import SETTINGS_FILE
from cardclass_grader.store.configuration import CONFIG_NAME, config_files, read_config
from cardclass_grader.store.coursework import Coursework
from cardclass_grader.store.digests import digest_files, files_in
from cardclass_grader.store.layout import Course, open_course
from cardclass_grader.store.lessons import source_notebook
from cardclass_grader.store.lock import changing
from cardclass_grader.store.notebooks import (
    grade_id,
    points_of,
    read_lesson,
    role_of,
    text_of,
    write_lesson,
)
from cardclass_grader.store.records import Records
from cardclass_grader.store.refunding import note_the_limit
from cardclass_grader.store.schemes import save_scheme
from cardclass_grader.store.settings.loading import SETTINGS_TEMPLATE, load_settings
from cardclass_grader.store.storage import write_whole
from cardclass_grader.store.suites import full_suite

_CONFIG = Template((resources.files(__package__) / f"{CONFIG_NAME}.txt").read_text("utf-8"))
#: In place of a digest, while a release is begun and not finished.
_UNFINISHED = ""


def init(course_dir: Path, only: Sequence[str] = ()) -> dict[str, list[str]]:
    """Make the course or complete it. Returns the assignments in it, each with any warnings."""
    course, ready = open_course(course_dir), {}
    for assignment_id in only:
        require_assignment(course, assignment_id)
    with changing(course):
        lay_out(course, only or catalog.ASSIGNMENTS)
        settings = load_settings(course.root)
        for name in only or assignments_in(course):
            work = Coursework(course, settings, full_suite(name, course.root, settings))
            prepare(work)
            ready[name] = try_source(work, work.digest()).warnings
    return ready


def require_assignment(course: Course, assignment_id: str) -> None:
    catalog.find_assignment(assignment_id, course.folder("source", assignment_id))


def adopt(course: Course, assignment_id: str) -> list[str]:
    """Lay out a new course, or add one assignment to an old one.

    Returns the other assignments that a new course still has to prepare.
    """
    is_new = not config_files(course.root) and not course.gradebook.exists()
    if is_new:
        for name in catalog.ASSIGNMENTS:
            Records(course, name).save_released_source(_UNFINISHED)
    lay_out(course, [assignment_id, *(catalog.ASSIGNMENTS if is_new else ())])
    return [
        name
        for name in catalog.ASSIGNMENTS
        if name != assignment_id
        and Records(course, name).released_source() == _UNFINISHED
        and is_ours(course, name)
    ]


def lay_out(course: Course, assignment_ids: Sequence[str]) -> None:
    """Add the files that are absent. None that is there is touched."""
    for assignment_id in assignment_ids:
        folder = course.folder("source", assignment_id)
        if assignment_id in catalog.LESSONS and not files_in(folder):
            lesson = source_notebook(assignment_id)
            write_whole(folder / lesson.name, lesson.read_bytes())
    if not (course.root / SETTINGS_FILE).exists():
        write_whole(course.root / SETTINGS_FILE, SETTINGS_TEMPLATE)
    if not config_files(course.root):
        write_whole(course.root / CONFIG_NAME, _CONFIG.substitute(course_id=_course_id(course)))
    if read_config(course.root).Exchange.get("root") == str(course.root / "exchange"):
        (course.root / "exchange").mkdir(exist_ok=True)


def missing_config(course_dir: Path) -> list[str]:
    """The lines of our nbgrader_config.py that a course's own still needs."""
    config = read_config(course_dir.resolve())
    lines = re.finditer(r'^c\.(\w+)\.exporter_class = "(.+)"$', _CONFIG.template, re.MULTILINE)
    return [line[0] for line in lines if config[line[1]].get("exporter_class") != line[2]]


def assignments_in(course: Course) -> list[str]:
    """The kit's assignments in the course, and then its own."""
    own = sorted(folder.name for folder in course.root.glob("source/*"))
    names = dict.fromkeys([*catalog.ASSIGNMENTS, *own])
    return [name for name in names if is_ours(course, name)]


def is_ours(course: Course, assignment_id: str) -> bool:
    """Whether cardclass marks it. A course may have an ordinary assignment of the same name."""
    notebook = course.notebook("source", assignment_id)
    if assignment_id in catalog.LESSONS:
        return notebook.is_file() and any(
            "cardclass" in text_of(cell) for cell in read_lesson(notebook)["cells"]
        )
    return assignment_id in catalog.own_assignments(notebook.parent)


def prepare(work: Coursework) -> None:
    note_the_limit(work.course.root, work.id)
    set_points(work)
    release(work)


def set_points(work: Coursework) -> None:
    """Make each check cell of the source worth what its checks are, also for students."""
    assignment, suite, path = work.assignment, work.suite, work.notebook("source")
    if not path.is_file():
        raise CardclassError(f"The assignment {assignment.id} has no notebook. Put it at {path}.")
    notebook = read_lesson(path)
    before = points_of(notebook)
    roles = {grade_id(cell): role_of(cell) for cell in notebook["cells"]}
    for step in assignment.steps:
        cell_id = check_cell_id(step.id)
        if cell_id in before:
            roles[cell_id]["points"] = suite.points(step.id)
        elif suite.points(step.id):
            raise CardclassError(
                f"{path} has no autograder test cell with the id {cell_id}. Add it, "
                f"or turn the step {step.id} off in {SETTINGS_FILE}."
            )
    if points_of(notebook) != before:
        write_lesson(path, notebook)
    save_scheme(work)


def release(work: Coursework) -> None:
    """Bring release/ and the gradebook's cells up to date, which takes nbgrader some seconds."""
    records, released = work.records, work.notebook("release")
    source = digest_files(files_in(work.folder("source")))
    points = points_of(read_lesson(work.notebook("source")))
    with work.gradebook() as gradebook:
        in_step = gradebook.points == points and records.released_source() == source
        gradebook.set_points(points)
    if not (in_step and released.is_file()):
        from cardclass_grader.store.generate import generate

        records.save_released_source(_UNFINISHED)
        generate(work.course, work.id)
        records.save_released_source(source)
    untouched = released.with_name(work.id + catalog.UNTOUCHED)
    if work.id not in catalog.LESSONS and not untouched.exists():
        write_whole(untouched, released.read_bytes())


def _course_id(course: Course) -> str:
    # The exchange uses it as a folder's name, and in patterns.
    return re.sub(r"[^A-Za-z0-9_]+", "-", course.root.name).strip("-") or "course"
