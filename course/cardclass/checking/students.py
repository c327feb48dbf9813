"""Makes a `Student` of a file."""

from dataclasses import replace

from cardclass.assignment import Assignment
from cardclass.checking.student import Student
from cardclass.limits import Limits
from cardclass.results import Finding, Mistake
from cardclass.runtime.loaded import Loaded
from cardclass.runtime.loader import Watch, load
from cardclass.runtime.namespaces import JoinedNames
from cardclass.runtime.statements import Code
from cardclass.runtime.submission import Submission

_NOT_YET_A_CLASS = Mistake(
    "A class named inside itself",
    "A class has its name only once all of its body has run. In a type hint, put it in quotes.",
)


def load_student(
    submission: Submission,
    assignment: Assignment,
    limits: Limits | None = None,
    watch: Watch | None = None,
    earlier: Code | None = None,
) -> tuple[Student, Loaded]:
    """Run the file's code in this process. `earlier` is that of a file much like it."""
    student = Student(assignment, JoinedNames({}) if submission.has_modules else {}, limits)
    loaded = load(submission, student, watch or Watch(), earlier)
    for name, cause in loaded.causes.items():
        finding = cause if isinstance(cause, Finding) else student.failure(cause).advised()
        if isinstance(cause, NameError) and cause.name == name and name in assignment.names:
            finding = replace(finding, hint="").advise(_NOT_YET_A_CLASS)
        student.unloaded[name] = finding
    return student, loaded
