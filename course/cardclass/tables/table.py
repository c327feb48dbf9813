"""One table: a deal, the moves made on it, and the screen that they lead to."""

import random
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from cardclass.cards import JOKER, Deal
from cardclass.errors import CardclassError
from cardclass.runtime.namespaces import with_own_modules
from cardclass.tables.game import Game, Move, Refused, Screen
from cardclass.tables.replay import CodeVersion, replaying
from cardclass.tables.rerun import Followed, follow, move_on, with_notice


class Table:
    screen: Screen
    #: The screen of the kept moves alone, without a word on any that were not.
    _played: Screen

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
        self._notebook = self._names = names
        self._chance = random.Random(seed)
        self.setup = game.program.setup(deal, off, self._chance.getrandbits(48))
        #: The stacked cards as they were chosen, with any Jokers that are now switched off.
        self._chosen = self.setup.deal.tops
        #: The code and the setup that `moves` are known to fit.
        self._fitted: object = None
        #: The moves after an error, which Try again brings back.
        self._set_aside: list[Move] = []
        self._go_to([])

    @property
    def deal_text(self) -> str:
        """The stacked cards, or else the whole of the first deck, as `deal` takes them."""
        deal = self.setup.deal
        first = map(tuple, islice(deal.orders(), 1))
        return str(deal) or self.screen.deal or str(Deal(tuple(first)))

    def move(self, kind: str, *typed: str) -> bool:
        """Returns whether the move was made, or set aside for Try again. A late click is not."""
        if kind not in self.screen.offered:
            return False
        click = move_on(self.screen, kind, typed)
        followed = self._follow([*self.moves, click])
        made = not any(move is click for move in followed.dropped)
        if refusal := followed.refusal:
            self._show(replace(followed, dropped=followed.dropped[:-1]))
            conversation = refusal.conversation or self.screen.conversation
            self.screen = replace(self.screen, fault=refusal.finding, conversation=conversation)
        else:
            self._show(followed)
        return made or (not refusal and bool(self._set_aside))

    def undo(self) -> None:
        self._go_to(self.moves[:-1])

    def try_again(self) -> None:
        """Make the same moves with the code as it is now."""
        self._fitted = None
        self._go_to([*self.moves, *self._set_aside])

    def replay(self) -> None:
        """Start the same deal again, with the same players."""
        self._go_to(self.moves[: self.screen.seating_moves])

    def deal(self, text: str = "") -> None:
        """Start on a new deal, whose top cards are `text`. The rest is as a deck file has it."""
        try:
            cards = Deal.parse(
                text, seed=self._chance.getrandbits(48), jokers=self.setup.deal.jokers
            )
        except CardclassError as error:
            self.screen = replace(self.screen, notice=str(error))
            return
        self.setup, self._chosen = replace(self.setup, deal=cards), cards.tops
        self.replay()

    def clear_seats(self) -> None:
        self._go_to([])

    def switch(self, off: Collection[str]) -> None:
        """Start again with just these of the program's switches off."""
        setup = self.game.program.setup("", off, self.setup.deal.seed)
        tops = tuple(
            tuple(card for card in top if setup.deal.jokers or card.rank != JOKER)
            for top in self._chosen
        )
        self.setup = replace(setup, deal=replace(setup.deal, tops=tops))
        self.replay()

    def _go_to(self, moves: Sequence[Move]) -> None:
        self._show(self._follow(moves))

    def _follow(self, moves: Sequence[Move]) -> Followed:
        """`moves` begin as the table's own do. Those known to fit are not tried one by one."""
        self._names = with_own_modules(self._notebook, Path.cwd())
        basis = CodeVersion(self._names), self.setup
        if basis != self._fitted:
            start = self._start([])
        elif len(moves) > len(self.moves):
            start = Followed(self.moves, self._played)
        else:
            start = self._start(list(moves))
        followed = follow(self.game, self._play, start, moves[len(start.kept) :])
        self._fitted = basis
        return followed

    def _start(self, moves: list[Move]) -> Followed:
        try:
            return Followed(moves, self._play(moves))
        except Refused as refusal:
            # The same code can change its mind, if it goes by the clock or by a file.
            return self._start([]) if moves else Followed([], Screen("", fault=refusal.finding))

    def _show(self, followed: Followed) -> None:
        self.moves, self._played = followed.kept, followed.screen
        self.screen = with_notice(self.game, followed)
        self._set_aside = followed.dropped if followed.screen.is_stuck else []

    def _play(self, moves: Sequence[Move]) -> Screen:
        with replaying(self.game.assignment, self._names, self.setup, len(moves)) as student:
            return self.game.play(student, self.setup, moves)
