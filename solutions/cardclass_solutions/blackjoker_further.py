"""BlackJoker's unmarked parts. A student adds the two special methods to `Card` itself."""

from cardclass_solutions import blackjoker
from cardclass_solutions.blackjoker import Player


class Card(blackjoker.Card):
    def __repr__(self) -> str:
        return f"Card({self.rank!r}, {self.suit!r})"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Card):
            return NotImplemented
        return self.rank == other.rank and self.suit == other.suit


class Dealer(Player):
    """A player who shows only one card until the others have played."""

    def __init__(self) -> None:
        super().__init__("Dealer")
        self.hiding = True

    def display_all_cards(self) -> None:
        if self.hiding:
            face_up = self.cards[0]
            print(f"{self.name}'s hand: {face_up} Total: {face_up.points()}")
        else:
            super().display_all_cards()
