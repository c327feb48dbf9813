"""A CSV file whose cells can be changed while every other byte stays as it was.

The csv module cannot do this: it forgets which cells were quoted and how each line ended.
"""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from cardclass.errors import CardclassError
from cardclass.text_files import Encoding, encoding_of, read_bytes

_SEPARATORS = ",;\t|"


@dataclass
class Row:
    #: Each cell as it stands in the file, with its quotes.
    raw: list[str]
    ending: str
    number: int

    def __getitem__(self, column: int | None) -> str:
        """The text of a cell. A row may stop short, and a sheet may lack a column."""
        if column is None or column >= len(self.raw):
            return ""
        text = self.raw[column].strip()
        # Spreadsheets write ="007" to keep the zeros.
        if quoted := re.fullmatch(r'=?"(.*)"', text, re.DOTALL):
            text = quoted[1].replace('""', '"').strip()
        return text

    @property
    def cells(self) -> list[str]:
        return [self[column] for column in range(len(self.raw))]


@dataclass
class Sheet:
    path: Path
    rows: list[Row]
    separator: str
    encoding: Encoding

    def put(self, row: Row, column: int, text: str) -> None:
        row.raw.extend([""] * (column + 1 - len(row.raw)))
        was_quoted = row.raw[column].startswith('"')
        if was_quoted or any(special in text for special in f'"\r\n{self.separator}'):
            text = '"' + text.replace('"', '""') + '"'
        row.raw[column] = text

    def to_bytes(self) -> bytes:
        lines = (self.separator.join(row.raw) + row.ending for row in self.rows)
        return self.encoding.encode("".join(lines))


def readings(path: Path) -> Iterator[Sheet]:
    """The file as read with each separator. Its headings show which reading is right."""
    text, encoding = _read_reversibly(path)
    for separator in _SEPARATORS:
        yield Sheet(path, list(_rows(text, separator)), separator, encoding)


def _rows(text: str, separator: str) -> Iterator[Row]:
    between = re.escape(separator)
    cell = re.compile(rf'( *"(?:[^"]|"")*+" *|[^{between}\r\n]*)({between}|\r\n|\r|\n|\Z)')
    raw, number = [], 1
    for found in cell.finditer(text):
        raw.append(found[1])
        if found[2] != separator:
            yield Row(raw, found[2], number)
            raw, number = [], number + 1
        if not found[2]:
            return


def _read_reversibly(path: Path) -> tuple[str, Encoding]:
    """The file's text, and the encoding that turns it into the same bytes again."""
    data = read_bytes(path)
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise CardclassError(
            f"{path} is a workbook or a zip, not text. Save it as CSV, or download it as CSV."
        )
    encoding = encoding_of(data)
    # A sheet that claims to be UTF-8 and is not would be uploaded with its names garbled.
    claimed = Encoding("utf-8", encoding.byte_order_mark) if data.startswith(BOM_UTF8) else encoding
    try:
        return claimed.decode(data, "strict"), claimed
    except UnicodeDecodeError:
        raise CardclassError(f"{path} is damaged or cut off. Save or download it again.") from None
