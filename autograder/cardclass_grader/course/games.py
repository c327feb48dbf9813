"""A course's own whole games: dealt from its seed, and played by its source notebook."""

import sqlite3
from contextlib import closing
from pathlib import Path

from cardclass.checking.suite import Suite
from cardclass.marking.games import record_games
from cardclass_grader.course.connection import PATIENCE_SECONDS, explaining
from cardclass_grader.course.editions import kits_answers, own_answers
from cardclass_grader.course.layout import Course
from cardclass_grader.course.lessons import source_notebook

#: Gradescope's copy of a course has neither the seed nor the answers, but this file.
RECORDED = "games.json"


def recorded_games(suite: Suite, root: Path | None) -> str:
    """The suite's games, as JSON. It runs the answers, so never call it in a student's runner."""
    name = suite.assignment.id
    if not any(check.games for check in suite.checks):
        return "{}"
    if root and (root / RECORDED).is_file():
        return (root / RECORDED).read_text(encoding="utf-8")
    answers = [own_answers(root, name)] if root else []
    # The kit's own lesson serves a course whose source notebook holds no answers.
    answers += [kits_answers(suite.assignment)] if source_notebook(name).is_file() else []
    return record_games(suite, list(filter(None, answers)), _seed_of(root))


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
