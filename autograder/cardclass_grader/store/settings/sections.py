"""TOML as people type it, with errors that name the setting."""

import difflib
import json
import re
import tomllib
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from cardclass.errors import CardclassError
from cardclass.text_files import read_text

T = TypeVar("T")

_SIMPLE_LINE = re.compile(r"\s*(?P<key>[^=#\[\s][^=#]*?)\s*=\s*(?P<value>[^#\s][^#]*?)\s*(#.*)?")
_STRAIGHT_QUOTES = str.maketrans("“”„‘’\N{NO-BREAK SPACE}", '"""\'\' ')


@dataclass(frozen=True)
class Section:
    """One table of a settings file."""

    path: Path
    values: Mapping[str, Any]
    #: Such as "assignments.playlist.", to put before a key in a message.
    prefix: str = ""

    def with_keys(self, known: Collection[str]) -> "Section":
        """The table with each key spelt as in `known`. Any other key is refused."""
        spellings = {_bare(key): key for key in known}
        values = {}
        for key, value in self.values.items():
            if _bare(key) not in spellings:
                close = difflib.get_close_matches(key.lower(), list(known), n=1)
                advice = f"Did you mean {close[0]}?" if close else f"Use: {', '.join(known)}."
                raise self._error(key, f"is not known here. {advice}")
            if spellings[_bare(key)] in values:
                raise self._error(key, "is set twice. Remove one.")
            values[spellings[_bare(key)]] = value
        return Section(self.path, values, self.prefix)

    def section(self, key: str) -> "Section":
        values = self.values.get(key, {})
        if not isinstance(values, dict):
            raise self._error(key, f"must be a table. Head its lines with [{self.prefix}{key}].")
        return Section(self.path, values, f"{self.prefix}{key}.")

    def get(self, key: str, read: Callable[[Any], T], default: T) -> T:
        return self._read(key, self.values[key], read) if key in self.values else default

    def each(self, read: Callable[[Any], T]) -> dict[str, T]:
        return {key: self._read(key, value, read) for key, value in _flattened(self.values)}

    def _read(self, key: str, value: object, read: Callable[[Any], T]) -> T:
        try:
            return read(value)
        except ValueError as error:
            raise self._error(key, f"= {value} {error}") from None

    def _error(self, key: str, problem: str) -> CardclassError:
        return CardclassError(f"{self.path}: {self.prefix}{key} {problem}")


def read_section(path: Path) -> Section:
    text = read_text(path)
    lines = [_with_quotes(line) for line in text.translate(_STRAIGHT_QUOTES).splitlines()]
    try:
        return Section(path, tomllib.loads("\n".join(lines) + "\n"))
    except tomllib.TOMLDecodeError as error:
        raise CardclassError(
            f'{path} is not valid TOML: {error}. A line is a [heading] or name = "value".'
        ) from None


def _with_quotes(line: str) -> str:
    """Put in the quotes that TOML wants around `1 March 2027`, `10%` or `al@example.edu`."""
    parts = _SIMPLE_LINE.fullmatch(line)
    if not parts or parts["value"].startswith(("[", "{")) or parts["value"].count('"') == 1:
        return line
    key, value = parts["key"], parts["value"]
    if not _is_toml(f"{key} = 0"):
        key = json.dumps(key, ensure_ascii=False)
    # A backslash is a Windows path's, though TOML would read "lists\new.csv" as two lines.
    is_path = value.startswith('"') and "\\" in value
    if is_path or not _is_toml(f"key = {value}"):
        value = json.dumps(re.sub(r'^"(.*)"$', r"\1", value), ensure_ascii=False)
    return line if (key, value) == parts.group("key", "value") else f"{key} = {value}"


def _is_toml(text: str) -> bool:
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return False
    return True


def _bare(key: str) -> str:
    return re.sub(r"[\s_-]", "", key).casefold()


def _flattened(values: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """To TOML, the user name in `a.lee = 2` is a table a with a key lee."""
    for key, value in values.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
