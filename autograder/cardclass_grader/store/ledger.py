"""Every attempt at an assignment, and which of them each student's folder holds."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from cardclass.errors import CardclassError
from cardclass_grader.model.attempts import Attempt
from cardclass_grader.model.students import Enrolment, Identity
from cardclass_grader.store.layout import Course
from cardclass_grader.store.storage import FORMAT, read_json, write_whole


@dataclass
class Placement:
    """What is in a student's folder in submitted/."""

    owner: Identity
    #: The attempt's key. Empty if the instructor has deleted the folder.
    attempt: str = ""
    #: The digest of the files, and the time in timestamp.txt. Any other was put there by hand.
    files: str = ""
    submitted: datetime | None = None
    late_flag: bool | None = None
    notes: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    #: What the checks gave the work that this replaced, if nothing shows this to be the later.
    replaced_score: float | None = None
    #: A digest of the doubts for which Formgrader's flag was raised.
    flagged_for: str = ""
    #: The keys of the attempts that the instructor withdrew, by deleting the folder.
    withdrawn: list[str] = field(default_factory=list)
    #: True until the files are in the folder.
    pending: bool = False


@dataclass
class Ledger:
    folder: Path
    #: By key, in the order in which they were taken in.
    attempts: dict[str, Attempt] = field(default_factory=dict)
    placements: dict[str, Placement] = field(default_factory=dict)
    #: Who has the work of each student whose folder is still to be taken away.
    heirs: dict[str, str] = field(default_factory=dict)
    #: The rows of the sheet that was last exported, and a digest of the roster's rows then.
    sheet: list[Enrolment] = field(default_factory=list)
    roster_then: str = ""

    @classmethod
    def load(cls, folder: Path) -> "Ledger":
        with _reading(folder / "ledger.json") as data:
            attempts = (Attempt(**_revived(each, "sender")) for each in data.get("attempts", ()))
            return cls(
                folder,
                {attempt.key: attempt for attempt in attempts},
                {
                    student: Placement(**_revived(each, "owner"))
                    for student, each in data.get("placements", {}).items()
                },
                dict(data.get("heirs", {})),
                [Enrolment(**row) for row in data.get("sheet", ())],
                data.get("roster_then", ""),
            )

    def save(self) -> None:
        data = {**vars(self), "attempts": list(self.attempts.values())}
        del data["folder"]
        _write(self.folder / "ledger.json", data)

    def files_of(self, attempt: Attempt) -> Path:
        return self.folder / "attempts" / attempt.files

    def next_run(self) -> int:
        runs = (max(each.run, each.copied_run) for each in self.attempts.values())
        return max(runs, default=0) + 1


def known_students(course: Course) -> dict[str, Identity]:
    """Who each student of the course is, so that they have one id in all its assignments."""
    with _reading(course.store / "students.json") as data:
        return {each["filed_as"]: Identity(**each) for each in data.get("students", ())}


def save_known_students(course: Course, students: dict[str, Identity]) -> None:
    _write(course.store / "students.json", {"students": list(students.values())})


@contextmanager
def _reading(path: Path) -> Iterator[dict[str, Any]]:
    """Marking cannot make these files anew, so a damaged one must not pass for an empty one."""
    damaged = CardclassError(
        f"{path} is damaged. Restore it from a backup, or delete it and grade the downloads again."
    )
    data = read_json(path)
    if not data and path.exists():
        raise damaged
    try:
        yield data
    except (AttributeError, KeyError, TypeError, ValueError):
        raise damaged from None


def _revived(data: dict[str, Any], identity: str) -> dict[str, Any]:
    submitted = data["submitted"] and datetime.fromisoformat(data["submitted"])
    return {**data, identity: Identity(**data[identity]), "submitted": submitted}


def _write(path: Path, data: dict[str, Any]) -> None:
    def plain(value: object) -> object:
        return value.isoformat() if isinstance(value, datetime) else vars(value)

    text = json.dumps({"format": FORMAT, **data}, default=plain).encode()
    if not path.is_file() or path.read_bytes() != text:
        write_whole(path, text)
