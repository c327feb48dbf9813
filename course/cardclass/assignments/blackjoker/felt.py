"""Decides where each line of a BlackJoker program goes: a seat, the banner, or the drawer only."""

import re
from collections.abc import Sequence
from typing import Any

from cardclass.checking import CARD, Line
from cardclass.tables import Move, Talk

from .seats import Seat, Seats

#: By the lesson, these print hands, and those print nothing.
_SHOWING = ("Player.display_all_cards", "show_opening")
_SILENT = ("Card.", "CardDeck.", "Player.", "deal_cards", "is_bust", "play_dealer")


class Felt:
    """A line that the sample runs have is trusted. Any other may be there for debugging."""

    def __init__(self, said: Talk, moves: Sequence[Move], runs: Any, *, several: bool) -> None:
        self.seats = Seats()
        #: What was said since the last answer, and not to one seat.
        self.messages: list[str] = []
        #: How many answers seated people.
        self.seating_moves = 0
        self._said, self._runs, self._several = said, runs, several
        # The lines since the last hand or prompt, each with whether the sample runs have it.
        self._unplaced: list[tuple[str, bool]] = []
        self._follows_hand = False
        answered = 0
        for line in said.lines:
            if not line.asked:
                self._read(line.text)
            elif line.answer is not None:
                self._place_messages()
                self.messages, self._follows_hand = [], False
                answered += 1
                if self.seats.latest is None and moves[answered - 1].kind == "answer":
                    self._seat(line.text, line.answer.strip())
                    self.seating_moves = answered
        self._place_messages()

    def _seat(self, prompt: str, name: str) -> None:
        is_count = self._several and prompt == self._said.prompts[0].text
        if name and not is_count:
            self.seats.players.append(Seat(name))

    def _read(self, text: str) -> None:
        function = self._said.printed_by.get(text, "")
        is_showing = function in _SHOWING
        is_silent = function.startswith(_SILENT) and not is_showing
        nameless = self.seats.without_names(text)
        is_known = self._runs.wording_of(Line(nameless)) is not None
        if not re.search(CARD, nameless):
            if is_known or not is_silent:
                self._unplaced.append((text, is_known))
        elif not is_silent and (is_showing or is_known or self.seats.adds_to_a_hand(text)):
            self._place_messages(before_hand=True)
            self.seats.read(text)
            self._follows_hand = True

    def _place_messages(self, *, before_hand: bool = False) -> None:
        """Unknown words show only where the program has a result or a complaint to give."""
        lines = [text for text, is_known in self._unplaced if is_known]
        if not lines and (self._follows_hand or not before_hand):
            lines = [text for text, _ in self._unplaced]
        latest = self.seats.latest
        (latest.remarks if self._several and latest else self.messages).extend(lines)
        self._unplaced = []
