"""Unpacks a download into attempts, and keeps their files byte for byte."""

from collections import Counter
from pathlib import Path

from cardclass.errors import CardclassError
from cardclass.marking.warnings import other_assignment
from cardclass_grader.course.context import AssignmentContext
from cardclass_grader.course.dates import TIMESTAMP_NAME
from cardclass_grader.course.layout import keep_files
from cardclass_grader.course.names import id_key
from cardclass_grader.lms.downloads import Delivery, Intake, collect
from cardclass_grader.lms.layouts import IsKnown
from cardclass_grader.submissions.main_file import read_if_possible

_FEWEST_FOR_A_CLASS = 3
_MOST_SAMPLED = 15
_MOST_NAMED = 5


def unpack(context: AssignmentContext, download: Path, scratch: Path, is_known: IsKnown) -> Intake:
    """Afterwards each attempt has its digests, and its files are in attempts/."""
    limits, zone = context.settings.limits, context.rules.zone
    intake = collect(download, context.lesson, limits, scratch / "download", zone, is_known)
    if not intake.deliveries:
        more = " and more" if intake.strays[_MOST_NAMED:] else ""
        strays = f" Nothing says whose these are: {', '.join(intake.strays[:_MOST_NAMED])}{more}."
        raise CardclassError(
            f"{download} holds no submission.{strays if intake.strays else ''} Give a folder or "
            "zip of <student>.ipynb, <student>.py or <student>/ folders, or an LMS download."
        )
    if other := _mostly_for_another(intake.deliveries, context):
        raise CardclassError(
            f"Most of the work in {download} is for {other}, not for {context.id}. Nothing was "
            f"taken in. Grade it as {other}, or name another download."
        )
    names = [f"{context.id}.ipynb"]
    if context.is_plain:
        names = [path.name for path in context.folder("source").glob("[!.]*.ipynb")]
    for delivery in intake.deliveries:
        _rename(delivery, None if names[1:] else names[0], context.lesson)
        attempt = delivery.attempt
        attempt.files, attempt.contents = keep_files(context.course, delivery.folder, scratch)
    return intake


def _mostly_for_another(deliveries: list[Delivery], context: AssignmentContext) -> str | None:
    """The wrong download would replace every good attempt. One wrong notebook is only flagged."""
    votes: Counter[str | None] = Counter()
    for delivery in deliveries[:: len(deliveries) // _MOST_SAMPLED + 1]:
        submissions = (read_if_possible(file, context.settings.limits) for file in delivery.files)
        if others := [other_assignment(each, context.suite) for each in submissions if each]:
            votes[others[0] if all(others) else None] += 1
    if votes.total() < _FEWEST_FOR_A_CLASS or 2 * votes[None] >= votes.total():
        return None
    return next(other for other, _ in votes.most_common() if other)


def _rename(delivery: Delivery, wanted: str | None, lesson: str) -> None:
    """Give a lone notebook the name under which nbgrader looks for it."""
    attempt = delivery.attempt
    notebooks = [file for file in delivery.files if file.suffix.lower() == ".ipynb"]
    for file in delivery.files:
        name = file.name
        if wanted and notebooks == [file]:
            name, usual = wanted, (Path(wanted).stem, lesson, *attempt.sender.ids.values())
            if id_key(file.stem) not in map(id_key, usual):
                attempt.notes.append(f"{file.name} was renamed to {name}.")
        elif name.lower() == TIMESTAMP_NAME:
            name = f"handed-in-{name}"  # A student's file does not say when it was handed in.
        if name != file.name:
            file.rename(file.with_name(name))
