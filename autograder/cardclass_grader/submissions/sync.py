"""Imports downloads, and keeps submitted/ in step: a folder for each student, with their attempt.

The database changes first, and the folders follow. A run that is cut off between the two is
finished by the next. The caller holds the course's lock.
"""

import os
import shutil
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from cardclass.errors import CardclassError
from cardclass.marking.warnings import other_assignment
from cardclass_grader.course.context import AssignmentContext
from cardclass_grader.course.database import Database
from cardclass_grader.course.dates import TIMESTAMP_NAME
from cardclass_grader.course.files import digest_files, write_whole
from cardclass_grader.course.layout import (
    SECRET_NAME,
    copy_work,
    handed_in,
    keep_files,
    read_note,
    write_timestamp,
)
from cardclass_grader.course.names import id_key, with_fingerprint
from cardclass_grader.course.reconcile import reconcile
from cardclass_grader.course.records import (
    GROUP,
    IN_PLACE,
    MOODLE,
    PLAIN,
    Attempt,
    Download,
    Identity,
    Owner,
)
from cardclass_grader.lms.downloads import Delivery, Unpacked, collect
from cardclass_grader.lms.layouts import IsKnown
from cardclass_grader.submissions.attempts import Selection, is_repeat, seen_again, select_attempts
from cardclass_grader.submissions.main_file import read_if_possible
from cardclass_grader.submissions.ownership import Ownership, roster_of
from cardclass_grader.submissions.reassign import reassign
from cardclass_grader.submissions.roster import Person

_SEEN_BEFORE = (
    "submitted/ has files from an earlier run that are not on record as the latest, as when a "
    "backup is put back. Confirm them, or delete the folder and grade the downloads again."
)
_FEWEST_FOR_A_CLASS = 3
_MOST_SAMPLED = 15
_MOST_NAMED = 5


def strays_in(db: Database) -> list[str]:
    """The files of the downloads that belong to nobody."""
    downloads = (each for each in db.downloads.read().values() if not each.is_undone)
    return [f"{d.name}: {file}".removeprefix(": ") for d in downloads for file in d.strays]


