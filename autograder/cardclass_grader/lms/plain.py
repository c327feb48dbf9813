"""The layout without an LMS: `<student>.ipynb`, `<student>.py` or `<student>/…`."""

import re
from collections.abc import Iterator

from cardclass_grader.lms.entries import DownloadedFile
from cardclass_grader.lms.layouts import Claim
from cardclass_grader.lms.names import words
from cardclass_grader.model.timestamps import TIMESTAMP_NAME, parse_timestamp

# What students hand in, rightly or not. A PDF must come out as that student's unreadable work.
_WORK = re.compile(
    r"(?P<stem>.+?)(?: ?\(\d+\))?\.(?:ipynb|py|pdf|html?|docx?|zip)(?: ?\(\d+\))?(?:\.\w{1,5})?",
    re.IGNORECASE,
)


def is_work(entry: DownloadedFile) -> bool:
    return bool(_WORK.fullmatch(entry.name))


def plain(entries: list[DownloadedFile], assignment_id: str) -> Iterator[Claim]:
    depth = _wrapper_depth(entries, assignment_id)
    inside = [(entry.parts[depth:], entry) for entry in entries if len(entry.parts) > depth]
    # In nbgrader's submitted/, a student's folder holds a folder for each assignment.
    other_assignments = {
        parts[:2]
        for parts, _ in inside
        if parts[2:] == (TIMESTAMP_NAME,) and parts[1] != assignment_id
    }
    for parts, entry in inside:
        if len(parts) == 1:
            work = _WORK.fullmatch(entry.name)
            if work and not _is_named_for(assignment_id, entry.name):
                yield Claim(entry, work["stem"], entry.name)
        elif parts[:2] in other_assignments:
            continue
        elif entry.name == TIMESTAMP_NAME:
            yield Claim(entry, parts[0], "", submitted=parse_timestamp(entry.beginning()))
        else:
            yield Claim(entry, parts[0], entry.name)


def _wrapper_depth(entries: list[DownloadedFile], assignment_id: str) -> int:
    """How many folders hold the whole class, as when a folder is zipped."""
    paths = [entry.parts for entry in entries if is_work(entry)]
    depth = 0
    while len({parts[depth] for parts in paths}) == 1 and all(len(p) > depth + 1 for p in paths):
        children = {parts[depth + 1] for parts in paths}
        named = [child for child in children if _is_named_for(assignment_id, child)]
        is_one_students = 2 * len(named) >= len(children)
        is_one_file = len(paths) == 1 and len(paths[0]) == depth + 2
        if is_one_students or is_one_file:
            break
        depth += 1
    return depth


def _is_named_for(assignment_id: str, name: str) -> bool:
    work = _WORK.fullmatch(name)
    return words(work["stem"] if work else name) == words(assignment_id)
