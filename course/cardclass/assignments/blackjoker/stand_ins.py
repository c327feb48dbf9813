"""Stand-ins for the members of the three classes, and for the opening deal."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from cardclass.checking import RANKS, Deck, Setup, Student, check, in_runner, worded

from . import RANK_AND_SUIT, stack

POINTS = dict(zip(RANKS, (2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10, 10), strict=True))
#: The hands in the recorded deals that win at once.
WINNING_HANDS = {"Qh Jh", "Ad Qh", "Ks Qc", "Jh 10d"}


def text_of(cards: Iterable[Any]) -> str:
    return " ".join(f"{card.rank}{card.suit}" for card in cards)


# Attributes are set in a way that also works on a frozen dataclass.
def _set_up_card(card: Any, rank: str, suit: str) -> None:
    object.__setattr__(card, "rank", rank)
    object.__setattr__(card, "suit", suit)


def _set_up_deck(deck: Any) -> None:
    object.__setattr__(deck, "cards", getattr(deck, "cards", []))


def _set_up_player(player: Any, name: str) -> None:
    object.__setattr__(player, "name", name)
    object.__setattr__(player, "cards", [])


def _draw(deck: Any) -> Any:
    plain = Deck(deck.cards)
    drawn = plain.draw_next_card()
    stack(deck, plain.cards)
    return drawn


def _total(player: Any) -> int:
    return sum(POINTS[card.rank] for card in player.cards)


def _card_text(card: Any) -> str:
    return text_of([card])


def _points(card: Any) -> int:
    return POINTS[card.rank]


def _take_a_card(player: Any, deck: Any) -> None:
    player.cards.append(_draw(deck))


def _display(player: Any) -> None:
    print(worded(f"{player.name}'s hand: {text_of(player.cards)} Total: {_total(player)}"))


def _wins_at_once(player: Any) -> bool:
    return text_of(player.cards) in WINNING_HANDS


# No lambdas: a function with a name runs beside the student's code, which is faster.
CLASSES: dict[str, Callable[..., Any]] = {
    "Card.__init__": _set_up_card,
    "Card.__str__": _card_text,
    "Card.points": _points,
    "CardDeck.__init__": _set_up_deck,
    "CardDeck.draw_next_card": _draw,
    "Player.__init__": _set_up_player,
    "Player.draw_a_card": _take_a_card,
    "Player.hand_value": _total,
    "Player.display_all_cards": _display,
    "Player.has_blackjoker": _wins_at_once,
}


def classes_and_opening(student: Student) -> None:
    student.stand_in(CLASSES)
    student.before_each_run.append(lambda run: _deal_as_recorded(student, run.setup, run.answers))


@in_runner
def _deal_as_recorded(student: Student, setup: Setup, answers: list[str]) -> None:
    """Give each Player the cards that were theirs in a run, in whatever order the game deals."""
    order = list(map(RANK_AND_SUIT, next(setup.deal.orders())))
    typed = {answer.strip().casefold() for answer in answers}

    def due_to(player: Any) -> list[tuple[str, str]]:
        """Where the player's next card comes from, if it is one of their opening two."""
        if len(player.cards) == 1:
            return order[order.index(RANK_AND_SUIT(player.cards[0])) + 1 :]
        is_dealer = str(player.name).strip().casefold() not in typed
        return [] if player.cards or is_dealer else order[2::2]

    def draw_a_card(player: Any, deck: Any) -> None:
        left = dict(zip(map(RANK_AND_SUIT, deck.cards), deck.cards, strict=True))
        if drawn := next(filter(left.__contains__, due_to(player) + order), None):
            player.cards.append(left.pop(drawn))
            stack(deck, left.values())
        else:
            deck.draw_next_card()

    student.swap("Player.draw_a_card", draw_a_card)


class_check = partial(check, stand_ins=CLASSES)
game_check = partial(check, stand_ins=classes_and_opening)
