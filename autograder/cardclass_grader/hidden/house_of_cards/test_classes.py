"""More cases for House, HouseOfCards, the student's test and HallOfFame."""

from cardclass.assignments.house_of_cards import mistakes
from cardclass.assignments.house_of_cards.test_game import (
    CLOSING_MOVES,
    ask,
    cards_in,
    closing_cards,
    expect_ending,
    expect_refused,
    game_check,
    game_code,
    own_score,
)
from cardclass.assignments.house_of_cards.test_hall import (
    NAMES,
    OPEN,
    adding,
    expect_damage_reported,
    with_new_file,
    writing,
)
from cardclass.assignments.house_of_cards.test_house import at_target, house_with
from cardclass.assignments.house_of_cards.test_own_test import purse
from cardclass.checking import Deck, Mistake, Student, check, expect, expect_catches


@check("house", points=0.5, needs="total_of_numbers", hint=mistakes.STALE_VALUE)
def test_total_follows_the_cards(student: Student) -> None:
    """The total is right for every number, each time that it is read."""
    numbers = "2s 3s 4s 5s 6s 7s 8s 9s 10s"
    expect(house_with(student, numbers, "house.total"), 54, hint=mistakes.CARD_VALUES)
    expect(house_with(student, numbers, "house.total\nhouse.total"), 54)
    expect(house_with(student, numbers, "house.total\nhouse.cards.pop()\nhouse.total"), 44)


@game_check("state", points=0.5, hint=mistakes.SHARED_HOUSES)
def test_games_share_nothing(student: Student) -> None:
    """Two games have different houses."""
    games = 'first = HouseOfCards(Deck("8s 5h"))\nsecond = HouseOfCards(Deck("9d 2c"))\n'
    expect(student.run(f'{games}first.houses["s"] is second.houses["s"]', Deck=Deck), False)


@game_check(
    "place", points=0.5, hint="`place` adds the card to the end of that one house's `cards`."
)
def test_cards_pile_up(student: Student) -> None:
    """A house keeps its cards in the order in which they came."""
    game = game_code("2s 3h 4d 5s 6h 7d", "dhdd")
    expect(ask(student, game, cards_in("d")), ["2s", "4d", "5s"])
    expect(ask(student, game, cards_in("h")), ["3h"])


@game_check("place", points=0.5, hint="A deck of one card is a game of one move. See {step:place}.")
def test_game_of_one_card(student: Student) -> None:
    """A game with one card is won by placing it."""
    expect(ask(student, game_code("9c"), "game.ending"), None)
    expect_ending(student, game_code("9c", "h"), "won", mistakes.NO_WIN)


@game_check("bonuses", points=0.5, hint=mistakes.RULE_ORDER)
def test_sixth_card_meets_other_rules(student: Student) -> None:
    """A sixth card that makes {rule:target} or more earns no six-cards bonus, and one that makes
    {rule:target-1} does.
    """
    # Each is held to what the student's own game pays for fewer cards, or for a lower total.
    for six, usual in [
        (at_target("2s 3s 4h 5h 7d 10d"), own_score(student, at_target("10s 9s 2s 10d"), "c")),
        (at_target("2s 3s 4h 5h 8d 10d"), own_score(student, at_target("10s 9s 3s 10d"), "c")),
        (
            at_target("2s 3s 4h 5h 6d 10d"),
            own_score(student, "2s 3s 4h 5h 2d 3d", "c", expect_some=True),
        ),
    ]:
        expect(ask(student, game_code(f"{six} 9c 8c", "c" * 6), "game.score"), usual)


@game_check(
    "bonuses",
    points=0.5,
    hint="The last card is settled like any other, and `place` returns its line.",
)
def test_last_card_pays(student: Student) -> None:
    """The last card earns its bonus and its line."""
    cards = at_target("10s 9s 2s 10d")
    bonus = own_score(student, cards, "d", expect_some=True)
    line = ask(student, game_code(f"{cards} 5c 6c", "dddd"), "line").value
    expect(ask(student, game_code(cards, "dddd"), "game.score"), bonus)
    expect(ask(student, game_code(cards, "dddd"), "line"), line)


@game_check("losing", points=0.5)
def test_last_card_can_lose(student: Student) -> None:
    """A loss on the last card is still a loss."""
    expect_ending(student, game_code("8s *h", "cc"), "wrong joker", mistakes.LOSS_BECOMES_WIN)
    game = game_code(closing_cards(), CLOSING_MOVES)
    expect_ending(student, game, "all closed", mistakes.LOSS_BECOMES_WIN)


