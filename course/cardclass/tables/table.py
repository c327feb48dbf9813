"""One table: a deal, the moves made on it, and the screen that they lead to."""

import random
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any

from cardclass.cards import JOKER, Deal
from cardclass.errors import CardclassError
from cardclass.results import Finding
from cardclass.tables.game import Game, Move, Refused, Screen
from cardclass.tables.replay import replaying


class Table:
    screen: Screen

    def __init__(
        self,
        game: Game,
        names: dict[str, Any],
        deal: str = "",
        off: Collection[str] = (),
        seed: int | None = None,
    ) -> None:
        """`names` are the student's globals. They are looked at again for every move."""
        self.game = game
        self.moves: list[Move] = []
        self._names = names
        self._chance = random.Random(seed)
        self.setup = game.program.setup(deal, off, self._chance.getrandbits(48))
        self._play([])

    @property
    def deal_text(self) -> str:
        """The stacked cards, or else the whole of the first deck, as `deal` takes them."""
        deal = self.setup.deal
        return str(deal) or str(Deal(tuple(map(tuple, islice(deal.orders(), 1)))))

    def move(self, kind: str, *typed: str) -> bool:
        """Returns whether the move was made. One not on offer, such as a late click, is not."""
        if kind not in self.screen.offered:
            return False
        try:
            self._play([*self.moves, Move(kind, typed, self.screen.checkpoint)])
        except Refused as refusal:
            self.screen = replace(self.screen, fault=refusal.finding)
            return False
        if not self.screen.keeps_move:
            self.moves.pop()
        return True

    def undo(self) -> None:
        self._go_back_to(len(self.moves) - 1)

    def try_again(self) -> None:
        """Make the same moves with the code as it is now."""
        self._go_back_to(len(self.moves))

    def replay(self) -> None:
        """Start the same deal again, with the same players."""
        self._go_back_to(self.screen.seating_moves)

    def deal(self, text: str = "") -> None:
        """Start on a new deal, whose top cards are `text`. The rest is as a deck file has it."""
        try:
            cards = Deal.parse(
                text, seed=self._chance.getrandbits(48), jokers=self.setup.deal.jokers
            )
            self.setup = replace(self.setup, deal=cards)
        except CardclassError as error:
            self.screen = replace(self.screen, fault=Finding(str(error)))
        else:
            self.replay()

    def clear_seats(self) -> None:
        self._play([])

    def switch(self, off: Collection[str]) -> None:
        """Start again with just these of the program's switches off."""
        setup = self.game.program.setup("", off, self.setup.deal.seed)
        tops = tuple(
            tuple(card for card in top if setup.deal.jokers or card.rank != JOKER)
            for top in self.setup.deal.tops
        )
        self.setup = replace(setup, deal=replace(setup.deal, tops=tops))
        self.replay()

    def _go_back_to(self, count: int) -> None:
        # Code that has changed since may turn down a move that it once took.
        for kept in range(max(count, 0), -1, -1):
            with suppress(Refused):
                self._play(self.moves[:kept])
                return

    def _play(self, moves: Sequence[Move]) -> None:
        with replaying(self.game.assignment, self._names, self.setup, len(moves)) as student:
            self.screen = self.game.play(student, self.setup, moves)
        self.moves = list(moves)
