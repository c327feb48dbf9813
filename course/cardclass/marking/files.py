"""Marks a notebook or a Python file."""

from cardclass.checking.student import Student
from cardclass.design.notes import add_design_notes
from cardclass.limits import Limits
from cardclass.marking.accidents import accidents, other_assignment
from cardclass.marking.doubts import doubts
from cardclass.marking.judge import Judge
from cardclass.marking.overwrites import leaving_out, spoilers
from cardclass.marking.refunds import refund_slips
from cardclass.marking.search import explain_failures
from cardclass.marking.students import load_student
from cardclass.marking.suite import Suite
from cardclass.results import Report, nothing_begun
from cardclass.runtime.loading import Loaded, Watch
from cardclass.runtime.reading import Handin


def mark_handin(
    suite: Suite, handin: Handin, limits: Limits | None = None, watch: Watch | None = None
) -> Report:
    def judged(left_out: dict[int, str]) -> tuple[Student, Loaded, Judge, Report]:
        own_watch = leaving_out(left_out, watch or Watch())
        student, loaded = load_student(handin, suite.assignment, limits or suite.limits, own_watch)
        judge = Judge(suite, student, own_watch)
        return student, loaded, judge, judge.report()

    student, loaded, judge, report = judged({})
    overwrites = {} if report.all_passed else loaded.overwrites(suite.assignment.names)
    if left_out := spoilers(overwrites, report.score(), lambda some: judged(some)[-1].score()):
        student, loaded, judge, report = judged(left_out)
    report.flags += doubts(handin, report, list(student.unloaded.values()))
    explain_failures(report, judge, handin, loaded.code, watch or Watch())
    refund_slips(report, suite.most_per_slip)
    if suite.gives_design_notes:
        add_design_notes(report, student)
    if other := other_assignment(handin, suite):
        report.flags.append(f"This looks like work for {other}, not for {suite.assignment.id}.")
    elif nothing_begun(report.results):
        report.notes.append("No step is begun in this file. Is it the copy that was worked in?")
    report.notes += [*accidents(handin, loaded.code, suite), *loaded.notes]
    return report
