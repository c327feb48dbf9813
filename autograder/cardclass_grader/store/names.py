"""Students' names in the gradebook, where nbgrader takes no care of what they hold."""

import sqlite3
from collections.abc import Iterable

from cardclass_grader.model.spelling import name_key
from cardclass_grader.model.standing import Standing

# Formgrader's marking page puts a name into its HTML as it is, so these are stored as lookalikes.
_STORED = str.maketrans("<>", "＜＞")
_TYPED = str.maketrans("＜＞", "<>")


def as_typed(stored: str) -> str:
    return stored.translate(_TYPED)


def name_of(db: sqlite3.Connection, student: str) -> str:
    return as_typed(" ".join(filter(None, _stored_name(db, student))))


def save_names(db: sqlite3.Connection, standings: Iterable[Standing]) -> None:
    """A roster's name replaces another. A download's only fills a gap."""
    for standing in standings:
        parts = before = _stored_name(db, standing.student)
        stored = " ".join(filter(None, before))
        is_outdated = standing.is_listed and name_key(stored) != name_key(standing.name)
        if standing.name and (is_outdated or not stored):
            parts = _first_and_last(standing.name)
        parts = tuple(part and part.translate(_STORED) for part in parts)
        if parts != before:
            db.execute(
                "UPDATE student SET first_name = ?, last_name = ? WHERE id = ?",
                (*parts, standing.student),
            )


def _stored_name(db: sqlite3.Connection, student: str) -> tuple[str | None, ...]:
    query = "SELECT first_name, last_name FROM student WHERE id = ?"
    return db.execute(query, (student,)).fetchone() or (None, None)


def _first_and_last(name: str) -> tuple[str, str]:
    if "," in name:
        last, _, first = name.partition(",")
    else:
        first, _, last = name.rpartition(" ")
    # `nbgrader export` quotes nothing, so a comma in a name would shift its columns.
    return first.replace(",", "").strip(), last.strip()
