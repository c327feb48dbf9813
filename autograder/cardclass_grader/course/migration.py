"""Moves the files of the releases 954fcbb and 3935dfe into cardclass.db, once.

Nothing else knows of those releases. Their files are kept, in .cardclass/before-upgrade/.
"""

import json
import math
import re
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from cardclass.errors import CardclassError
from cardclass_grader.course.database import AssignmentState, Database, ImportedValue, from_json
from cardclass_grader.course.dates import TIMESTAMP_NAME, parse_timestamp
from cardclass_grader.course.digests import checks_digest, weights_digest
from cardclass_grader.course.files import digests_of
from cardclass_grader.course.layout import SECRET_NAME, Course, handed_in, keep_files, read_note
from cardclass_grader.course.records import (
    IN_PLACE,
    LATE_FLAG,
    MOODLE,
    NO_POINTS,
    NO_TIME,
    PLAIN,
    Attempt,
    Download,
    ExportedSheet,
    Grounds,
    Identity,
    MarkChange,
    Owner,
    Review,
    StoredResult,
)
from cardclass_grader.course.settings import Settings, load_settings
from cardclass_grader.course.suites import full_suite

Json = dict[str, Any]

_VERSION = "0.1.0"


def is_needed(course: Course) -> bool:
    return (course.work_folder / "assignments").is_dir()


def migrate(course: Course, connection: sqlite3.Connection) -> None:
    if not is_needed(course):
        return
    old, settings = course.work_folder, load_settings(course.root)
    for kept in old.glob("assignments/*/attempts/*"):
        if not course.attempt_folder(kept.name).exists():
            course.attempt_folder().mkdir(exist_ok=True)
            kept.rename(course.attempt_folder(kept.name))
    db = Database(connection, "")
    with db.transaction():
        if not db.students():
            with _reading(old / "students.json") as data:
                db.save_students(from_json(Identity, each) for each in data.get("students", ()))
        for folder in sorted(old.glob("assignments/*/")):
            # It has owners if a run was cut off before the files were moved away.
            if not (own := db.of(folder.name)).owners.read():
                _OldAssignment(course, settings, own, folder).migrate()
    _move_away(old)


def _move_away(old: Path) -> None:
    (old / "before-upgrade").mkdir(exist_ok=True)
    backup = old / "before-upgrade" / f"{datetime.now(UTC):%Y-%m-%d-%H%M%S-%f}"
    (old / "assignments").rename(backup)
    with suppress(FileNotFoundError):
        (old / "students.json").rename(backup / "students.json")


