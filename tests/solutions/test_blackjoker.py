"""BlackJoker's rules hold for the reference, on any deal and with any answers."""

import contextlib
import io
import re
from itertools import chain, permutations, repeat
from unittest import mock

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from cardclass.cards import RANKS, SUITS
from cardclass_solutions.blackjoker import (
    Card,
    CardDeck,
    Player,
    play_blackjoker,
    play_blackjoker_multi,
)

PACK = [rank + suit for rank in RANKS for suit in SUITS]
TENS = [card for card in PACK if card[:-1] in ("10", "J", "Q", "K", "A")]
COLOURS = {"h": "red", "d": "red", "s": "black", "c": "black"}
HAND_LINE = re.compile(r"(\w+)'s hand: (.+) Total: (\d+)")


def total(hand):
    return sum(10 if card in TENS else int(card[:-1]) for card in hand)


def is_blackjoker(hand):
    return len(hand) == 2 and set(hand) <= set(TENS) and len({COLOURS[c[-1]] for c in hand}) == 1


@st.composite
def orders(draw):
    chance = draw(st.randoms(use_true_random=True))
    # BlackJokers are rare in a shuffled deck, so many deals start with a few tens.
    top = chance.sample(TENS, draw(st.sampled_from([0, 0, 2, 4, 8])))
    return top + [card for card in chance.sample(PACK, len(PACK)) if card not in top]


choices = st.lists(st.sampled_from(["h", "H", " h ", "s", "S", "", "hit", "?"]), max_size=40)


def play(program, order, answers):
    """The printed lines, each side's last hand, and the cards left. Past `answers`, all hit."""
    deck = CardDeck()
    deck.cards = [Card(card[:-1], card[-1]) for card in order]
    typed = chain(answers, repeat("h", len(PACK)))
    with (
        mock.patch("builtins.input", lambda _: next(typed)),
        contextlib.redirect_stdout(io.StringIO()) as printed,
    ):
        program(deck)
    hands = {}
    for name, cards, shown in HAND_LINE.findall(printed.getvalue()):
        hands[name] = cards.split()
        assert int(shown) == total(hands[name])
    return printed.getvalue().splitlines(), hands, [str(card) for card in deck.cards]


def verdict(name, hand, dealer):
    if is_blackjoker(hand):
        return f"{name} has BlackJoker! {name} wins"
    if is_blackjoker(dealer):
        return "Dealer has BlackJoker! The dealer wins"
    return "Dealer wins!" if total(hand) < total(dealer) <= 20 else f"{name} wins"


def assert_dealer_kept_the_rules(dealer, standing):
    if all(is_blackjoker(hand) for hand in standing):
        assert len(dealer) == 2
    else:
        assert total(dealer[:-1]) < 17 <= total(dealer)


@given(orders(), choices)
def test_a_game_for_one_ends_as_the_rules_say(order, answers):
    lines, hands, left = play(play_blackjoker, order, ["Ann", *answers])
    hand, dealer = hands["Ann"], order[:2] + hands["Dealer"][2:]
    assert dealer[:2] + hand + dealer[2:] + left == order
    assert total(hand[:-1]) <= 20
    if total(hand) > 20:
        assert (lines[-1], hands["Dealer"]) == ("Ann busts!", order[:1])
    else:
        assert_dealer_kept_the_rules(hands["Dealer"], [hand])
        assert lines[-1] == (
            "Dealer busts!" if total(dealer) > 20 else verdict("Ann", hand, dealer)
        )


@given(orders(), st.integers(1, 11), choices)
@example(PACK, 11, [])
@example(PACK[::-1], 11, [])
def test_a_game_for_several_ends_as_the_rules_say(order, count, answers):
    names = [f"P{seat}" for seat in range(count)]
    lines, hands, left = play(play_blackjoker_multi, order, [str(count), *names, *answers])
    dealer = order[:2] + hands["Dealer"][2:]
    openings = [card for name in names for card in hands[name][:2]]
    hits = [card for name in names for card in hands[name][2:]]
    assert dealer[:2] + openings + hits + dealer[2:] + left == order
    standing = {name: hands[name] for name in names if total(hands[name]) <= 20}
    for name in names:
        assert (f"{name} busts!" in lines) == (name not in standing)
        if is_blackjoker(dealer) or is_blackjoker(hands[name][:2]):
            assert len(hands[name]) == 2
    if not standing:
        assert (lines[-1], hands["Dealer"]) == (f"{names[-1]} busts!", order[:1])
        return
    assert_dealer_kept_the_rules(hands["Dealer"], standing.values())
    assert ("Dealer busts!" in lines) == (total(dealer) > 20)
    results = lines[-2 * len(standing) :][1::2]
    assert results == [verdict(name, hand, dealer) for name, hand in standing.items()]


def test_eleven_players_cannot_empty_the_deck():
    # At worst every player draws a ten on 20, and the dealer draws one on 16.
    assert total(PACK) >= 11 * (20 + 10) + (16 + 10)


def test_blackjoker_is_two_tens_of_one_colour():
    player = Player("Ann")
    for hand in permutations(PACK, 2):
        player.cards = [Card(card[:-1], card[-1]) for card in hand]
        assert player.has_blackjoker() is is_blackjoker(hand)


def test_a_shuffled_deck_gives_each_card_once_and_then_no_more():
    deck = CardDeck()
    deck.shuffle()
    assert sorted(str(deck.draw_next_card()) for _ in PACK) == sorted(PACK)
    with pytest.raises(IndexError):
        deck.draw_next_card()
