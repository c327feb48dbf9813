"""The TwentyOne table, which drives the student's Round, one table's round at a time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from cardclass.checking import Deck, Setup, Student
from cardclass.tables import (
    Control,
    Field,
    Game,
    Move,
    Refused,
    Screen,
    attribute,
    attribute_text,
    cards_of,
)

from . import PROGRAM

_MOST_HANDS = 120

_MOST_NAMES = 60


@dataclass
class HandView:
    name: str
    cards: list[str]
    total: str
    is_bust: bool
    face_down: int = 0
    bet: int = 0
    chips: str = ""
    has_turn: bool = False
    #: What the hand won or lost, once the round is over.
    winnings: float | str | None = None


@dataclass
class RoundView:
    phase: str
    bank: HandView
    hands: list[HandView]
    #: The name and the chips of everyone in the room, table by table.
    tables: list[list[tuple[str, str]]]
    leaving: Sequence[str] = ()

    @property
    def turn(self) -> str:
        return next((hand.name for hand in self.hands if hand.has_turn), "Nobody")


def _view_round(game: Any, tables: list[list[Any]], new_hand: Callable[[], Any]) -> RoundView:
    phase = attribute(game, "phase")
    phase = str(getattr(phase, "name", phase)).upper()
    hands = list(islice(attribute(game, "hands"), _MOST_HANDS))
    current = attribute(game, "current")
    views = []
    for hand in hands:
        view = _hand(_label(hand, hands), hand)
        bet = attribute(hand, "bet")
        view.bet = bet if type(bet) is int else 0
        view.chips = attribute_text(hand.player, "chips")
        view.has_turn = hand is current
        if phase == "OVER":
            won = game.winnings(hand)
            view.winnings = won if type(won) in (int, float) else str(won)
        views.append(view)
    seated = [
        [(attribute_text(player, "name"), attribute_text(player, "chips")) for player in table]
        for table in tables
    ]
    return RoundView(phase, _bank(attribute(game, "bank"), phase, new_hand), views, seated)


def _bank(bank: Any, phase: str, new_hand: Callable[[], Any]) -> HandView:
    if phase == "OVER":
        return _hand("Bank", bank)
    # The student's own Hand adds up the part that is face up.
    face_up = new_hand()
    face_up.cards.extend(islice(attribute(bank, "cards"), 1))
    view = _hand("Bank", face_up)
    view.face_down = len(cards_of(bank)[1:])
    return view


def _hand(name: str, hand: Any) -> HandView:
    total, is_bust = attribute_text(hand, "total"), bool(attribute(hand, "is_bust"))
    return HandView(name, cards_of(hand), total, is_bust)


def _label(hand: Any, hands: list[Any]) -> str:
    name = attribute_text(hand.player, "name")
    own = [id(other) for other in hands if other.player is hand.player]
    return name if len(own) == 1 else f"{name} ({own.index(id(hand)) + 1})"


@dataclass(frozen=True)
class Sitting:
    """Where a table's round begins. A replay starts from the latest of these."""

    #: What each Gambler is made from: a name, and after the first table the chips.
    players: Sequence[tuple[Any, ...]]
    round: int = 1
    table: int = 0
    decks_used: int = 0


