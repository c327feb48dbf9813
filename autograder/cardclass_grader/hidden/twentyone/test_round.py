"""The edges of every rule of a round."""

from types import SimpleNamespace

from cardclass.assignments.twentyone import mistakes
from cardclass.assignments.twentyone.scenes import BETS, CARDS, Scene, bank_card, cards
from cardclass.assignments.twentyone.stand_ins import round_check
from cardclass.checking import Deck, Student, expect, rule

DEAL = "7s 8h 9c 10d 5s 6h 7c 8d 3c 10c 10s"
WINNINGS = "[game.winnings(hand) for hand in game.hands]"


@round_check("phases", points=0.5)
def test_any_deck_will_do(student: Student) -> None:
    """A round asks nothing of its deck but draw_next_card()."""
    deck = SimpleNamespace(draw_next_card=Deck(DEAL).draw_next_card)
    tried = student.run('len(Round([Gambler("Ann")], deck).hands)', deck=deck)
    expect(tried, 1, hint="`hands` has one hand for each player, and not the bank's.")


@round_check("bets", points=0.5)
def test_bets_at_the_limits(student: Student) -> None:
    """A bet may be 1 or all of that player's own chips, and nothing beyond."""
    scene = Scene(student, DEAL, ['"Ann", 150', '"Bob", 20', '"Cy", 5'])
    scene.expect_refused("bet(-5)", mistakes.BET_LIMITS)
    for amount in (150, 1):
        scene.expect_allowed(f"bet({amount})", mistakes.BET_LIMITS)
    scene.expect_refused("bet(6)", mistakes.BET_LIMITS)


@round_check("bets", points=0.5)
def test_tables_of_one_and_three(student: Student) -> None:
    """The play begins after the last bet, however many sit at the table."""
    last_bet = "The betting ends when every hand has bet, whether there are one, two or three."
    Scene(student, DEAL, 1, 10).expect_phase("PLAYING", last_bet)
    scene = Scene(student, DEAL, ['"Sam"'] * 3, 10, 20).expect_phase("BETTING", last_bet)
    scene.then("bet(30)").expect(BETS, [10, 20, 30], mistakes.NAMESAKES)
    scene.expect(CARDS, [cards("7s 5s"), cards("8h 6h"), cards("9c 7c")], mistakes.DEALING_ORDER)


@round_check("turns", points=0.5)
def test_asked_at_21(student: Student) -> None:
    """A hand of 21 keeps the turn, and a hand of 22 loses it."""
    scene = Scene(student, "7s 8h 10d 5s 9h 8d 9c 2c 3c", 2, 10, 20).then("hit()")
    scene.expect_turn(0, mistakes.STOPS_AT_21)
    Scene(student, "As 8h 10d 10s 9h 8d 9c", 2, 10, 20).expect_turn(0, mistakes.STOPS_AT_21)
    scene = Scene(student, "7s 8h 10d 5s 9h 8d 10c 2c", 2, 10, 20).then("hit()")
    scene.expect_turn(1)


@round_check("turns", points=0.5)
def test_turns_go_round(student: Student) -> None:
    """Each of three hands plays in turn. Nothing is paid before the end."""
    scene = Scene(student, DEAL, 3, 10, 20, 30).then("stand()", "hit()", "hit()")
    hands = [cards("7s 5s"), cards("8h 6h 3c 10c"), cards("9c 7c")]
    scene.expect(CARDS, hands, "A hit gives a card to the hand that is current, and to no other.")
    scene.expect("len(game.bank.cards)", 2, "The bank waits until every hand has played.")
    scene.expect("bob.chips", 100, mistakes.PAID_EARLY)


@round_check("bank", points=0.5)
def test_bust_beside_a_standing_hand(student: Student) -> None:
    """One standing hand makes the bank play, and a bust hand loses even if the bank busts."""
    low = bank_card(short_by=2)
    scene = Scene(student, f"9s 2h 10d 6s 3h {low} 8c 10c 2c", 2, 10, 25).then("hit()", "stand()")
    scene.expect("game.bank.cards", cards(f"10d {low} 10c"))
    scene.expect("game.winnings(game.hands[0])", -10, mistakes.BUST_HAND_WINS)
    scene = Scene(student, f"2h 9s 10d 3h 6s {low} 8c 4c 2c", 2, 25, 10).then("stand()", "hit()")
    scene.expect("game.bank.cards", cards(f"10d {low} 4c"))
    scene.expect(WINNINGS, [-25, -10], mistakes.BUST_HAND_WINS)


