"""The rows of a marking sheet that has come back."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from cardclass.errors import CardclassError
from cardclass_grader.lms.headings import column_named
from cardclass_grader.lms.sheet import readings
from cardclass_grader.team.items import Key


@dataclass(frozen=True)
class FilledRow:
    file: Path
    number: int
    key: Key | None
    #: None if the sheet has lost the column.
    mark: str | None
    comment: str | None
    seen: str | None

    @property
    def place(self) -> str:
        return f"{self.file.name}, row {self.number}"


def filled_rows(path: Path) -> Iterator[FilledRow]:
    for sheet in readings(path):
        for headings in sheet.rows:
            key, *columns = (
                column_named(headings, name) for name in ("key", "mark", "comment", "seen")
            )
            if key is not None and any(column is not None for column in columns):
                for row in sheet.rows[headings.number :]:
                    if row.cells != headings.cells:
                        typed = (None if at is None else row[at] for at in columns)
                        yield FilledRow(path, row.number, Key.read(row[key]), *typed)
                return
    raise CardclassError(
        f"{path} has no columns key and mark, so it is not a sheet from `export --to marking`."
    )
