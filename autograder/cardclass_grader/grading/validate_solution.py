"""Tries the source notebook on every check, since one that it fails cannot be trusted."""

from dataclasses import dataclass

from cardclass.checking.suite import Suite
from cardclass.results import Finding, Report, Result, nothing_begun
from cardclass_grader.course.context import AssignmentContext, kit_version
from cardclass_grader.course.database import Database
from cardclass_grader.course.records import StoredResult
from cardclass_grader.sandbox.pool import mark_each

#: In place of a digest of a student's files.
_SOURCE = "source"


@dataclass(frozen=True)
class Validation:
    """How the source notebook fared."""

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


def try_source(context: AssignmentContext, db: Database | None = None) -> Validation:
    """`db` keeps the outcome until the checks or the kit change."""
    source, version = context.notebook("source"), kit_version()
    record = db.results.get(context.result_key(_SOURCE)) if db else None
    if record is None or record.version != version:
        limits, root = context.settings.limits, context.course.root
        ((_, outcome),) = mark_each(context.id, root, [("", source)], limits=limits, jobs=1)
        record = StoredResult(_SOURCE, context.checks, version).with_outcome(outcome)
        if db:
            with db.transaction():
                db.results.write({context.result_key(_SOURCE): record})
    if record.report is None or nothing_begun(record.report.results):
        why = record.unreadable or "It holds no answers."
        return Validation([f"The checks could not be tried on {source.name} in source/. {why}"])
    wrong = [r for r in record.report.results if r.status not in ("passed", "skipped")]
    return Validation([_warning(context.id, r) for r in wrong], frozenset(r.id for r in wrong))


def _warning(assignment_id: str, result: Result) -> str:
    found = result.finding or Finding("")
    lines = [found.fault, *found.tried.splitlines()[-1:], *([] if found.fault else [found.summary])]
    if found.difference and found.difference.expected != found.difference.got:
        lines.append(f"Expected {found.difference.expected!r}, got {found.difference.got!r}.")
    seen = " ".join(" ".join(lines).split())
    return f"{assignment_id}: the source notebook fails the check {result.id}. {seen}"
