"""Every mark that each student has had in an assignment. Lines are only ever added."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from cardclass.errors import CardclassError
from cardclass_grader.model.changes import Grounds, MarkChange, reasons
from cardclass_grader.model.standing import Standing
from cardclass_grader.store.storage import FORMAT, write_whole


class History:
    def __init__(self, folder: Path) -> None:
        self._path = folder / "history.jsonl"
        self._text = self._path.read_bytes() if self._path.is_file() else b""
        self.changes = list(self._read())

    def changes_in(self, standings: Sequence[Standing], why_first: str = "") -> list[MarkChange]:
        """How the class differs from what the history last says of it."""
        last = {change.student: change for change in self.changes}
        now = {each.student: (each.name, each.score, each.grounds) for each in standings}
        gone = {key: (each.name, None, Grounds()) for key, each in last.items() if key not in now}
        time, changes = datetime.now(UTC).isoformat(timespec="seconds"), []
        for student, (name, score, grounds) in (now | gone).items():
            then = last.get(student)
            before, rested_on = (then.after, then.grounds) if then else (None, Grounds())
            if (score, grounds) != (before, rested_on):
                why = why_first or "; ".join(reasons(rested_on, grounds)) or "marked again"
                changes.append(
                    MarkChange(time, student, name, before, score, why, grounds, not last)
                )
        return changes

    def add(self, changes: Sequence[MarkChange]) -> None:
        if changes:
            lines = (json.dumps({"format": FORMAT, **vars(c)}, default=vars) for c in changes)
            self._text = b"\n".join([*self._text.splitlines(), *map(str.encode, lines), b""])
            write_whole(self._path, self._text)
            self.changes += changes

    def _read(self) -> Iterator[MarkChange]:
        for line in self._text.splitlines():
            # A damaged line stays in the file, for a person to read.
            with suppress(AttributeError, KeyError, TypeError, ValueError):
                data = json.loads(line)
                if data.pop("format") > FORMAT:
                    raise CardclassError(
                        f"{self._path} was written by a newer cardclass. Upgrade cardclass."
                    )
                yield MarkChange(**{**data, "grounds": Grounds(**data["grounds"])})
