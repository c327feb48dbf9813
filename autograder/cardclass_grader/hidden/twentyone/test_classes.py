"""The edges of every rule of a hand, the seating and a round, and more broken shufflers."""

from types import SimpleNamespace

from cardclass.assignments.twentyone import mistakes
from cardclass.assignments.twentyone.stand_ins import round_check
from cardclass.assignments.twentyone.test_hand import try_hand
from cardclass.assignments.twentyone.test_round import BETS, CARDS, Script, bank_card, cards
from cardclass.assignments.twentyone.test_testing import TEST, UNTRIED_BOX, shuffler
from cardclass.checking import Deck, Mistake, Student, check, expect, expect_catches, rule

DEAL = "7s 8h 9c 10d 5s 6h 7c 8d 3c 10c 10s"
WINNINGS = "[game.winnings(hand) for hand in game.hands]"


@check("hand", points=0.5)
def test_several_aces(student: Student) -> None:
    """Of several aces, one at most counts 11."""
    for held, total in [("As Ah", 12), ("As Ah Ad Ac 5s", 19), ("As 9h Ad 8s", 19)]:
        expect(try_hand(student, held, "hand.total"), total)


@check(
    "hand",
    points=0.5,
    hint="An ace counts 11 up to a total of 21, and 1 from then on, even in a bust.",
)
def test_ace_at_the_edge(student: Student) -> None:
    """An ace counts 11 if that makes exactly 21, and 1 if it would make 22."""
    expect(try_hand(student, "4s Ah 6d", "hand.total"), 21, hints={11: mistakes.ACE_ALWAYS_LOW})
    expect(try_hand(student, "5s Ah 6d", "hand.total"), 12, hints={22: mistakes.ACE_ALWAYS_HIGH})
    expect(try_hand(student, "As 9h 8d 7c", "hand.total"), 25)


@check("hand", points=0.5, hint="Work the total out afresh each time, and change nothing.")
def test_total_follows_the_cards(student: Student) -> None:
    """The total follows the cards, and looking at it changes nothing."""
    one_more = 'hand.total\nhand.cards.extend(Deck("4d").cards)\nhand.total'
    expect(try_hand(student, "8s 3h", one_more), 15)
    expect(try_hand(student, "8s As 3h", "hand.total\nhand.cards"), cards("8s As 3h"))


@check("seating", points=0.5, hint=mistakes.TABLE_SIZE)
def test_any_crowd(student: Student) -> None:
    """Any crowd is seated in order, whatever its size and its names."""
    expect(student.run("seat_players([])"), [], hint=mistakes.EMPTY_TABLE)
    expect(student.run('seat_players(["Sam", "Sam"])'), [["Sam"] * 2], hint=mistakes.NAMESAKES)
    expect(student.run("seat_players([7, 6, 5, 4, 3, 2, 1])"), [[7, 6, 5], [4, 3, 2], [1]])
    expect(student.run("len(seat_players(list(range(30))))"), 10)


@check(
    "seating",
    points=0.5,
    hint="One chip is enough to stay. Keep the very gamblers that you were given.",
)
def test_who_stays(student: Student) -> None:
    """Neighbours can leave together, one chip is enough, and namesakes are two players."""
    code = (
        'players = [Gambler("Ann", 0), Gambler("Bob", 0), Gambler("Cy", 1)]\n'
        "[player.chips for player in still_playing(players)]"
    )
    expect(student.run(code), [1], hints=[([0, 1], mistakes.REMOVED_WHILE_LOOPING)])
    code = (
        'rich, poor = Gambler("Sam", 7), Gambler("Sam", 0)\n'
        "[player is rich for player in still_playing([rich, poor])]"
    )
    namesakes = [([], mistakes.NAMESAKES), ([True, False], mistakes.NAMESAKES)]
    expect(student.run(code), [True], hints=namesakes)


@check("seating", points=0.5, hint=mistakes.CHANGED_THE_LIST)
def test_lists_are_left_alone(student: Student) -> None:
    """Neither function changes the list that it is given."""
    expect(student.run("names = [4, 3, 2, 1]\nseat_players(names)\nnames"), [4, 3, 2, 1])
    code = 'players = [Gambler("Ann", 0), Gambler("Bob")]\nstill_playing(players)\nlen(players)'
    expect(student.run(code), 2)


