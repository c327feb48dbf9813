"""Enters what markers have typed into the gradebook, or says why not.

A row's key says what the gradebook held when the row was written, and the sheet's version what has
been entered from it since. So a cell that the marker left alone changes nothing, and one that
somebody else has changed since is a conflict.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from cardclass_grader.grading.settling import mark_seen, restore_points
from cardclass_grader.lms.upload import listed
from cardclass_grader.model.standing import Standing
from cardclass_grader.store.hand_marks import HandMarks
from cardclass_grader.store.records import Records
from cardclass_grader.team.filled import FilledRow
from cardclass_grader.team.items import Item, Key, comment_digest, mark_digest
from cardclass_grader.team.versions import Version, Versions, as_in

_RESTORE = "restore"
_YES = {_RESTORE, "yes", "y", "x", "seen", "ok", "done", "true", "1", "✓", "✔"}
_NO = {"", "no", "n", "false", "0"}
_MARK = r"\d*[.,]?\d+"


@dataclass(frozen=True)
class _KnownRow:
    filled: FilledRow
    key: Key
    #: By column, the digest of what is typed.
    typed: dict[str, str]
    version: Version

    @property
    def base(self) -> Key:
        """What the cells held when the marker's changes began."""
        return as_in(self.version, self.key)


class _NotEntered(Exception):
    pass


class Entering:
    def __init__(self, hand: HandMarks, records: Records) -> None:
        self._hand, self._records = hand, records
        self.counts: Counter[str] = Counter()
        self.refused: list[str] = []
        #: Each mark or comment that has given way to another, and what it was.
        self.replaced: list[str] = []
        self.kept: dict[str, Standing] = {}
        self.versions = Versions(records.imported())
        self._unsettled: set[str] = set()

    def enter(self, rows: Sequence[FilledRow], items: dict[str, Item]) -> None:
        by_item: dict[str, list[_KnownRow]] = defaultdict(list)
        for row in self._recognised(rows, items):
            by_item[row.key.place].append(row)
        # A mark overrules what is restored, and "seen" confirms the marks.
        for enter in (self._restore, self._mark, self._comment, self._seen):
            for place, own in by_item.items():
                item = items[place]
                try:
                    enter(item, own)
                except _NotEntered as why:
                    self._unsettled.add(item.standing.student)
                    self.refused.append(f"{_named(item, own)}: {why}.")

    def _recognised(self, rows: Sequence[FilledRow], items: dict[str, Item]) -> Iterator[_KnownRow]:
        copies = defaultdict(list)
        for row in rows:
            if row.key and row.key.place in items:
                typed = _typed(row, items[row.key.place])
                copies[row.file, row.key.sheet].append((row, row.key, typed))
            elif row.mark or row.comment or row.seen:
                why = "its work is not in this assignment" if row.key else "its key is damaged"
                self.refused.append(f"{row.place}: {why}.")
        for (_, sheet), own in copies.items():
            version = self.versions.go_on_from(sheet, {key: typed for _, key, typed in own})
            yield from (_KnownRow(*each, version) for each in own)

    def _restore(self, item: Item, rows: Sequence[_KnownRow]) -> None:
        for row in rows:
            if (row.filled.seen or "").casefold() == _RESTORE and item.standing.withheld:
                _require_same_review(row.key, item)
                restore_points(self._hand, item.standing)
                self.counts["marks"] += len(item.standing.withheld)
                return

    def _mark(self, item: Item, rows: Sequence[_KnownRow]) -> None:
        marks = {row.filled: _number(row.filled.mark or "") for row in rows}
        if row := self._edit(item, rows, "mark"):
            mark, old = marks[row.filled], item.grade.manual
            if row.base.mark != item.key.mark:
                raise _NotEntered(f"the mark has been {_set_to(old)} since the sheet was written")
            if mark and mark > item.grade.max_score:
                raise _NotEntered(f"{mark:g} is above the maximum of {item.grade.max_score:g}")
            change = "" if old is None else f"the mark was {old:g}, and is {_set_to(mark)}"
            self._accept(item, row, "mark", change)
            self._hand.set_mark(item.standing.student, item.cell, mark)

    def _comment(self, item: Item, rows: Sequence[_KnownRow]) -> None:
        if row := self._edit(item, rows, "comment"):
            comment = row.filled.comment or ""
            if column := _meant_for(comment, item):
                raise _NotEntered(
                    f"{comment!r} is under comment; move it to {column}, or add words"
                )
            if row.base.comment != item.key.comment:
                raise _NotEntered("the comment has been changed since the sheet was written")
            if item.comment_cell is None:
                raise _NotEntered("this step takes no comment; move it to a tinted cell")
            self._accept(item, row, "comment", item.comment and f"the comment was {item.comment!r}")
            self._hand.set_comment(item.standing.student, item.comment_cell, comment)

    def _edit(self, item: Item, rows: Sequence[_KnownRow], column: str) -> _KnownRow | None:
        """The row that asks for a change in this column, if any does."""
        now, rows = getattr(item.key, column), [row for row in rows if column in row.typed]
        filled = [row for row in rows if row.typed[column] != getattr(row.key, column)]
        edits = [row for row in rows if row.typed[column] != getattr(row.base, column)]
        # An older copy, or another marker's, which differs from what the sheet has given since.
        behind = [row for row in rows if self.versions.gave(row.key, column, now)]
        edits += [row for row in behind if row in filled]
        if edits and len({row.typed[column] for row in (*edits, *filled)}) > 1:
            raise _NotEntered(f"the rows give different {column}s")
        if edits and edits[0].typed[column] != now:
            _require_same_work(edits[0].key, item)
            return edits[0]
        if behind and all(row.typed[column] != now for row in rows):
            self.kept[item.standing.student] = item.standing
        return None

    def _accept(self, item: Item, row: _KnownRow, column: str, change: str) -> None:
        row.version.setdefault(str(row.key), {})[column] = row.typed[column]
        self.counts[f"{column}s"] += 1
        if change:
            self.replaced.append(f"{_named(item, [row])}: {change}.")

    def _seen(self, item: Item, rows: Sequence[_KnownRow]) -> None:
        for row in rows:
            said = (row.filled.seen or "").casefold()
            if said not in _YES | _NO:
                raise _NotEntered(f"{row.filled.seen!r} under seen is neither yes nor no")
            if said in _YES and item.standing.needs_look:
                if item.standing.student in self._unsettled:
                    raise _NotEntered("not taken as seen, since something else was left out")
                _require_same_review(row.key, item)
                mark_seen(self._hand, self._records, [item.standing.student, *item.partners])
                self.counts["seen"] += 1
                return


