"""Enters what markers have typed into the gradebook, or says why not.

A row's key says what the gradebook held when the row was written. A cell that is empty, or still
holds that, changes nothing. What somebody has entered since is replaced only from the very file
that it came from, or when that is asked for.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from cardclass.errors import CardclassError
from cardclass_grader.course.database import Database
from cardclass_grader.course.names import id_key, squashed
from cardclass_grader.course.records import ImportedValue
from cardclass_grader.course.student_grade import listed
from cardclass_grader.grading.grades import Grades
from cardclass_grader.grading.pipeline import open_graded
from cardclass_grader.grading.publish import HOLDS
from cardclass_grader.lms.sheet import readings
from cardclass_grader.manual.keys import Item, Key, comment_digest, items_of, mark_digest
from cardclass_grader.manual.workbook import CLEAR

_COLUMNS = ("key", "student", "name", "part", "mark", "comment", "seen")
_RESTORE = "restore"
_YES = {_RESTORE, "yes", "y", "x", "seen", "ok", "done", "true", "1", "✓", "✔"}
_NO = {"", "no", "n", "false", "0"}
_MARK = r"\d*[.,]?\d+"


@dataclass(frozen=True)
class _FilledRow:
    file: Path
    #: The file, the page and the row, for a message.
    place: str
    key: Key
    #: By heading. A column that the sheet has lost is empty.
    cells: dict[str, str]


class _NotEntered(Exception):
    pass


def import_sheets(
    assignment_id: str, course_dir: Path, paths: Sequence[Path], overrule: bool = False
) -> tuple[list[str], list[str]]:
    """Returns the lines to show, and what was not entered."""
    rows = [row for path in paths for row in _rows_in(path)]
    with open_graded(course_dir, assignment_id) as pipeline:
        pipeline.update()
        before = pipeline.publish()
        with pipeline.grades() as grades:
            items = items_of(grades.everyone(), pipeline.context.assignment, pipeline.db.gradebook)
            importer = _Importer(pipeline.db, grades, list(items), overrule)
            rows = list(map(importer.as_filed_now, rows))
            if not any(row.key.place in importer.items for row in rows):
                raise CardclassError(
                    f"No row is about work for {assignment_id} in this course. Nothing was entered."
                )
            importer.enter(rows)
        after = pipeline.publish()
    tally = ", ".join(f"{what} {importer.counts[what]}" for what in ("marks", "comments", "seen"))
    lines = [f"Entered: {tally}.", *(f"  {each}" for each in (*before.changes, *after.changes))]
    if importer.replaced:
        lines += ["Replaced:", *(f"  {line}" for line in importer.replaced)]
    if held := after.not_final(course_dir, HOLDS.keys() - {"missing"}):
        lines += ["Not final yet:", *held]
    return lines, importer.refused


def _rows_in(path: Path) -> list[_FilledRow]:
    rows, pages = [], 0
    for sheet in readings(path):
        for headings in sheet.rows:
            columns = {name: headings.find(name) for name in _COLUMNS}
            if columns["key"] is None or all(columns[name] is None for name in _COLUMNS[-3:]):
                continue
            pages += 1
            for row in sheet.rows[headings.number :]:
                cells = {name: row[at] for name, at in columns.items()}
                cells["comment"] = _plain(row.verbatim(columns["comment"]))
                place = f"{path.name}, {f'table {pages}, ' * (pages > 1)}row {row.number}"
                if row.cells != headings.cells:
                    rows.append(_FilledRow(path.resolve(), place, Key.read(cells["key"]), cells))
            break
    if not pages:
        raise CardclassError(
            f"{path} has no columns key and mark, so it is not a sheet from `export --to marking`."
        )
    return rows


class _Importer:
    def __init__(self, db: Database, grades: Grades, items: list[Item], overrule: bool) -> None:
        self._db, self._grades, self._overrule = db, grades, overrule
        self.items = {item.key.place: item for item in items}
        self.counts: Counter[str] = Counter()
        self.refused: list[str] = []
        #: Each mark or comment that has given way to another, and what it was.
        self.replaced: list[str] = []
        self._imported = db.imported.read()
        self._with_refusals: set[str] = set()
        self._labels = {label for item in items for label in _labels_of(item).items()}
        #: By the place and the work in an older sheet's key: the item, and its id in that sheet.
        self._refiled = {
            (item.place_under(former), item.key.work): (item, former)
            for item in items
            for former in grades.owners[item.grade.student].former_ids
        }
        self._labels |= {("student", id_key(former)) for _, former in self._refiled.values()}

    def as_filed_now(self, row: _FilledRow) -> _FilledRow:
        """The row as it would be written today, if its work has since gone to another id."""
        here = self.items.get(row.key.place)
        refiled = self._refiled.get((row.key.place, row.key.work))
        if here and row.cells["name"] in self._grades.owners[here.grade.student].names:
            row = replace(row, cells=row.cells | {"name": here.grade.name})
        if refiled is None or (here and here.key.work == row.key.work):
            return row
        (item, former), cells = refiled, row.cells
        if id_key(cells["student"]) == id_key(former):
            cells = cells | {"student": item.grade.student, "name": item.grade.name}
        return replace(row, key=replace(row.key, place=item.key.place), cells=cells)

    def enter(self, rows: Sequence[_FilledRow]) -> None:
        by_item = defaultdict(list)
        for row in (each for each in rows if any(each.cells[name] for name in _COLUMNS[-3:])):
            if problem := self._misfit(row):
                self.refused.append(f"{row.place}: {problem}.")
            else:
                by_item[row.key.place].append(row)
        # A mark overrules what is restored, and "seen" confirms the marks.
        for enter in (self._restore, self._mark, self._comment, self._seen):
            for place, own in by_item.items():
                item = self.items[place]
                try:
                    enter(item, own)
                except _NotEntered as why:
                    self._with_refusals.add(item.grade.student)
                    self.refused.append(f"{_named(item, own)}: {why}.")
        self._db.imported.write(self._imported)

    def _misfit(self, row: _FilledRow) -> str:
        if not (item := self.items.get(row.key.place)):
            return "its work is not in this assignment" if row.key.place else "its key is damaged"
        # A spreadsheet may garble a label, so only one that fits another row is evidence.
        own, cells = _labels_of(item), row.cells
        for column, typed in _labels(cells["student"], cells["name"], cells["part"]).items():
            if typed and typed != own[column] and (column, typed) in self._labels:
                return (
                    f"its {column} is {row.cells[column]}, but its key is for "
                    f"{listed([item.grade])}, {item.title}. Sort all columns together, key too"
                )
        return ""

    def _restore(self, item: Item, rows: Sequence[_FilledRow]) -> None:
        for row in rows:
            if row.cells["seen"].casefold() == _RESTORE and item.grade.withheld:
                _require_same(row.key, item, and_review=True)
                self._grades.restore(item.grade)
                self.counts["marks"] += len(item.grade.withheld)
                return

    def _mark(self, item: Item, rows: Sequence[_FilledRow]) -> None:
        old = item.marks.manual
        typed = [(row, _number(row.cells["mark"])) for row in rows if row.cells["mark"]]
        values = [
            (row, mark_digest(mark), mark_digest(mark) == item.key.mark) for row, mark in typed
        ]
        since = "removed" if old is None else f"set to {old:g}"
        if row := self._edit(item, "mark", values, f"the mark has been {since}"):
            mark = _number(row.cells["mark"])
            if mark and mark > item.marks.max_score:
                raise _NotEntered(f"{mark:g} is above the maximum of {item.marks.max_score:g}")
            now = "removed" if mark is None else f"set to {mark:g}"
            change = "" if old is None else f"the mark was {old:g}, and is {now}"
            self._accept(item, row, "mark", mark_digest(mark), change)
            self._db.gradebook.set_mark(item.grade.student, item.cell, mark)

    def _comment(self, item: Item, rows: Sequence[_FilledRow]) -> None:
        old = _plain(item.comment)
        # Saving as CSV may have turned letters into "?", which is no edit.
        same = (old, old.encode("cp1252", "replace").decode("cp1252"))
        typed = [(row, _text(row.cells["comment"])) for row in rows if row.cells["comment"]]
        values = [
            (row, comment_digest(old if text in same else text), text in same)
            for row, text in typed
        ]
        if row := self._edit(item, "comment", values, f"the comment has been changed to {old!r}"):
            comment = _text(row.cells["comment"])
            if column := _meant_for(comment.strip(), item):
                raise _NotEntered(
                    f"{comment!r} is under comment; move it to {column}, or add words"
                )
            if item.comment_cell is None:
                raise _NotEntered("this step takes no comment; move it to a tinted cell")
            change = old and f"the comment was {item.comment!r}"
            self._accept(item, row, "comment", comment_digest(comment), change)
            self._db.gradebook.set_comment(item.grade.student, item.comment_cell, comment)

    def _edit(
        self, item: Item, column: str, values: list[tuple[_FilledRow, str, bool]], conflict: str
    ) -> _FilledRow | None:
        """The row that asks for a change in this column, if any does.

        Each of `values` has the digest of a row's cell, and whether the gradebook has just that.
        """
        now = getattr(item.key, column)
        sources = [
            (each.sheet, each.file)
            for each in self._imported.get(item.key.place, [])
            if (each.column, each.value) == (column, now)
        ]
        edits = {}
        for row, value, is_current in values:
            exported = getattr(row.key, column)
            # Typing the first value back is an edit where this sheet has entered another.
            is_back = any(sheet == row.key.sheet for sheet, _ in sources) or now == exported
            if value != exported or (is_back and not is_current):
                edits[value] = None if is_current else row
        if len(edits) > 1:
            raise _NotEntered(f"the rows give different {column}s")
        if edit := next(iter(edits.values()), None):
            _require_same(edit.key, item)
            is_free = now in (getattr(edit.key, column), mark_digest(None), comment_digest(""))
            if not (is_free or self._overrule or (edit.key.sheet, str(edit.file)) in sources):
                raise _NotEntered(
                    f"{conflict} since the sheet was written; --replace overrules that"
                )
        return edit

    def _accept(self, item: Item, row: _FilledRow, column: str, value: str, change: str) -> None:
        entry = ImportedValue(column, value, row.key.sheet, str(row.file))
        if entry not in self._imported.setdefault(item.key.place, []):
            self._imported[item.key.place].append(entry)
        self.counts[f"{column}s"] += 1
        if change:
            self.replaced.append(f"{_named(item, [row])}: {change}.")

    def _seen(self, item: Item, rows: Sequence[_FilledRow]) -> None:
        for row in rows:
            said = row.cells["seen"].casefold()
            if said not in _YES | _NO:
                raise _NotEntered(f"{row.cells['seen']!r} under seen is neither yes nor no")
            if said in _YES and item.grade.needs_attention:
                if item.grade.student in self._with_refusals:
                    raise _NotEntered("not taken as seen, since something else was left out")
                _require_same(row.key, item, and_review=True)
                self._grades.confirm(item.grade.student)
                self.counts["seen"] += 1
                return


def _labels(student: str, name: str, part: str) -> dict[str, str]:
    """The columns that say what a row is about, made comparable."""
    return {"student": id_key(student), "name": squashed(name), "part": squashed(part)}


def _labels_of(item: Item) -> dict[str, str]:
    return _labels(item.grade.student, item.grade.name, item.title)


def _plain(comment: str) -> str:
    """The same after a spreadsheet has changed the line ends, or dropped what it cannot hold."""
    lines = (re.sub(r"[\x00-\x08\x0b-\x1f]", "", line) for line in re.split(r"\r\n?|\n", comment))
    return "\n".join(line.rstrip() for line in lines).strip("\n")


def _text(typed: str) -> str:
    return "" if typed.strip().casefold() == CLEAR else typed


def _number(text: str) -> float | None:
    if text.casefold() == CLEAR:
        return None
    if re.match(r"\d{4}-\d\d-\d\d", text):
        raise _NotEntered("the mark is formatted as a date; clear the format, and type it again")
    if not re.fullmatch(_MARK, text):
        raise _NotEntered(f"{text!r} is not a mark; give a number such as 2 or 2.5")
    return float(text.replace(",", "."))


def _meant_for(comment: str, item: Item) -> str | None:
    """The column beside it, if the comment is only what that one takes."""
    if item.marks.max_score and re.fullmatch(rf"{_MARK}( *(/|of|out of) *{_MARK})?", comment):
        return "mark"
    is_review = item.step and item.grade.needs_attention
    return "seen" if is_review and comment.casefold() in ("yes", _RESTORE) else None


def _named(item: Item, rows: Sequence[_FilledRow]) -> str:
    return f"{' and '.join(row.place for row in rows)}, {listed([item.grade])}, {item.title}"


def _require_same(key: Key, item: Item, and_review: bool = False) -> None:
    if key.work != item.key.work:
        raise _NotEntered("the work or its points have changed since the sheet was written")
    if and_review and key.reasons != item.key.reasons:
        raise _NotEntered("the review has a newer reason than the sheet's")
