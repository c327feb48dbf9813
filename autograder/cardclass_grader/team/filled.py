"""The rows of a marking sheet that has come back."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from cardclass.errors import CardclassError
from cardclass_grader.lms.headings import column_named
from cardclass_grader.lms.sheet import readings
from cardclass_grader.store.digests import digest
from cardclass_grader.team.items import Key


@dataclass(frozen=True)
class FilledRow:
    #: The file and the row's number.
    place: str
    #: The same each time that this row is read from this file, and not for a copy of the file.
    origin: str
    key: Key | None
    #: None if the sheet has lost the column.
    mark: str | None
    comment: str | None
    seen: str | None


def filled_rows(path: Path) -> Iterator[FilledRow]:
    file = str(path.resolve())
    for sheet in readings(path):
        for headings in sheet.rows:
            key, *columns = (
                column_named(headings, name) for name in ("key", "mark", "comment", "seen")
            )
            if key is not None and any(column is not None for column in columns):
                for row in sheet.rows[headings.number :]:
                    if row.cells != headings.cells:
                        place, origin = f"{path.name}, row {row.number}", digest([file, row[key]])
                        typed = (None if at is None else row[at] for at in columns)
                        yield FilledRow(place, origin, Key.read(row[key]), *typed)
                return
    raise CardclassError(
        f"{path} has no columns key and mark, so it is not a sheet from `export --to marking`."
    )
