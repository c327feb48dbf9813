"""Lays the hands that a BlackJoker program printed out on seats."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from cardclass.checking import CARD

_TOTAL = re.compile(r"-?\d+|None")
_MOST_SEATS = 20


@dataclass
class Seat:
    name: str
    cards: list[str] = field(default_factory=list)
    total: str = ""
    #: What the program said after it last showed this hand.
    remarks: list[str] = field(default_factory=list)


class Seats:
    def __init__(self) -> None:
        self.dealer = Seat("Dealer")
        self.players: list[Seat] = []
        #: The seat whose hand was shown last.
        self.latest: Seat | None = None

    def number_of(self, seat: Seat | None) -> int | None:
        return next((at for at, other in enumerate(self.players) if other is seat), None)

    def without_names(self, line: str) -> str:
        """The line with a number for the name that it opens with, as a fact and not wording."""
        name = self._name_in(line)
        # A name may look like a card, and a result may say that name twice.
        return "0" + line[len(name) :].replace(f" {name} ", " 0 ", 1) if name else line

    def adds_to_a_hand(self, line: str) -> bool:
        """Whether the line names a seat, and then gives all the cards that it holds."""
        name = self._name_in(line)
        cards = re.findall(CARD, line[len(name) :])
        return any(cards[: len(seat.cards)] == seat.cards for seat in self._named(line))

    def read(self, line: str) -> None:
        """Take in a printed hand."""
        rest = line[len(self._name_in(line)) :]
        shown = list(re.finditer(CARD, rest))
        cards, named = [found[0] for found in shown], self._named(line)
        seat = _holder(cards, named) or (named[-1] if named else _holder(cards, self._everyone))
        if seat is None:
            seat = Seat(rest[: shown[0].start()].strip(" :[('"))
            self.players = [*self.players, seat][:_MOST_SEATS]
        totals = _TOTAL.findall(rest[shown[-1].end() :])
        seat.cards, seat.total, seat.remarks = cards, totals[-1] if totals else "", []
        self.latest = seat

    @property
    def _everyone(self) -> list[Seat]:
        return [self.dealer, *self.players]

    def _name_in(self, line: str) -> str:
        return max((_opening(line, seat.name) for seat in self._everyone), key=len)

    def _named(self, line: str) -> list[Seat]:
        name = self._name_in(line)
        return [seat for seat in self._everyone if name and _opening(line, seat.name) == name]


@lru_cache(maxsize=4096)
def _opening(line: str, name: str) -> str:
    """The start of `line`, if that is `name`."""
    # A printed line has single spaces and straight apostrophes, whatever was typed.
    printed = re.sub("[’‘]", "'", " ".join(name.split()))
    found = re.match(rf"{re.escape(printed)}(?!\w)", line, re.IGNORECASE)
    return found[0] if found else ""


def _holder(cards: Sequence[str], seats: Sequence[Seat]) -> Seat | None:
    """Tells namesakes apart: by a card that the seat holds, or else the first without any."""
    holding = (seat for seat in seats if set(seat.cards) & set(cards))
    empty = (seat for seat in seats if not seat.cards)
    return next(holding, None) or next(empty, None)
