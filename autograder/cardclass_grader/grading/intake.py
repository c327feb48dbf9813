"""Enters the attempts of a download in the ledger, and keeps their files byte for byte."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from cardclass.errors import CardclassError
from cardclass.marking.accidents import other_assignment
from cardclass_grader.grading.marking import read_if_possible
from cardclass_grader.lms.downloads import Delivery, Intake, collect
from cardclass_grader.lms.layouts import IsKnown
from cardclass_grader.model.attempts import Attempt
from cardclass_grader.model.spelling import id_key
from cardclass_grader.model.timestamps import TIMESTAMP_NAME
from cardclass_grader.store.coursework import Coursework
from cardclass_grader.store.digests import digest, digests_of
from cardclass_grader.store.layout import handed_in
from cardclass_grader.store.ledger import Ledger

_FEWEST_FOR_A_CLASS = 3
_MOST_NAMED = 5


def take_in(
    work: Coursework, download: Path, scratch: Path, ledger: Ledger, is_known: IsKnown
) -> Intake:
    """Afterwards each of the download's attempts has its key. The caller saves the ledger."""
    limits, zone = work.settings.limits, work.rules.zone
    intake = collect(download, work.id, limits, scratch / "download", zone, is_known)
    if not intake.deliveries:
        more = " and more" if intake.strays[_MOST_NAMED:] else ""
        strays = f" Nothing says whose these are: {', '.join(intake.strays[:_MOST_NAMED])}{more}."
        raise CardclassError(
            f"{download} holds no submission.{strays if intake.strays else ''} Give a folder or "
            "zip of <student>.ipynb, <student>.py or <student>/ folders, or an LMS download."
        )
    if other := _whole_class_works_on_another(intake.deliveries, work):
        raise CardclassError(
            f"All the work in {download} is for {other}, not for {work.id}. Nothing was "
            f"taken in. Grade it as {other}, or name another download."
        )
    name, run = download.resolve().name, ledger.next_run()
    work.records.save_strays(name, intake.strays)
    by_sender = defaultdict(list)
    for known in ledger.attempts.values():
        by_sender[known.sender.chief_id].append(known)
    (ledger.folder / "attempts").mkdir(parents=True, exist_ok=True)
    for number, delivery in enumerate(intake.deliveries):
        attempt = delivery.attempt
        _rename(work.id, delivery)
        attempt.files, attempt.contents = digests_of(handed_in(delivery.folder))
        attempt.key, attempt.download, attempt.run = digest([number, run, name]), name, run
        if first := next(filter(attempt.is_repeat_of, by_sender[attempt.sender.chief_id]), None):
            attempt = delivery.attempt = _seen_again(first, attempt)
        if not ledger.files_of(attempt).is_dir():
            delivery.folder.rename(ledger.files_of(attempt))
        ledger.attempts[attempt.key] = attempt
    return intake


def _seen_again(first: Attempt, again: Attempt) -> Attempt:
    """It keeps its place in the order. The LMS may since have moved the deadline, or its zone."""
    is_copy = again.is_by_hand and first.dated not in (None, again.dated)
    return replace(
        first,
        order=again.order,
        submitted=again.submitted or first.submitted,
        late_flag=again.late_flag,
        upload=again.upload,
        files=again.files,
        notes=again.notes,
        dated=max(filter(None, (first.dated, again.dated)), default=None),
        copied_run=again.run if is_copy else first.copied_run,
    )


def _whole_class_works_on_another(deliveries: list[Delivery], work: Coursework) -> str | None:
    """The wrong download would replace every good attempt. One wrong notebook is only flagged."""
    others = []
    for file in (file for delivery in deliveries for file in delivery.files):
        if handin := read_if_possible(file, work.settings.limits):
            others.append(other_assignment(handin, work.suite))
            if others[-1] is None or others[-1] != others[0]:
                return None
    return others[0] if len(others) >= _FEWEST_FOR_A_CLASS else None


def _rename(assignment_id: str, delivery: Delivery) -> None:
    """Give a lone notebook the name under which nbgrader looks for it."""
    attempt = delivery.attempt
    notebooks = [file for file in delivery.files if file.suffix.lower() == ".ipynb"]
    for file in delivery.files:
        name = file.name
        if notebooks == [file]:
            name = f"{assignment_id}.ipynb"
            if id_key(file.stem) not in map(id_key, (assignment_id, *attempt.sender.ids.values())):
                attempt.notes.append(f"{file.name} was renamed to {name}.")
        elif name.lower() == TIMESTAMP_NAME:
            name = f"handed-in-{name}"  # A student's file does not say when it was handed in.
        if name != file.name:
            file.rename(file.with_name(name))
