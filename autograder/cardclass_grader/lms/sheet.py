"""A CSV file whose cells can be changed while every other byte stays as it was.

The csv module cannot do this: it forgets which cells were quoted and how each line ended.
An Excel workbook is read as if it had been saved as CSV.
"""

import io
import re
import warnings
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cardclass.errors import CardclassError
from cardclass.text_files import decode, read_bytes
from cardclass_grader.course.names import squashed

NUMBER = r"\d(?:[\d.,\s]*\d)?"
_SEPARATORS = ",;\t|"


@dataclass
class Row:
    #: Each cell as it stands in the file, with its quotes.
    raw: list[str]
    ending: str
    number: int

    def __getitem__(self, column: int | None) -> str:
        """The text of a cell. A row may stop short, and a sheet may lack a column."""
        return self.verbatim(column).lstrip()

    def verbatim(self, column: int | None) -> str:
        """The text of a cell with its leading spaces, which may be a comment's indent."""
        if column is None or column >= len(self.raw):
            return ""
        text = self.raw[column]
        # Spreadsheets write ="007" to keep the zeros.
        if quoted := re.fullmatch(r'=?"(.*)"', text.strip(), re.DOTALL):
            text = quoted[1].replace('""', '"')
        return text.rstrip()

    @property
    def cells(self) -> list[str]:
        return [self[column] for column in range(len(self.raw))]

    def find(self, spellings: str) -> int | None:
        """The column headed by one of these words, whatever its case, accents and punctuation."""
        keys = [squashed(cell) for cell in self.cells]
        return next((keys.index(each) for each in spellings.split() if each in keys), None)


@dataclass
class Sheet:
    path: Path
    rows: list[Row]
    separator: str
    encoding: str

    def put(self, row: Row, column: int, text: str) -> None:
        row.raw.extend([""] * (column + 1 - len(row.raw)))
        was_quoted = row.raw[column].startswith('"')
        if was_quoted or any(special in text for special in f'"\r\n{self.separator}'):
            text = '"' + text.replace('"', '""') + '"'
        row.raw[column] = text

    def to_bytes(self, rows: Iterable[Row], without: Container[int] = ()) -> bytes:
        """The file with only these rows, and `without` some columns."""
        lines = ["\ufeff" if self.encoding == "utf_16_be" else ""]  # Other codecs add their own.
        for row in rows:
            cells = (cell for column, cell in enumerate(row.raw) if column not in without)
            lines.append(self.separator.join(cells) + row.ending)
        return "".join(lines).encode(self.encoding, errors="replace")


def readings(path: Path) -> Iterator[Sheet]:
    """The file as read with each separator. Its headings show which reading is right."""
    data = read_bytes(path)
    if data.startswith(b"PK\x03\x04"):
        yield from _worksheets(path, data)
        return
    text, encoding = _decode_reversibly(path, data)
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


def _worksheets(path: Path, data: bytes) -> Iterator[Sheet]:
    import openpyxl

    try:
        with warnings.catch_warnings(action="ignore"):
            workbook = openpyxl.load_workbook(io.BytesIO(data), data_only=True)
    except Exception as error:  # The library lets every error of its zip and XML readers through.
        raise CardclassError(
            f"{path} is not an Excel workbook, or is damaged. Save it as CSV or as .xlsx."
        ) from error
    for page in (each for each in workbook.worksheets if each.sheet_state == "visible"):
        # `iter_rows` would make every cell up to the farthest that has a space or a format.
        texts = {place: text for place, cell in page._cells.items() if (text := _text_of(cell))}
        height = max((number for number, _ in texts), default=0)
        width = max((column for _, column in texts), default=0)
        rows = [Row([], "\r\n", number) for number in range(1, height + 1)]
        sheet = Sheet(path, rows, ",", "utf_8_sig")
        for (number, column), text in texts.items():
            row = rows[number - 1]
            row.raw = row.raw or [""] * width
            sheet.put(row, column - 1, text)
        yield sheet


def _text_of(cell: Any) -> str:
    """What was typed in a workbook's cell, or nothing if that is only spaces."""
    from openpyxl.utils.escape import unescape

    if type(cell.value) in (int, float) and "%" in cell.number_format:
        # 80% is stored as 0.8, unless the format only quotes the sign, as 0"%" does.
        is_fraction = "%" in re.sub(r'"[^"]*"|\\.', "", cell.number_format)
        return f"{cell.value * (100 if is_fraction else 1):.12g}%"
    text = unescape("" if cell.value is None else str(cell.value))
    # An emoji may be escaped as its two halves.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return re.sub(r"\r\n?", "\n", text) if text.strip() else ""


def _decode_reversibly(path: Path, data: bytes) -> tuple[str, str]:
    """The file's text, and the encoding that turns it into the same bytes again."""
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise CardclassError(
            f"{path} is an old or a protected workbook. Save it as CSV or as .xlsx."
        )
    text, encoding, has_mark = decode(data, path)
    # A sheet that claims to be Unicode and is not would be uploaded with its names garbled.
    if encoding == "cp1252" and data.startswith((BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE)):
        raise CardclassError(f"{path} is damaged or cut off. Save or download it again.")
    if data.startswith(BOM_UTF16_BE):
        return text, "utf_16_be"
    return text, "utf_8_sig" if has_mark and encoding == "utf_8" else encoding
