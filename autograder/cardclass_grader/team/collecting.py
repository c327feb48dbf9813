"""Reads marks, comments and "seen" back from marking sheets, and says what came of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cardclass.errors import CardclassError
from cardclass_grader.grading.batch import refresh
from cardclass_grader.lms.upload import listed
from cardclass_grader.store.coursework import Coursework
from cardclass_grader.store.layout import existing_course
from cardclass_grader.store.lock import changing
from cardclass_grader.team.entering import Entering
from cardclass_grader.team.filled import filled_rows
from cardclass_grader.team.items import items_of


@dataclass
class Collected:
    lines: list[str]
    #: What was not entered, and why.
    refused: list[str]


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
            entering = Entering(hand, work.records)
            entering.enter(rows, items)
        work.records.save_imported(entering.versions.to_store())
    published = refresh(work)
    counts, standings = entering.counts, published.standings
    tally = ", ".join(f"{what} {counts[what]}" for what in ("marks", "comments", "seen"))
    lines = [f"Entered: {tally}."]
    lines += [f"  {change}" for change in (*changes, *published.changes)]
    if entering.replaced:
        lines += ["Replaced:", *(f"  {line}" for line in entering.replaced)]
    if entering.kept:
        kept = listed(list(entering.kept.values()))
        lines.append(f"Not in this copy of the sheet, but imported from another, and kept: {kept}.")
        lines.append("To take such a mark or comment back, empty it in a new sheet.")
    if waiting := [each for each in standings if each.needs_hand_marking]:
        lines.append(f"Still to be marked by hand: {listed(waiting)}.")
    if unscored := [each for each in standings if each.status == "unreadable"]:
        lines.append(f"Unreadable, so no score until every step is marked: {listed(unscored)}.")
    if unseen := [each for each in standings if each.needs_look and each.file]:
        lines.append(f"Still needing a look: {listed(unseen)}.")
    return Collected(lines, entering.refused)
