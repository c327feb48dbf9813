"""Stand-ins for all that a Round builds on. They add up number cards, or look a hand up."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum
from functools import partial
from typing import Any

from cardclass.checking import Deck, Student, check, in_runner, rule

_LISTED_TOTALS = {f"A {n}": 11 + n for n in range(2, 11)} | {"A 2 10": 13, "A 2 10 5": 18}
_BUST_TOTALS = range(22, 400)

Phase = Enum("Phase", "BETTING PLAYING OVER")


@dataclass(eq=False)
class Gambler:
    name: str
    chips: int = field(default_factory=lambda: rule("starting_chips"))


def counting(listed: Mapping[str, int]) -> dict[str, property]:
    """A `total` and an `is_bust` that look a hand's ranks up, or else add up its number cards."""
    total, is_bust = partial(_total, listed), partial(_is_bust, listed)
    return {"Hand.total": property(total), "Hand.is_bust": property(is_bust)}


def _total(listed: Mapping[str, int], hand: Any) -> int:
    ranks = [card.rank for card in hand.cards]
    return listed.get(" ".join(ranks)) or sum(map(int, filter(str.isdecimal, ranks)))


def _is_bust(listed: Mapping[str, int], hand: Any) -> bool:
    return _total(listed, hand) in _BUST_TOTALS


COUNTING = counting(_LISTED_TOTALS)


@dataclass(eq=False)
class Hand:
    player: Any = None
    cards: list[Any] = field(default_factory=list)
    bet: int = 0
    total, is_bust = COUNTING.values()


ALL_BUT_ROUND = {"Gambler": Gambler, "Hand": Hand, "Phase": Phase}


@in_runner
def with_dealing_order(student: Student, stand_ins: Mapping[str, object]) -> None:
    """Also restack every deck, so that each hand gets its cards however Round deals."""
    student.stand_in(stand_ins)
    places = {seats: _places_dealt(student, seats) for seats in (1, 2, 3)}
    start = student["Round"].__init__

    def restack_and_start(game: object, players: list[Any], deck: Any) -> None:
        meant = list(getattr(deck, "cards", ()))
        for place, card in zip(places[len(players)], meant, strict=False):
            deck.cards[place] = card
        start(game, players, deck)

    student.swap("Round.__init__", restack_and_start)


def _places_dealt(student: Student, seats: int) -> list[int]:
    """Where in the deck each hand's first card came from, then each hand's second."""
    cards = Deck("2s 3s 4s 5s 6s 7s 8s 9s").cards

    def deal() -> list[int]:
        game = student["Round"]([student["Gambler"]("Ann") for _ in range(seats)], Deck(cards))
        for _ in range(seats):
            game.bet(1)
        return [cards.index(hand.cards[n]) for n in (0, 1) for hand in [*game.hands, game.bank]]

    places: list[int] = student.call(deal).value or []
    return places if sorted(places) == list(range(2 * seats + 2)) else []


# The student's own Hand comes first, since their Round may need its extra members.
round_check = partial(
    check,
    stand_ins=[partial(with_dealing_order, stand_ins=each) for each in (COUNTING, ALL_BUT_ROUND)],
)
