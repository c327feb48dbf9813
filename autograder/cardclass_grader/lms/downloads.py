"""Turns a download, zipped or not, into each student's latest attempt."""

import tempfile
from collections import defaultdict
from dataclasses import dataclass, field, replace
from datetime import datetime, tzinfo
from pathlib import Path

from cardclass.errors import CardclassError
from cardclass.limits import Limits
from cardclass_grader.lms import layouts
from cardclass_grader.lms.entries import DownloadedFile, entries_of
from cardclass_grader.lms.layouts import Claim
from cardclass_grader.lms.names import safe_file_name, safe_id, with_fingerprint
from cardclass_grader.lms.plain import is_work, plain

#: The key in `lms_ids` of the notebook to which Canvas attaches feedback.
CANVAS_UPLOAD = "canvas_upload"
_MOST_ZIPS = 3
# Canvas comes last, since its pattern is the loosest.
_SYSTEMS = {"moodle": layouts.moodle, "blackboard": layouts.blackboard, "canvas": layouts.canvas}


@dataclass
class Attempt:
    #: Safe as a folder's name and as an id in nbgrader, and the same in every download.
    student: str
    name: str = ""
    lms_ids: dict[str, str] = field(default_factory=dict)
    #: Copies in one folder, named as the student named them. If there are none, a note says why.
    files: list[Path] = field(default_factory=list)
    submitted: datetime | None = None
    #: Whether the LMS calls it late, or None if the download does not say.
    late_flag: bool | None = None
    notes: list[str] = field(default_factory=list)


@dataclass
class Intake:
    #: "canvas", "moodle", "blackboard" or "plain".
    system: str
    attempts: list[Attempt]
    #: The files that belong to nobody, or were refused.
    strays: list[str]


def collect(
    path: Path, assignment_id: str, limits: Limits, scratch_dir: Path, zone: tzinfo | None = None
) -> Intake:
    """Sort the files in `path` by student. Times that name no zone are read in `zone`."""
    with entries_of(path, limits) as entries:
        system, claims = _recognise([e for e in entries if not e.refusal], assignment_id)
        by_student = defaultdict(list)
        for claim in claims:
            by_student[claim.student].append(claim)
        scratch_dir.mkdir(parents=True, exist_ok=True)
        attempts = [
            _latest_attempt(own, system, limits, Path(tempfile.mkdtemp(dir=scratch_dir)), zone)
            for _, own in sorted(by_student.items())
        ]
    _tell_apart(attempts)
    claimed = {claim.entry for claim in claims}
    return Intake(system, attempts, [str(entry) for entry in entries if entry not in claimed])


def _recognise(entries: list[DownloadedFile], assignment_id: str) -> tuple[str, list[Claim]]:
    """The system whose names fit at least half of the work."""
    work = set(filter(is_work, entries))
    for system, layout in _SYSTEMS.items():
        claims = list(layout(entries))
        if claims and len(claims) >= len(work - {claim.entry for claim in claims}):
            return system, claims
    return "plain", list(plain(entries, assignment_id))


def _latest_attempt(
    claims: list[Claim], system: str, limits: Limits, folder: Path, zone: tzinfo | None
) -> Attempt:
    numbers = {claim.attempt for claim in claims}
    latest = [claim for claim in claims if claim.attempt == max(numbers)]
    first = latest[0]
    attempt = Attempt(safe_id(first.student), first.name, late_flag=first.late_flag)
    if system != "plain" or attempt.student != first.student:
        attempt.lms_ids[system] = first.student
    if uploads := [claim.upload for claim in latest if claim.upload.endswith(".ipynb")]:
        attempt.lms_ids[CANVAS_UPLOAD] = uploads[-1]
    if moment := next((claim.submitted for claim in latest if claim.submitted), None):
        attempt.submitted = moment if moment.tzinfo else moment.replace(tzinfo=zone).astimezone()
    if len(numbers) > 1:
        attempt.notes.append(f"This is the latest of {len(numbers)} attempts; only it counts.")
    # Of two files with one name, the outer keeps it: the inner is more often a backup.
    for claim in sorted(latest, key=lambda claim: len(claim.entry.parts)):
        if claim.file_name:
            _add_file(attempt, claim.entry, claim.file_name, folder)
    archives = [file for file in attempt.files if file.suffix.lower() == ".zip"]
    for archive in archives[:_MOST_ZIPS]:
        _unpack(attempt, archive, limits)
    if archives[_MOST_ZIPS:]:
        attempt.notes.append(f"Only the first {_MOST_ZIPS} zips were unpacked.")
    if not any(claim.file_name for claim in latest):
        attempt.notes.append("No file was attached to the attempt.")
    return attempt


def _add_file(attempt: Attempt, entry: DownloadedFile, name: str, folder: Path) -> None:
    wanted = target = folder / safe_file_name(name)
    copies = len(attempt.files)
    while target.exists():
        copies += 1
        target = wanted.with_stem(f"{wanted.stem} ({copies})")
    try:
        entry.copy_to(target)
    except CardclassError as error:
        attempt.notes.append(str(error))
    else:
        attempt.files.append(target)


def _unpack(attempt: Attempt, archive: Path, limits: Limits) -> None:
    """Add the code in a zip that the student made. It may unpack to the size of one file."""
    try:
        with entries_of(archive, replace(limits, zip_mb=limits.file_mb)) as entries:
            for entry in entries:
                if entry.refusal:
                    attempt.notes.append(f"{archive.name} holds {entry}.")
                elif entry.name.lower().endswith((".ipynb", ".py")):
                    _add_file(attempt, entry, entry.name, archive.parent)
    except CardclassError:
        attempt.notes.append(
            f"{archive.name} was not unpacked: it is damaged, or holds more than "
            f"{limits.file_mb} MB or {limits.zip_entries:,} entries."
        )


def _tell_apart(attempts: list[Attempt]) -> None:
    """Keep "Al" and "al" in two folders, also on a disk that ignores case."""
    taken = set()
    for attempt in attempts:
        if attempt.student.casefold() in taken:
            attempt.lms_ids.setdefault("plain", attempt.student)
            attempt.student = with_fingerprint(attempt.student, attempt.student)
        taken.add(attempt.student.casefold())
