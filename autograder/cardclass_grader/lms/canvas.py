"""How Canvas names the files of its download: `<name>[_LATE]_<user>_<attachment>_<file>`."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePath

from cardclass_grader.course.records import Attempt, Identity
from cardclass_grader.lms.entries import DownloadedFile
from cardclass_grader.lms.layouts import Claim, IsKnown

_TAIL = r"_(?:(?P<attachment>\d+)_(?P<file>.+)|(?P<typed>(?:text|link)\.html))"
_ANONYMOUS = re.compile(rf"(?P<late>LATE_)?anon_(?P<id>[^\W_]+){_TAIL}")
_AFTER_THE_NAME = re.compile(rf"(?P<late>_LATE|_late)?_(?P<id>\d+){_TAIL}")
#: What Canvas adds to a name that the student has used before.
_REUSED = re.compile(r"-\d+(?=\.(?:py|ipynb)$)")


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
            yield _claim(own, [file.entry.name for file in own if file.entry in unsure])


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


def _claim(files: Sequence[_Reading], unsure: list[str]) -> Claim:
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
