"""How each LMS names the files of a download, and so whose they are."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import PurePath

from dateutil import parser

from cardclass_grader.course.records import GROUP, MOODLE, Attempt, Identity
from cardclass_grader.lms.entries import DownloadedFile

#: Whether the class has a student or a group with this id or name.
IsKnown = Callable[[str], bool]
_Matches = list[tuple[re.Match[str], DownloadedFile]]

_MOODLE = re.compile(
    r"(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+(?:_(?P<file>.*))?",
)
# The word before the time is "attempt", in the course's language.
_BLACKBOARD = re.compile(
    r"(?P<head>.+?_.+?)_[^\d_]+_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"
)
# A receipt begins "Name: Sam Lee (slee)", in the course's language.
_RECEIPT = re.compile(r"[^:\n]+: *(?P<name>.*?) *\((?P<user>[^()\n]+)\)\s*$", re.MULTILINE)
# Some sites leave out a space. A hyphen with neither space belongs to a name or a date.
_DASH = r"(?: - | -|- )"
_IN_DATE = rf"(?:(?!{_DASH}).)*?"
_BRIGHTSPACE = re.compile(
    rf"(?P<stem>(?P<id>\d+)-\d+{_DASH}(?P<who>.+?){_DASH}"
    rf"(?P<day>{_IN_DATE}\d{{4}}{_IN_DATE}) (?P<hour>\d\d?)[_:.h]?(?P<minute>\d\d)"
    rf"(?P<half>\s?[AaPp]\.?[Mm]\.?)?(?: ?\(\d+\))?)(?:(?P<dash>{_DASH})(?P<file>.+))?"
)
_STUDENT_NUMBER = re.compile(r"\(?\b([A-Za-z]*\d{4,})\b\)?")
_FEWEST_BLIND = 3
# Canvas has `<name>[_LATE]_<user>_<attachment>_<file>`.
_TAIL = r"_(?:(?P<attachment>\d+)_(?P<file>.+)|(?P<typed>(?:text|link)\.html))"
_ANONYMOUS = re.compile(rf"(?P<late>LATE_)?anon_(?P<id>[^\W_]+){_TAIL}")
_AFTER_THE_NAME = re.compile(rf"(?P<late>_LATE|_late)?_(?P<id>\d+){_TAIL}")
#: What Canvas adds to a name that the student has used before.
_REUSED = re.compile(r"-\d+(?=\.(?:py|ipynb)$)")


@dataclass
class Claim:
    """An attempt, as the names of its files describe it."""

    attempt: Attempt
    #: Each file, with the name that the student gave it. A receipt or a time stamp of the system's
    #: has the name "", and is not copied.
    files: list[tuple[DownloadedFile, str]]


def moodle(entries: list[DownloadedFile]) -> Iterator[Claim]:
    attempts = _by_attempt(entries, _MOODLE, "name", "id")
    # Under blind marking every name is "Participant", in the teacher's language.
    names = {files[0][0]["name"] for files in attempts}
    blind = {"Participant", *(names if len(names) == 1 and len(attempts) >= _FEWEST_BLIND else ())}
    for files in attempts:
        name, number = files[0][0].group("name", "id")
        # Only the default group has no number.
        ids = {MOODLE: number} if number else {GROUP: name}
        dates = [entry.dated for _, entry in files if entry.is_zipped and entry.dated]
        sender = Identity(ids, "" if name in blind else name)
        yield Claim(Attempt(MOODLE, sender, dated=max(dates, default=None)), _own_names(files))


def blackboard(entries: list[DownloadedFile]) -> Iterator[Claim]:
    attempts = _by_attempt(entries, _BLACKBOARD, "head", "time")
    # The title and a user name may both hold "_". A receipt tells where one ends.
    receipts = {
        found["head"]: receipt
        for files in attempts
        for found, entry in files
        if not found["file"]
        and (receipt := _RECEIPT.match(entry.beginning()))
        and found["head"].endswith(f"_{receipt['user']}")
    }
    titles = [head.removesuffix(receipt["user"]) for head, receipt in receipts.items()]
    titles = titles or [_shared_title([files[0][0]["head"] for files in attempts])]
    for files in attempts:
        head, time = files[0][0].group("head", "time")
        try:
            submitted = datetime.strptime(time, "%Y-%m-%d-%H-%M-%S")
        except ValueError:
            continue
        title = next((title for title in titles if head.startswith(title)), "")
        user = head.removeprefix(title) if title else head.rpartition("_")[2]
        sender = Identity({"blackboard": user}, receipts[head]["name"] if head in receipts else "")
        attempt = Attempt("blackboard", sender, _as_order(submitted), submitted)
        yield Claim(attempt, _own_names(files, is_record=True))


def brightspace(entries: list[DownloadedFile]) -> Iterator[Claim]:
    for files in _by_attempt(entries, _BRIGHTSPACE, "stem"):
        found = files[0][0]
        attempt = Attempt("brightspace", _brightspace_sender(found))
        attempt.upload = found["stem"] + (found["dash"] or "/")
        with suppress(ValueError, OverflowError):
            clock = f"{found['hour']}:{found['minute']}{found['half'] or ''}"
            attempt.submitted = _without_doubt(f"{found['day']} {clock}")
            attempt.order = _as_order(attempt.submitted)
        if not attempt.submitted:
            attempt.doubts.append(f"Its date, {found['day']}, could not be read. Is it late?")
        yield Claim(attempt, _own_names(files))


def _brightspace_sender(found: re.Match[str]) -> Identity:
    number = _STUDENT_NUMBER.search(found["who"])
    pieces = (each.strip(" -_") for each in re.split(_DASH, _STUDENT_NUMBER.sub("", found["who"])))
    *group, name = [each for each in pieces if each] or [""]
    # A group's folder has its number and its name, and then the member who handed in.
    if group:
        return Identity({GROUP: " - ".join(group)}, name)
    return Identity({"brightspace": found["id"]} | ({"id": number[1]} if number else {}), name)


def _without_doubt(text: str) -> datetime:
    """Raises ValueError if the day and the month could be swapped."""
    moment = parser.parse(text)
    if not re.match(r"\d{4}", text) and moment != parser.parse(text, dayfirst=True):
        raise ValueError(text)
    return moment


def _as_order(local_time: datetime) -> int:
    return int(f"{local_time:%Y%m%d%H%M%S}")


def _shared_title(heads: list[str]) -> str:
    """What all the names begin with, up to a "_" that leaves each a user name."""
    shared = []
    for pieces in zip(*(head.split("_")[:-1] for head in heads), strict=False):
        if len(set(pieces)) > 1:
            break
        shared.append(f"{pieces[0]}_")
    return "".join(shared)


def _by_attempt(
    entries: list[DownloadedFile], pattern: re.Pattern[str], *keys: str
) -> list[_Matches]:
    """Match the outermost name that fits: a student chooses the names further in."""
    attempts = defaultdict(list)
    for entry in entries:
        for depth, part in enumerate(entry.parts):
            if found := pattern.fullmatch(part):
                attempts[entry.parts[:depth], found.group(*keys)].append((found, entry))
                break
    return list(attempts.values())


def _own_names(files: _Matches, is_record: bool = False) -> list[tuple[DownloadedFile, str]]:
    """`is_record` says whether a file with no name of the student's is the system's own."""
    return [
        (entry, entry.name)
        if found.string != entry.name
        else (entry, found["file"] or ("" if is_record else entry.name))
        for found, entry in files
    ]


@dataclass(frozen=True)
class _Reading:
    """One way to split a file's name. A group's name and a file's own may both hold numbers."""

    entry: DownloadedFile
    #: Which of the entry's parts it is.
    depth: int
    name: str
    found: re.Match[str]

    @property
    def sizes(self) -> tuple[int, int]:
        return len(self.found["id"]), len(self.found["attachment"] or "")

    @property
    def file_name(self) -> str:
        is_folder = self.depth < len(self.entry.parts) - 1
        return self.entry.name if is_folder else self.found["file"] or self.found["typed"]


