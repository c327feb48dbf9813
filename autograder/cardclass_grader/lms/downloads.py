"""Turns a download, zipped or not, into the attempts that it holds."""

import tempfile
from dataclasses import dataclass, field, replace
from datetime import tzinfo
from functools import partial
from pathlib import Path

from cardclass.errors import CardclassError
from cardclass.limits import Limits
from cardclass_grader.course.names import id_key, safe_file_name, with_fingerprint
from cardclass_grader.course.records import PLAIN, Attempt
from cardclass_grader.lms import layouts
from cardclass_grader.lms.entries import DownloadedFile, entries_of, split_off_kit
from cardclass_grader.lms.layouts import Claim, IsKnown
from cardclass_grader.lms.plain import PlainLayout, is_work

_MOST_FOLDERS = 4
_MOST_ZIPS = 3


@dataclass
class Delivery:
    attempt: Attempt
    #: It holds the files and nothing else.
    folder: Path
    #: Copies, named as the student named them. If there are none, a note says why.
    files: list[Path] = field(default_factory=list)


@dataclass
class Unpacked:
    """What a download holds."""

    deliveries: list[Delivery]
    #: The files that belong to nobody, or were refused.
    strays: list[str]
    warnings: list[str]


def collect(
    path: Path,
    assignment_id: str,
    limits: Limits,
    scratch_dir: Path,
    zone: tzinfo | None = None,
    is_known: IsKnown = lambda label: False,
) -> Unpacked:
    """Sort the files in `path` by attempt. Times that name no zone are read in `zone`."""
    plain = PlainLayout(assignment_id, is_known, zone)
    with entries_of(path, limits) as entries:
        own, kit = split_off_kit(entries)
        claims = _recognise([e for e in own if not e.refusal], plain, is_known)
        scratch_dir.mkdir(parents=True, exist_ok=True)
        deliveries = [
            _deliver(claim, limits, Path(tempfile.mkdtemp(dir=scratch_dir)), zone)
            for claim in claims
        ]
    _tell_apart([claim.attempt for claim in claims])
    claimed = {entry for claim in claims for entry, _ in claim.files}
    index = "index.html" if claims and claims[0].attempt.source == "brightspace" else None
    strays = [str(entry) for entry in own if entry not in claimed and entry.name != index]
    left_out = f"{len(kit)} files of the kit itself or of virtual environments were left out."
    return Unpacked(deliveries, strays, [*plain.warnings, *([left_out] if kit else [])])


def _recognise(entries: list[DownloadedFile], plain: PlainLayout, is_known: IsKnown) -> list[Claim]:
    """As read by the system whose names fit at least half of the work."""
    work = set(filter(is_work, entries))
    # Canvas comes last, since its pattern is the loosest.
    systems = layouts.moodle, layouts.blackboard, layouts.brightspace
    for layout in (*systems, partial(layouts.canvas, is_known=is_known)):
        claims = list(layout(entries))
        claimed = {entry for claim in claims for entry, _ in claim.files}
        if claims and len(claimed) >= len(work - claimed):
            # An e-mailed file may have been put beside the LMS's own.
            added = plain.claims([entry for entry in entries if entry not in claimed])
            known = [claim for claim in added if is_known(claim.attempt.sender.chief_id)]
            return [*claims, *known]
    return list(plain.claims(entries))


def _deliver(claim: Claim, limits: Limits, folder: Path, zone: tzinfo | None) -> Delivery:
    attempt, delivery = claim.attempt, Delivery(claim.attempt, folder)
    if attempt.submitted and not attempt.submitted.tzinfo:
        attempt.submitted = attempt.submitted.replace(tzinfo=zone).astimezone()
    folders = _folders_kept([entry for entry, name in claim.files if name])
    # Of two files with one name, the outer keeps it: the inner is more often a backup.
    for entry, name in sorted(claim.files, key=lambda file: len(file[0].parts)):
        if name:
            _add_file(delivery, entry, name, folders.get(entry, ()))
    archives = [file for file in delivery.files if file.suffix.lower() == ".zip"]
    for archive in archives[:_MOST_ZIPS]:
        _unpack(delivery, archive, limits)
    if archives[_MOST_ZIPS:]:
        attempt.notes.append(f"Only the first {_MOST_ZIPS} zips were unpacked.")
    if not any(name for _, name in claim.files):
        attempt.notes.append("No file was attached to the attempt.")
    return delivery


def _folders_kept(entries: list[DownloadedFile]) -> dict[DownloadedFile, tuple[str, ...]]:
    """Below the outermost code, modules and data files keep their folders, as imports need."""
    code = [entry for entry in entries if entry.name.lower().endswith((".ipynb", ".py"))]
    homes = (entry.parts[: -2 if entry.name == "__init__.py" else -1] for entry in code)
    top = min(homes, key=len, default=())
    return {
        entry: entry.parts[len(top) : -1][:_MOST_FOLDERS]
        for entry in (entries if code else ())
        if entry.parts[: len(top)] == top and not entry.name.lower().endswith((".ipynb", ".zip"))
    }


def _add_file(
    delivery: Delivery, entry: DownloadedFile, name: str, folders: tuple[str, ...]
) -> None:
    folder = delivery.folder.joinpath(*map(safe_file_name, folders))
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except (FileExistsError, NotADirectoryError):  # A zip may give a file a folder's name.
        folder = delivery.folder
    wanted = target = folder / safe_file_name(name)
    copies = len(delivery.files)
    while target.exists():
        copies += 1
        target = wanted.with_stem(f"{wanted.stem} ({copies})")
    try:
        entry.copy_to(target)
    except CardclassError as error:
        target.unlink(missing_ok=True)
        delivery.attempt.notes.append(str(error))
    else:
        delivery.files.append(target)


def _unpack(delivery: Delivery, archive: Path, limits: Limits) -> None:
    """Add the code in a zip that the student made. It may unpack to the size of one file."""
    notes = delivery.attempt.notes
    try:
        with entries_of(archive, replace(limits, zip_mb=limits.file_mb)) as entries:
            folders = _folders_kept(own := split_off_kit(entries)[0])
            for entry in own:
                if entry.refusal:
                    notes.append(f"{archive.name} holds {entry}.")
                elif entry.name.lower().endswith((".ipynb", ".py")):
                    _add_file(delivery, entry, entry.name, folders.get(entry, ()))
    except CardclassError:
        notes.append(
            f"{archive.name} was not unpacked: it is damaged, or holds more than "
            f"{limits.file_mb} MB or {limits.zip_entries:,} entries."
        )


def _tell_apart(attempts: list[Attempt]) -> None:
    """Side by side, "Al" and "al" are two people, though either would pass for the other alone."""
    first: dict[str, str] = {}
    for ids in (attempt.sender.ids for attempt in attempts if attempt.sender.kind == PLAIN):
        if first.setdefault(id_key(ids[PLAIN]), ids[PLAIN]) != ids[PLAIN]:
            ids[PLAIN] = with_fingerprint(ids[PLAIN], ids[PLAIN])
