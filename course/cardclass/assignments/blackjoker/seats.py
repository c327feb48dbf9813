"""Lays the hands that a BlackJoker program printed out on seats."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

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

    def read(self, line: str) -> bool:
        """Take in a printed line. Returns whether it shows a hand."""
        everyone = [self.dealer, *self.players]
        name = max((_opening(line, seat.name) for seat in everyone), key=len)
        rest = line[len(name) :]
        shown = list(re.finditer(CARD, rest))
        # A name may look like a card, and a result may say that name twice.
        if not shown or not re.search(CARD, rest.replace(f" {name} ", " ", 1)):
            return False
        cards = [found[0] for found in shown]
        named = [seat for seat in everyone if name and _opening(line, seat.name) == name]
        seat = _holder(cards, named) or (named[-1] if named else _holder(cards, everyone))
        if seat is None:
            seat = Seat(rest[: shown[0].start()].strip(" :[('"))
            self.players = [*self.players, seat][:_MOST_SEATS]
        totals = _TOTAL.findall(rest[shown[-1].end() :])
        seat.cards, seat.total, seat.remarks = cards, totals[-1] if totals else "", []
        self.latest = seat
        return True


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
