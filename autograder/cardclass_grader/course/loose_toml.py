"""Reads TOML as people type it: with curly quotes, or with none."""

import json
import re
import tomllib
from pathlib import Path
from typing import Any

from cardclass.errors import CardclassError
from cardclass.text_files import read_text

_SIMPLE_LINE = re.compile(r"\s*(?P<key>[^=#\[\s][^=#]*?)\s*=\s*(?P<value>[^#\s][^#]*?)\s*(#.*)?")
_STRAIGHT_QUOTES = str.maketrans("“”„‘’\N{NO-BREAK SPACE}", '"""\'\' ')


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path)
    lines = [_with_quotes(line) for line in text.translate(_STRAIGHT_QUOTES).splitlines()]
    try:
        return tomllib.loads("\n".join(lines) + "\n")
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