class Submissions:
    """Making one takes in what nbgrader or a person has put into submitted/ since the last run."""

    def __init__(self, context: AssignmentContext, db: Database, scratch: Path) -> None:
        self._context, self._db, self._scratch = context, db, scratch
        self.roster = roster_of(context)
        self.warnings: list[str] = []
        self._given: set[str] = set()
        self._write_folders()
        self._present: set[str] = set()
        self._import_submitted()
        self._clear_outdated()

    def ownership(self) -> Ownership:
        return Ownership(self._context, self._db, self.roster)

    def add(self, download: Path) -> list[str]:
        """Take a download in. Returns its files that belong to nobody."""
        ownership, run = self.ownership(), self._db.downloads.next_number()
        unpacked = _unpack(self._context, download, self._scratch, ownership.is_known)
        by_sender, news, name = defaultdict(list), [], download.resolve().name
        for known in ownership.by_key.values():
            by_sender[known.sender.chief_id].append(known)
        for number, delivery in enumerate(unpacked.deliveries):
            attempt = replace(delivery.attempt, key=f"{run}-{number}", download=name, run=run)
            attempt.received = datetime.now(UTC)
            earlier = by_sender[attempt.sender.chief_id]
            first = next((each for each in earlier if is_repeat(attempt, each)), None)
            attempt = seen_again(first, attempt) if first else attempt
            self._given.add(attempt.key)
            news += [attempt] if attempt != first else []
        # One that says nothing new is not recorded, so that `undo` has something to take back.
        if news or not {f"{name}: {each}" for each in unpacked.strays} <= {*strays_in(self._db)}:
            with self._db.transaction():
                self._db.downloads.append(Download(name, news, unpacked.strays))
        self.warnings += unpacked.warnings
        return unpacked.strays

    def undo(self) -> str:
        """Take the last download back. Returns its name."""
        downloads = self._db.downloads.read()
        keys = [key for key, each in downloads.items() if each.name and not each.is_undone]
        if not keys:
            raise CardclassError(f"The course has no download of {self._context.id} to take back.")
        with self._db.transaction():
            self._db.downloads.write({keys[-1]: replace(downloads[keys[-1]], is_undone=True)})
            self._assign(self.ownership(), lambda person: None)
        return downloads[keys[-1]].name

    def assign(self, ownership: Ownership, best: Callable[[Person], Attempt | None]) -> None:
        """Give each student the attempt that counts, as today's roster has it."""
        with self._db.transaction():
            self._assign(ownership, best)
        self._write_folders()

    def _assign(self, ownership: Ownership, best: Callable[[Person], Attempt | None]) -> None:
        db, selection = self._db, select_attempts(ownership, self._present, best)
        reconcile(db)
        for student, owner in list(selection.owners.items()):
            # The instructor has dropped them from the gradebook too.
            if ownership.by_key[owner.attempt].withdrawn and not db.gradebook.entry(student):
                del selection.owners[student], selection.people[student]
                db.hand_marks.write({student: None})
        self.warnings += reassign(db, ownership, selection)
        for student, person in selection.people.items():
            if person.name not in (names := selection.owners[student].names):
                names.append(person.name)
            ids = {kind: each for kind, each in person.ids.items() if kind not in (MOODLE, GROUP)}
            db.students.write({student: Identity(ids, person.name, student)})
        db.owners.write(selection.owners)
        self._present = {
            s for s, owner in selection.owners.items() if s in self._present or not owner.is_placed
        }
        if self._context.rules.attempts == "latest":
            self._tell_if_passed_over(selection, ownership)

    def _tell_if_passed_over(self, selection: Selection, ownership: Ownership) -> None:
        for student, person in selection.people.items():
            chosen = ownership.by_key[selection.owners[student].attempt]
            given = [
                each.contents for each in ownership.attempts[person] if each.key in self._given
            ]
            if given and chosen.contents not in given and student in ownership.owners:
                why = "the course has a later attempt, which stands"
                if chosen.source == IN_PLACE:
                    why = "submitted/ was changed after this attempt, and the change stands"
                place = os.path.relpath(self._context.folder("submitted", student))
                advice = f"To take this one, delete {place} and grade again."
                self.warnings.append(f"{student}: {why}. {advice}")

    def _import_submitted(self) -> None:
        """Each folder that is new, or differs from what was put there, is a new attempt."""
        context, db = self._context, self._db
        owners, run, found = db.owners.read(), db.downloads.next_number(), list[Attempt]()
        labels = {id_key(student) for student in owners}
        # Listed before any is added: files that are kept already have come here before.
        kept = {path.name for path in context.course.attempt_folder().glob("*")}
        known = {attempt.files for attempt in db.attempts().values()}
        for student in context.course.who_submitted(context.id):
            folder, owner = context.folder("submitted", student), owners.get(student)
            files, submitted = handed_in(folder), context.time_handed_in(student)
            digests = keep_files(context.course, folder, self._scratch)
            is_same = owner is not None and owner.files == digests[0]
            if owner and not (files or is_same):
                continue
            self._present.add(student)
            if owner and is_same and owner.submitted == submitted:
                continue
            # Two folders are two students, even if they are called "Al" and "al".
            label = with_fingerprint(student, student) if id_key(student) in labels else student
            labels.add(id_key(student))
            attempt = self._found_in(student, owner.identity if owner else Identity({PLAIN: label}))
            attempt.key, attempt.run = f"{run}-{len(found)}", run
            attempt.files, attempt.contents = digests
            before = owner and owner.submitted
            is_later = submitted and (not before or submitted > before)
            if attempt.files in (kept if owner else kept - known) and not (is_same or is_later):
                attempt.doubts.append(_SEEN_BEFORE)
            if is_same and not (folder / TIMESTAMP_NAME).exists():
                attempt.late_flag = False  # Deleting just that file takes the lateness off.
            if owner and not (is_same or is_later):
                self._clear_autograded(student)
            found.append(attempt)
            owners[student] = Owner(attempt.sender, attempt.key, attempt.files, submitted)
            owners[student].result = owner.result if owner else ""
        with db.transaction():
            if found:
                db.downloads.append(Download("", found))
            db.owners.write(owners)
            self._withdraw(owners.keys() - self._present)
            reconcile(db)

    def _found_in(self, student: str, sender: Identity) -> Attempt:
        context, folder = self._context, self._context.folder("submitted", student)
        attempt = Attempt(IN_PLACE, sender, submitted=context.time_handed_in(student))
        attempt.secret, attempt.received = read_note(folder, SECRET_NAME), datetime.now(UTC)
        stamp = read_note(folder, TIMESTAMP_NAME).strip()[:60]
        if stamp and not attempt.submitted and context.rules.penalty_per_day:
            attempt.doubts.append(f"Its time, {stamp}, is unclear. Set time_zone, or days_late.")
        return attempt

    def _withdraw(self, deleted: Iterable[str]) -> None:
        """Deleting a student's folder withdraws their attempts, but for those that others have."""
        if deleted:
            ownership = self.ownership()
            held = {ownership.owners[student].attempt for student in self._present}
            people = [ownership.people.get(student) for student in deleted]
            others = (p for s, p in ownership.people.items() if s in self._present)
            held |= {
                a.key for each in others if each not in people for a in ownership.attempts[each]
            }
            attempts = {a.key: a for each in people if each for a in ownership.attempts[each]}
            gone = (a for a in attempts.values() if not (a.withdrawn or a.key in held))
            if withdrawn := [replace(attempt, withdrawn=True) for attempt in gone]:
                self._db.downloads.append(Download("", withdrawn))

    def _write_folders(self) -> None:
        owners = {s: owner for s, owner in self._db.owners.read().items() if not owner.is_placed}
        attempts = self._db.attempts() if owners else {}
        for student, owner in owners.items():
            if owner.attempt:
                self._write_folder(student, owner, attempts[owner.attempt])
            else:
                self._remove_folders(student)
        with self._db.transaction():
            self._db.owners.write(
                {s: replace(o, is_placed=True) if o.attempt else None for s, o in owners.items()}
            )

    def _write_folder(self, student: str, owner: Owner, attempt: Attempt) -> None:
        course, folder = self._context.course, self._context.folder("submitted", student)
        if not folder.is_dir() or digest_files(handed_in(folder)) != owner.files:
            kept = course.attempt_folder(owner.files)
            if not kept.is_dir():
                raise CardclassError(f"{kept} is missing, and has {student}'s work. Put it back.")
            staged = copy_work(kept, self._scratch / "staged")
            self._clear_autograded(student)
            self._discard(folder)
            folder.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(staged, folder)
        if attempt.secret:
            write_whole(folder / SECRET_NAME, attempt.secret)
        if owner.submitted:
            write_timestamp(folder, owner.submitted)
        else:
            (folder / TIMESTAMP_NAME).unlink(missing_ok=True)

    def _clear_autograded(self, student: str) -> None:
        """`nbgrader autograde` passes over work that it has graded, unless its time is later."""
        if self._context.is_plain:
            for stage in ("autograded", "feedback"):
                shutil.rmtree(self._context.folder(stage, student), ignore_errors=True)

    def _clear_outdated(self) -> None:
        owners = {s: owner for s, owner in self._db.owners.read().items() if owner.is_outdated}
        for student in owners.keys() & self._present:
            self._clear_autograded(student)
        with self._db.transaction():
            self._db.owners.write({s: replace(o, is_outdated=False) for s, o in owners.items()})

    def _remove_folders(self, student: str) -> None:
        self._discard(self._context.folder("submitted", student))
        for stage in ("submitted", "autograded", "feedback"):
            folder = self._context.folder(stage, student)
            shutil.rmtree(folder, ignore_errors=True)
            if folder.parent.is_dir() and not any(folder.parent.iterdir()):
                folder.parent.rmdir()

    def _discard(self, folder: Path) -> None:
        if folder.is_dir():
            keep_files(self._context.course, folder, self._scratch)
            shutil.move(folder, self._scratch / "discarded")
            shutil.rmtree(self._scratch / "discarded")


