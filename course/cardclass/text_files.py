"""Reads text as people's editors and spreadsheets save it, and writes it to any stream."""

import codecs
import io
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from cardclass.errors import CardclassError

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",  # Before UTF-16, whose mark it begins with.
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_IN_ASCII = {"✓": "+", "✗": "x", "○": "o", "–": "-", "…": "...", "«": "<", "»": ">"}
_IN_ASCII |= {"“": '"', "”": '"', "‘": "'", "’": "'"}


@dataclass(frozen=True)
class Encoding:
    name: str
    byte_order_mark: bytes = b""

    def decode(self, data: bytes, errors: str = "replace") -> str:
        return data.removeprefix(self.byte_order_mark).decode(self.name, errors)

    def encode(self, text: str) -> bytes:
        return self.byte_order_mark + text.encode(self.name, errors="replace")


def encoding_of(data: bytes, *, final: bool = True) -> Encoding:
    """Unless it is `final`, `data` may end in the middle of a character."""
    mark = next((mark for mark in _MARKS if data.startswith(mark)), b"")
    if mark not in (b"", codecs.BOM_UTF8):
        return Encoding(_MARKS[mark], mark)
    # UTF-16 without a mark has a zero beside each Latin letter, and always on the same side.
    even, odd = data[:4096:2].count(0), data[1:4096:2].count(0)
    if abs(even - odd) > len(data[:4096]) // 4:
        return Encoding("utf-16-le" if odd > even else "utf-16-be")
    for name in ("utf-8", "cp1252"):
        with suppress(UnicodeDecodeError):
            codecs.getincrementaldecoder(name)().decode(data.removeprefix(mark), final)
            return Encoding(name, mark)
    # Latin-1 takes any bytes and gives them back, so a sheet in another code page survives.
    return Encoding("latin-1", mark)


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise CardclassError(f"Cannot read {path}: {error.strerror}. Check its path.") from None


def read_text(path: Path) -> str:
    data = read_bytes(path)
    return encoding_of(data).decode(data)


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