@round_check("phases", points=0.5)
def test_any_deck_will_do(student: Student) -> None:
    """A round asks nothing of its deck but draw_next_card()."""
    deck = SimpleNamespace(draw_next_card=Deck(DEAL).draw_next_card)
    tried = student.run('len(Round([Gambler("Ann")], deck).hands)', deck=deck)
    expect(tried, 1, hint="`hands` has one hand for each player, and not the bank's.")


@round_check("bets", points=0.5)
def test_bets_at_the_limits(student: Student) -> None:
    """A bet may be 1 or all of that player's own chips, and nothing beyond."""
    script = Script(student, DEAL, ['"Ann", 150', '"Bob", 20', '"Cy", 5'])
    script.expect_refused("bet(-5)", mistakes.BET_LIMITS)
    for amount in (150, 1):
        script.expect_allowed(f"bet({amount})", mistakes.BET_LIMITS)
    script.expect_refused("bet(6)", mistakes.BET_LIMITS)


@round_check("bets", points=0.5)
def test_tables_of_one_and_three(student: Student) -> None:
    """The play begins after the last bet, however many sit at the table."""
    last_bet = "The betting ends when every hand has bet, whether there are one, two or three."
    Script(student, DEAL, 1, 10).expect_phase("PLAYING", last_bet)
    script = Script(student, DEAL, ['"Sam"'] * 3, 10, 20).expect_phase("BETTING", last_bet)
    script.then("bet(30)").expect(BETS, [10, 20, 30], mistakes.NAMESAKES)
    script.expect(CARDS, [cards("7s 5s"), cards("8h 6h"), cards("9c 7c")], mistakes.DEALING_ORDER)


@round_check("turns", points=0.5)
def test_asked_at_21(student: Student) -> None:
    """A hand of 21 keeps the turn, and a hand of 22 loses it."""
    script = Script(student, "7s 8h 10d 5s 9h 8d 9c 2c 3c", 2, 10, 20).then("hit()")
    script.expect_turn(0, mistakes.STOPS_AT_21)
    Script(student, "As 8h 10d 10s 9h 8d 9c", 2, 10, 20).expect_turn(0, mistakes.STOPS_AT_21)
    script = Script(student, "7s 8h 10d 5s 9h 8d 10c 2c", 2, 10, 20).then("hit()")
    script.expect_turn(1)


@round_check("turns", points=0.5)
def test_turns_go_round(student: Student) -> None:
    """Each of three hands plays in turn. Nothing is paid before the end."""
    script = Script(student, DEAL, 3, 10, 20, 30).then("stand()", "hit()", "hit()")
    hands = [cards("7s 5s"), cards("8h 6h 3c 10c"), cards("9c 7c")]
    script.expect(CARDS, hands, "A hit gives a card to the hand that is current, and to no other.")
    script.expect("len(game.bank.cards)", 2, "The bank waits until every hand has played.")
    script.expect("bob.chips", 100, mistakes.PAID_EARLY)


@round_check("bank", points=0.5)
def test_bust_beside_a_standing_hand(student: Student) -> None:
    """One standing hand makes the bank play, and a bust hand loses even if the bank busts."""
    low = bank_card(short_by=2)
    script = Script(student, f"9s 2h 10d 6s 3h {low} 8c 10c 2c", 2, 10, 25).then("hit()", "stand()")
    script.expect("game.bank.cards", cards(f"10d {low} 10c"))
    script.expect("game.winnings(game.hands[0])", -10, mistakes.BUST_HAND_WINS)
    script = Script(student, f"2h 9s 10d 3h 6s {low} 8c 4c 2c", 2, 25, 10).then("stand()", "hit()")
    script.expect("game.bank.cards", cards(f"10d {low} 4c"))
    script.expect(WINNINGS, [-25, -10], mistakes.BUST_HAND_WINS)


@round_check("bank", points=0.5)
def test_bank_and_21(student: Student) -> None:
    """The bank goes by its best total alone, and 21 is a total like any other."""
    enough = f"{rule('bank_stands_on') - 11}d"
    for deal, held in [
        (f"10s Ad 9s {enough} 2c", f"Ad {enough}"),
        ("9s Ad 6s 2d 10c 5c 2c", "Ad 2d 10c 5c"),
    ]:
        script = Script(student, deal, 1, 10).then("stand()")
        script.expect("game.bank.cards", cards(held), mistakes.BANK_LIMIT)
    script = Script(student, "As 10d 10s 8d 10c", 1, 10).then("stand()")
    script.expect(WINNINGS, [10], "21 is not a bust.", [([15], mistakes.BONUS_FOR_21)])
    script = Script(student, "10s 10d 9s 3d 8c 10c", 1, 10).then("stand()")
    script.expect(WINNINGS, [-10], "A bank with 21 is not a bust.")


