"""Finds the work that is to be compared: this class's, and that of earlier terms."""

import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from cardclass.errors import CardclassError
from cardclass.results import Report
from cardclass_grader.course.configuration import CONFIG_NAME
from cardclass_grader.course.context import AssignmentContext
from cardclass_grader.course.gradebook import names_in
from cardclass_grader.course.layout import Course, handed_in, open_course
from cardclass_grader.course.names import name_and_id
from cardclass_grader.course.notebooks import read_lesson
from cardclass_grader.course.reconcile import open_database
from cardclass_grader.lms.downloads import collect
from cardclass_grader.submissions.attempts import latest
from cardclass_grader.submissions.main_file import Chooser
from cardclass_grader.submissions.ownership import Ownership, roster_of


@dataclass(eq=False)
class Entry:
    """One student's work, or a whole group's."""

    #: The name of each of its students, by their id.
    students: dict[str, str]
    #: None if nothing was attached.
    file: Path | None
    group: str = ""
    #: The earlier course or download that it is from. Empty for this class.
    term: str = ""
    report: Report | None = None

    @property
    def id(self) -> str:
        return next(iter(self.students))

    @property
    def label(self) -> str:
        names = (name_and_id(name, student) for student, name in self.students.items())
        label = f"{self.group}: {'; '.join(names)}" if self.group else "; ".join(names)
        return f"{label}, in {self.term}" if self.term else label


def this_class(context: AssignmentContext) -> list[Entry]:
    with open_database(context.course, context.id) as db:
        ownership = Ownership(context, db, roster_of(context))
        results = {student: db.result(each.result) for student, each in ownership.owners.items()}
    chooser, found = _chooser(context), dict[object, Entry]()
    for student in context.course.who_submitted(context.id):
        owner = ownership.people.get(student)
        group = ownership.groups.get(owner) if owner else None
        if (key := group or student) not in found:
            file = _main_file(context.folder("submitted", student), chooser)
            report = result.report if (result := results.get(student)) else None
            found[key] = Entry({}, file, group.name if group else "", report=report)
        found[key].students[student] = owner.name if owner else ""
    return list(found.values())


def course_in(path: Path) -> Course | None:
    """None for a download."""
    is_course = (path / CONFIG_NAME).is_file() or (path / "submitted").is_dir()
    return open_course(path) if is_course else None


def earlier_class(path: Path, context: AssignmentContext, scratch: Path) -> list[Entry]:
    """Those of a course's folder or of a download. Neither is changed."""
    if not path.exists():
        raise CardclassError(f"{path} does not exist. Name an earlier course, or its download.")
    if context.course.root.is_relative_to(path.resolve()):
        raise CardclassError(f"{path} is this course, or holds it. Name an earlier term's.")
    course, chooser = course_in(path), _chooser(context)
    folders = _in_course(course, context) if course else _in_download(path, context, scratch)
    found = [
        Entry({student: name}, _main_file(folder, chooser), term=path.resolve().name)
        for student, name, folder in folders
    ]
    if not found:
        raise CardclassError(f"{path} holds no submission for {context.id}.")
    return found


def _in_course(course: Course, context: AssignmentContext) -> Iterator[tuple[str, str, Path]]:
    names = names_in(course.gradebook)
    for student in course.who_submitted(context.id):
        yield student, names.get(student, ""), course.folder("submitted", context.id, student)


def _in_download(
    path: Path, context: AssignmentContext, scratch: Path
) -> Iterator[tuple[str, str, Path]]:
    unpacked = collect(
        path, context.id, context.settings.limits, Path(tempfile.mkdtemp(dir=scratch))
    )
    by_sender = defaultdict(list)
    for delivery in unpacked.deliveries:
        by_sender[delivery.attempt.sender.chief_id].append(delivery)
    for student, deliveries in by_sender.items():
        last = latest([each.attempt for each in deliveries])[0]
        yield student, last.sender.name, next(d.folder for d in deliveries if d.attempt is last)


def _chooser(context: AssignmentContext) -> Chooser:
    return Chooser(
        context.assignment, read_lesson(context.notebook("source")), context.settings.limits
    )


def _main_file(folder: Path, chooser: Chooser) -> Path | None:
    files = handed_in(folder)
    return folder / chooser.choose(files).file if files else None
