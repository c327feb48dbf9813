"""The lessons that go out: the kit's as they come, or those of a course."""

import json
import re
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from urllib.parse import quote

from cardclass import catalog
from cardclass.assignment import Assignment
from cardclass.errors import CardclassError
from cardclass_grader.course.context import AssignmentContext
from cardclass_grader.course.files import files_in
from cardclass_grader.course.layout import Course, open_course
from cardclass_grader.course.lessons import student_copy_text, with_links
from cardclass_grader.course.notebooks import Notebook, read_lesson, text_of
from cardclass_grader.grading import prepare
from cardclass_grader.integrations.bundle import leaks
from cardclass_grader.integrations.bundle.folder import Files

_FIRST = "start-here"
_LINK = re.compile(r"\[([^\]]*)\]\(([\w-]+)\.ipynb\)")
_ROWS_OF_LESSONS = re.compile(rf"(^\|.*\]\(({'|'.join(catalog.ASSIGNMENTS)})\.ipynb\).*\n?)+", re.M)


@dataclass
class Lessons:
    assignments: list[Assignment] = field(default_factory=list)
    #: Laid out as a workbook is.
    files: Files = field(default_factory=dict)
    #: What to tell the instructor.
    warnings: list[str] = field(default_factory=list)

    def add(self, name: Path, content: bytes) -> None:
        if self.files.setdefault(name.as_posix(), content) != content:
            raise CardclassError(
                f"Two lessons in source/ have different files called {name}, and students get "
                "them in one folder. Rename one."
            )

    def listed(self) -> list[str]:
        """The files in short, so that the instructor notices one that should not go out."""
        return sorted({re.sub(r"((^|/)sample_io/).*", r"\1", name) for name in self.files})

    def example(self) -> tuple[Path, str]:
        """A notebook and a program, for the commands in the students' README."""
        best = max(self.assignments, key=lambda each: (bool(each.programs), each.id != _FIRST))
        return _notebook(best.id), best.programs[0].name if best.programs else "PROGRAM"


def kit_lessons() -> Lessons:
    files = {f"{name}.ipynb": student_copy_text(name).encode() for name in catalog.LESSONS}
    return Lessons([catalog.find_assignment(name) for name in catalog.LESSONS], files)


def course_lessons(course_dir: Path) -> Lessons:
    """They come from release/, so that the bundle and nbgrader's exchange hand out the same."""
    course, lessons = open_course(course_dir), Lessons()
    if not (names := prepare.assignments_in(course)):
        raise CardclassError(
            f"{course_dir} has no cardclass lesson in source/. Make a course with `cardclass init`."
        )
    for warnings in prepare.init(course_dir, names).values():
        lessons.warnings += warnings
    contexts = [AssignmentContext.load(course, name) for name in names]
    lessons.assignments = [context.assignment for context in contexts]
    secrets = leaks.Secrets(contexts)
    for context in contexts:
        _add_lesson(lessons, context, secrets)
    if _FIRST not in names:
        notebook = json.loads(student_copy_text(_FIRST))
        lessons.add(_notebook(_FIRST), _for_students(_FIRST, notebook, lessons.assignments))
    if others := _other_assignments(course):
        lessons.warnings.append(f"Left out, as not cardclass's: {', '.join(others)}.")
    return lessons


def _add_lesson(lessons: Lessons, context: AssignmentContext, secrets: leaks.Secrets) -> None:
    notebook = read_lesson(context.notebook("release"))
    lessons.add(_notebook(context.id), _for_students(context.id, notebook, lessons.assignments))
    lessons.warnings += leaks.marks_for_nothing(context)
    for name, path in files_in(context.folder("release")).items():
        if name in (f"{context.id}.ipynb", context.id + catalog.UNTOUCHED):
            continue
        if secret := secrets.found_in(path, context):
            lessons.warnings.append(
                f"{context.id}: {name} is left out, since it holds {secret}. Move it out of "
                "source/, or nbgrader's exchange will hand it out."
            )
        else:
            lessons.add(catalog.lesson_folder(context.id) / name, path.read_bytes())


def _for_students(name: str, notebook: Notebook, published: list[Assignment]) -> bytes:
    """With no link to a lesson that the course lacks, and one to each of its own."""
    absent = set(catalog.ASSIGNMENTS) - {assignment.id for assignment in published}
    own = [assignment for assignment in published if assignment.id not in catalog.LESSONS]
    for cell in notebook["cells"]:
        if cell["cell_type"] == "markdown" and "nbgrader" not in cell["metadata"]:
            text = with_links(text_of(cell)) if name in catalog.LESSONS else text_of(cell)
            cell["source"] = _relinked(text, absent, own).splitlines(keepends=True)
    # JupyterLab can save the state of the instructor's tables here.
    notebook["metadata"].pop("widgets", None)
    return (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode()


def _relinked(text: str, absent: set[str], own: list[Assignment]) -> str:
    def mend_table(table: re.Match[str]) -> str:
        rows = table[0].splitlines()
        rows = [row for row in rows if absent.isdisjoint(name for _, name in _LINK.findall(row))]
        links = {quote(_notebook(each.id).as_posix()): escape(each.title) for each in own}
        rows += [f"| [{title}]({link}) |" for link, title in links.items() if link not in text]
        return "".join(f"{row}\n" for row in rows)

    text = _ROWS_OF_LESSONS.sub(mend_table, text)
    return _LINK.sub(lambda link: link[1] if link[2] in absent else link[0], text)


def _notebook(assignment_id: str) -> Path:
    return catalog.lesson_folder(assignment_id) / f"{assignment_id}.ipynb"


def _other_assignments(course: Course) -> list[str]:
    folders = course.root.glob("source/[!.]*/")
    return sorted(folder.name for folder in folders if not prepare.is_ours(course, folder.name))
