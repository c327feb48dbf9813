"""Reads the cells of a file, whatever editor saved it, or says what the file is instead."""

import json
import re
from pathlib import Path
from typing import Any

from cardclass.errors import Unreadable
from cardclass.limits import Limits
from cardclass.runtime.own_files import add_own_files
from cardclass.runtime.source import definitions
from cardclass.runtime.submission import Cell, Submission
from cardclass.text_files import decode

_SIGNATURES = {
    b"%PDF": "a PDF",
    b"PK\x03\x04": "a zip file or an Office document",
    b"\xd0\xcf\x11\xe0": "an Office document",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"{\\rtf": "a rich text document",
}
_NEXT_STEP = "Hand in the notebook itself, the .ipynb file."
_LARGE_OUTPUT_MB = 5
_LONGEST_RESULT = 20
_WRITES_A_MODULE = re.compile(r"""\s*%%(?:write)?file +(?:-a +)?["']?(?:\./)?([\w/]+)\.py\b""")


def read_submission(path: Path, limits: Limits | None = None) -> Submission:
    """The notebook or script at `path`, with the student's own files that it imports."""
    file_mb = (limits or Limits()).file_mb
    bytes_left = file_mb * 1_000_000

    def read(file: Path) -> bytes:
        nonlocal bytes_left
        what = "The file" if file == path else f"The work with its {file.name}"
        try:
            bytes_left -= file.stat().st_size
            if bytes_left < 0:
                raise Unreadable(
                    f"{what} is larger than the limit of {file_mb} MB. Clear the outputs and save."
                )
            if not file.is_file():
                raise Unreadable(f"This is a folder or a device, not a file. {_NEXT_STEP}")
            return file.read_bytes()
        except OSError as error:
            raise Unreadable(f"{what} cannot be opened: {error.strerror}.") from None

    def read_code(file: Path) -> str:
        return _clean(decode(read(file), file.name).content)

    submission = parse_submission(read(path), path.name)
    submission.home = path.absolute().parent
    submission.folder = submission.home.name
    add_own_files(submission, path, read_code)
    return submission


def parse_submission(data: bytes, filename: str) -> Submission:
    """What the file holds decides how it is read; its name counts only where that is unclear."""
    for signature, kind in _SIGNATURES.items():
        if data.lstrip()[:8].startswith(signature):
            raise Unreadable(f"The file is {kind}, not a notebook. {_NEXT_STEP}")
    text, encoding, has_mark = decode(data)
    start = text.lstrip(" \t\r\n\0")[:1000]
    if not start:
        raise Unreadable("The file is empty. Save the notebook, and hand it in again.")
    if re.match(r"<(!doctype|html|head|body|meta|div|p\b|!--|\?xml)", start, re.IGNORECASE):
        raise Unreadable(f"The file is an HTML page, not a notebook. {_NEXT_STEP}")
    if start.startswith("{"):
        submission = _notebook(text)
    elif "\0" not in text and (filename.lower().endswith(".py") or _looks_like_python(text)):
        submission = Submission([Cell("code", _clean(text), 1)], is_notebook=False)
        submission.notes.append("This is a Python file, not a notebook. Its code was marked.")
    else:
        raise Unreadable(f"The file is not a notebook, nor Python code. {_NEXT_STEP}")
    submission.name = _clean(filename)
    if encoding == "utf_16":
        submission.notes.append("The file is UTF-16 text, and was read as such.")
    elif encoding == "cp1252":
        submission.notes.append("The file is not UTF-8, and was read as Windows-1252 text.")
    elif has_mark:
        submission.notes.append("The file starts with a byte-order mark, which was ignored.")
    return submission


def _notebook(text: str) -> Submission:
    try:
        notebook = json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        cut = error.msg.startswith("Unterminated") or error.pos >= len(text.rstrip(" \r\n\0")) - 5
        fault = "is cut off" if cut else f"is damaged at line {error.lineno}"
        raise Unreadable(f"The notebook {fault}. Save it again, and hand that in.") from None
    except (RecursionError, ValueError):
        notebook = {}
    found = notebook.get("cells", _cells_of_format_3(notebook))
    if not isinstance(found, list):
        raise Unreadable(f"The file is JSON, but not a notebook: it has no cells. {_NEXT_STEP}")
    cells = [_cell(cell, number) for number, cell in enumerate(found, start=1)]
    submission = Submission(cells, kernel=_text_at(notebook, "metadata", "kernelspec", "name"))
    version = _text_at(notebook, "metadata", "language_info", "version") or ""
    if numbers := re.match(r"(\d{1,2})\.(\d{1,3})", version):
        submission.python = int(numbers[1]), int(numbers[2])
    for cell in cells:
        if cell.kind == "code" and (written := _WRITES_A_MODULE.match(cell.source)):
            cell.module = written[1].replace("/", ".").removesuffix(".__init__")
        if cell.kind != "code" and (cell.grade_id or "").startswith("answer-"):
            cell.kind = "code"
            submission.notes.append(
                f"Cell {cell.number} was turned into text, and was run as code."
            )
    spare_mb = (len(text) - sum(len(cell.source) for cell in cells)) // 1_000_000
    if spare_mb >= _LARGE_OUTPUT_MB:
        submission.notes.append(
            f"The notebook holds {spare_mb} MB of saved output, which was ignored."
        )
    return submission


def _cells_of_format_3(notebook: dict[str, Any]) -> list[Any] | None:
    sheets = notebook.get("worksheets")
    if not isinstance(sheets, list):
        return None
    found = (sheet.get("cells") for sheet in sheets if isinstance(sheet, dict))
    return [cell for cells in found if isinstance(cells, list) for cell in cells]


def _cell(cell: Any, number: int) -> Cell:
    if not isinstance(cell, dict):
        return Cell("raw", "", number)
    # Format 3 calls a code cell's source its input.
    source, kind = cell.get("source", cell.get("input")), cell.get("cell_type")
    if isinstance(source, list):
        source = "".join(line for line in source if isinstance(line, str))
    return Cell(
        kind if kind in ("code", "markdown") else "raw",
        _clean(source) if isinstance(source, str) else "",
        number,
        _text_at(cell, "metadata", "nbgrader", "grade_id"),
        _text_at(cell, "id"),
        saved_result=_saved_result(cell.get("outputs")),
    )


def _saved_result(outputs: Any) -> str:
    match outputs:
        case [*_, {"data": {"text/plain": [str(text)] | str(text)}}]:
            return text[:_LONGEST_RESULT]
    return ""


def _text_at(value: Any, *keys: str) -> str | None:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return _clean(value) if isinstance(value, str) else None


def _clean(text: str) -> str:
    """With Unix line endings, and without what neither Python nor UTF-8 can hold."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "").lstrip("\ufeff")
    return text if text.isascii() else text.encode("utf-8", errors="replace").decode("utf-8")


def _looks_like_python(text: str) -> bool:
    """Prose may have a line that starts with "class" too, but no indented block under it."""
    return any(body.strip() for _, body in definitions(_clean(text)))
