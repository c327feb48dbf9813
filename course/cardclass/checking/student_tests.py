"""Expectations about tests that the student writes.

The student's test is a function that takes the thing to test, and asserts.
"""

from collections.abc import Mapping

from cardclass.checking.student import Student
from cardclass.checking.values import Advice
from cardclass.feedback.errors import is_students
from cardclass.results import Failure, Finding, Mistake

_NO_ASSERT = Mistake(
    "A test that cannot fail",
    "Your test lets anything through. A test complains by way of an `assert` that is false.",
)
_WRONG_EXPECTATION = Mistake(
    "A test that expects the wrong thing",
    "Work out by hand what this line should find, from the rule in the lesson.",
)


def expect_accepts(student: Student, test: str, right: object, useless: object) -> None:
    """Expect the test to pass `right`, and, to show that it tests at all, to fail `useless`."""
    function = student[test]
    error = student.call(lambda: function(right)).error
    if error is not None:
        failure = student.failure(error)
        if isinstance(error, AssertionError):
            failure.finding.summary = f"`{test}` fails a version that is right."
            failure.finding.advise(_WRONG_EXPECTATION)
        raise failure
    if not _catches(student, test, useless):
        raise Failure(Finding(f"`{test}` passes a version that gets nothing right."), _NO_ASSERT)


def expect_catches(
    student: Student, test: str, broken: Mapping[str, object], hint: Advice = None
) -> None:
    """Expect the test to fail each broken version. A key ends "It passes a version that …"."""
    gap = Mistake("A test with a gap", "Add an `assert` for a case in which that fault shows.")
    for fault, version in broken.items():
        if not _catches(student, test, version):
            raise Failure(Finding(f"`{test}` passes a version that {fault}."), hint or gap)


def _catches(student: Student, test: str, version: object) -> bool:
    function = student[test]
    error = student.call(lambda: function(version)).error
    if isinstance(error, NotImplementedError) and student.examine(is_students, error):
        raise student.failure(error)
    return error is not None
