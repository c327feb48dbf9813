"""The BlackJoker assignment: its steps, its predictions and its two programs."""

from collections import deque
from collections.abc import Iterable
from itertools import starmap
from operator import attrgetter
from typing import Any

from cardclass.checking import Assignment, Names, Prediction, Program, Rule, Setup, Step

RANK_AND_SUIT = attrgetter("rank", "suit")


def stack(deck: Any, cards: Iterable[object]) -> Any:
    """Make a student's deck hold just these cards, in the kind of sequence that it chose."""
    kind = deque if isinstance(getattr(deck, "cards", None), deque) else list
    deck.cards = kind(cards)
    return deck


def _own_deck(names: Names, setup: Setup) -> list[object]:
    make_card, deck = names["Card"], names["CardDeck"]()
    order = list(map(RANK_AND_SUIT, next(setup.deal.orders())))
    try:
        # The deck's own cards are used, since making each a second time slows every check.
        made = dict(zip(map(RANK_AND_SUIT, deck.cards), deck.cards, strict=True))
        if set(map(type, deck.cards)) == {make_card}:
            return [stack(deck, list(map(made.__getitem__, order)))]
    except (AttributeError, TypeError, KeyError):
        pass
    return [stack(deck, starmap(make_card, order))]


_HIT_OR_STAND = r"Hit\(H or h\) or Stand\(S or s\):"

ONE_PLAYER = Program(
    "blackjoker",
    "play_blackjoker",
    prompts=[r"What's your name\? ", _HIT_OR_STAND],
    arguments=_own_deck,
)
SEVERAL_PLAYERS = Program(
    "blackjoker-multi",
    "play_blackjoker_multi",
    prompts=[r"How many players\? ", r"Player \d+'s your name\? ", _HIT_OR_STAND],
    arguments=_own_deck,
)

RULES = {
    "bust_above": Rule(20, range(20, 24), "a bust is a total above", "bust|over|above|more than"),
    "dealer_stands_on": Rule(17, range(15, 20), "the dealer stands on", "dealer|draw"),
}


def _predictions(dealer_stands_on: int, **others: int) -> dict[str, Prediction]:
    return {
        "total": Prediction(
            17,
            why="The ace counts 10, always, and the 7 counts 7.",
            hint="Look each card up in the points table, and add. Answer with a number.",
            nudges={
                18: "An ace counts 11 in Blackjack. Look it up in BlackJoker's points table.",
                8: "An ace can count 1 in Blackjack. Look it up in BlackJoker's points table.",
            },
        ),
        "pair": Prediction(
            True,
            why="Both count 10 and both are black. They need not share a suit or a rank.",
            hint="Answer True or False. What does each card count, and what colour is it?",
        ),
        "tie": Prediction(
            "player",
            why=f"The dealer stops at {dealer_stands_on} or more, and the player wins a tie.",
            hint='Answer "player", "dealer" or "nobody", in quotes.',
            nudges={
                "nobody": "That is how Blackjack ends a tie. Read the last rule again.",
                "dealer": "Does the dealer draw on 18? Then read the last rule again.",
            },
        ),
    }


ASSIGNMENT = Assignment(
    id="blackjoker",
    title="BlackJoker",
    steps=[
        Step("card", "A card", ["Card"]),
        Step("deck", "A deck of cards", ["CardDeck"]),
        Step("draw", "Drawing and shuffling", ["CardDeck"]),
        Step("player", "A player", ["Player"]),
        Step("has-blackjoker", "Spotting BlackJoker", ["Player"]),
        Step("write-a-test", "Write a test", ["test_coach"]),
        Step("opening", "The opening deal", ["play_blackjoker"]),
        Step("turn", "Hit or stand", ["play_blackjoker"]),
        Step("ending", "The dealer and the result", ["play_blackjoker"]),
        Step("several-players", "Several players", ["play_blackjoker_multi"]),
    ],
    programs=[ONE_PLAYER, SEVERAL_PLAYERS],
    further=[
        Step("repr", "Cards that show themselves in a list", ["Card"]),
        Step("eq", "Cards that are equal", ["Card"]),
        Step("dealer", "A dealer is a kind of player", ["Dealer"]),
    ],
    predictions=_predictions,
    rules=RULES,
)
