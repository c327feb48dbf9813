"""Tries the source notebook on every check, since one that it fails cannot be trusted."""

from dataclasses import dataclass

from cardclass.marking.suite import Suite
from cardclass.results import Finding, Report, Result, nothing_begun
from cardclass_grader.sandbox.pool import mark_each
from cardclass_grader.store.coursework import Coursework
from cardclass_grader.store.records import Record


@dataclass(frozen=True)
class Trial:
    #: What to tell the instructor.
    warnings: list[str]
    #: The ids of the checks that the source notebook fails.
    faulty: frozenset[str] = frozenset()

    def excuse(self, report: Report, suite: Suite) -> None:
        """Take the blame for a faulty check off a student, and ask for a review."""
        for result in report.results:
            if result.id in self.faulty and result.status in ("failed", "not started"):
                report.note_broken(result, "the instructor's own answer fails it too.")
        failed = (result.id for result in report.results if result.status == "failed")
        report.vetoed = report.vetoed and any(suite.by_id[check].veto for check in failed)


def try_source(work: Coursework, basis: str) -> Trial:
    """`basis` is the coursework's digest. The outcome is kept until that changes."""
    record, source = work.records.trial(), work.notebook("source")
    if record is None or record.basis != basis:
        limits = work.settings.limits
        ((_, outcome),) = mark_each(
            work.id, work.course.root, [("", source)], limits=limits, jobs=1
        )
        record = Record("", basis).with_outcome(outcome)
        if work.course.store.is_dir():  # An export must not begin a course.
            work.records.save_trial(record)
    if record.report is None or nothing_begun(record.report.results):
        why = record.unreadable or "It holds no answers."
        return Trial([f"The checks could not be tried on {source.name} in source/. {why}"])
    wrong = [r for r in record.report.results if r.status not in ("passed", "skipped")]
    return Trial([_warning(work.id, r) for r in wrong], frozenset(r.id for r in wrong))


def _warning(assignment_id: str, result: Result) -> str:
    found = result.finding or Finding("")
    lines = [found.fault, *found.tried.splitlines()[-1:], *([] if found.fault else [found.summary])]
    if found.difference and found.difference.expected != found.difference.got:
        lines.append(f"Expected {found.difference.expected!r}, got {found.difference.got!r}.")
    seen = " ".join(" ".join(lines).split())
    return f"{assignment_id}: the source notebook fails the check {result.id}. {seen}"
