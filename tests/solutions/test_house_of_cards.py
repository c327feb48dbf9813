"""The reference keeps the rules of House of Cards, and never harms a hall of fame."""

import errno
import json
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cardclass.cards import Deal, Deck
from cardclass_solutions.house_of_cards import HallOfFame, HouseOfCards

WORTH = {"A": 11, "K": 10, "Q": 10, "J": 10, "*": 0} | {str(n): n for n in range(2, 11)}
HOUSES = {"s": ("Spades", 10), "c": ("Clubs", 20), "d": ("Diamonds", 30), "h": ("Hearts", 40)}

json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=4,
)


def worth(cards):
    return sum(WORTH[card.rank] for card in cards)


def first_row_that_fits(suit, cards, six_cards):
    """The bonus and the line for a house that now holds these cards."""
    name, bonus = HOUSES[suit]
    rows = [
        (str(cards[-1]) == f"*{suit}", 100, f"Joker in {name}! +100"),
        (cards[-1].rank == "*", 0, ""),
        (worth(cards) == 31, bonus, f"31 in {name}! +{bonus}"),
        (worth(cards) > 31, 0, f"{name} is closed."),
        (six_cards and len(cards) == 6, 50, f"Six cards in {name}! +50"),
    ]
    return next(((points, line) for fits, points, line in rows if fits), (0, ""))


def state(game):
    houses = {suit: list(house.cards) for suit, house in game.houses.items()}
    return houses, game.score, game.card, game.ending, list(game.deck.cards)


def open_suits(game):
    return [suit for suit, house in game.houses.items() if worth(house.cards) <= 31]


def choose(game, chance):
    """Mostly a sensible move, so that games run long enough to meet every rule."""
    legal = open_suits(game)
    if game.card.rank == "*":
        good = [suit for suit in legal if suit == game.card.suit]
    else:
        totals = {suit: worth([*game.houses[suit].cards, game.card]) for suit in legal}
        good = [suit for suit in legal if totals[suit] == 31]
        good = good or [suit for suit in legal if totals[suit] < 31]
    return chance.choice(good if good and chance.random() < 0.95 else legal)


@settings(max_examples=200, deadline=None)
@given(st.randoms(use_true_random=True), st.booleans(), st.booleans(), st.integers(1, 56))
def test_every_game_keeps_the_rules_and_ends(chance, jokers, six_cards, size):
    order = next(Deal(seed=chance.getrandbits(32), jokers=jokers).orders())[:size]
    game = HouseOfCards(Deck(order), six_cards)
    for placed, card in enumerate(order, start=1):
        assert (game.card, game.cards_left) == (card, len(order) - placed)
        suit = choose(game, chance)
        houses, score, *_ = state(game)
        bonus, line = first_row_that_fits(suit, [*houses[suit], card], six_cards)
        houses[suit] = [] if bonus else [*houses[suit], card]

        assert game.place(suit) == line
        assert state(game)[:2] == (houses, score + bonus)
        if card.rank == "*" and card.suit != suit:
            assert game.ending == "wrong joker"
        elif not open_suits(game):
            assert game.ending == "all closed"
        else:
            assert game.ending == ("won" if placed == len(order) else None)
        if game.ending:
            break
    assert (game.card, game.cards_left) == (None, len(order) - placed)


@settings(max_examples=50, deadline=None)
@given(st.randoms(use_true_random=True), st.text(max_size=2))
def test_an_illegal_move_is_refused_and_changes_nothing(chance, nonsense):
    game = HouseOfCards(Deck(next(Deal(seed=chance.getrandbits(32), jokers=True).orders())))
    while True:
        before = state(game)
        for suit in {*HOUSES, nonsense} - set([] if game.ending else open_suits(game)):
            with pytest.raises(ValueError):
                game.place(suit)
            assert state(game) == before
        if game.ending:
            return
        game.place(chance.choice(open_suits(game)))


@settings(max_examples=40, deadline=None)
@given(st.lists(st.tuples(st.text(max_size=4), st.integers(0, 5)), max_size=15))
def test_the_hall_keeps_the_ten_best_with_the_earlier_ahead(wins):
    with tempfile.TemporaryDirectory() as folder:
        path = f"{folder}/hall.json"
        # Two games at once, each opened before the other has saved.
        halls = [HallOfFame(path), HallOfFame(path)]
        for turn, win in enumerate(wins):
            halls[turn % 2].add(*win)
        kept = [(entry["name"], entry["score"]) for entry in HallOfFame(path).entries]
    assert kept == [win for score in range(5, -1, -1) for win in wins if win[1] == score][:10]


def assert_reported_and_untouched(folder, content):
    path = Path(folder) / "hall.json"
    opened_earlier = HallOfFame(str(path))
    path.write_bytes(content)
    with pytest.raises(ValueError, match=r"hall\.json is damaged"):
        HallOfFame(str(path))
    with pytest.raises(ValueError, match=r"hall\.json is damaged"):
        opened_earlier.add("Ann", 10)
    assert [file.read_bytes() for file in Path(folder).iterdir()] == [content]


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b'{"format": 1, "entries": [{"name": "An',
        b"\xff\xfe\x00",
        b'{"format": 2, "entries": []}',
        b'{"entries": []}',
        b'{"format": 1}',
        pytest.param(b"[" * 100_000, id="deep"),
        pytest.param(b"9" * 5_000, id="huge number"),
    ],
)
def test_a_damaged_hall_is_reported_and_never_overwritten(tmp_path, content):
    assert_reported_and_untouched(tmp_path, content)


def other_than(kind):
    return json_values.filter(lambda value: type(value) is not kind)


bad_entries = (
    json_values
    | st.fixed_dictionaries({"name": other_than(str), "score": st.integers()})
    | st.fixed_dictionaries({"name": st.text(), "score": other_than(int)})
)
bad_lists = other_than(list) | bad_entries.map(lambda bad: [{"name": "Ann", "score": 5}, bad])


@settings(deadline=None)
@given(json_values | bad_lists.map(lambda entries: {"format": 1, "entries": entries}))
def test_json_of_any_other_shape_is_damage(data):
    with tempfile.TemporaryDirectory() as folder:
        assert_reported_and_untouched(folder, json.dumps(data).encode())


def test_a_full_disk_leaves_the_old_hall_and_no_half_file(tmp_path, monkeypatch):
    path = tmp_path / "hall.json"
    hall = HallOfFame(str(path))
    hall.add("Ann", 10)
    before = path.read_bytes()

    def write_half(file, text, encoding):
        file.write_bytes(text[: len(text) // 2].encode(encoding))
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_text", write_half)
    with pytest.raises(OSError, match="No space"):
        hall.add("Bob", 20)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [before]
