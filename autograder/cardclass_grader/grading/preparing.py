"""Makes a course folder, and keeps its points, release and gradebook in step with the checks."""

import re
from collections.abc import Sequence
from importlib import resources
from pathlib import Path
from string import Template

from cardclass import catalog
from cardclass.assignment import check_cell_id
from cardclass.errors import CardclassError
from cardclass.scheme import SUFFIX, Scheme
from cardclass_grader.course.configuration import CONFIG_NAME, config_files, read_config
from cardclass_grader.course.context import AssignmentContext
from cardclass_grader.course.database import Database
from cardclass_grader.course.files import digest_files, files_in, write_whole
from cardclass_grader.course.layout import Course, open_course
from cardclass_grader.course.lessons import source_notebook
from cardclass_grader.course.lock import changing
from cardclass_grader.course.notebooks import (
    grade_id,
    points_of,
    read_lesson,
    role_of,
    text_of,
    write_lesson,
)
from cardclass_grader.course.reconcile import open_database
from cardclass_grader.course.settings import SETTINGS_FILE, SETTINGS_TEMPLATE
from cardclass_grader.grading.trial import try_source

_CONFIG = Template((resources.files(__package__) / f"{CONFIG_NAME}.txt").read_text("utf-8"))


def init(course_dir: Path, only: Sequence[str] = ()) -> dict[str, list[str]]:
    """Make the course or complete it. Returns the assignments in it, each with any warnings."""
    course, ready = open_course(course_dir), {}
    for assignment_id in only:
        require_assignment(course, assignment_id)
    with changing(course):
        course = lay_out(course, only or catalog.ASSIGNMENTS)
        for name in only or assignments_in(course):
            context = AssignmentContext.load(course, name)
            with open_database(course, name, create=True) as db:
                prepare(context, db)
                ready[name] = try_source(context, db).warnings
    return ready


def require_assignment(course: Course, assignment_id: str) -> None:
    catalog.find_assignment(assignment_id, course.folder("source", assignment_id))


def lay_out(course: Course, assignment_ids: Sequence[str]) -> Course:
    """Add the files that are absent. Returns the course as its config now describes it."""
    if not config_files(course.root):
        write_whole(course.root / CONFIG_NAME, _CONFIG.substitute(course_id=_course_id(course)))
        course = open_course(course.root)
    for assignment_id in assignment_ids:
        folder = course.folder("source", assignment_id)
        if assignment_id in catalog.LESSONS and not files_in(folder):
            lesson = source_notebook(assignment_id)
            write_whole(folder / lesson.name, lesson.read_bytes())
    if not (course.root / SETTINGS_FILE).exists():
        write_whole(course.root / SETTINGS_FILE, SETTINGS_TEMPLATE)
    if read_config(course.root).Exchange.get("root") == str(course.root / "exchange"):
        (course.root / "exchange").mkdir(exist_ok=True)
    return course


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


def prepare(context: AssignmentContext, db: Database) -> None:
    set_points(context)
    release(context, db)


def set_points(context: AssignmentContext) -> None:
    """Make each check cell of the source worth what its checks are, also for students."""
    assignment, suite, path = context.assignment, context.suite, context.notebook("source")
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
    _save_scheme(context)


def _save_scheme(context: AssignmentContext) -> None:
    """Keep the students' copy of the weights beside the lesson, if the course changes any."""
    suite, rules = context.suite, context.rules
    counted = {check.step for check in suite.checks}
    steps_off = {step.id for step in context.assignment.steps} - counted
    hidden = {check.id for check in suite.turned_off if check.hidden}
    scheme = Scheme(
        points={c.id: c.points for c in suite.checks if c.id in rules.points and not c.hidden},
        off=sorted({*rules.off} - hidden | steps_off),
        limits=context.settings.changed_limits,
    )
    path, content = context.folder("source") / f"{context.id}{SUFFIX}", scheme.to_json().encode()
    if content != (path.read_bytes() if path.exists() else Scheme().to_json().encode()):
        write_whole(path, content)


def release(context: AssignmentContext, db: Database) -> None:
    """Bring release/ and the gradebook's cells up to date, which takes nbgrader some seconds."""
    released, state = context.notebook("release"), db.state()
    source = digest_files(files_in(context.folder("source")))
    points = points_of(read_lesson(context.notebook("source")))
    if db.gradebook.points != points or state.released != source or not released.is_file():
        from cardclass_grader.course.generate import generate

        with db.transaction():
            db.gradebook.set_points(points)
            db.set_state(released="")
        generate(context.course, context.id)
        db.gradebook.read_cells()
        with db.transaction():
            db.set_state(released=source)
    untouched = released.with_name(context.id + catalog.UNTOUCHED)
    if context.id not in catalog.LESSONS and not untouched.exists():
        write_whole(untouched, released.read_bytes())


def _course_id(course: Course) -> str:
    # The exchange uses it as a folder's name, and in patterns.
    return re.sub(r"[^A-Za-z0-9_]+", "-", course.root.name).strip("-") or "course"
