"""Stand-ins that know no rule.

Those for what a Round builds on add up number cards, or look a hand up. Those for the Round under
the program play a sample run back.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from functools import partial
from itertools import islice, pairwise
from types import FunctionType
from typing import Any

from cardclass.checking import Deck, Line, Run, Student, check, in_runner, rule

_LISTED_TOTALS = {f"A {n}": 11 + n for n in range(2, 11)} | {"A 2 10": 13, "A 2 10 5": 18}
_BUST_TOTALS = range(22, 400)

Phase = Enum("Phase", "BETTING PLAYING OVER")

_HAND = re.compile(r"(.+)'s hand(?: \d)?: (.+) Total: (\d+)")
_RESULT = re.compile(r".+ (wins|loses) (\d+)")
_PLAYED_BACK = {"cards", "players", "hands", "bank", "phase", "current", "can_split"}


@dataclass(eq=False)
class Gambler:
    name: str
    chips: int = field(default_factory=lambda: rule("starting_chips"))


def counting(listed: Mapping[str, int]) -> dict[str, property]:
    """A `total` and an `is_bust` that look a hand's ranks up, or else add up its number cards."""
    total, is_bust = partial(_total, listed), partial(_is_bust, listed)
    return {"Hand.total": property(total), "Hand.is_bust": property(is_bust)}


def _total(listed: Mapping[str, int], hand: Any) -> int:
    ranks = [card.rank for card in hand.cards]
    return listed.get(" ".join(ranks)) or sum(map(int, filter(str.isdecimal, ranks)))


def _is_bust(listed: Mapping[str, int], hand: Any) -> bool:
    return _total(listed, hand) in _BUST_TOTALS


COUNTING = counting(_LISTED_TOTALS)


@dataclass(eq=False)
class Hand:
    player: Any = None
    cards: list[Any] = field(default_factory=list)
    bet: int = 0
    total, is_bust = COUNTING.values()


ALL_BUT_ROUND = {"Gambler": Gambler, "Hand": Hand, "Phase": Phase}


@in_runner
def with_dealing_order(student: Student, stand_ins: Mapping[str, object]) -> None:
    """Also restack every deck, so that each hand gets its cards however Round deals."""
    student.stand_in(stand_ins)
    places = {seats: _places_dealt(student, seats) for seats in (1, 2, 3)}
    start = student["Round"].__init__

    def restack_and_start(game: object, players: list[Any], deck: Any) -> None:
        meant = list(getattr(deck, "cards", ()))
        for place, card in zip(places[len(players)], meant, strict=False):
            deck.cards[place] = card
        start(game, players, deck)

    student.swap("Round.__init__", restack_and_start)


def _places_dealt(student: Student, seats: int) -> list[int]:
    """Where in the deck each hand's first card came from, then each hand's second."""
    cards = Deck("2s 3s 4s 5s 6s 7s 8s 9s").cards

    def deal() -> list[int]:
        game = student["Round"]([student["Gambler"]("Ann") for _ in range(seats)], Deck(cards))
        for _ in range(seats):
            game.bet(1)
        return [cards.index(hand.cards[n]) for n in (0, 1) for hand in [*game.hands, game.bank]]

    places: list[int] = student.call(deal).value or []
    return places if sorted(places) == list(range(2 * seats + 2)) else []


# The student's own Hand comes first, since their Round may need its extra members.
round_check = partial(
    check,
    stand_ins=[partial(with_dealing_order, stand_ins=each) for each in (COUNTING, ALL_BUT_ROUND)],
)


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