def canvas(entries: list[DownloadedFile], is_known: IsKnown) -> Iterator[Claim]:
    readings = [each for each in map(_readings, entries) if each]
    usual = {each[0].sizes for each in readings if len(each) == 1}
    uploads, unsure = defaultdict(list), set()
    for each in readings:
        fits = [_fit(reading, usual, is_known) if len(each) > 1 else () for reading in each]
        best = each[fits.index(max(fits))]
        uploads[best.found["id"]].append(best)
        if fits.count(max(fits)) > 1:
            unsure.add(best.entry)
    # Plain names can look like Canvas's: in al_2027_03_01.py and bo_2027_03_02.py, 2027 is no id.
    places = defaultdict(set)
    for student, files in uploads.items():
        for file in files:
            places[file.entry.parts[: file.depth]].add(student)
    is_flat = len(places) <= len(uploads)
    for files in uploads.values():
        if not is_flat or len({file.name for file in files}) > 1:
            continue
        # A download holds one attempt a student. Several unpacked together may hold more.
        attempts = defaultdict(list)
        for file in files:
            attempts[file.entry.parts[: file.depth], bool(file.found["late"])].append(file)
        for own in attempts.values():
            yield _canvas_claim(own, [file.entry.name for file in own if file.entry in unsure])


def _readings(entry: DownloadedFile) -> list[_Reading]:
    """Of the outermost name that fits: a student chooses the names further in."""
    for depth, part in enumerate(entry.parts):
        if found := _ANONYMOUS.fullmatch(part):
            return [_Reading(entry, depth, "", found)]
        splits = (_AFTER_THE_NAME.fullmatch(part, gap.start()) for gap in re.finditer("_", part))
        if readings := [_Reading(entry, depth, part[: f.start()], f) for f in splits if f]:
            return readings[:1] if readings[0].found["late"] else readings
    return []


