"""Stand-ins for the student's classes, so that a slip in one costs nothing in the next.

They know no rule: each only plays back what the checks' own cases and the sample runs show.
"""

import functools
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from types import SimpleNamespace
from typing import Any

from cardclass.checking import Run, Student, rule

_ENDINGS = {"Wrong": "wrong joker", "All": "all closed", "You": "won"}


def recorded(names: Sequence[str], student: Student) -> None:
    """Replace these classes with ones that play each run back."""

    def put_in(run: Run) -> None:
        kinds = {"HouseOfCards": _Game, "HallOfFame": _Hall}
        student.stand_in({name: partial(kinds[name], run) for name in names})

    student.before_each_run.append(put_in)


@dataclass
class House:
    """Knows number cards only, and the two totals with which the checks close a house."""

    suit: str
    cards: list[Any] = field(default_factory=list)

    @property
    def total(self) -> int:
        return sum(int(card.rank) for card in self.cards if card.rank.isdecimal())

    @property
    def closed(self) -> bool:
        return self.total in (rule("target") + 1, rule("target") + 3)


@dataclass
class _Turn:
    """What a run shows from one line of the houses to the next."""

    state: str
    #: Each answer, and the line that followed it. The last placed the card, or is None.
    replies: list[tuple[str | None, str]] = field(default_factory=list)
    ending: str | None = None


@functools.cache
def _turns(run: Run) -> list[_Turn]:
    turns: list[_Turn] = []
    for line, own in zip(run.usual_lines[1:], run.lines[1:], strict=True):
        if "Score:" in line.text:
            ending = _ENDINGS.get(line.text.split()[0])
            turns.append(_Turn(line.text, ending=ending))
            if ending:
                break
        elif line.asked:
            turns[-1].replies.append((line.answer and line.answer.strip().lower(), ""))
        elif replies := turns[-1].replies:
            replies[-1] = replies[-1][0], own.text
    return turns


class _Game:
    """Plays one run back, and refuses every move that the run does not make."""

    def __init__(self, run: Run, deck: Any, six_cards: bool = True) -> None:
        if six_cards != run.setup.switches["six_cards"]:
            raise ValueError("The run was recorded with the other six-cards switch.")
        self.deck, self.six_cards = deck, six_cards
        self.houses: dict[str, SimpleNamespace] = {}
        self._turns = iter(_turns(run))
        self._next_turn()

    def place(self, suit: str) -> str:
        *refused, (placed, line) = self._turn.replies
        if suit != placed:
            raise ValueError(next((reply for typed, reply in refused if typed == suit), ""))
        self._next_turn()
        return line

    def _next_turn(self) -> None:
        self._turn = next(self._turns)
        self.ending = self._turn.ending
        self.score = int(self._turn.state.split()[-1])
        self.card = None if self.ending else self.deck.draw_next_card()
        self.cards_left = len(self.deck.cards)
        for initial, shown in re.findall(r"(\w)\w*: (\w+) \|", self._turn.state):
            suit, closed = initial.lower(), not shown.isdecimal()
            total = 99 if closed else int(shown)
            self.houses[suit] = SimpleNamespace(suit=suit, total=total, closed=closed)


class _Hall:
    """Holds what a run lists, once the run's winner has been added."""

    def __init__(self, run: Run, path: str) -> None:
        self.path = path
        self.entries: list[dict[str, object]] = []
        self._run = run

    def add(self, name: str, score: int) -> None:
        ending = _turns(self._run)[-1].state
        if name == self._run.answers[-1].strip() and ending.endswith(f" {score}"):
            listed = (
                re.fullmatch(r"\d+\. (.+) (\d+)", line.text) for line in self._run.usual_lines
            )
            self.entries = [{"name": row[1], "score": int(row[2])} for row in listed if row]
