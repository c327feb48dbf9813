"""Enters in the ledger what it finds in submitted/ and did not put there.

That is what nbgrader collected, what the instructor mended, and all the work of a course that
was graded before there was a ledger.
"""

import re
import shutil
from contextlib import suppress
from pathlib import Path

from cardclass_grader.lms.names import with_fingerprint
from cardclass_grader.model.attempts import IN_PLACE, Attempt
from cardclass_grader.model.spelling import id_key
from cardclass_grader.model.students import PLAIN, Identity
from cardclass_grader.store.coursework import Coursework
from cardclass_grader.store.digests import digest, digests_of
from cardclass_grader.store.layout import handed_in, read_timestamp
from cardclass_grader.store.ledger import Ledger, Placement

#: The key in a receipt's `lms_ids` of the notebook to which Canvas attaches feedback.
_UPLOAD = "canvas_upload"


def placements_of(work: Coursework, ledger: Ledger, students: list[str]) -> dict[str, Placement]:
    """The ledger's, and for each of `students` that it lacks, one from their receipt."""
    placements = dict(ledger.placements)
    taken = {id_key(student) for student in placements}
    for student in (each for each in students if each not in placements):
        receipt = work.records.receipt(student)
        # Two folders are two students, even if they are called "Al" and "al".
        label = with_fingerprint(student, student) if id_key(student) in taken else student
        taken.add(id_key(student))
        ids = {kind: each for kind, each in receipt.lms_ids.items() if kind not in (_UPLOAD, PLAIN)}
        if label == student:
            label = receipt.lms_ids.get(PLAIN, label)
        owner = Identity(ids or {PLAIN: label}, receipt.name)
        placements[student] = Placement(
            owner, files=receipt.files, late_flag=receipt.late_flag, notes=receipt.notes
        )
    return placements


def adopt_folders(work: Coursework, ledger: Ledger, scratch: Path) -> set[str]:
    """Returns the students whose folder still holds work."""
    students, run, present = work.course.who_submitted(work.id), ledger.next_run(), set()
    placements = placements_of(work, ledger, students)
    for student in students:
        folder, placement = work.folder("submitted", student), placements[student]
        files, submitted = handed_in(folder), read_timestamp(folder)
        named, contents = digests_of(files)
        is_new = student not in ledger.placements
        is_as_placed = (named, submitted) == (placement.files, placement.submitted)
        if not (files or is_new or is_as_placed):
            continue
        present.add(student)
        if placement.attempt and is_as_placed:
            continue
        attempt = Attempt(IN_PLACE, placement.owner, submitted=submitted, run=run)
        attempt.key, attempt.files, attempt.contents = digest([student, run]), named, contents
        if is_new and placement.files:
            _migrate(work, student, attempt)
        _keep_copy(files, ledger.files_of(attempt), scratch / "adopted" / student)
        ledger.attempts[attempt.key] = attempt
        placement.attempt, placement.files, placement.submitted = attempt.key, named, submitted
        placement.replaced_score = None
        ledger.placements[student] = placement
    return present


def _migrate(work: Coursework, student: str, attempt: Attempt) -> None:
    """Add what the receipt and the replaced folders say, so that a download is known again."""
    receipt = work.records.receipt(student)
    attempt.migrated, attempt.late_flag = True, receipt.late_flag
    attempt.upload = receipt.lms_ids.get(_UPLOAD, "")
    earlier = sorted((work.records.folder / "replaced" / student).glob("*"))
    attempt.replaces = [digests_of(handed_in(folder))[1] for folder in earlier]
    if receipt.files != attempt.files:
        attempt.replaces.append(receipt.files)
        return
    attempt.source, attempt.notes = attempt.sender.kind, receipt.notes
    if attachment := re.match(r".*?\d+_(\d+)_", attempt.upload):
        attempt.order = int(attachment[1])


def _keep_copy(files: dict[str, Path], kept: Path, draft: Path) -> None:
    if kept.is_dir():
        return
    draft.mkdir(parents=True)
    for name, path in files.items():
        (draft / name).parent.mkdir(parents=True, exist_ok=True)
        # One file that may not be read must not stop the class.
        with suppress(PermissionError):
            shutil.copyfile(path, draft / name)
    kept.parent.mkdir(parents=True, exist_ok=True)
    draft.rename(kept)
