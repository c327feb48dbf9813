"""The marking sheet as an Excel workbook, in which text stays text."""

import io
import math
from collections.abc import Mapping, Sequence
from typing import Any

from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.worksheet.datavalidation import DataValidation

#: A row's values, by heading.
Values = Mapping[str, str | float | None]

#: What a marker types to remove a mark or a comment.
CLEAR = "clear"

_WIDTHS = {
    **{"student": 10, "name": 16, "part": 20, "what to judge": 62, "checks gave": 13},
    **{"out of": 7, "mark": 7, "comment": 34, "seen": 7, "key": 8},
}
_TO_FILL = ("mark", "comment", "seen")
#: Excel's limits on a cell's text and on a row's height, with room to spare.
_LONGEST, _TALLEST = 30_000, 400


def workbook(pages: Mapping[str, Sequence[Values]], guide: Sequence[str]) -> bytes:
    """`pages` has the rows of each page, by its title."""
    book = Workbook()
    book.remove(book.active)
    for title, rows in pages.items():
        _fill(book.create_sheet(title), rows)
    page = book.create_sheet("How to mark", 1)
    page.column_dimensions["A"].width = 110
    for number, text in enumerate(guide, start=1):
        _put(page, number, 1, text)
        page.row_dimensions[number].height = _height(text, 110) + 10
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


def _fill(page: Any, rows: Sequence[Values]) -> None:
    """Of the columns to fill in, only those that a row has a value or None for are tinted."""
    page.freeze_panes = "C2"
    for column, (heading, width) in enumerate(_WIDTHS.items(), start=1):
        cell = _put(page, 1, column, heading)
        cell.font = Font(bold=True)
        page.column_dimensions[cell.column_letter].width = width
    letters = {cell.value: cell.column_letter for cell in page[1]}
    for number, values in enumerate(rows, start=2):
        for column, heading in enumerate(_WIDTHS, start=1):
            cell = _put(page, number, column, values.get(heading))
            if heading in _TO_FILL and heading in values:
                cell.fill = PatternFill("solid", fgColor="FFF8DC")
        page[f"{letters['comment']}{number}"].number_format = "@"  # "- too short" is no formula.
        page[f"{letters['key']}{number}"].alignment = Alignment(horizontal="fill")
        page.row_dimensions[number].height = max(
            _height(str(values.get(heading) or ""), _WIDTHS[heading])
            for heading in ("name", "part", "what to judge", "comment")
        )
    mark, most = f"{letters['mark']}2", f"${letters['out of']}2"
    allowed = f'IF(ISNUMBER({mark}),AND({mark}>=0,{mark}<={most}),{mark}="{CLEAR}")'
    in_range = DataValidation(type="custom", formula1=allowed, showErrorMessage=True)
    in_range.error = f"Give a number from 0 to the row's maximum, or {CLEAR} to remove the mark."
    in_range.add(f"{mark}:{letters['mark']}{len(rows) + 2}")
    page.add_data_validation(in_range)
    page.auto_filter.ref = page.dimensions


def _put(page: Any, row: int, column: int, value: str | float | None) -> Any:
    cell = page.cell(row, column)
    cell.alignment = Alignment(wrap_text=True, vertical="top")
    if isinstance(value, str) and value:
        text = ILLEGAL_CHARACTERS_RE.sub("", value).encode(errors="replace").decode()
        cell.value = text[:_LONGEST] + (" … (cut short)" if text[_LONGEST:] else "")
        # Never a formula: not now, nor after somebody has pressed Enter in the cell.
        cell.data_type, cell.quotePrefix = "s", True
    elif value != "":
        cell.value = value
    return cell


def _height(text: str, width: int) -> float:
    lines = sum(math.ceil(len(line) * 1.1 / width) or 1 for line in text.split("\n"))
    return min(_TALLEST, 15 * lines + 3)
