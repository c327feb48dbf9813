"""Sample submissions, and the catalogue of wrong answers in wrong_answers/."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from cardclass_grader.demo import samples
from cardclass_grader.demo.samples import notebook_bytes, untouched_notebook

__all__ = ["notebook_bytes", "untouched_notebook"]


_CATALOGUE = Path(__file__).with_name("wrong_answers")


@dataclass(frozen=True)
class WrongAnswer:
    id: str
    #: Pairs of old and new text. Each old text stands once in the worked answers.
    edits: Sequence[Sequence[str]]
    #: Words that the first failure must hold, or the name that the class report gives it.
    says: str = ""
    #: A visible check whose claim it breaks.
    fails: str = ""
    #: Whether it is one slip, which costs 10 points at most if it is found, and else a third
    #: besides the whole games.
    slip: bool = False
    #: How many checks lose their points besides the whole games, where that is pinned down.
    failed: int | None = None


@cache
def wrong_answers(assignment_id: str) -> dict[str, WrongAnswer]:
    text = (_CATALOGUE / f"{assignment_id}.toml").read_text(encoding="utf-8")
    return {entry["id"]: WrongAnswer(**entry) for entry in tomllib.loads(text)["mistake"]}


def worked_notebook(assignment_id, *mistakes):
    return samples.worked_notebook(assignment_id, [e for wrong in mistakes for e in wrong.edits])


def answer_code(notebook) -> str:
    """A notebook's answer cells as one Python file."""
    cells = [cell for cell in notebook["cells"] if cell.get("id", "").startswith("answer-")]
    return "\n\n\n".join(cell["source"] for cell in cells) + "\n"
