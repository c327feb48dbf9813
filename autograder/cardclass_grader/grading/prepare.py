"""Makes a course folder, and keeps its points, release and gradebook in step with the checks."""

import re
from collections.abc import Sequence
from importlib import resources
from pathlib import Path
from string import Template

from cardclass import catalog
from cardclass.assignment import check_cell_id
from cardclass.checking.suite import DESIGN_NOTES
from cardclass.errors import CardclassError
from cardclass.scheme import SUFFIX, Scheme
from cardclass_grader.course.configuration import CONFIG_NAME, config_files, read_config
from cardclass_grader.course.context import AssignmentContext, is_plain
from cardclass_grader.course.database import Database
from cardclass_grader.course.editions import for_students, record_edition, stale_cells
from cardclass_grader.course.files import digest_files, files_in, write_whole
from cardclass_grader.course.layout import Course, open_course
from cardclass_grader.course.lessons import source_notebook
from cardclass_grader.course.lock import changing
from cardclass_grader.course.notebooks import points_of, read_lesson, roles_in, write_lesson
from cardclass_grader.course.plain_tests import declare
from cardclass_grader.course.reconcile import open_database
from cardclass_grader.course.settings import SETTINGS_FILE, SETTINGS_TEMPLATE, load_settings
from cardclass_grader.course.suites import declared_suite, plain_tests_in
from cardclass_grader.grading.validate_solution import try_source

_CONFIG = Template((resources.files(__package__) / f"{CONFIG_NAME}.txt").read_text("utf-8"))
_ROUTE = list(re.finditer(r'^c\.(\w+)\.exporter_class = "(.+)"$', _CONFIG.template, re.MULTILINE))


def init(course_dir: Path, only: Sequence[str] = ()) -> dict[str, list[str]]:
    """Make the course or complete it. Returns the assignments in it, each with any warnings."""
    course, ready = open_course(course_dir), {}
    for folder in course.root.glob("source/[!.]*/"):
        declare(course, folder.name)
    for assignment_id in only:
        require_assignment(course, assignment_id)
    with changing(course):
        course = lay_out(course, only or catalog.ASSIGNMENTS)
        settings = load_settings(course.root)
        lessons = only or assignments_in(course)
        checkpoints = [
            name
            for name, rules in settings.assignments.items()
            if rules.lesson and (rules.lesson in only or not only)
        ]
        for name in dict.fromkeys([*lessons, *checkpoints]):
            context = AssignmentContext.load(course, name).require_checks()
            with open_database(course, name, create=True) as db:
                prepare(context, db)
                ready[name] = [
                    *try_source(context, db).warnings,
                    *stale_cells(context.suite.assignment, course.root),
                ]
        _complete_config(course)
    return ready


def require_assignment(course: Course, assignment_id: str) -> None:
    """Refuse a name that is neither the kit's nor the course's, and list those that are."""
    settings = load_settings(course.root)
    declare(course, assignment_id)
    if not is_plain(course, assignment_id):
        lesson = settings.lesson_of(assignment_id)
        try:
            catalog.find_assignment(lesson, course.folder("source", lesson))
        except CardclassError as error:
            sources = {folder.name for folder in course.root.glob("source/[!.]*/")}
            others = sorted({*sources, *settings.assignments} - {*catalog.LESSONS, assignment_id})
            also = f" This course also has {', '.join(others)}." if others else ""
            raise CardclassError(f"{error}{also}") from error


def lay_out(course: Course, assignment_ids: Sequence[str]) -> Course:
    """Add the files that are absent. Returns the course as its config now describes it."""
    if not config_files(course.root):
        write_whole(course.root / CONFIG_NAME, _CONFIG.substitute(course_id=_course_id(course)))
        course = open_course(course.root)
    for assignment_id in map(load_settings(course.root).lesson_of, assignment_ids):
        folder = course.folder("source", assignment_id)
        if assignment_id in catalog.LESSONS and not files_in(folder):
            lesson = source_notebook(assignment_id)
            write_whole(folder / lesson.name, lesson.read_bytes())
    if not (course.root / SETTINGS_FILE).exists():
        write_whole(course.root / SETTINGS_FILE, SETTINGS_TEMPLATE)
    if read_config(course.root).Exchange.get("root") == str(course.root / "exchange"):
        (course.root / "exchange").mkdir(exist_ok=True)
    return course


def _complete_config(course: Course) -> None:
    """Never a hub's config, where these lines would break the courses that lack cardclass."""
    config, path = read_config(course.root), course.root / CONFIG_NAME
    if lines := [line[0] for line in _ROUTE if "exporter_class" not in config[line[1]]]:
        added = "\n".join(["", "# So that nbgrader confines cardclass's assignments.", *lines, ""])
        write_whole(path, (path.read_bytes() if path.exists() else b"") + added.encode())