def _typed(row: FilledRow, item: Item) -> dict[str, str]:
    """Without a column that the sheet has lost, or a mark that is no number."""
    typed = {}
    if row.mark is not None:
        with suppress(_NotEntered):
            typed["mark"] = mark_digest(_number(row.mark))
    if row.comment is not None:
        # Saving as CSV may have turned letters into "?", which is no edit.
        narrowed = item.comment.encode("cp1252", "replace").decode("cp1252")
        is_same = comment_digest(row.comment) == comment_digest(narrowed)
        typed["comment"] = comment_digest(item.comment if is_same else row.comment)
    return typed


def _meant_for(comment: str, item: Item) -> str | None:
    """The column beside it, if the comment is only what that one takes."""
    if item.grade.max_score and re.fullmatch(rf"{_MARK}( *(/|of|out of) *{_MARK})?", comment):
        return "mark"
    is_review = item.step and item.standing.needs_look
    return "seen" if is_review and comment.casefold() in ("yes", _RESTORE) else None


def _named(item: Item, rows: Sequence[_KnownRow]) -> str:
    where = " and ".join(row.filled.place for row in rows)
    return f"{where}, {listed([item.standing])}, {item.title}"


def _set_to(mark: float | None) -> str:
    return "removed" if mark is None else f"set to {mark:g}"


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
    if text and not re.fullmatch(_MARK, text):
        raise _NotEntered(f"{text!r} is not a mark; give a number such as 2 or 2.5")
    return float(text.replace(",", ".")) if text else None
