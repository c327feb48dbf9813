"""Stand-ins for the classes under the program. They know no rules, and play a sample run back."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice, pairwise
from types import FunctionType
from typing import Any

from cardclass.checking import Deck, Line, Run, Student, in_runner

from .stand_ins import ALL_BUT_ROUND, Phase, counting, with_dealing_order

_HAND = re.compile(r"(.+)'s hand(?: \d)?: (.+) Total: (\d+)")
_RESULT = re.compile(r".+ (wins|loses) (\d+)")
_PLAYED_BACK = {"cards", "players", "hands", "bank", "phase", "current", "can_split"}


@dataclass(eq=False)
class ShownHand:
    player: Any = None
    cards: list[Any] = field(default_factory=list)
    bet: int = 0
    total: int = 0
    is_bust: bool = False
    won: int = 0


class Recording:
    """The tables of a run, in the order in which they are played."""

    def __init__(self, run: Run, own_hand: object, own_round: object) -> None:
        self._hand = _with_extras(ShownHand, own_hand)
        self._round = _with_extras(RecordedRound, own_round)
        starts = [at for at, line in enumerate(run.usual_lines) if line.text.startswith("Table ")]
        self._tables = [run.usual_lines[start:end] for start, end in pairwise([*starts, None])]
        self._tops = list(run.deal.tops)
        self._gone: list[Any] = []

    def seat_players(self, names: list[Any]) -> list[list[Any]]:
        waiting = iter(names)
        tables = [list(islice(waiting, len(_listed(lines[0])))) for lines in self._tables]
        return [table for table in tables if table]

    def still_playing(self, players: list[Any]) -> list[Any]:
        return [player for player in players if player not in self._gone]

    def next_round(self, players: list[Any], deck: Deck) -> Any:
        lines, top = self._tables.pop(0), self._tops.pop(0)
        dealt = tuple(deck.draw_next_card() for _ in top)
        if [player.name for player in players] != _listed(lines[0]) or dealt != top:
            raise LookupError("The sample run has other players at this table, or another deck.")
        chips = _listed(next(line for line in lines if line.text.startswith("Chips:")))
        self._gone += [p for p, entry in zip(players, chips, strict=True) if entry.endswith(" 0")]
        return self._round(players, lines, self._hand)


class RecordedRound:
    """Allows only the move that the run made next, and then shows what the run showed."""

    def __init__(self, players: list[Any], lines: Sequence[Line], hand: type[ShownHand]) -> None:
        self.players = players
        self.hands = list(map(hand, players))
        self.bank = hand()
        self.current: ShownHand | None = None
        self._at = 0
        self._moves = self._play_back(lines)
        self._due = next(self._moves)

    def bet(self, amount: int) -> None:
        self._make(amount)

    def hit(self) -> None:
        self._make("h")

    def stand(self) -> None:
        self._make("s")

    def split(self) -> None:
        self._make("p")

    def winnings(self, hand: ShownHand) -> int:
        return hand.won

    def _make(self, move: int | str) -> None:
        if move != self._due:
            raise ValueError("That is not the move of the sample run.")
        self._due = next(self._moves, "")

    def _play_back(self, lines: Sequence[Line]) -> Iterator[int | str]:
        """Yields each move that is due, and goes on when it has been made."""
        paid = iter(self.hands)
        for line, following in pairwise(lines):
            if line.text.startswith("Chips:"):
                break
            if line.answer and not following.text.startswith("Please"):
                yield from self._await(line.text, line.answer.strip().lower())
            elif result := _RESULT.fullmatch(line.text):
                hand = next(paid)
                hand.won = int(result[2]) * (1 if result[1] == "wins" else -1)
                hand.player.chips += hand.won
            else:
                self._show(line.text)
        self.phase, self.current, self.can_split = Phase.OVER, None, False

    def _await(self, prompt: str, typed: str) -> Iterator[int | str]:
        hand = self.current = self.hands[self._at]
        self.can_split = "split" in prompt
        self.phase = Phase.BETTING if typed.isdecimal() else Phase.PLAYING
        if typed.isdecimal():
            yield int(typed)
            hand.bet = int(typed)
            self._at = (self._at + 1) % len(self.hands)
            return
        yield typed
        if typed == "s":
            self._at += 1
        elif typed == "p":
            self.hands.insert(self._at + 1, type(hand)(hand.player, bet=hand.bet))

    def _show(self, text: str) -> None:
        if shown := _HAND.fullmatch(text):
            hand = self.bank if shown[1] == "Bank" else self.hands[self._at]
            hand.cards, hand.total = Deck(shown[2]).cards, int(shown[3])
        elif text == "Bank busts!":
            self.bank.is_bust = True
        elif text.endswith("busts!"):
            self.hands[self._at].is_bust = True
            self._at += 1


def recorded_totals(student: Student) -> None:
    """The student's own Round, with each hand's total as the run shows it."""
    totals: dict[str, int] = {}

    def learn(run: Run) -> None:
        hands = (_HAND.fullmatch(line.text) for line in run.uncut.usual_lines)
        totals.update((re.sub("[shdc]", "", hand[2]), int(hand[3])) for hand in hands if hand)

    with_dealing_order(student, counting(totals))
    student.before_each_run.append(learn)


def recorded_rounds(student: Student) -> None:
    own = student.names.get("Hand"), student.names.get("Round")
    student.stand_in(ALL_BUT_ROUND)
    student.before_each_run.append(lambda run: _play_back(student, run.uncut, *own))


@in_runner
def _play_back(student: Student, run: Run, own_hand: object, own_round: object) -> None:
    recording = Recording(run, own_hand, own_round)
    student.swap("Round", recording.next_round)
    student.swap("seat_players", recording.seat_players)
    student.swap("still_playing", recording.still_playing)


def _with_extras(stand_in: type, own: object) -> Any:
    """`stand_in` with the methods that the student added to their class, such as `__str__`."""
    extras = {
        name: member
        for name, member in getattr(own, "__dict__", {}).items()
        if isinstance(member, FunctionType | property)
        and (name in ("__str__", "__repr__") or not hasattr(stand_in, name))
        and name not in _PLAYED_BACK
    }
    return type(stand_in.__name__, (stand_in,), extras)


def _listed(line: Line) -> list[str]:
    """The items of a line such as "Table 1: Ann, Bob"."""
    return line.text.partition(": ")[2].split(", ")
