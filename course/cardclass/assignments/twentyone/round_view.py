"""A student's TwentyOne round, copied into plain values that can be drawn."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from cardclass.tables import attribute, attribute_text, cards_of

_MOST_HANDS = 120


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


def view_round(game: Any, tables: list[list[Any]], new_hand: Callable[[], Any]) -> RoundView:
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