def _fit(reading: _Reading, usual: set[tuple[int, int]], is_known: IsKnown) -> tuple[bool, ...]:
    """The evidence for a reading, the strongest first."""
    user, attachment = reading.found["id"], reading.found["attachment"]
    size, attachment_size = reading.sizes
    return (
        bool(reading.found["late"]),
        is_known(user),
        any(abs(size - a) <= 1 and abs(attachment_size - b) <= 1 for a, b in usual),
        # A group's number is short, and a site has more files than users.
        size > 2,
        not attachment or int(attachment) > int(user),
    )


def _canvas_claim(files: Sequence[_Reading], unsure: list[str]) -> Claim:
    first = files[0]
    sender = Identity({"canvas": first.found["id"]}, first.name)
    attempt = Attempt("canvas", sender, late_flag=bool(first.found["late"]))
    attached = [file.found for file in files if file.found["attachment"]]
    notebooks = [found for found in attached if found.string.endswith(".ipynb")]
    if attached:
        last = max(notebooks or attached, key=lambda found: int(found["attachment"]))
        attempt.order = int(last["attachment"])
        attempt.upload = last[0].lstrip("_") if notebooks else ""
    if unsure:
        attempt.doubts.append(f"Several numbers in {unsure[0]} could be the student's id.")
    first_names = Counter(_REUSED.sub("", file.file_name) for file in files)

    def own_name(name: str) -> str:
        first_name = _REUSED.sub("", name)
        is_safe = first_names[first_name] == 1 and PurePath(first_name).stem
        return first_name if is_safe else name

    return Claim(attempt, [(file.entry, own_name(file.file_name)) for file in files])
