"""Marks a notebook or a Python file."""

from cardclass.assignment import Assignment
from cardclass.checking.student import Student
from cardclass.limits import Limits
from cardclass.marking.accidents import accidents, other_assignment
from cardclass.marking.judge import Judge
from cardclass.marking.suite import Suite
from cardclass.results import Report, nothing_begun
from cardclass.runtime.loading import Loaded, Watch, load
from cardclass.runtime.reading import Handin


def load_student(
    handin: Handin, assignment: Assignment, limits: Limits | None = None, watch: Watch | None = None
) -> tuple[Student, Loaded]:
    """Run the file's code in this process."""
    student = Student(assignment, {}, limits)
    loaded = load(handin, student, watch or Watch())
    for name, error in loaded.errors.items():
        student.unloaded[name] = student.failure(error).advised()
    return student, loaded


def mark_handin(
    suite: Suite, handin: Handin, limits: Limits | None = None, watch: Watch | None = None
) -> Report:
    student, loaded = load_student(handin, suite.assignment, limits, watch)
    report = Judge(suite, student, watch).report()
    if other := other_assignment(handin, suite):
        report.flags.append(f"This looks like work for {other}, not for {suite.assignment.id}.")
    elif nothing_begun(report.results):
        report.notes.append("No step is begun in this file. Is it the copy that was worked in?")
    report.notes += [*accidents(handin, loaded.code, suite), *loaded.notes]
    return report
