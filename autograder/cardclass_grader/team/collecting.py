"""Reads marks, comments and "seen" back from marking sheets.

A row's key says what the gradebook held when the row was written. So a cell that the marker left
alone changes nothing, and one that somebody else has changed since is a conflict.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from cardclass.errors import CardclassError
from cardclass_grader.grading.batch import refresh
from cardclass_grader.lms.headings import column_named
from cardclass_grader.lms.sheet import readings
from cardclass_grader.lms.upload import listed
from cardclass_grader.store.coursework import Coursework
from cardclass_grader.store.hand_marks import HandMarks
from cardclass_grader.store.layout import existing_course
from cardclass_grader.store.lock import changing
from cardclass_grader.store.records import Records
from cardclass_grader.team.items import Item, Key, comment_digest, items_of, mark_digest

_YES = {"yes", "y", "x", "seen", "ok", "done", "true", "1", "✓", "✔"}
_NO = {"", "no", "n", "false", "0"}


@dataclass(frozen=True)
class _FilledRow:
    #: The file and the row's number.
    place: str
    key: Key | None
    #: None if the sheet has lost the column.
    mark: str | None
    comment: str | None
    seen: str | None


@dataclass
class Collected:
    lines: list[str] = field(default_factory=list)
    #: What was not entered, and why.
    refused: list[str] = field(default_factory=list)


class _NotEntered(Exception):
    pass


def read_sheets(assignment_id: str, course_dir: Path, paths: Sequence[Path]) -> Collected:
    work = Coursework.load(existing_course(course_dir), assignment_id)
    rows = [row for path in paths for row in _rows(path)]
    changes = refresh(work).changes
    with changing(work.course), work.gradebook() as gradebook, gradebook.by_hand() as hand:
        items = {item.key.place: item for item in items_of(work, gradebook)}
        if not any(row.key and row.key.place in items for row in rows):
            raise CardclassError(
                f"No row is about work for {work.id} in this course. Nothing was entered."
            )
        entering = _Entering(hand, work.records)
        entering.enter(rows, items)
    published = refresh(work)
    counts, standings = entering.counts, published.standings
    tally = ", ".join(f"{what} {counts[what]}" for what in ("marks", "comments", "seen"))
    lines = [f"Entered: {tally}."]
    lines += [f"  {change}" for change in (*changes, *published.changes)]
    if waiting := [each for each in standings if each.needs_hand_marking]:
        lines.append(f"Still to be marked by hand: {listed(waiting)}.")
    if unscored := [each for each in standings if each.status == "unreadable"]:
        lines.append(f"Unreadable, so no score until every step is marked: {listed(unscored)}.")
    if unseen := [each for each in standings if each.needs_look and each.file]:
        lines.append(f"Still needing a look: {listed(unseen)}.")
    return Collected(lines, entering.refused)


class _Entering:
    def __init__(self, hand: HandMarks, records: Records) -> None:
        self._hand, self._records = hand, records
        self.counts: Counter[str] = Counter()
        self.refused: list[str] = []
        self._unsettled: set[str] = set()

    def enter(self, rows: Sequence[_FilledRow], items: dict[str, Item]) -> None:
        by_item = defaultdict(list)
        for row in rows:
            if row.key and row.key.place in items:
                by_item[row.key.place].append(row)
            elif row.mark or row.comment or row.seen:
                why = "its work is not in this assignment" if row.key else "its key is damaged"
                self.refused.append(f"{row.place}: {why}.")
        # "Seen" comes last, since it confirms the marks.
        for enter in (self._mark, self._comment, self._seen):
            for place, own in by_item.items():
                item = items[place]
                try:
                    enter(item, own)
                except _NotEntered as why:
                    self._unsettled.add(item.standing.student)
                    where = " and ".join(row.place for row in own)
                    self.refused.append(f"{where}, {listed([item.standing])}, {item.title}: {why}.")

    def _mark(self, item: Item, rows: Sequence[_FilledRow]) -> None:
        typed = [(row.key, _number(row.mark)) for row in rows if row.key and row.mark is not None]
        edits = [(key, mark) for key, mark in typed if mark_digest(mark) != key.mark]
        if len({mark for _, mark in edits}) > 1:
            raise _NotEntered("the rows give different marks")
        for key, mark in edits[:1]:
            if mark == item.grade.manual:
                return
            _require_same_work(key, item)
            if key.mark != item.key.mark:
                now = "removed" if item.grade.manual is None else f"set to {item.grade.manual:g}"
                raise _NotEntered(f"the mark has been {now} since the sheet was written")
            if mark and mark > item.grade.max_score:
                raise _NotEntered(f"{mark:g} is above the maximum of {item.grade.max_score:g}")
            self._hand.set_mark(item.standing.student, item.cell, mark)
            self.counts["marks"] += 1

    def _comment(self, item: Item, rows: Sequence[_FilledRow]) -> None:
        # Saving as CSV may have turned letters into "?", which is no edit.
        narrowed = item.comment.encode("cp1252", "replace").decode("cp1252")
        edits = [
            (row.key, row.comment)
            for row in rows
            if row.key and row.comment is not None
            if comment_digest(row.comment)
            not in (row.key.comment, item.key.comment, comment_digest(narrowed))
        ]
        if len({comment_digest(comment) for _, comment in edits}) > 1:
            raise _NotEntered("the rows give different comments")
        for key, comment in edits[:1]:
            _require_same_work(key, item)
            if key.comment != item.key.comment:
                raise _NotEntered("the comment has been changed since the sheet was written")
            if item.comment_cell is None:
                raise _NotEntered("this step takes no comment; move it to a tinted cell")
            self._hand.set_comment(item.standing.student, item.comment_cell, comment)
            self.counts["comments"] += 1

    def _seen(self, item: Item, rows: Sequence[_FilledRow]) -> None:
        for row in rows:
            said = (row.seen or "").casefold()
            if said not in _YES | _NO:
                raise _NotEntered(f"{row.seen!r} under seen is neither yes nor no")
            if row.key and said in _YES and item.standing.needs_look:
                _require_same_work(row.key, item)
                if item.standing.student in self._unsettled:
                    raise _NotEntered("not taken as seen, since another row was left out")
                if row.key.reasons != item.key.reasons:
                    raise _NotEntered("the review has a newer reason than the sheet's")
                for student in (item.standing.student, *item.partners):
                    self._hand.set_flag(student, False)
                    self._hand.resolve(student)
                    self._records.save_seen(student)
                self.counts["seen"] += 1
                return


def _require_same_work(key: Key, item: Item) -> None:
    if key.work != item.key.work:
        raise _NotEntered("the work or its points have changed since the sheet was written")


def _number(text: str) -> float | None:
    if text and not re.fullmatch(r"\d*[.,]?\d+", text):
        raise _NotEntered(f"{text!r} is not a mark; give a number such as 2 or 2.5")
    return float(text.replace(",", ".")) if text else None


def _rows(path: Path) -> Iterator[_FilledRow]:
    for sheet in readings(path):
        for headings in sheet.rows:
            key, *columns = (
                column_named(headings, name) for name in ("key", "mark", "comment", "seen")
            )
            if key is not None and any(column is not None for column in columns):
                for row in sheet.rows[headings.number :]:
                    if row.cells != headings.cells:
                        typed = (None if at is None else row[at] for at in columns)
                        yield _FilledRow(
                            f"{path.name}, row {row.number}", Key.read(row[key]), *typed
                        )
                return
    raise CardclassError(
        f"{path} has no columns key and mark, so it is not a sheet from `export --to marking`."
    )
