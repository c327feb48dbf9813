"""Puts the attempts of a download into submitted/, byte for byte."""

import os
import shutil
from pathlib import Path

from cardclass.errors import CardclassError
from cardclass.marking.accidents import other_assignment
from cardclass_grader.grading.marking import read_if_possible
from cardclass_grader.lms.downloads import Attempt, collect
from cardclass_grader.model.timestamps import TIMESTAMP_NAME
from cardclass_grader.store.coursework import Coursework
from cardclass_grader.store.digests import digest_files
from cardclass_grader.store.layout import handed_in, read_timestamp, write_timestamp
from cardclass_grader.store.records import Receipt

_FEWEST_FOR_A_CLASS = 3


def take_in(work: Coursework, download: Path, scratch: Path) -> list[str]:
    """Returns a warning for each attempt that is older than what the course has."""
    intake = collect(download, work.id, work.settings.limits, scratch / "download", work.rules.zone)
    if not intake.attempts:
        stray = f" {intake.strays[0]} does not say whose it is." if intake.strays else ""
        raise CardclassError(
            f"{download} holds no submission.{stray} Give a folder or zip of <student>.ipynb, "
            "<student>.py or <student>/ folders, or an LMS download."
        )
    if other := _whole_class_works_on_another(intake.attempts, work):
        raise CardclassError(
            f"All the work in {download} is for {other}, not for {work.id}. Nothing was "
            f"taken in. Grade it as {other}, or name another download."
        )
    work.records.save_strays(intake.strays)
    warnings = []
    for attempt in intake.attempts:
        if why_not := _store(work, attempt, scratch / "staged" / attempt.student):
            warnings.append(f"{attempt.student}: {why_not}")
    return warnings


def _whole_class_works_on_another(attempts: list[Attempt], work: Coursework) -> str | None:
    """The wrong download would replace every good attempt. One wrong notebook is only flagged."""
    others = []
    for file in (file for attempt in attempts for file in attempt.files):
        if handin := read_if_possible(file, work.settings.limits):
            others.append(other_assignment(handin, work.suite))
            if others[-1] is None or others[-1] != others[0]:
                return None
    return others[0] if len(others) >= _FEWEST_FOR_A_CLASS else None


def _store(work: Coursework, attempt: Attempt, staged: Path) -> str | None:
    """Returns why the attempt was not stored, if what the course has is newer."""
    folder = work.folder("submitted", attempt.student)
    before = read_timestamp(folder)
    if before and attempt.submitted and attempt.submitted < before:
        return (
            "the course has a later attempt, which stands. To take this one, delete "
            f"{os.path.relpath(folder)} and grade again."
        )
    notes = _stage(work.id, attempt, staged)
    files = digest_files(handed_in(staged))
    records = work.records
    known = records.receipt(attempt.student)
    if folder.is_dir() and digest_files(handed_in(folder)) == files:
        if attempt.submitted and attempt.submitted != before:
            write_timestamp(folder, attempt.submitted)
    elif handed_in(folder) and known.files == files and attempt.submitted in (None, before):
        return "submitted/ was changed after this attempt was put there, and the change stands."
    else:
        if attempt.submitted:
            write_timestamp(staged, attempt.submitted)
        if folder.is_dir():
            _set_aside(folder, records.folder / "replaced" / attempt.student)
        folder.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(staged, folder)
    receipt = Receipt(files, attempt.name, attempt.lms_ids, attempt.late_flag, notes)
    if receipt != known:
        records.save_receipt(attempt.student, receipt)
    return None


def _stage(assignment_id: str, attempt: Attempt, staged: Path) -> list[str]:
    """Gather the files, and give a lone notebook the name under which nbgrader looks for it."""
    staged.mkdir(parents=True)
    notes = list(attempt.notes)
    notebooks = [file for file in attempt.files if file.suffix.lower() == ".ipynb"]
    for file in attempt.files:
        name = file.name
        if notebooks == [file]:
            name = f"{assignment_id}.ipynb"
            if file.stem not in (assignment_id, attempt.student, *attempt.lms_ids.values()):
                notes.append(f"{file.name} was renamed to {name}.")
        elif name.lower() == TIMESTAMP_NAME:
            name = f"handed-in-{name}"  # A student's file does not say when it was handed in.
        file.rename(staged / name)
    return notes


def _set_aside(folder: Path, shelf: Path) -> None:
    shelf.mkdir(parents=True, exist_ok=True)
    numbers = [int(path.name) for path in shelf.iterdir() if path.name.isdecimal()]
    shutil.move(folder, shelf / str(max(numbers, default=0) + 1))
