"""Plain cards and decks that know no game, and deals that can be replayed."""

import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from cardclass.errors import CardclassError

RANKS = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
SUITS = ("s", "h", "d", "c")
JOKER = "*"
#: A regular expression for a card as it is written.
CARD = r"(?<!\w)(?:10|[2-9JQKA*])[shdc](?!\w)"


@dataclass(frozen=True, repr=False)
class Card:
    rank: str
    suit: str

    def __repr__(self) -> str:
        return f"{self.rank}{self.suit}"


_PLAIN = tuple(Card(rank, suit) for suit in SUITS for rank in RANKS)
_WITH_JOKERS = _PLAIN + tuple(Card(JOKER, suit) for suit in SUITS)
_BY_TEXT = {str(card).lower(): card for card in _WITH_JOKERS}


def card(text: str) -> Card:
    """The card that is written `text`, such as "10h"."""
    if text.lower() not in _BY_TEXT:
        raise CardclassError(f"{text!r} is not a card. Write a rank and a suit, as in 10h or Qs.")
    return _BY_TEXT[text.lower()]


class Deck:
    """`Deck()` holds every card, shuffled. `Deck("8s Ah")` holds just those, top first."""

    def __init__(self, cards: str | Iterable[Card] | None = None, *, jokers: bool = False) -> None:
        if cards is None:
            cards = next(Deal(seed=random.getrandbits(64), jokers=jokers).orders())
        elif isinstance(cards, str):
            cards = map(card, cards.split())
        self.cards = list(cards)

    def draw_next_card(self) -> Card:
        if not self.cards:
            raise IndexError("the deck has no cards left")
        top = self.cards[0]
        del self.cards[0]
        return top

    def __repr__(self) -> str:
        return f'Deck("{" ".join(map(str, self.cards))}")'


@dataclass(frozen=True)
class Deal:
    """The decks of one run of a program: the stacked ones first, then shuffled ones."""

    #: The top cards of each stacked deck.
    tops: tuple[tuple[Card, ...], ...] = ()
    seed: int | None = None
    jokers: bool = False

    @classmethod
    def parse(
        cls, text: str, *, source: str = "The deal", seed: int | None = None, jokers: bool = False
    ) -> "Deal":
        """Read a deck file's text. A "/" starts the next deck, as a new line does."""
        tops = []
        for number, line in enumerate(text.splitlines(), start=1):
            try:
                tops += [_top_cards(part, jokers) for part in line.split("/") if part.strip()]
            except CardclassError as error:
                raise CardclassError(f"{source}, line {number}: {error}") from None
        return cls(tuple(tops), seed, jokers)

    def orders(self) -> Iterator[list[Card]]:
        """Every card of each deck in turn, top first, without end."""
        yield from map(list, self._stacked)
        chance = random.Random(self.seed)
        while True:
            yield chance.sample(self._pack, len(self._pack))

    @property
    def _pack(self) -> tuple[Card, ...]:
        return _WITH_JOKERS if self.jokers else _PLAIN

    @cached_property
    def _stacked(self) -> list[Iterable[Card]]:
        # By rank and suit, since a dataclass hashes slowly.
        return [{(c.rank, c.suit): c for c in top + self._pack}.values() for top in self.tops]

    def __str__(self) -> str:
        return " / ".join(" ".join(map(str, top)) for top in self.tops)


def _top_cards(text: str, jokers: bool) -> tuple[Card, ...]:
    top: list[Card] = []
    for word in text.split():
        found = card(word)
        if found in top:
            raise CardclassError(f"{found} comes twice, and a deck holds each card once.")
        if found.rank == JOKER and not jokers:
            raise CardclassError(f"{found} is a Joker, and this game is played without Jokers.")
        top.append(found)
    return tuple(top)
