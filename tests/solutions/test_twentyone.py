"""TwentyOne's rules hold for the reference, on any deal and with any answers."""

import contextlib
import io
import re
from itertools import accumulate, product
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardclass.assignments.twentyone import PROGRAM
from cardclass.cards import RANKS, SUITS, Card, Deck
from cardclass_solutions import twentyone
from cardclass_solutions.twentyone import Gambler, Hand, Phase, Round, seat_players

VALUES = {"A": (1, 11), "J": (1,), "Q": (2,), "K": (3,)} | {str(n): (n,) for n in range(2, 11)}
PACK = [Card(rank, suit) for rank in RANKS for suit in SUITS]


def stacked(ranks):
    """A whole deck with cards of these ranks on top."""
    rest = list(PACK)
    top = []
    for rank in ranks:
        top.append(next(card for card in rest if card.rank == rank))
        rest.remove(top[-1])
    return Deck(top + rest)


def state(game, deck):
    hands = [(list(hand.cards), hand.bet, hand.player.chips) for hand in game.hands]
    return hands, list(game.bank.cards), game.phase, game.current, list(deck.cards)


@st.composite
def finished_rounds(draw):
    """A round played by moves made at random, legal or not, and the chips that it began with."""
    chance = draw(st.randoms(use_true_random=True))
    chips = draw(st.lists(st.integers(1, 200), min_size=1, max_size=3))
    deck = Deck(chance.sample(PACK, len(PACK)))
    if draw(st.booleans()):
        # Pairs are rare in a shuffled deck, so half of the deals give everyone one.
        opening = chance.sample(RANKS, len(chips) + 1) * 2
        top = stacked(opening).cards[: len(opening)]
        deck = Deck(top + [card for card in deck.cards if card not in top])
    players = [Gambler("Sam", amount) for amount in chips]
    game = Round(players, deck)
    moves = [lambda: game.bet(chance.randint(-1, 120)), game.hit, game.stand, game.split]
    while game.phase != Phase.OVER:
        before = state(game, deck)
        try:
            chance.choice(moves)()
        except ValueError:
            assert state(game, deck) == before
    return game, deck, list(zip(players, chips, strict=True))


@given(st.lists(st.sampled_from(RANKS), max_size=9))
def test_total_is_the_best_of_all_ways_to_count_the_aces(ranks):
    hand = Hand()
    hand.cards += [Card(rank, "s") for rank in ranks]
    totals = {sum(values) for values in product(*(VALUES[rank] for rank in ranks))}
    assert hand.total == max((total for total in totals if total <= 21), default=min(totals))
    assert hand.is_bust == (min(totals) > 21)


@given(finished_rounds())
def test_no_card_comes_twice_or_goes_missing(played):
    game, deck, _ = played
    held = [card for hand in [*game.hands, game.bank] for card in hand.cards]
    assert sorted(held + deck.cards, key=str) == sorted(PACK, key=str)


@given(finished_rounds())
def test_chips_add_up_and_nobody_owes(played):
    game, _, seats = played
    for player, before in seats:
        own = [hand for hand in game.hands if hand.player is player]
        assert [hand.bet for hand in own] in ([own[0].bet], [own[0].bet] * 2)
        assert player.chips == before + sum(game.winnings(hand) for hand in own) >= 0


@given(finished_rounds())
def test_a_hand_wins_only_by_standing_above_the_bank_or_outliving_it(played):
    game, _, _ = played
    to_beat = 0 if game.bank.is_bust else game.bank.total
    for hand in game.hands:
        assert game.winnings(hand) == (hand.bet if to_beat < hand.total <= 21 else -hand.bet)


@given(finished_rounds())
def test_the_bank_draws_just_as_far_as_it_must(played):
    game, _, _ = played
    if all(hand.is_bust for hand in game.hands):
        assert len(game.bank.cards) == 2
        return
    assert game.bank.total >= 17
    if len(game.bank.cards) > 2:
        game.bank.cards.pop()
        assert game.bank.total <= 16


@given(finished_rounds())
def test_a_finished_round_refuses_every_move(played):
    game, _, _ = played
    assert game.current is None
    for move in (lambda: game.bet(1), game.hit, game.stand, game.split):
        with pytest.raises(ValueError, match=r"phase|cannot"):
            move()


def most_cards(hands):
    """No round with this many hands can use more cards than this."""
    lowest = list(accumulate(sorted(min(VALUES[card.rank]) for card in PACK)))

    def fitting_in(points):
        return sum(total <= points for total in lowest)

    # Only a hand's last card can take it past 21, and the bank's past 16.
    one_stands = fitting_in(21 * hands + 16) + (hands - 1) + 1
    all_bust = fitting_in(21 * hands) + hands + 2
    return max(one_stands, all_bust)


def test_the_worst_round_uses_46_cards_so_the_deck_never_runs_out():
    draws = ["7 7 8", "6 6 2 8", "5 5 5 8", "5 4 4 2 8", "3 3 3 3 2 2 9", "K K K K A A A A"]
    deck = stacked(" ".join(["7 6 4 Q"] * 2 + draws + ["Q Q J J J J 10"]).split())
    game = Round([Gambler(name) for name in ("Ann", "Bob", "Cy")], deck)
    for _ in range(3):
        game.bet(1)
    while deck.cards[0].rank != "Q":
        if game.can_split:
            game.split()
        else:
            game.hit()
    game.stand()
    assert game.phase == Phase.OVER
    assert len(PACK) - len(deck.cards) == most_cards(hands=6) == 46


@given(st.lists(st.text(max_size=2), max_size=30))
def test_tables_are_filled_in_order(names):
    tables = seat_players(names)
    assert [name for table in tables for name in table] == names
    assert all(len(table) == 3 for table in tables[:-1])
    assert all(1 <= len(table) <= 3 for table in tables)


@given(st.integers(0, 10**6), st.randoms(use_true_random=True))
def test_every_program_run_ends_and_its_chips_follow_its_results(seed, chance):
    names = iter(f"P{number}" for number in range(30))
    answers = ["", "x", "0", "31", "h", "H", "s", "p", "y", "y", "n", "1", "4", "7", "50", "100"]

    def answer(prompt):
        return next(names) if prompt.endswith("name? ") else chance.choice(answers)

    with mock.patch("builtins.input", answer), contextlib.redirect_stdout(io.StringIO()) as printed:
        PROGRAM.start(vars(twentyone), PROGRAM.setup("", (), seed))

    lines = printed.getvalue().splitlines()
    assert lines[-1] == "Thank you. Bye!"
    chips = {}
    for line in lines:
        if result := re.fullmatch(r"(P\d+) (wins|loses) (\d+)", line):
            name, verb, amount = result.groups()
            assert chips.setdefault(name, 100) > 0
            chips[name] += int(amount) if verb == "wins" else -int(amount)
        elif line.startswith("Chips: "):
            assert all(chips[name] == int(n) for name, n in re.findall(r"(P\d+) (-?\d+)", line))
    gone = {line.split()[0] for line in lines if line.endswith("is out of chips.")}
    assert gone == {name for name, amount in chips.items() if amount == 0}
