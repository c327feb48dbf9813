"""Reads marks, comments and "seen" back from marking sheets.

A row's key says what the gradebook held when the row was written, or last imported from this file.
So a cell that the marker left alone changes nothing, and one that somebody else has changed since
is a conflict.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from cardclass.errors import CardclassError
from cardclass_grader.grading.batch import refresh
from cardclass_grader.grading.settling import mark_seen, restore_points
from cardclass_grader.lms.upload import listed
from cardclass_grader.store.coursework import Coursework
from cardclass_grader.store.hand_marks import HandMarks
from cardclass_grader.store.layout import existing_course
from cardclass_grader.store.lock import changing
from cardclass_grader.store.records import Records
from cardclass_grader.team.filled import FilledRow, filled_rows
from cardclass_grader.team.items import Item, Key, comment_digest, items_of, mark_digest

_RESTORE = "restore"
_YES = {_RESTORE, "yes", "y", "x", "seen", "ok", "done", "true", "1", "✓", "✔"}
_NO = {"", "no", "n", "false", "0"}

#: The rows about one item, each with its key.
_Rows = list[tuple[Key, FilledRow]]


@dataclass
class Collected:
    lines: list[str]
    #: What was not entered, and why.
    refused: list[str]


class _NotEntered(Exception):
    pass


def read_sheets(assignment_id: str, course_dir: Path, paths: Sequence[Path]) -> Collected:
    work = Coursework.load(existing_course(course_dir), assignment_id)
    rows = [row for path in paths for row in filled_rows(path)]
    changes = refresh(work).changes
    with changing(work.course):
        with work.gradebook() as gradebook, gradebook.by_hand() as hand:
            items = {item.key.place: item for item in items_of(work, gradebook)}
            if not any(row.key and row.key.place in items for row in rows):
                raise CardclassError(
                    f"No row is about work for {work.id} in this course. Nothing was entered."
                )
            entering = _Entering(hand, work.records)
            entering.enter(rows, items)
        work.records.save_imported(entering.imported)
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
        self.imported = records.imported()
        self._unsettled: set[str] = set()

    def enter(self, rows: Sequence[FilledRow], items: dict[str, Item]) -> None:
        by_item: dict[str, _Rows] = defaultdict(list)
        for row in rows:
            if row.key and row.key.place in items:
                key = self._as_last_imported(row.origin, row.key, items[row.key.place].key)
                by_item[key.place].append((key, row))
            elif row.mark or row.comment or row.seen:
                why = "its work is not in this assignment" if row.key else "its key is damaged"
                self.refused.append(f"{row.place}: {why}.")
        # A mark overrules what is restored, and "seen" confirms the marks.
        for enter in (self._restore, self._mark, self._comment, self._seen):
            for place, own in by_item.items():
                item = items[place]
                try:
                    enter(item, own)
                except _NotEntered as why:
                    self._unsettled.add(item.standing.student)
                    where = " and ".join(row.place for _, row in own)
                    self.refused.append(f"{where}, {listed([item.standing])}, {item.title}: {why}.")

    def _as_last_imported(self, origin: str, written: Key, now: Key) -> Key:
        entered = self.imported.get(origin, {})
        # What has been taken back since is forgotten: this may be a new sheet under the old name.
        for column in [c for c in entered if getattr(written, c) == getattr(now, c)]:
            del entered[column]
        return replace(written, **entered)

    def _restore(self, item: Item, rows: _Rows) -> None:
        for key, row in rows:
            if (row.seen or "").casefold() == _RESTORE and item.standing.withheld:
                _require_same_review(key, item)
                restore_points(self._hand, item.standing)
                self.counts["marks"] += len(item.standing.withheld)
                return

    def _mark(self, item: Item, rows: _Rows) -> None:
        typed = [(key, row, _number(row.mark)) for key, row in rows if row.mark is not None]
        edits = [(key, row, mark) for key, row, mark in typed if mark_digest(mark) != key.mark]
        if len({mark for *_, mark in edits}) > 1:
            raise _NotEntered("the rows give different marks")
        for key, row, mark in edits[:1]:
            if mark == item.grade.manual:
                return
            _require_same_work(key, item)
            if key.mark != item.key.mark:
                now = "removed" if item.grade.manual is None else f"set to {item.grade.manual:g}"
                raise _NotEntered(f"the mark has been {now} since the sheet was written")
            if mark and mark > item.grade.max_score:
                raise _NotEntered(f"{mark:g} is above the maximum of {item.grade.max_score:g}")
            self._accept(row, "mark", mark_digest(mark), is_empty=mark is None)
            self._hand.set_mark(item.standing.student, item.cell, mark)

    def _comment(self, item: Item, rows: _Rows) -> None:
        # Saving as CSV may have turned letters into "?", which is no edit.
        narrowed = item.comment.encode("cp1252", "replace").decode("cp1252")
        edits = [
            (key, row, row.comment)
            for key, row in rows
            if row.comment is not None
            if comment_digest(row.comment)
            not in (key.comment, item.key.comment, comment_digest(narrowed))
        ]
        if len({comment_digest(comment) for *_, comment in edits}) > 1:
            raise _NotEntered("the rows give different comments")
        for key, row, comment in edits[:1]:
            _require_same_work(key, item)
            if key.comment != item.key.comment:
                raise _NotEntered("the comment has been changed since the sheet was written")
            if item.comment_cell is None:
                raise _NotEntered("this step takes no comment; move it to a tinted cell")
            self._accept(row, "comment", comment_digest(comment), is_empty=not comment)
            self._hand.set_comment(item.standing.student, item.comment_cell, comment)

    def _accept(self, row: FilledRow, column: str, digest: str, is_empty: bool) -> None:
        entered = self.imported.setdefault(row.origin, {})
        # The file may have been replaced by an older copy, or by another marker's half of it.
        if is_empty and column in entered:
            raise _NotEntered(
                f"the {column} that was imported from here is gone, and was kept; "
                "to take it back, empty it in a new sheet"
            )
        entered[column] = digest
        self.counts[f"{column}s"] += 1

    def _seen(self, item: Item, rows: _Rows) -> None:
        for key, row in rows:
            said = (row.seen or "").casefold()
            if said not in _YES | _NO:
                raise _NotEntered(f"{row.seen!r} under seen is neither yes nor no")
            if said in _YES and item.standing.needs_look:
                if item.standing.student in self._unsettled:
                    raise _NotEntered("not taken as seen, since something else was left out")
                _require_same_review(key, item)
                mark_seen(self._hand, self._records, [item.standing.student, *item.partners])
                self.counts["seen"] += 1
                return


def _require_same_work(key: Key, item: Item) -> None:
    if key.work != item.key.work:
        raise _NotEntered("the work or its points have changed since the sheet was written")


def _require_same_review(key: Key, item: Item) -> None:
    _require_same_work(key, item)
    if key.reasons != item.key.reasons:
        raise _NotEntered("the review has a newer reason than the sheet's")


def _number(text: str) -> float | None:
    if re.match(r"\d{4}-\d\d-\d\d", text):
        raise _NotEntered("the mark is formatted as a date; clear the format, and type it again")
    if text and not re.fullmatch(r"\d*[.,]?\d+", text):
        raise _NotEntered(f"{text!r} is not a mark; give a number such as 2 or 2.5")
    return float(text.replace(",", ".")) if text else None
