"""Marks the submissions that have changed since they were last marked."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from cardclass.diagnosis.errors import ran_away
from cardclass.errors import Unreadable
from cardclass.limits import Limits
from cardclass.results import Report
from cardclass.runtime.reading import Handin, read_handin
from cardclass_grader.grading.choosing import Choice, Chooser
from cardclass_grader.grading.saving import Marked, handin_secret
from cardclass_grader.grading.trial import Trial
from cardclass_grader.sandbox import mark_each
from cardclass_grader.sandbox.pool import Answer
from cardclass_grader.store.coursework import Coursework
from cardclass_grader.store.digests import digest, digest_files
from cardclass_grader.store.gradebook import Gradebook
from cardclass_grader.store.layout import handed_in, read_timestamp
from cardclass_grader.store.notebooks import read_lesson
from cardclass_grader.store.records import Record

_NO_FILE = "No file was handed in that could be marked."


@dataclass(frozen=True)
class _Pending:
    record: Record
    choice: Choice | None


class Marking:
    """Those of some students whose marks are out of date."""

    def __init__(self, work: Coursework, basis: str, students: Sequence[str], force: bool) -> None:
        self._work, self._limits = work, work.settings.limits
        chooser = Chooser(work.assignment, read_lesson(work.notebook("source")), self._limits)
        self._pending: dict[str, _Pending] = {}
        with work.gradebook() as gradebook:
            for student in students:
                folder = work.folder("submitted", student)
                files = handed_in(folder)
                rests_on = digest([basis, read_timestamp(folder), handin_secret(folder)])
                record = Record(digest_files(files), rests_on)
                if force or not self._is_current(student, record, gradebook):
                    choice = chooser.choose(files) if files else None
                    self._pending[student] = _Pending(record, choice)

    def __len__(self) -> int:
        return len(self._pending)

    def start(self, jobs: int) -> Generator[Answer, None, None]:
        """The workers start at once, and go on while the caller does something else."""
        work = self._work
        files = [
            (student, work.folder("submitted", student) / pending.choice.file)
            for student, pending in self._pending.items()
            if pending.choice
        ]
        # Compiling the lesson ahead pays only where a worker has several files to mark.
        released = work.notebook("release") if len(files) > jobs else None
        return mark_each(
            work.id, work.course.root, files, limits=self._limits, jobs=jobs, released=released
        )

    def results(self, answers: Iterator[Answer], trial: Trial) -> Iterator[Marked]:
        for student, pending in self._pending.items():
            if pending.choice is None:
                yield Marked(student, replace(pending.record, unreadable=_NO_FILE), None)
        for student, outcome in answers:
            pending = self._pending[student]
            assert pending.choice
            record = replace(pending.record, file=pending.choice.file).with_outcome(outcome)
            if report := record.report:
                trial.excuse(report, self._work.suite)
                report.notes = [*pending.choice.notes, *report.notes, *_runaways(report)]
                report.flags += pending.choice.flags
            file = self._work.folder("submitted", student) / record.file
            yield Marked(student, record, read_if_possible(file, self._limits))

    def _is_current(self, student: str, wanted: Record, gradebook: Gradebook) -> bool:
        stored, entry = self._work.records.record(student), gradebook.entry(student)
        return (
            stored is not None
            and entry is not None
            and (stored.files, stored.basis) == (wanted.files, wanted.basis)
            and stored.explains(entry)
            and self._work.notebook("autograded", student).is_file()
        )


def read_if_possible(path: Path | None, limits: Limits) -> Handin | None:
    try:
        return read_handin(path, limits) if path else None
    except Unreadable:
        return None


def _runaways(report: Report) -> list[str]:
    """A note on the first place where a check had to stop the code, if there is one."""
    for finding in (result.finding for result in report.results):
        if finding and ran_away(finding) and finding.lines:
            return [f"Code that ran without end was stopped ({finding.lines[-1].place})."]
    return []
