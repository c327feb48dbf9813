"""Decides where each line that a BlackJoker program printed goes: a seat, the banner or neither."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from cardclass.checking import CARD, Line
from cardclass.tables import Move, Talk

_TOTAL = re.compile(r"-?\d+|None")
_MOST_SEATS = 20

#: By the lesson, these print hands, and those print nothing.
_SHOWING = ("Player.display_all_cards", "show_opening")
_SILENT = ("Card.", "CardDeck.", "Player.", "deal_cards", "is_bust", "play_dealer")
_A_HAND = "(a hand)"


@dataclass
class Seat:
    name: str
    cards: list[str] = field(default_factory=list)
    total: str = ""
    #: What the program said after it last showed this hand.
    remarks: list[str] = field(default_factory=list)


class Seats:
    """The dealer and the players, with the hands that were last printed for them."""

    def __init__(self) -> None:
        self.dealer = Seat("Dealer")
        self.players: list[Seat] = []
        #: The seat whose hand was shown last.
        self.latest: Seat | None = None

    def number_of(self, seat: Seat | None) -> int | None:
        return next((at for at, other in enumerate(self.players) if other is seat), None)

    def without_names(self, line: str) -> str:
        """Makes "0 wins" of "Ann wins", so that the name is not taken for the line's wording."""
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
        return max((_name_at_start(line, seat.name) for seat in self._everyone), key=len)

    def _named(self, line: str) -> list[Seat]:
        name = self._name_in(line)
        return [seat for seat in self._everyone if name and _name_at_start(line, seat.name) == name]


@lru_cache(maxsize=4096)
def _name_at_start(line: str, name: str) -> str:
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


class Layout:
    """A conversation, sorted into seats and messages.

    A line that the sample runs have is trusted. Any other may be there for debugging.
    """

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
        line = Line(self.seats.without_names(self._in_usual_words(text)))
        return self._wording_of(line) is not None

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
