"""Names and ids: made comparable however they are spelt, and made safe as the names of files."""

import hashlib
import re
import sys
import unicodedata
from functools import lru_cache

# What Windows forbids in a name, and what means something in nbgrader's globs, URLs and exchange.
_UNSAFE_IN_ID = re.compile(r"[^\w .,@'()-]|^[ .@-]+|[ .]+$")
_UNSAFE_IN_FILE = re.compile(r'[\x00-\x1f<>:"/\\|?*]|^[ .]+|[ .]+$')
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)
_LONGEST = 60


def words(text: str) -> list[str]:
    """The words of a name or a heading, without case, accents or punctuation."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    if not letters.isascii():
        letters = "".join(char for char in letters if not unicodedata.combining(char))
    return re.findall(r"[^\W_]+", letters)


def squashed(text: str) -> str:
    """The same for "Team A" and "team_a"."""
    return "".join(words(text))


def name_key(name: str) -> tuple[str, ...]:
    """The same for "Núñez, José" and "Jose Nunez". Moodle's file names lose their apostrophes."""
    return tuple(sorted(words(re.sub("['’]", "", name))))


@lru_cache(maxsize=4096)
def name_forms(name: str) -> frozenset[str]:
    """The ways in which a sheet or a file's name may hold it: "lee sam", "samlee", "leesam"."""
    parts = words(name)
    joined = {"".join(parts[first:] + parts[:first]) for first in range(len(parts))}
    return frozenset({*joined, " ".join(name_key(name))} - {""})


def may_be_one_name(name: str, other: str) -> bool:
    """False if both are given and they share no word. A nickname leaves the surname."""
    shared = {word for word in set(name_key(name)) & set(name_key(other)) if len(word) > 1}
    return not (name and other) or bool(shared or name_forms(name) & name_forms(other))


def name_and_id(name: str, student: str) -> str:
    """Such as "Sam Lee (slee)", or the id alone if there is no other name."""
    return student if name in ("", student) else f"{name} ({student})"


def id_key(text: str) -> str:
    """Letter case does not count, and a spreadsheet drops an id's leading zeros."""
    text = text.strip()
    if text.isdecimal():
        return text.lstrip("0") or "0"
    return unicodedata.normalize("NFC", text).casefold()


def safe_id(wanted: str) -> str:
    """`wanted` itself if it can be a folder's name, and else a similar id that nobody shares."""
    wanted = unicodedata.normalize("NFC", wanted)
    safe = _UNSAFE_IN_ID.sub("_", _storable(wanted))[:_LONGEST]
    if safe and safe == wanted and not _WINDOWS_DEVICE.match(safe):
        return safe
    return with_fingerprint(safe.replace(".", "_"), wanted)


def with_fingerprint(student: str, original: str) -> str:
    digest = hashlib.sha256(original.encode("utf-8", errors="backslashreplace")).hexdigest()
    return f"{student.strip('_ ') or 'student'}-{digest[:6]}"


def safe_file_name(wanted: str) -> str:
    name = _UNSAFE_IN_FILE.sub("_", _storable(wanted)[-_LONGEST:]) or "_"
    return f"_{name}" if _WINDOWS_DEVICE.match(name) else name


def _storable(name: str) -> str:
    """With "?" for each character that file names cannot hold under this locale."""
    encoding = sys.getfilesystemencoding()
    return name.encode(encoding, errors="replace").decode(encoding)
