"""Marks a notebook or a Python file."""

from dataclasses import replace

from cardclass.assignment import Assignment
from cardclass.checking.student import Student
from cardclass.limits import Limits
from cardclass.marking.accidents import accidents, other_assignment
from cardclass.marking.doubts import doubts
from cardclass.marking.judge import Judge
from cardclass.marking.overwrites import leaving_out, spoilers
from cardclass.marking.suite import Suite
from cardclass.results import Finding, Mistake, Report, nothing_begun
from cardclass.runtime.loading import Loaded, Watch, empty_names, load
from cardclass.runtime.reading import Handin

_NOT_YET_A_CLASS = Mistake(
    "A class named inside itself",
    "A class has its name only once all of its body has run. In a type hint, put it in quotes.",
)


def load_student(
    handin: Handin, assignment: Assignment, limits: Limits | None = None, watch: Watch | None = None
) -> tuple[Student, Loaded]:
    """Run the file's code in this process."""
    student = Student(assignment, empty_names(handin), limits)
    loaded = load(handin, student, watch or Watch())
    for name, cause in loaded.causes.items():
        finding = cause if isinstance(cause, Finding) else student.failure(cause).advised()
        if isinstance(cause, NameError) and cause.name == name and name in assignment.names:
            finding = replace(finding, hint="").advise(_NOT_YET_A_CLASS)
        student.unloaded[name] = finding
    return student, loaded


def mark_handin(
    suite: Suite, handin: Handin, limits: Limits | None = None, watch: Watch | None = None
) -> Report:
    def judged(left_out: dict[int, str]) -> tuple[Student, Loaded, Report]:
        own_watch = leaving_out(left_out, watch or Watch())
        student, loaded = load_student(handin, suite.assignment, limits or suite.limits, own_watch)
        return student, loaded, Judge(suite, student, own_watch).report()

    student, loaded, report = judged({})
    overwrites = {} if report.all_passed else loaded.overwrites(suite.assignment.names)
    if left_out := spoilers(overwrites, report.score(), lambda some: judged(some)[2].score()):
        student, loaded, report = judged(left_out)
    if other := other_assignment(handin, suite):
        report.flags.append(f"This looks like work for {other}, not for {suite.assignment.id}.")
    elif nothing_begun(report.results):
        report.notes.append("No step is begun in this file. Is it the copy that was worked in?")
    report.flags += doubts(handin, report, list(student.unloaded.values()))
    report.notes += [*accidents(handin, loaded.code, suite), *loaded.notes]
    return report