class TwentyOneGame(Game):
    program = PROGRAM
    controls = (
        Control("seat", "Sit down", [Field("Players, with commas between", "Ann, Bob")]),
        Control("bet", "Bet", [Field("Chips", "10")]),
        Control("hit", "Hit"),
        Control("stand", "Stand"),
        Control("split", "Split"),
        Control("next table", "Next table"),
        Control("next round", "Another round"),
    )
    steps = {
        "Gambler": "hand",
        "Hand.total": "hand",
        "Hand.is_bust": "hand",
        "Round.current": "phases",
        "Round.bet": "bets",
        "Round._require": "bets",
        "Round.hit": "turns",
        "Round.stand": "turns",
        "Round._next_turn": "turns",
        "Round.winnings": "bank",
        "Round._finish": "bank",
        "Round.can_split": "split",
        "Round.split": "split",
    }

    def play(self, student: Student, setup: Setup, moves: Sequence[Move]) -> Screen:
        if not moves:
            return self._empty_table(student)
        if refusal := _mistyped(moves[-1]):
            raise Refused(refusal)
        start = max(at for at, move in enumerate(moves) if at == 0 or move.kind.startswith("next"))
        sitting = moves[start].checkpoint or Sitting([(name,) for name in _names(moves[0])])
        run = _PlayedRound(student, sitting, moves[start + 1 :])
        played = student.call(lambda: run.play(setup))
        if run.at_last_move and (refusal := self.refusal(student, played.error)):
            raise Refused(refusal, played.console.lines())
        seen = student.call(run.view)
        view, error = seen.value, played.error or seen.error
        printed = played.console.lines() + (seen.console.lines() if seen.error else [])
        screen = Screen("", conversation=printed, seating_moves=1)
        if not error:
            ahead = student.call(lambda: run.offer(screen, view))
            screen, error = ahead.value or screen, ahead.error
        return replace(
            screen,
            picture=self.draw("twentyone", game=view, sitting=sitting),
            fault=self.fault(student, error) if error else None,
        )

    def _empty_table(self, student: Student) -> Screen:
        needed = ["Gambler", "Hand", "seat_players", "Round"]
        error = student.call(lambda: self.require(student, needed)).error
        return Screen(
            self.draw("twentyone", game=None, sitting=None),
            offered=() if error else ("seat",),
            fault=self.fault(student, error) if error else None,
        )


class _PlayedRound:
    """One table's round. Its methods run the student's code, so call them in `student.call`."""

    def __init__(self, student: Student, sitting: Sitting, moves: Sequence[Move]) -> None:
        self._student, self._sitting, self._moves = student, sitting, moves
        self._round: Any = None
        self.at_last_move = False

    def play(self, setup: Setup) -> None:
        student, sitting = self._student, self._sitting
        self._players = [student["Gambler"](*player) for player in sitting.players]
        self._tables = [list(table) for table in student["seat_players"](list(self._players))]
        # Each deck gets a seed of its own, so that the hundredth costs no more than the first.
        used, deal = sitting.decks_used, setup.deal
        deal = replace(deal, tops=deal.tops[used:], seed=(deal.seed or 0) + used)
        self._round = student["Round"](list(self._tables[sitting.table]), Deck(next(deal.orders())))
        for move in self._moves:
            self.at_last_move = move is self._moves[-1]
            getattr(self._round, move.kind)(*map(int, move.typed))

    def view(self) -> RoundView | None:
        if self._round is None:
            return None
        return _view_round(self._round, self._tables, self._student["Hand"])

    def offer(self, screen: Screen, view: RoundView) -> Screen:
        """Add to `screen` what can be done next, and to `view` who has to leave."""
        hand = next((at for at, hand in enumerate(view.hands) if hand.has_turn), None)
        screen = replace(screen, turn=(self._sitting.table, hand, view.turn))
        if view.phase == "BETTING":
            return replace(screen, offered=("bet",), question=f"{view.turn} bets")
        if view.phase != "OVER":
            split = ("split",) if attribute(self._round, "can_split") else ()
            return replace(screen, offered=("hit", "stand", *split))
        sitting, players = self._sitting, self._players
        if sitting.table + 1 < len(self._tables):
            kind, sitting = "next table", replace(sitting, table=sitting.table + 1)
        else:
            kind, sitting = "next round", replace(sitting, round=sitting.round + 1, table=0)
            players = list(self._student["still_playing"](list(players)))
            staying = set(map(id, players))
            view.leaving = [
                attribute_text(one, "name") for one in self._players if id(one) not in staying
            ]
        stakes = [(player.name, player.chips) for player in players]
        sitting = replace(sitting, players=stakes, decks_used=sitting.decks_used + 1)
        return replace(screen, offered=(kind,) if players else (), checkpoint=sitting)


def _names(seating: Move) -> list[str]:
    return [name.strip() for name in seating.typed[0].split(",") if name.strip()]


def _mistyped(move: Move) -> str:
    """Why what was typed cannot even be handed to the student's code, or ""."""
    if move.kind == "seat" and not 1 <= len(_names(move)) <= _MOST_NAMES:
        return f"Type from 1 to {_MOST_NAMES} names, with commas between."
    if move.kind == "bet":
        try:
            int(move.typed[0])
        except ValueError:
            return "Type the bet as a whole number."
    return ""
