"""How each LMS names the files of its download, and so whose they are."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from cardclass_grader.lms.entries import DownloadedFile


@dataclass
class Claim:
    """A file, with what its name says about it."""

    entry: DownloadedFile
    student: str
    #: The name that the student gave the file. Empty for the system's own records.
    file_name: str
    name: str = ""
    #: Files of one attempt share a number, and a later attempt has a higher one.
    attempt: int = 0
    submitted: datetime | None = None
    late_flag: bool | None = None
    #: Canvas's name for the upload, from the ids on. It files feedback under the same name.
    upload: str = ""


_CANVAS_TAIL = r"_(?:(?P<attachment>\d+)_(?P<file>.+)|(?P<typed>(?:text|link)\.html))"
_CANVAS_ANONYMOUS = re.compile(rf"(?P<late>LATE_)?(?P<name>)anon_(?P<id>[^\W_]+){_CANVAS_TAIL}")
_CANVAS = re.compile(rf"(?P<name>.*?)(?P<late>_LATE|_late)?_(?P<id>\d+){_CANVAS_TAIL}")
_MOODLE = re.compile(r"(?P<name>.*)_(?P<id>\d+)_assignsubmission_[a-z]+(?:_(?P<file>.*))?")
_BLACKBOARD = re.compile(
    r"(?P<head>.+?_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"
)
# A receipt begins "Name: Sam Lee (slee)", in the course's language.
_RECEIPT = re.compile(r"[^:\n]+: *(?P<name>.*?) *\((?P<user>[^()\n]+)\)\s*$", re.MULTILINE)


def canvas(entries: list[DownloadedFile]) -> Iterator[Claim]:
    uploads = defaultdict(list)
    for entry in entries:
        if found := _find(entry, _CANVAS_ANONYMOUS) or _find(entry, _CANVAS):
            uploads[found["id"]].append((int(found["attachment"] or 0), found, entry))
    # Plain names can look like Canvas's: in al_2027_03_01.py and bo_2027_03_02.py, 2027 is no id.
    folders = {entry.parts[:-1] for files in uploads.values() for _, _, entry in files}
    for student, files in uploads.items():
        if len({found["name"] for _, found, _ in files}) > 1 or len(folders) > len(uploads):
            continue
        # Canvas numbers files as they arrive. One download holds one attempt a student, but two
        # unpacked into one folder hold more: a name that comes again starts a new attempt.
        attempt, late, seen = 0, False, dict[str, int]()
        for attachment, found, entry in sorted(files, key=lambda f: (bool(f[1]["late"]), f[0])):
            own_name = found["file"] or found["typed"]
            first_name = re.sub(r"-\d+(?=\.\w+$)", "", own_name)
            if seen.get(first_name, attachment) != attachment or bool(found["late"]) != late:
                attempt, late, seen = attempt + 1, bool(found["late"]), {}
            seen[first_name] = attachment
            file_name = own_name if found.string == entry.name else entry.name
            claim = Claim(entry, student, file_name, found["name"], attempt, late_flag=late)
            if attachment:
                claim.upload = found.string[found.end("name") :].lstrip("_")
            yield claim


def moodle(entries: list[DownloadedFile]) -> Iterator[Claim]:
    for entry in entries:
        if found := _find(entry, _MOODLE):
            file_name = found["file"] if found.string == entry.name else None
            # Under blind marking, Moodle puts this word for every name.
            name = "" if found["name"] == "Participant" else found["name"]
            yield Claim(entry, found["id"], file_name or entry.name, name)


def blackboard(entries: list[DownloadedFile]) -> Iterator[Claim]:
    matches = [(found, entry) for entry in entries if (found := _find(entry, _BLACKBOARD))]
    # The title and a user name may both hold "_". A receipt tells where one ends.
    receipts = {
        found["head"]: receipt
        for found, entry in matches
        if not found["file"]
        and (receipt := _RECEIPT.match(entry.beginning()))
        and found["head"].endswith(f"_{receipt['user']}")
    }
    titles = [head.removesuffix(receipt["user"]) for head, receipt in receipts.items()]
    titles = titles or [_shared_title([found["head"] for found, _ in matches])]
    for found, entry in matches:
        head = found["head"]
        try:
            submitted = datetime.strptime(found["time"], "%Y-%m-%d-%H-%M-%S")
        except ValueError:
            continue
        title = next((title for title in titles if head.startswith(title)), "")
        yield Claim(
            entry,
            student=head.removeprefix(title) if title else head.rpartition("_")[2],
            file_name=(found["file"] or "") if found.string == entry.name else entry.name,
            name=receipts[head]["name"] if head in receipts else "",
            attempt=int(found["time"].replace("-", "")),
            submitted=submitted,
        )


def _shared_title(heads: list[str]) -> str:
    """What all the names begin with, up to a "_" that leaves each a user name."""
    shared = []
    for pieces in zip(*(head.split("_")[:-1] for head in heads), strict=False):
        if len(set(pieces)) > 1:
            break
        shared.append(f"{pieces[0]}_")
    return "".join(shared)


def _find(entry: DownloadedFile, pattern: re.Pattern[str]) -> re.Match[str] | None:
    """Match the outermost name that fits: a student chooses the names further in."""
    return next(filter(None, map(pattern.fullmatch, entry.parts)), None)
