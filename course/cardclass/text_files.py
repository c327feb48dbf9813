"""Reads text as people's editors and spreadsheets save it, and writes it to any stream."""

import codecs
import io
import math
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from cardclass.errors import CardclassError, Unreadable

#: Bytes that are valid in several are read as the first.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_IN_ASCII = {"✓": "+", "✗": "x", "○": "o", "–": "-", "…": "...", "«": "<", "»": ">"}
_IN_ASCII |= {"“": '"', "”": '"', "‘": "'", "’": "'"}


class Text(NamedTuple):
    content: str
    encoding: str
    has_mark: bool


def decode(data: bytes, name: object = "The file") -> Text:
    # Not at the top, since most commands read no file of a user's.
    from charset_normalizer import from_bytes

    # No limit on how odd the text may look, or a name such as Nguyễn can make UTF-8 lose.
    matches = from_bytes(data, 1, 1, math.inf, _ENCODINGS, preemptive_behaviour=False)
    match = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if match is None:
        raise Unreadable(f"{name} is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
    return Text(str(match), match.encoding, match.bom)


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        # Windows lets nobody else read a file that Excel has open.
        is_held = isinstance(error, PermissionError) and path.suffix.lower() in (".csv", ".xlsx")
        advice = "If it is open in Excel, close it." if is_held else "Check its path."
        raise CardclassError(f"Cannot read {path}: {error.strerror}. {advice}") from None


def read_text(path: Path) -> str:
    return decode(read_bytes(path), path).content


def forgive_encoding(stream: object) -> None:
    """Have a stream that lacks a character, as a pipe on Windows lacks a tick, write another."""
    if isinstance(stream, io.TextIOWrapper) and stream.errors in ("strict", "surrogateescape"):
        codecs.register_error("cardclass", _nearest)
        stream.reconfigure(errors="cardclass")


def _nearest(error: UnicodeError) -> tuple[str | bytes, int]:
    assert isinstance(error, UnicodeEncodeError)
    with suppress(UnicodeError):  # the bytes of a file's name
        return codecs.lookup_error("surrogateescape")(error)
    return _IN_ASCII.get(error.object[error.start], "?"), error.start + 1