@game_check("losing", points=0.5, hint=mistakes.RULE_ORDER)
def test_joker_as_sixth_card(student: Student) -> None:
    """A Joker that is a house's sixth card counts only as a Joker."""
    alone = own_score(student, "*d", "d", expect_some=True)
    cards = "2s 3s 2h 3h 4s *d 9c 8c"
    expect(ask(student, game_code(cards, "d" * 6), "game.score"), alone)
    expect(ask(student, game_code(cards, "s" * 6), "game.score"), own_score(student, "*d", "s"))


@game_check("losing", points=0.5, hint=mistakes.HAND_NOT_EMPTIED)
def test_loss_leaves_things_as_they_are(student: Student) -> None:
    """After a loss no card is drawn, the score stays, and the last move has its line."""
    game = game_code("*c *h 4s 5s", "cc")
    expect(ask(student, game, "len(game.deck.cards)"), 2)
    stays = "Losing does not change the score."
    expect(ask(student, game, "game.score"), own_score(student, "*c", "c"), hint=stays)
    game = game_code(f"{closing_cards()} 2s 3s", CLOSING_MOVES)
    expect(ask(student, game, "len(game.deck.cards)"), 2)
    line = ask(student, game_code(f"{closing_cards('h')} 2s 3s", "hhhh"), "line").value
    expect(ask(student, game, "line"), line)


@game_check("illegal", points=0.5)
def test_no_move_after_a_loss(student: Student) -> None:
    """A move after the game is lost raises ValueError."""
    expect_refused(student, game_code("*h 4s 5s", "d"), "s")


@game_check("illegal", points=0.5)
def test_joker_cannot_open_a_house(student: Student) -> None:
    """A closed house refuses even its own Joker."""
    expect_refused(student, game_code(f"{closing_cards('s')} *h 2c", "hhhh"), "h")


@check("own-test", needs="accepts_right_purse")
def test_catches_other_purses(student: Student) -> None:
    """Your test catches purses that count wrongly or refuse in silence."""
    broken = {
        "refuses without raising ValueError": purse(raises=False),
        "takes no coins out": purse(paid=lambda coins, n: coins),
        "adds the coins instead of taking them out": purse(paid=lambda coins, n: coins + n),
    }
    expect_catches(student, "test_purse", broken)


@check("ranking", points=0.5)
def test_name_may_come_twice(student: Student) -> None:
    """One name may be in the hall several times, even with the same score."""
    merged = Mistake("One entry for each name", "Every win is an entry, whoever won it.")
    wins = adding([("Ann", 50), ("Ann", 0), ("Ann", 50)])
    expect(with_new_file(student, f"{OPEN}{wins}len(hall.entries)"), 3, hint=merged)


@check("ranking", points=0.5, hint=mistakes.NOT_TEN)
def test_full_hall_keeps_the_best(student: Student) -> None:
    """A full hall takes a better score, and drops a worse one."""
    full = f'{OPEN}for score in range(100, 112):\n    hall.add("Ann", score)\n'
    wins = adding([("Low", 5), ("High", 900)])
    expect(with_new_file(student, f'{full}{wins}"High" in {NAMES}'), True)
    expect(with_new_file(student, f'{full}{wins}"Low" in {NAMES}'), False)


@check("saving", points=0.5, hint=mistakes.NOT_SAVED)
def test_hall_lasts_between_runs(student: Student) -> None:
    """Each run finds the hall as the last one left it, whatever the names."""
    first = OPEN + adding([('Zoë "Z" O\'Neil', 70), ("李", 300)])
    many = "for score in range(60, 160, 10):\n    hall.add('Ann', score)\n"
    for code in (first, f"{first}{OPEN}{many}"):
        left = with_new_file(student, f"{code}hall.entries").value
        expect(with_new_file(student, f"{code}HallOfFame(path).entries"), left)
    wins = [("Ann", 20), ("Bob", 10)]
    code = f"{writing(wins)}{OPEN}{adding([('Cy', 15)])}{OPEN}sorted({NAMES})"
    expect(with_new_file(student, code), ["Ann", "Bob", "Cy"])


@check("damage", points=0.5)
def test_other_damage_is_reported(student: Student) -> None:
    """Every other shape raises ValueError too, but a hall with no entries is not damaged."""
    good = b'{"name": "Ann", "score": 120}'
    for content in (
        b"null",
        b"{}",
        b'{"entries": []}',
        b'{"format": 0, "entries": []}',
        b'{"format": 1, "entries": {}}',
        b'{"format": 1, "entries": [%s, 7]}' % good,
        b'{"format": 1, "entries": [%s, {"name": "Bob"}]}' % good,
        b'{"format": 1, "entries": [%s, {"name": 7, "score": 90}]}' % good,
    ):
        expect_damage_reported(student, content)
    expect(with_new_file(student, f"{writing([])}HallOfFame(path).entries"), [])
