"""The House of Cards table, which drives the student's HouseOfCards."""

from collections.abc import Sequence
from dataclasses import dataclass, field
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

from . import HOUSE_OF_CARDS
from .hall_panel import HallPanel

_HOUSES = {"s": "Spades", "c": "Clubs", "d": "Diamonds", "h": "Hearts"}
_ENDINGS = {
    "won": "You win!",
    "wrong joker": "Wrong house for the Joker. You lose.",
    "all closed": "All houses are closed. You lose.",
}


@dataclass
class HouseView:
    cards: Sequence[str] = ()
    total: str = ""
    closed: bool = False


@dataclass
class GameView:
    houses: dict[str, HouseView] = field(
        default_factory=lambda: dict.fromkeys(_HOUSES, HouseView())
    )
    card: str | None = None
    cards_left: str = "–"
    score: Any = "–"
    ending: str | None = None


class HouseOfCardsGame(Game):
    program = HOUSE_OF_CARDS
    controls = (
        *(Control(suit, name, on_felt=True) for suit, name in _HOUSES.items()),
        Control("sign", "Enter the hall of fame", [Field("Your name")]),
    )
    steps = {
        "House.total": "house",
        "House.closed": "house",
        "HouseOfCards.cards_left": "state",
        "HouseOfCards.place": "place",
        "HouseOfCards._move_on": "place",
        "HouseOfCards._settle": "bonuses",
        "HouseOfCards._pay": "bonuses",
        "HouseOfCards._all_closed": "losing",
        "HouseOfCards._check_move": "illegal",
        "HallOfFame.add": "ranking",
        "score_of": "ranking",
        "HallOfFame._save": "saving",
        "HallOfFame._load": "saving",
        "is_hall": "damage",
    }

    def play(self, student: Student, setup: Setup, moves: Sequence[Move]) -> Screen:
        suits = [move.kind for move in moves if move.kind in _HOUSES]
        made: list[Any] = []
        lines: list[str] = []

        def place_all() -> None:
            self.require(student, ["House"])
            deck = Deck(next(setup.deal.orders()))
            made.append(student["HouseOfCards"](deck, setup.switches["six_cards"]))
            for suit in suits:
                lines.append(str(made[0].place(suit) or ""))

        played = student.call(place_all)
        if (
            made
            and len(lines) == len(suits) - 1
            and (refusal := self.refusal(student, played.error))
        ):
            raise Refused(refusal, played.console.lines())
        seen = student.call(lambda: _view(made[0]) if made else None)
        view, error = seen.value or GameView(), played.error or seen.error
        messages = [] if error else [*filter(None, lines[-1:])]
        if not (suits or error):
            messages.append("Choose a house for the card.")
        if view.ending:
            messages.append(_ENDINGS.get(view.ending, view.ending))
        screen = Screen(
            self.draw("house_of_cards", game=view, messages=messages),
            offered=() if error or view.ending else tuple(_HOUSES),
            conversation=played.console.lines() + (seen.console.lines() if seen.error else []),
            fault=self.fault(student, error) if error else None,
        )
        if error:
            return screen
        hall = HallPanel(self, student, setup)
        if view.ending != "won":
            return hall.beside(screen)
        is_signed = moves and moves[-1].kind == "sign"
        return hall.after_win(screen, view.score, moves[-1].typed[0] if is_signed else None)


def _view(game: Any) -> GameView:
    houses = {}
    for suit in _HOUSES:
        house = attribute(game, "houses")[suit]
        closed = bool(attribute(house, "closed"))
        houses[suit] = HouseView(cards_of(house), attribute_text(house, "total"), closed)
    score = attribute(game, "score")
    return GameView(
        houses,
        card=None if attribute(game, "card") is None else attribute_text(game, "card"),
        cards_left=attribute_text(game, "cards_left"),
        score=score if type(score) is int else attribute_text(game, "score"),
        ending=attribute_text(game, "ending") if attribute(game, "ending") else None,
    )
