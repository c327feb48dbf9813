"""Moves the files of the releases 954fcbb and 3935dfe into cardclass.db, once.

Nothing else knows of those releases. Their files are kept, in .cardclass/before-upgrade/.
"""

import glob
import json
import math
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Any

from cardclass import catalog
from cardclass.errors import CardclassError
from cardclass.results import Report
from cardclass_grader.course import records
from cardclass_grader.course.context import AssignmentContext
from cardclass_grader.course.database import Database, from_json
from cardclass_grader.course.files import digests_of
from cardclass_grader.course.layout import SECRET_NAME, Course, handed_in, keep_files, read_note
from cardclass_grader.course.records import IN_PLACE, PLAIN, Attempt, Identity, MarkChange, Owner
from cardclass_grader.course.suites import Weights, weighted_suite

Json = dict[str, Any]


def is_needed(course: Course) -> bool:
    return (course.work_folder / "assignments").is_dir()


def migrate(course: Course, db: Database) -> None:
    old = course.work_folder
    for kept in old.glob("assignments/*/attempts/*"):
        if not course.attempt_folder(kept.name).exists():
            course.attempt_folder().mkdir(exist_ok=True)
            kept.rename(course.attempt_folder(kept.name))
    with db.transaction():
        with _reading(old / "students.json") as data:
            known = {
                each["filed_as"]: from_json(Identity, each) for each in data.get("students", ())
            }
        db.students.write(known | db.students.read())
        for folder in sorted(old.glob("assignments/*/")):
            # It has owners if a run was cut off before the files were moved away.
            own = db.of(folder.name)
            if course.folder("source", folder.name).is_dir() and not own.owners.names():
                _migrate_assignment(AssignmentContext.load(course, folder.name), own, folder)
    _move_away(old)


def _move_away(old: Path) -> None:
    (old / "before-upgrade").mkdir(exist_ok=True)
    backup = old / "before-upgrade" / f"{datetime.now(UTC):%Y-%m-%d-%H%M%S-%f}"
    (old / "assignments").rename(backup)
    with suppress(FileNotFoundError):
        (old / "students.json").rename(backup / "students.json")


def _migrate_assignment(context: AssignmentContext, db: Database, folder: Path) -> None:
    with _reading(folder / "ledger.json") as ledger:
        if ledger.get("heirs"):
            raise CardclassError(f"Finish the last run on {context.id} with the older cardclass.")
        ledger = ledger or _ledger_from_receipts(context, folder)
        released = _read(folder / "release.json").get("source", "")
        state = from_json(records.AssignmentState, {**ledger, "released": released})
        db.assignments.write({context.id: state})
        stored = {each["key"]: each for each in ledger["attempts"]}
        attempts = {key: from_json(Attempt, each) for key, each in stored.items()}
        on_top = []
        for student, placement in ledger["placements"].items():
            owner = from_json(Owner, {**placement, "identity": placement["owner"]})
            owner.is_placed = owner.is_saved = not placement.get("pending")
            for key in placement.get("withdrawn", ()):
                attempts[key].withdrawn = True
                owner.attempt = placement["attempt"] or key
            if attempt := attempts.get(owner.attempt):
                attempt.secret = read_note(context.folder("submitted", student), SECRET_NAME)
                # Its lateness stays as it was. 954fcbb took none from Moodle's worksheet.
                is_old_moodle = stored[attempt.key].get("migrated") and attempt.source == "moodle"
                if is_old_moodle or (attempt.source == IN_PLACE and not owner.submitted):
                    attempt.late_flag = bool(placement["late_flag"])
                on_top += _over_what_it_replaced(attempt, stored[attempt.key].get("replaces", []))
                _add_owner(context, db, folder, student, owner, placement)
    strays = _read(folder / "strays.json")
    strays = strays.get("downloads") or {"an earlier download": strays.get("files", [])}
    # Each run keeps its number, and becomes a download that can be undone.
    for run in range(1, max((max(a.run, a.copied_run) for a in attempts.values()), default=0) + 1):
        own = [attempt for attempt in attempts.values() if attempt.run == run]
        name = own[-1].download if own else ""
        db.downloads.append(records.Download(name, own, strays.pop(name, [])))
    db.downloads.append(records.Download("", on_top, [f for each in strays.values() for f in each]))
    db.history.append(list(_history(context, folder)) or list(_first_history(context, db)))