@round_check("bank", points=0.5)
def test_over_is_over(student: Student) -> None:
    """A round pays once, busts included, and then refuses every move."""
    script = Script(student, "9s 2d 6s 3d 10c 9c 8c 7c", ['"Ann", 40'], 15).then("hit()")
    script.expect("ann.chips", 25, mistakes.PAYMENT)
    script.expect_unchanged(WINNINGS, "ann.chips", mistakes.WINNINGS_PAYS)
    for move in ("bet(5)", "hit()", "stand()"):
        script.expect_refused(move, mistakes.ANY_PHASE)


@round_check("split", points=0.5)
def test_when_a_split_is_allowed(student: Student) -> None:
    """Twice the bet is enough chips. There is no split after a hit, or outside the play."""
    pair = "4s 10d 4h 8d 2c 10c 9c"
    in_play = "`can_split` is False unless the phase is PLAYING. Look at the phase first."
    Script(student, pair).expect("game.can_split", False, in_play)
    Script(student, pair, ['"Ann", 30'], 15).expect("game.can_split", True, mistakes.SPLIT_CHIPS)
    script = Script(student, pair, ['"Ann", 29'], 15).expect(
        "game.can_split", False, mistakes.SPLIT_CHIPS
    )
    script.expect_refused("split()", "`split` must refuse whenever `can_split` is False.")
    Script(student, "Ks 10d Kh 8d", 1, 10).expect("game.can_split", True, mistakes.PAIR_BY_POINTS)
    script = Script(student, pair, 1, 10).then("hit()")
    script.expect("game.can_split", False, mistakes.PAIR_AFTER_A_HIT)
    script = Script(student, pair, 1, 10).then("stand()").expect("game.can_split", False, in_play)
    script.expect_refused("split()", mistakes.ANY_PHASE)


@round_check("split", points=0.5)
def test_everyone_may_split_once(student: Student) -> None:
    """Each player may split once, even beside a namesake who has."""
    deal = "8s 9s 10d 8h 9h 8d 2c 8c 3c 4c 10c"
    for players, hint in [
        (['"Ann"', '"Bob"'], mistakes.ONE_SPLIT_A_TABLE),
        (['"Sam"'] * 2, mistakes.NAMESAKES),
    ]:
        script = Script(student, deal, players, 10, 20).expect("game.can_split", True, hint)
        script.then("split()", "stand()")
        script.expect("game.can_split", False, mistakes.SPLITS_AGAIN)
        script.then("stand()").expect("game.can_split", True, hint)
    script.then("split()").expect(BETS, [10, 10, 20, 20], mistakes.SPLIT_PLACE)


@round_check("split", points=0.5)
def test_split_hands_play_apart(student: Student) -> None:
    """The second hand gets its card after a bust too, and each hand is paid by itself."""
    script = Script(student, "7s 9s 10d 10s 9h 8d 5c 10c 10h 6c", 2, 5, 20)
    script.then("stand()", "split()").expect("bob.chips", 100, mistakes.PAID_EARLY)
    hands = [cards("7s 10s"), cards("9s 5c 10c"), cards("9h 10h")]
    script.then("hit()").expect(CARDS, hands, mistakes.SPLIT_CARDS)
    script.then("stand()").expect("ann.chips, bob.chips", (95, 100), mistakes.PAYMENT)


@check("testing", points=0.5, needs="accepts_right_shuffler")
def test_catches_any_box(student: Student) -> None:
    """Your test tries all nine boxes of the table."""
    broken = {
        "allows take() when it is empty": shuffler(("empty", "take")),
        "allows load() when it is loaded": shuffler(("loaded", "load")),
        "refuses mix() when it is mixed": shuffler(("mixed", "mix"), raises=True),
    }
    expect_catches(student, TEST, broken, UNTRIED_BOX)


@check("testing", points=0.5, needs="accepts_right_shuffler")
def test_catches_refusal_that_moves(student: Student) -> None:
    """Your test catches a machine that refuses a move and makes it anyway."""
    broken = {
        "refuses take() when it is loaded, but is empty afterwards": shuffler(
            ("loaded", "take"), "empty", raises=True
        ),
        "refuses load() when it is mixed, but is loaded afterwards": shuffler(
            ("mixed", "load"), "loaded", raises=True
        ),
    }
    advice = "After a refused move, also assert that the state is still the same."
    expect_catches(student, TEST, broken, Mistake("The state after a refusal is untested", advice))