def missing_config(course_dir: Path) -> list[str]:
    """The lines of our nbgrader_config.py in whose place a course has an exporter of its own."""
    config = read_config(course_dir.resolve())
    return [line[0] for line in _ROUTE if config[line[1]].get("exporter_class") != line[2]]


def assignments_in(course: Course) -> list[str]:
    """The kit's lessons in the course, and then its own."""
    own = sorted(folder.name for folder in course.root.glob("source/*"))
    names = dict.fromkeys([*catalog.ASSIGNMENTS, *own])
    return [name for name in names if _is_lesson(course, name)]


def is_ours(course: Course, assignment_id: str) -> bool:
    """Whether cardclass marks it."""
    has_source = course.notebook("source", assignment_id).is_file()
    return has_source and not is_plain(course, assignment_id)


def _is_lesson(course: Course, name: str) -> bool:
    is_own = name in catalog.own_assignments(course.folder("source", name))
    return is_own or (name in catalog.LESSONS and is_ours(course, name))


def prepare(context: AssignmentContext, db: Database) -> None:
    set_points(context)
    release(context, db)


def set_points(context: AssignmentContext) -> None:
    """Make each cell of the source worth what the checks and the settings say.

    The source of another assignment from the same lesson is a copy of that, with its own points.
    """
    lesson, path = context.course.notebook("source", context.lesson), context.notebook("source")
    if not lesson.is_file():
        raise CardclassError(f"The assignment {context.id} has no notebook. Put it at {lesson}.")
    if path != lesson and _is_lesson(context.course, context.id):
        raise CardclassError(f"{context.id} is a lesson itself. Take lesson out of its settings.")
    notebook = read_lesson(lesson)
    roles = roles_in(notebook)
    for cell, points in context.questions.items():
        roles[cell]["points"] = points
    for step in context.assignment.steps:
        cell, points = check_cell_id(step.id), context.suite.points(step.id)
        if cell in points_of(notebook):
            roles[cell]["points"] = points
        elif points:
            raise CardclassError(
                f"{lesson} has no autograder test cell with the id {cell}. Add it, "
                f"or turn the step {step.id} off in {SETTINGS_FILE}."
            )
    if not path.is_file() or notebook != read_lesson(path):
        write_lesson(path, notebook)
    _save_scheme(context)


def _save_scheme(context: AssignmentContext) -> None:
    """Keep the students' copy of the weights beside the lesson, if the course changes any.

    They have one notebook, so a check is off there only if it counts in no assignment and for no
    cohort. It has the points of the first in which it counts.
    """
    course, settings, lesson = context.course, context.settings, context.lesson
    others = [n for n in settings.assignments if n != lesson and settings.lesson_of(n) == lesson]
    names = [lesson, *others]
    assignments = [context if n == context.id else context.load(course, n) for n in names]
    variants = [each for a in assignments for each in (*a.cohorts.values(),) or (a,)]
    checks = {c.id: c for each in variants[::-1] for c in each.suite.checks}
    checks |= {c.id: c for c in assignments[0].suite.checks if c.id in checks}
    declared = declared_suite(context.suite.assignment, course.root)
    edition = for_students(record_edition(declared.assignment, course.root), declared.assignment)
    steps = [step.id for step in declared.assignment.steps]
    off = {*steps} - {check.step for check in checks.values()}
    off |= {c.id for c in declared.checks if c.id not in checks and c.step not in off}
    points, only_for = {}, {}
    for check in declared.checks:
        if check.id in checks and checks[check.id].points != check.points:
            points[check.id] = checks[check.id].points
    for step in steps:
        cohorts = dict.fromkeys(each.cohort for each in variants if each.suite.points(step) > 0)
        if cohorts and "" not in cohorts and {v.cohort for v in variants} - {"", *cohorts}:
            only_for[step] = " and ".join(cohorts)
    scheme = Scheme(
        points=points,
        off=sorted(off | {DESIGN_NOTES}.intersection(assignments[0].rules.off)),
        limits=settings.changed_limits,
        only_for=only_for,
        edition={name: part for name, part in vars(edition).items() if part},
        tests=[file.name for file in plain_tests_in(course.folder("source", lesson))],
    )
    path, content = course.folder("source", lesson) / f"{lesson}{SUFFIX}", scheme.to_json().encode()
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
    if context.id == context.lesson not in catalog.LESSONS and not untouched.exists():
        write_whole(untouched, released.read_bytes())


def _course_id(course: Course) -> str:
    # The exchange uses it as a folder's name, and in patterns.
    return re.sub(r"[^A-Za-z0-9_]+", "-", course.root.name).strip("-") or "course"