def _ledger_from_receipts(context: AssignmentContext, folder: Path) -> Json:
    """954fcbb kept a receipt for each folder of submitted/, and those that it replaced."""
    course, attempts, placements = context.course, [], {}
    for student in course.who_submitted(context.id):
        receipt = _read(folder / "receipts" / f"{student}.json")
        with tempfile.TemporaryDirectory(dir=course.work_folder) as scratch:
            files, contents = keep_files(
                course, context.folder("submitted", student), Path(scratch)
            )
        ids = dict(receipt.get("lms_ids", {}))
        upload, label = ids.pop("canvas_upload", ""), ids.pop(PLAIN, student)
        sender = Identity(ids or {PLAIN: label}, receipt.get("name", ""))
        replaces = [
            digests_of(handed_in(each))[1]
            for each in folder.glob(f"replaced/{glob.escape(student)}/*")
        ]
        facts = {"files": files, "late_flag": receipt.get("late_flag")}
        facts["submitted"] = context.time_handed_in(student)
        attempt = {"key": f"0-{student}", "source": IN_PLACE, "sender": sender, "run": 1, **facts}
        attempt |= {"contents": contents, "upload": upload, "migrated": True, "replaces": replaces}
        if receipt.get("files") == files:
            order = re.match(r".*?\d+_(\d+)_", upload)
            attempt |= {
                "source": sender.kind,
                "notes": receipt["notes"],
                "order": order and order[1],
            }
        elif receipt:
            replaces.append(receipt["files"])
        attempts.append(attempt)
        placements[student] = {"owner": sender, "attempt": attempt["key"], **facts}
    return {"attempts": attempts, "placements": placements}


def _add_owner(
    context: AssignmentContext,
    db: Database,
    folder: Path,
    student: str,
    owner: Owner,
    placement: Json,
) -> None:
    """With their result and reviews. Work whose record is damaged is marked again."""
    record, entry = _read(folder / "records" / f"{student}.json"), db.gradebook.entry(student)
    with suppress(ValueError):
        result = from_json(records.StoredResult, {**record, "checks": "", "version": "0.1.0"})
        result.points = {c: n for c, n in db.gradebook.points.items() if c in context.step_points}
        if not (result.report and _has_other_weights(result.report, context)):
            result.checks = context.checks
        owner.result = f"{result.files}-{result.checks}"
        db.results.write({owner.result: result})
        # The flag was up while any doubt was open. Lateness that was taken on trust stays so.
        flags, score = (result.report.flags, result.report.score()) if result.report else ([], 0)
        old_place = f".cardclass/assignments/{context.id}/"
        doubts = [*flags, *(each.replace(old_place, "") for each in placement.get("doubts", ()))]
        if score < (placement.get("replaced_score") or 0):
            doubts.append(records.SCORES_LESS.format(placement["replaced_score"]))
        is_flagged, now = entry and entry.flagged, datetime.now(UTC)
        is_seen = doubts or _read(folder / "seen" / f"{student}.json").get("files") == result.files
        settled = [records.LATE_FLAG, records.NO_TIME]
        if not is_flagged:
            settled += [*doubts, *([records.NO_POINTS] if is_seen and not score else [])]
        reviews = [records.Review(each, result.files, resolved=now) for each in settled]
        reviews += [records.Review(each, result.files) for each in doubts if is_flagged]
        db.reviews.write({student: reviews})
    db.owners.write({student: owner})


def _has_other_weights(report: Report, context: AssignmentContext) -> bool:
    """Whether the course's own weights have changed. The old digest held the kit's as well."""
    kits = _kits_checks(context.id)
    own = [c for c in context.suite.checks if c.id not in kits or c.id in context.rules.points]
    then = {result.id: result.points for result in report.results}
    is_off_now = any(check.id in then for check in context.suite.turned_off)
    return is_off_now or any(then.get(check.id) != check.points for check in own)


@cache
def _kits_checks(assignment_id: str) -> set[str]:
    is_the_kits = assignment_id in catalog.LESSONS
    return set(weighted_suite(assignment_id, None, Weights()).by_id if is_the_kits else ())


def _history(context: AssignmentContext, folder: Path) -> Iterator[MarkChange]:
    path = folder / "history.jsonl"
    for line in path.read_bytes().splitlines() if path.is_file() else ():
        with suppress(ValueError):  # A damaged line stays in the old file.
            change = from_json(MarkChange, json.loads(line))
            yield replace(change, grounds=replace(change.grounds, settings=context.weights))


def _first_history(context: AssignmentContext, db: Database) -> Iterator[MarkChange]:
    """954fcbb kept none, so it begins with what the gradebook holds."""
    time, rate = datetime.now(UTC).isoformat(timespec="seconds"), context.rules.penalty_per_day
    most = round(sum(db.gradebook.points.values()), 6)
    for student, owner in db.owners.read().items():
        entry, result = db.gradebook.entry(student), db.result(owner.result)
        if entry and result and result.report:
            days = math.ceil(round(100 * entry.penalty / (rate * most), 4)) if rate * most else 0
            marks = result.files, "", result.report.score(), most, entry.by_hand
            grounds = records.Grounds(*marks, days, rate if days else 0, settings=context.weights)
            score = round(sum(g.score or 0 for g in entry.grades.values()) - entry.penalty, 6)
            why, name = "the mark when this history began", db.gradebook.name_of(student)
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
