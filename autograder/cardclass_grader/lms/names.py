"""Student ids and file names that are safe on every system."""

import hashlib
import re
import sys
import unicodedata

# What Windows forbids in a name, and what means something in nbgrader's globs, URLs and exchange.
_UNSAFE_IN_ID = re.compile(r"[^\w .,@'()-]|^[ .@-]+|[ .]+$")
_UNSAFE_IN_FILE = re.compile(r'[\x00-\x1f<>:"/\\|?*]|^[ .]+|[ .]+$')
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)
_LONGEST = 60


def safe_id(wanted: str) -> str:
    """`wanted` itself if it can be a folder's name, and else a likeness that nobody shares."""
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
