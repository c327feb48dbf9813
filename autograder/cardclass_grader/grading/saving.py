"""Saves marks in an order that can be cut off anywhere.

The gradebook comes first, then the autograded folder, and last the record. A rerun skips a
student only if the record is up to date and agrees with the gradebook, so it redoes the rest.
"""

import json
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from cardclass.assignment import check_cell_id
from cardclass.runtime.reading import Handin
from cardclass_grader.grading.repair import Repaired, Repairer
from cardclass_grader.store.coursework import Coursework
from cardclass_grader.store.gradebook import Gradebook, Marks
from cardclass_grader.store.layout import SECRET_NAME, read_timestamp, write_timestamp
from cardclass_grader.store.notebooks import read_lesson
from cardclass_grader.store.records import Record
from cardclass_grader.store.storage import write_whole


@dataclass(frozen=True)
class Marked:
    student: str
    record: Record
    handin: Handin | None


class Saver:
    def __init__(self, work: Coursework, gradebook: Gradebook) -> None:
        self._work, self._gradebook = work, gradebook
        self._check_cells = [check_cell_id(step.id) for step in work.assignment.steps]
        self._repairer = Repairer(work.assignment, read_lesson(work.notebook("release")))

    def save(self, group: Sequence[Marked]) -> None:
        repaired = [(marked, self._repair(marked)) for marked in group]
        self._gradebook.save([self._marks(*pair) for pair in repaired])
        for marked, result in repaired:
            self._write_autograded(marked.student, result)
            self._work.records.save_record(marked.student, marked.record)

    def _repair(self, marked: Marked) -> Repaired:
        report = marked.record.report
        notes = [*report.flags, *report.notes] if report else [marked.record.unreadable]
        return self._repairer.repair(marked.handin.cells if marked.handin else [], report, notes)

    def _marks(self, marked: Marked, repaired: Repaired) -> Marks:
        record = marked.record
        unanswered = repaired.unanswered if record.report else frozenset()
        scores: dict[str, float] = dict.fromkeys(unanswered, 0)
        if record.report:
            # A step that the course has turned off is in no report, and is worth nothing.
            scores |= dict.fromkeys(self._check_cells, 0) | record.step_scores()
        before = self._work.records.record(marked.student)
        return Marks(
            marked.student,
            read_timestamp(self._work.folder("submitted", marked.student)),
            self._is_flagged(marked, before),
            scores,
            unanswered,
            resubmitted=before is not None and before.files != record.files,
        )

    def _is_flagged(self, marked: Marked, before: Record | None) -> bool:
        """Formgrader's flag stays as the instructor left it, until there is a new reason."""
        entry = self._gradebook.entry(marked.student)
        was_flagged = entry is not None and entry.flagged
        now = marked.record
        if entry and before and (before.files, before.flags) == (now.files, now.flags):
            return was_flagged
        return bool(now.flags) or (was_flagged and not (before and before.flags))

    def _write_autograded(self, student: str, repaired: Repaired) -> None:
        submitted = self._work.folder("submitted", student)
        path = self._work.notebook("autograded", student)
        write_whole(path, json.dumps(repaired.notebook, ensure_ascii=False))
        # `nbgrader release_feedback` fails without these two, which only the exchange provides.
        write_timestamp(path.parent, read_timestamp(submitted) or datetime.now(UTC))
        secret = handin_secret(submitted) or secrets.token_hex(32).encode()
        write_whole(path.parent / SECRET_NAME, secret)


def handin_secret(submitted: Path) -> bytes:
    """The key by which the exchange returns feedback, if the work came through the exchange."""
    path = submitted / SECRET_NAME
    return path.read_bytes() if path.is_file() and not path.is_symlink() else b""
