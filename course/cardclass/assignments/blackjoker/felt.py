"""Decides where each line of a BlackJoker program goes: a seat, the banner, or the drawer only."""

import re
from collections.abc import Callable, Sequence

from cardclass.checking import CARD, Line
from cardclass.tables import Move, Talk

from .seats import Seat, Seats

#: By the lesson, these print hands, and those print nothing.
_SHOWING = ("Player.display_all_cards", "show_opening")
_SILENT = ("Card.", "CardDeck.", "Player.", "deal_cards", "is_bust", "play_dealer")
_A_HAND = "(a hand)"


class Felt:
    """A line that the sample runs have is trusted. Any other may be there for debugging."""

    def __init__(
        self,
        said: Talk,
        moves: Sequence[Move],
        wording_of: Callable[[Line], str | None],
        in_usual_words: Callable[[str], str],
        *,
        several: bool,
    ) -> None:
        self.seats = Seats()
        #: What was said since the last answer, and not to one seat.
        self.messages: list[str] = []
        #: How many answers seated people.
        self.seating_moves = 0
        self._said, self._wording_of, self._several = said, wording_of, several
        self._in_usual_words = in_usual_words
        # The lines since the last hand or prompt, each with whether the sample runs have it.
        self._unplaced: list[tuple[str, bool]] = []
        # The prompt that came before those lines, or else _A_HAND.
        self._latest: str | None = None
        answered = 0
        for line in said.lines:
            if not line.asked:
                self._read(line.text)
                continue
            # A welcome comes before the first question, and a complaint before a repeated one.
            self._place_messages(is_due=self._latest in (None, line.text))
            self._latest = line.text
            if line.answer is not None:
                self.messages = []
                answered += 1
                if self.seats.latest is None and moves[answered - 1].kind == "answer":
                    self._seat(line.text, line.answer.strip())
                    self.seating_moves = answered
        self._place_messages(is_due=True)

    def _seat(self, prompt: str, name: str) -> None:
        is_count = self._several and prompt == self._said.prompts[0].text
        if name and not is_count:
            self.seats.players.append(Seat(name))

    def _read(self, text: str) -> None:
        function = self._said.printed_by.get(text, "")
        is_known, usual = self._is_known(text), self._in_usual_words(text)
        # Hands in the student's own words are drawn, unless that function has the usual ones too.
        shows_hands = function in _SHOWING and (is_known or not self._has_known_lines(function))
        is_silent = function.startswith((*_SILENT, *_SHOWING)) and not shows_hands
        if not re.search(CARD, self.seats.without_names(usual)):
            if is_known or not is_silent:
                self._unplaced.append((text, is_known))
        elif not is_silent and (shows_hands or is_known or self.seats.adds_to_a_hand(usual)):
            # With several players, a result stands between one hand and the next.
            self._place_messages(is_due=self._several and self._latest == _A_HAND)
            self.seats.read(usual)
            self._latest = _A_HAND

    def _is_known(self, text: str) -> bool:
        return (
            self._wording_of(Line(self.seats.without_names(self._in_usual_words(text)))) is not None
        )

    def _has_known_lines(self, function: str) -> bool:
        printed = self._said.printed_by.items()
        return any(self._is_known(text) for text, by in printed if by == function)

    def _place_messages(self, *, is_due: bool) -> None:
        """Unknown words show only where a message `is_due`, and no known one came."""
        lines = [text for text, is_known in self._unplaced if is_known]
        if is_due and not lines:
            lines = [text for text, _ in self._unplaced]
        latest = self.seats.latest
        (latest.remarks if self._several and latest else self.messages).extend(lines)
        self._unplaced = []