def _unpack(
    context: AssignmentContext, download: Path, scratch: Path, is_known: IsKnown
) -> Unpacked:
    """Afterwards each attempt has its digests, and its files are in attempts/."""
    limits, zone = context.settings.limits, context.rules.zone
    unpacked = collect(download, context.lesson, limits, scratch / "download", zone, is_known)
    if not unpacked.deliveries:
        more = " and more" if unpacked.strays[_MOST_NAMED:] else ""
        strays = f" Nothing says whose these are: {', '.join(unpacked.strays[:_MOST_NAMED])}{more}."
        raise CardclassError(
            f"{download} holds no submission.{strays if unpacked.strays else ''} Give a folder or "
            "zip of <student>.ipynb, <student>.py or <student>/ folders, or an LMS download."
        )
    if other := _mostly_for_another(unpacked.deliveries, context):
        raise CardclassError(
            f"Most of the work in {download} is for {other}, not for {context.id}. Nothing was "
            f"taken in. Grade it as {other}, or name another download."
        )
    names = [path.name for path in context.source_notebooks()]
    for delivery in unpacked.deliveries:
        _rename(delivery, None if names[1:] else names[0], context.lesson)
        attempt = delivery.attempt
        attempt.files, attempt.contents = keep_files(context.course, delivery.folder, scratch)
    return unpacked


def _mostly_for_another(deliveries: list[Delivery], context: AssignmentContext) -> str | None:
    """The wrong download would replace every good attempt. One wrong notebook is only flagged."""
    source = read_if_possible(context.source_notebooks()[0], context.settings.limits)
    if source and other_assignment(source, context.suite):
        return None  # An ordinary assignment may practise one of the kit's checks.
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