class _OldAssignment:
    def __init__(self, course: Course, settings: Settings, db: Database, folder: Path) -> None:
        self._course, self._settings, self._db = course, settings, db
        self._folder, self._id = folder, folder.name
        self._checks = checks_digest(course, settings, self._id)
        self._own_weights = self._weights_of_the_course()

    def migrate(self) -> None:
        db, folder = self._db, self._folder
        with _reading(folder / "ledger.json") as ledger:
            if ledger.get("heirs"):
                raise CardclassError(
                    f"A run on {self._id} was cut off. Finish it with the cardclass that began it."
                )
            ledger = ledger or self._ledger_from_receipts()
            sheet = {"rows": ledger.get("sheet", []), "roster": ledger.get("roster_then", "")}
            released = _read(folder / "release.json").get("source", "")
            db.save_state(AssignmentState(released, sheet=from_json(ExportedSheet, sheet)))
            self._attempts_and_owners(ledger)
        for key, column, value in self._imported():
            _, place, *_, sheet_id = key.split("-")
            entries = [*db.imported.read().get(place, []), ImportedValue(column, value, sheet_id)]
            db.imported.write({place: list(dict.fromkeys(entries))})
        db.add_history(list(self._history()) or self._first_history())

    def _attempts_and_owners(self, ledger: Json) -> None:
        db, placements = self._db, ledger["placements"]
        stored = {each["key"]: each for each in ledger["attempts"]}
        attempts = {key: from_json(Attempt, each) for key, each in stored.items()}
        for placement in placements.values():
            for key in placement.get("withdrawn", ()):
                attempts[key].withdrawn = True
        for key, attempt in attempts.items():
            if stored[key].get("migrated") and attempt.source == MOODLE:
                attempt.late_flag = False  # 954fcbb took no lateness from the worksheet.
        by_hand = []
        for student, placement in placements.items():
            owner = from_json(Owner, {**placement, "identity": placement["owner"]})
            owner.is_placed, owner.result = not placement.get("pending"), self._result(student)
            owner.is_saved = owner.is_placed
            if not owner.attempt and placement.get("withdrawn"):  # The folder was deleted.
                owner.attempt = placement["withdrawn"][-1]
            if owner.attempt in attempts:
                attempt = attempts[owner.attempt]
                folder = self._course.folder("submitted", self._id, student)
                attempt.secret = read_note(folder, SECRET_NAME)
                if attempt.is_by_hand and not owner.submitted:
                    attempt.late_flag = placement["late_flag"]
                if attempt.source == IN_PLACE and not (owner.submitted or attempt.late_flag):
                    attempt.late_flag = False
                by_hand += _over_what_it_replaced(attempt, stored[attempt.key].get("replaces", []))
                db.owners.write({student: owner})
                db.reviews.write({student: self._reviews(student, placement, owner)})
        strays = _read(self._folder / "strays.json")
        strays = strays.get("downloads") or {"an earlier download": strays.get("files", [])}
        # Attempts are added in their old order, and so each run becomes a download to undo.
        for run in sorted({attempt.run for attempt in attempts.values()}):
            own = [attempt for attempt in attempts.values() if attempt.run == run]
            name = own[-1].download
            db.add_attempts(attempt for attempt in own if not attempt.download)
            if name:
                news = [attempt for attempt in own if attempt.download]
                db.add_attempts(news, Download(name, strays.pop(name, [])))
        db.add_attempts(by_hand)
        for name, files in strays.items():
            if files:
                db.add_attempts([], Download(name, files))

    def _ledger_from_receipts(self) -> Json:
        """954fcbb kept a receipt for each folder of submitted/, and those that it replaced."""
        attempts, placements = [], {}
        for student in self._course.who_submitted(self._id):
            if not (receipt := _read(self._folder / "receipts" / f"{student}.json")):
                receipt = {"files": "", "name": "", "lms_ids": {}, "late_flag": None, "notes": []}
            folder = self._course.folder("submitted", self._id, student)
            with tempfile.TemporaryDirectory(dir=self._course.work_folder) as scratch:
                files, contents = keep_files(self._course, folder, Path(scratch))
            ids = dict(receipt["lms_ids"])
            upload, label = ids.pop("canvas_upload", ""), ids.pop(PLAIN, student)
            sender = Identity(ids or {PLAIN: label}, receipt["name"])
            earlier = sorted((self._folder / "replaced" / student).glob("*"))
            replaces = [digests_of(handed_in(each))[1] for each in earlier]
            is_as_given = receipt["files"] == files
            order = re.match(r".*?\d+_(\d+)_", upload)
            facts = {
                "files": files,
                "submitted": parse_timestamp(read_note(folder, TIMESTAMP_NAME)),
                "late_flag": receipt["late_flag"],
            }
            attempt = {"key": f"0-{student}", "sender": sender, "contents": contents, "run": 1}
            attempt |= {"upload": upload, "migrated": True, "replaces": replaces, **facts}
            if is_as_given:
                attempt |= {"source": sender.kind, "notes": receipt["notes"]}
                attempt["order"] = order and int(order[1])
            else:
                attempt["source"] = IN_PLACE
                replaces += filter(None, [receipt["files"]])
            attempts.append(attempt)
            placements[student] = {"owner": sender, "attempt": attempt["key"], **facts}
        return {"attempts": attempts, "placements": placements}

    def _result(self, student: str) -> int | None:
        """A record that is damaged is left out, and that work is marked again."""
        with suppress(ValueError, KeyError):
            record = _read(self._folder / "records" / f"{student}.json")
            result = from_json(
                StoredResult, {**record, "checks": self._checks, "version": _VERSION}
            )
            weights = {
                each.id: each.points for each in (result.report.results if result.report else ())
            }
            if weights and any(
                weights.get(check) != worth for check, worth in self._own_weights.items()
            ):
                result.checks = "changed since"
            return self._db.add_result(result)
        return None

    def _weights_of_the_course(self) -> dict[str, float | None]:
        """What its own checks and settings make a check worth. None for one that is turned off.

        The old digest of the checks included the kit, so this is all that can be compared.
        """
        kits, rules = set(), self._settings.assignment(self._id)
        with suppress(CardclassError):  # An assignment of the course's own.
            kits = set(full_suite(self._id).by_id)
        with suppress(CardclassError):  # It is named when that assignment is next graded.
            suite = full_suite(self._id, self._course.root)
            own = [c for c in suite.checks if c.id not in kits or c.id in rules.points]
            return {c.id: c.points for c in own} | dict.fromkeys(c.id for c in suite.turned_off)
        return {}

    def _reviews(self, student: str, placement: Json, owner: Owner) -> list[Review]:
        """The flag was up while any doubt was open. Lateness that was taken on trust stays so."""
        entry, result = self._db.gradebook.entry(student), self._db.result(owner.result)
        if not (entry and result):
            return []
        old_place = f".cardclass/assignments/{self._id}/attempts/"
        doubts = [*(result.report.flags if result.report else ())]
        doubts += (each.replace(old_place, "attempts/") for each in placement.get("doubts", ()))
        now = datetime.now(UTC)
        reviews = [
            Review(each, result.files, resolved=None if entry.flagged else now) for each in doubts
        ]
        score, replaced = (
            result.report.score() if result.report else 0,
            placement.get("replaced_score"),
        )
        if entry.flagged and replaced and score < replaced:
            reviews.append(
                Review(
                    f"This work scores less than the work that it replaced ({replaced:g}), and "
                    "has no time to show that it is the later."
                )
            )
        seen = _read(self._folder / "seen" / f"{student}.json").get("files") == result.files
        is_seen = not entry.flagged and (seen or doubts or replaced)
        settled = [LATE_FLAG, NO_TIME, *([NO_POINTS] if is_seen and not score else [])]
        return [*reviews, *(Review(each, result.files, resolved=now) for each in settled)]

    def _imported(self) -> Iterator[tuple[str, str, str]]:
        for versions in _read(self._folder / "imported.json").get("sheets", {}).values():
            for key, cells in (pair for version in versions for pair in version.items()):
                yield from ((key, column, value) for column, value in cells.items())

    def _history(self) -> Iterator[MarkChange]:
        path, weights = self._folder / "history.jsonl", weights_digest(self._settings, self._id)
        for line in path.read_bytes().splitlines() if path.is_file() else ():
            with suppress(ValueError):  # A damaged line stays in the old file.
                change = from_json(MarkChange, json.loads(line))
                yield replace(change, grounds=replace(change.grounds, settings=weights))

    def _first_history(self) -> Iterator[MarkChange]:
        """954fcbb kept none, so it begins with what the gradebook holds."""
        gradebook, time = self._db.gradebook, datetime.now(UTC).isoformat(timespec="seconds")
        rate = self._settings.assignment(self._id).penalty_per_day
        for student, owner in self._db.owners.read().items():
            entry, result = gradebook.entry(student), self._db.result(owner.result)
            if entry and result and result.report:
                cells, most = entry.grades, round(sum(gradebook.points.values()), 6)
                days = (
                    math.ceil(round(100 * entry.penalty / (rate * most), 4)) if rate * most else 0
                )
                grounds = Grounds(
                    work=result.files,
                    automatic=result.report.score(),
                    max_score=most,
                    by_hand={cell: g.score or 0 for cell, g in cells.items() if g.is_by_hand},
                    days_late=days,
                    penalty_per_day=rate if days else 0,
                    settings=weights_digest(self._settings, self._id),
                )
                score = round(sum(each.score or 0 for each in cells.values()) - entry.penalty, 6)
                why, name = "the mark when this history began", gradebook.name_of(student)
                yield MarkChange(time, student, name, None, score, why, grounds, is_first=True)


def _over_what_it_replaced(attempt: Attempt, digests: list[str]) -> list[Attempt]:
    """The replaced files as attempts, and this one on top, so that an old download stays old."""
    if not digests:
        return []
    earlier = [
        Attempt(IN_PLACE, attempt.sender, key=f"0-{each}-{attempt.key}", files=each, contents=each)
        for each in digests
    ]
    return [*earlier, replace(attempt, source=IN_PLACE, key=f"{attempt.key}-again")]


def _read(path: Path) -> Json:
    """Empty if the file is absent or damaged."""
    try:
        data: Json = json.loads(path.read_bytes())
        if data["format"] > 1:
            raise CardclassError(f"{path} was written by a newer cardclass. Upgrade cardclass.")
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return {}
    return data


@contextmanager
def _reading(path: Path) -> Iterator[Json]:
    """Marking cannot make these files anew, so a damaged one must not pass for an empty one."""
    try:
        if not (data := _read(path)) and path.exists():
            raise ValueError(path)
        yield data
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise CardclassError(f"{path} is damaged. Restore it from a backup.") from error