@round_check("bank", points=0.5)
def test_bank_and_21(student: Student) -> None:
    """The bank goes by its best total alone, and 21 is a total like any other."""
    enough = f"{rule('bank_stands_on') - 11}d"
    for deal, held in [
        (f"10s Ad 9s {enough} 2c", f"Ad {enough}"),
        ("9s Ad 6s 2d 10c 5c 2c", "Ad 2d 10c 5c"),
    ]:
        scene = Scene(student, deal, 1, 10).then("stand()")
        scene.expect("game.bank.cards", cards(held), mistakes.BANK_LIMIT)
    scene = Scene(student, "As 10d 10s 8d 10c", 1, 10).then("stand()")
    scene.expect(WINNINGS, [10], "21 is not a bust.", [([15], mistakes.BONUS_FOR_21)])
    scene = Scene(student, "10s 10d 9s 3d 8c 10c", 1, 10).then("stand()")
    scene.expect(WINNINGS, [-10], "A bank with 21 is not a bust.")


@round_check("bank", points=0.5)
def test_over_is_over(student: Student) -> None:
    """A round pays once, busts included, and then refuses every move."""
    scene = Scene(student, "9s 2d 6s 3d 10c 9c 8c 7c", ['"Ann", 40'], 15).then("hit()")
    scene.expect("ann.chips", 25, mistakes.PAYMENT)
    scene.expect_unchanged(WINNINGS, "ann.chips", mistakes.WINNINGS_PAYS)
    for move in ("bet(5)", "hit()", "stand()"):
        scene.expect_refused(move, mistakes.ANY_PHASE)


@round_check("split", points=0.5)
def test_when_a_split_is_allowed(student: Student) -> None:
    """Twice the bet is enough chips. There is no split after a hit, or outside the play."""
    pair = "4s 10d 4h 8d 2c 10c 9c"
    in_play = "`can_split` is False unless the phase is PLAYING. Look at the phase first."
    Scene(student, pair).expect("game.can_split", False, in_play)
    Scene(student, pair, ['"Ann", 30'], 15).expect("game.can_split", True, mistakes.SPLIT_CHIPS)
    scene = Scene(student, pair, ['"Ann", 29'], 15).expect(
        "game.can_split", False, mistakes.SPLIT_CHIPS
    )
    scene.expect_refused("split()", "`split` must refuse whenever `can_split` is False.")
    Scene(student, "Ks 10d Kh 8d", 1, 10).expect("game.can_split", True, mistakes.PAIR_BY_POINTS)
    scene = Scene(student, pair, 1, 10).then("hit()")
    scene.expect("game.can_split", False, mistakes.PAIR_AFTER_A_HIT)
    scene = Scene(student, pair, 1, 10).then("stand()").expect("game.can_split", False, in_play)
    scene.expect_refused("split()", mistakes.ANY_PHASE)


@round_check("split", points=0.5)
def test_everyone_may_split_once(student: Student) -> None:
    """Each player may split once, even beside a namesake who has."""
    deal = "8s 9s 10d 8h 9h 8d 2c 8c 3c 4c 10c"
    for players, hint in [
        (['"Ann"', '"Bob"'], mistakes.ONE_SPLIT_A_TABLE),
        (['"Sam"'] * 2, mistakes.NAMESAKES),
    ]:
        scene = Scene(student, deal, players, 10, 20).expect("game.can_split", True, hint)
        scene.then("split()", "stand()")
        scene.expect("game.can_split", False, mistakes.SPLITS_AGAIN)
        scene.then("stand()").expect("game.can_split", True, hint)
    scene.then("split()").expect(BETS, [10, 10, 20, 20], mistakes.SPLIT_PLACE)


@round_check("split", points=0.5)
def test_split_hands_play_apart(student: Student) -> None:
    """The second hand gets its card after a bust too, and each hand is paid by itself."""
    scene = Scene(student, "7s 9s 10d 10s 9h 8d 5c 10c 10h 6c", 2, 5, 20)
    scene.then("stand()", "split()").expect("bob.chips", 100, mistakes.PAID_EARLY)
    hands = [cards("7s 10s"), cards("9s 5c 10c"), cards("9h 10h")]
    scene.then("hit()").expect(CARDS, hands, mistakes.SPLIT_CARDS)
    scene.then("stand()").expect("ann.chips, bob.chips", (95, 100), mistakes.PAYMENT)
