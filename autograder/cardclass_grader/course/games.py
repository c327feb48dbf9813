"""A course's own whole games: dealt from its seed, and played by its source notebook."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from cardclass.errors import Unreadable
from cardclass.marking.games import record_games
from cardclass.marking.suite import Suite
from cardclass.runtime.reading import read_handin
from cardclass_grader.course.connection import PATIENCE_SECONDS, explaining
from cardclass_grader.course.layout import Course
from cardclass_grader.course.lessons import source_notebook

#: Gradescope's copy of a course has neither the seed nor the answers, but this file.
RECORDED = "games.json"


def recorded_games(suite: Suite, root: Path | None) -> str:
    """This runs the right answers, so it is never called where a student's code is confined."""
    name = suite.assignment.id
    if not any(check.games for check in suite.checks):
        return "{}"
    if root and (root / RECORDED).is_file():
        return (root / RECORDED).read_text(encoding="utf-8")
    own = [root / "source" / name / f"{name}.ipynb"] if root else []
    answers = []
    # The kit's own lesson serves a course whose source notebook holds no answers.
    for notebook in (*own, source_notebook(name)):
        with suppress(Unreadable):
            answers += [read_handin(notebook)] if notebook.is_file() else []
    return record_games(suite, answers, _seed_of(root))


def _seed_of(root: Path | None) -> str:
    """Empty, and so the same for everybody, where there is no database yet."""
    if root is None or not (database := Course(root, {}).database).is_file():
        return ""
    with (
        explaining(Course(root, {}), database),
        closing(sqlite3.connect(database, PATIENCE_SECONDS)) as db,
    ):
        if db.execute("PRAGMA user_version").fetchone() == (0,):
            return ""
        return str(db.execute("SELECT seed FROM games").fetchone()[0])
