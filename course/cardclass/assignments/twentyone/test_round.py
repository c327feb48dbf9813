"""The state machine. Its deals hold number cards, which any Hand can count."""

from collections.abc import Sequence
from enum import EnumType

from cardclass.checking import (
    Advice,
    Deck,
    Failure,
    Finding,
    Hints,
    Mistake,
    Student,
    Tried,
    check,
    expect,
    expect_method,
    expect_own_list,
    expect_raises,
    expect_unchanged,
    fail,
    rule,
    shown,
)

from . import mistakes
from .stand_ins import ALL_BUT_ROUND, COUNTING, round_check

BETS = "[hand.bet for hand in game.hands]"
CARDS = "[hand.cards for hand in game.hands]"

#: The members of Round that the steps after the first add.
_ADDED_LATER = ("bet", "hit", "stand", "winnings", "_finish", "can_split", "split")
_STATE = [
    "game.phase",
    BETS,
    CARDS,
    "game.bank.cards",
    "deck.cards",
    "[hand is game.current for hand in game.hands]",
    "[hand.player.chips for hand in game.hands]",
]

DEAL = "7s 8h 10d 5s 6h 8d 3c 9c 10c 10s"
PAIR = "8s 9h 10d 8h 5h 8d 9c 7c 10c 10s"
WINNINGS = "game.winnings(game.hands[0])"
_OUTLIVES_THE_ROUND = (
    "A new round starts afresh. What is kept on the class, on a gambler or in a global variable "
    "outlives the round."
)


def cards(text: str) -> list[object]:
    return list(Deck(text).cards)


def bank_card(short_by: int) -> str:
    """The card that, with a 10, leaves the bank `short_by` points short of standing."""
    return f"{rule('bank_stands_on') - short_by - 10}d"


class Script:
    """A round on a stacked deck, as lines of code that a student can copy into a cell.

    Each question runs them again from the start.
    """

    def __init__(
        self, student: Student, deal: str, players: int | Sequence[str] = 1, *bets: int
    ) -> None:
        """`players` is their number, or the arguments of each one's Gambler."""
        if isinstance(players, int):
            players = ['"Ann"', '"Bob"', '"Cy"'][:players]
        seats = [arguments.split('"')[1].lower() for arguments in players]
        if len(set(seats)) < len(seats):
            seats = [f"{name}{number}" for number, name in enumerate(seats, start=1)]
        if rule("starting_chips") != 100:  # The scripts' bets are made for 100 chips.
            players = [who if "," in who else f"{who}, 100" for who in players]
        self._student = student
        self._lines = [f"{seat} = Gambler({who})" for seat, who in zip(seats, players, strict=True)]
        self._lines += [f'deck = Deck("{deal}")', f"game = Round([{', '.join(seats)}], deck)"]
        self.then(*(f"bet({amount})" for amount in bets))
        if len(bets) == len(seats):
            self._lines.append(_who_holds_what([*seats, "bank"], deal.split()))

    def then(self, *moves: str) -> "Script":
        self._lines += [f"game.{move}" for move in moves]
        return self

    def ask(self, question: str) -> Tried:
        try:
            return self._student.run(self._code(question), Deck=Deck)
        except Failure as failure:
            if failure.finding.error == "ValueError":
                failure.finding.advise(mistakes.GOOD_MOVE_REFUSED)
            elif failure.finding.missing.startswith("Round."):
                self._unless_unwritten(failure)
            raise

    def expect(
        self, question: str, value: object, hint: Advice = None, hints: Hints = ()
    ) -> "Script":
        expect(self.ask(question), value, hint=hint, hints=hints)
        return self

    def expect_unchanged(self, question: str, watched: str, hint: Advice) -> None:
        expect_unchanged(self._student, self._code(question), watched, hint, Deck=Deck)

    def expect_turn(self, index: int, hint: Advice = None) -> "Script":
        return self.expect(f"game.current is game.hands[{index}]", True, hint)

    def expect_phase(self, name: str, hint: Advice) -> "Script":
        if self.ask(f"game.phase == Phase.{name}").value is not True:
            tried = self.ask("game.phase")
            summary = f"gave {shown(tried.value)}, expected Phase.{name}"
            raise Failure(Finding(summary, tried.code), hint)
        return self

    def expect_allowed(self, move: str, hint: Advice) -> "Script":
        """Make the move, and expect no ValueError."""
        code = self._code(f"game.{move}")
        if isinstance(self._student.try_code(code, Deck=Deck).error, ValueError):
            fail("raised ValueError, but this move is allowed", hint, tried=code)
        return self.then(move)

    def expect_refused(self, move: str, hint: Advice) -> "Script":
        """Expect the move to raise ValueError and to change nothing."""
        code = self._code(f"game.{move}")
        try:
            expect_raises(self._student, code, ValueError, hint=hint, Deck=Deck)
        except Failure as failure:
            self._unless_unwritten(failure)
            raise
        caught = f"try:\n    game.{move}\nexcept ValueError:\n    pass\n"
        state = f"[repr(part) for part in [{', '.join(_STATE)}]]"
        try:
            before, after = self.ask(state).value, self.ask(caught + state).value
        except Failure:
            # Show the one question that fails, and not the long line that asks them all.
            for question in _STATE:
                self.ask(question)
                self.ask(caught + question)
            raise
        for question, old, new in zip(_STATE, before, after, strict=True):
            if old != new:
                summary = f"gave {new}, but before the refused move it was {old}"
                fail(summary, mistakes.CHANGED_THEN_REFUSED, tried=self._code(caught + question))
        return self

    def _unless_unwritten(self, failure: Failure) -> None:
        """A method of a later step, of which there is no trace yet, is not started."""
        owner, _, member = failure.finding.missing.partition(".")
        if owner == "Round" and member in _ADDED_LATER:
            try:
                expect_method(self._student, owner, member)
            except Failure as missing:
                if missing.not_started:
                    raise

    def _code(self, last: str) -> str:
        return "\n".join([*self._lines, last])


def _who_holds_what(seats: list[str], top: list[str]) -> str:
    """A comment that saves the reader from dealing the cards in their head."""
    held = (f"{seat} {top[at]} {top[at + len(seats)]}" for at, seat in enumerate(seats))
    return f"# The hands should now be: {', '.join(held)}"


@check("phases", hint="Give `Phase` all three members, spelt in capitals as in {step:phases}.")
def test_phase_enum(student: Student) -> None:
    """Phase is an enum with the members BETTING, PLAYING and OVER."""
    if not student.run("isinstance(Phase, EnumType)", EnumType=EnumType).value:
        advice = "Compare the first line of your class with that of `Stage` in {step:phases}."
        fail("`Phase` is not an enum.", Mistake("Phase is not an enum", advice))
    tried = student.run("len({Phase.BETTING, Phase.PLAYING, Phase.OVER})")
    expect(tried, 3, hint="Members with the same number are one member. Give each its own.")


@check("phases", stand_ins=ALL_BUT_ROUND)
def test_own_hands(student: Student) -> None:
    """Every round has its own list of hands."""
    student.swap("Deck", Deck)
    expect_own_list(student, 'Round([Gambler("Ann")], Deck("2s 3s 4s 5s"))', "hands")


@round_check("phases", points=2)
def test_new_round(student: Student) -> None:
    """A new round has a hand for each player and one for the bank, and waits for the first bet."""
    script = Script(student, DEAL, 2)
    script.expect("len(game.hands)", 2, "`hands` has one hand for each player, and not the bank's.")
    for owned in ("hands[0].player is ann", "hands[1].player is bob", "bank.player is None"):
        script.expect(
            f"game.{owned}", True, "Give each player's hand its gambler, and the bank none."
        )
    script.expect_phase("BETTING", "A new round waits for bets.")
    script.expect_turn(0, "`current` is the first hand itself, not an index or a player.")


@check("phases", stand_ins=[COUNTING, ALL_BUT_ROUND])
def test_first_cards(student: Student) -> None:
    """Each player in order gets one card, and then the bank."""
    script = Script(student, DEAL, 2)
    sizes = "[len(hand.cards) for hand in [*game.hands, game.bank]]"
    hint = "Everyone gets one card, the bank too."
    script.expect(sizes, [1, 1, 1], hint, [([2, 2, 2], mistakes.DEALT_TOO_SOON)])
    script.expect(CARDS, [cards("7s"), cards("8h")], mistakes.DEALING_ORDER)
    script.expect("game.bank.cards", cards("10d"), mistakes.DEALING_ORDER)


@round_check("bets")
def test_bets_in_turn(student: Student) -> None:
    """A bet goes on the current hand, and then the next hand is current."""
    script = Script(student, DEAL, 2, 10)
    script.expect(BETS, [10, 0], "The amount becomes the `bet` of the current hand.")
    script.expect_turn(1, "After a bet, move on to the next hand.")
    script.expect_phase("BETTING", "The betting goes on until the last hand has bet.")
    script.expect("ann.chips", 100, mistakes.PAID_EARLY)
    Script(student, DEAL, 2).expect_allowed("bet(1)", mistakes.BET_LIMITS)


@round_check("bets", points=2)
def test_play_begins(student: Student) -> None:
    """After the last bet, everyone has a second card and the first hand plays."""
    script = Script(student, DEAL, 2, 10, 20)
    script.expect_phase("PLAYING", "The last bet must change the phase.")
    second = "After the last bet, each player in order gets one more card, and then the bank."
    script.expect(CARDS, [cards("7s 5s"), cards("8h 6h")], second)
    script.expect("game.bank.cards", cards("10d 8d"), second)
    after_the_bets = script.ask("game")
    if isinstance(student.try_code("game.current", game=after_the_bets.value).error, IndexError):
        fail("raised IndexError", mistakes.TURN_NOT_RESET, tried=f"{after_the_bets.code}.current")
    script.expect_turn(0, mistakes.TURN_NOT_RESET)


@round_check("bets")
def test_bad_bets(student: Student) -> None:
    """A bet of 0, of too many chips, or during the play is refused."""
    for amount in (0, 101):
        Script(student, DEAL, 2).expect_refused(f"bet({amount})", mistakes.BET_LIMITS)
    Script(student, DEAL, 2, 10, 20).expect_refused("bet(5)", mistakes.ANY_PHASE)


@round_check("turns")
def test_hit_and_stand(student: Student) -> None:
    """A hit takes a card and keeps the turn. A stand passes the turn on."""
    script = Script(student, DEAL, 2, 10, 20).then("hit()")
    hands = [cards("7s 5s 3c"), cards("8h 6h")]
    script.expect(CARDS, hands, "A hit moves the deck's next card to the current hand.")
    script.expect_turn(0, "A hand that is not a bust may hit again.")
    script.then("stand()").expect_turn(1, "After a stand, the next hand is current.")
    script.expect(CARDS, hands, "A stand deals no card to a hand that has two already.")


@round_check("turns")
def test_bust_ends_turn(student: Student) -> None:
    """A bust passes the turn on."""
    script = Script(student, "7s 8h 10d 9s 6h 8d 9c 3c", 2, 10, 20).then("hit()")
    script.expect_turn(1)


@round_check("turns")
def test_no_play_before_bets(student: Student) -> None:
    """Hit and stand are refused during the betting."""
    for move in ("hit()", "stand()"):
        Script(student, DEAL, 2).expect_refused(move, mistakes.ANY_PHASE)


@round_check("bank")
def test_bank_draws(student: Student) -> None:
    """The bank hits on {rule:bank_stands_on-1} or less, and stands on {rule:bank_stands_on} or
    more.
    """
    enough, one_short = bank_card(short_by=0), bank_card(short_by=1)
    for deal, held in [
        (f"9s 10d 6s {enough} 2c 9c", f"10d {enough}"),
        (f"9s 10d 6s {one_short} 2c 9c", f"10d {one_short} 2c"),
        ("9s 2d 6s 3d 4c 9c 8c", "2d 3d 4c 9c"),
    ]:
        script = Script(student, deal, 1, 10).then("stand()")
        script.expect("game.bank.cards", cards(held), mistakes.BANK_LIMIT)


@round_check("bank")
def test_bank_rests(student: Student) -> None:
    """When every hand is a bust, the bank takes no card, the round is over, and the bet is lost."""
    script = Script(student, "9s 2d 6s 3d 10c 9c 8c", 1, 10).then("hit()")
    script.expect("game.bank.cards", cards("2d 3d"), mistakes.BANK_PLAYS_ALONE)
    script.expect_phase(
        "OVER", "The round ends after the last turn, even if the bank did not play."
    )
    script.expect("game.current is None", True, "Once the round is over, no hand is current.")
    script.expect(WINNINGS, -10, mistakes.BUST_HAND_WINS)


@round_check("bank")
def test_higher_hand_is_paid(student: Student) -> None:
    """A hand above the bank's wins its bet, and a hand below it loses its bet."""
    script = Script(student, "10s 8h 10d 9s 6h 8d 10c", 2, 10, 25).then("stand()", "stand()")
    table = "Follow the table in {step:bank}: a win gives the bet, and a loss gives minus the bet."
    script.expect("[game.winnings(hand) for hand in game.hands]", [10, -25], table)
    script.expect_unchanged(WINNINGS, "ann.chips", mistakes.WINNINGS_PAYS)
    script.expect("ann.chips, bob.chips", (110, 75), mistakes.PAYMENT)


@round_check("bank")
def test_bank_busts(student: Student) -> None:
    """When the bank busts, a standing hand wins."""
    script = Script(student, f"9s 10d 4s {bank_card(short_by=2)} 10c 2c", 1, 10).then("stand()")
    script.expect(WINNINGS, 10, mistakes.BANK_BUST_IGNORED)


@round_check("bank")
def test_tie(student: Student) -> None:
    """The bank wins a tie."""
    script = Script(student, "10s 10d 8s 8d 10c", 1, 10).then("stand()")
    hints = {0: mistakes.TIE_RETURNS_BET, 10: mistakes.TIE_TO_PLAYER}
    script.expect(WINNINGS, -10, "Look at the last row of the table in {step:bank}.", hints)


@round_check("split")
def test_pairs(student: Student) -> None:
    """Two cards of one rank can be split. Other hands are refused."""
    Script(student, PAIR, 2, 10, 20).expect("game.can_split", True, mistakes.PAIR_BY_POINTS)
    for deal in (DEAL, f"Qs 8h 10d {max(rule('queen'), 2)}s 6h 8d 3c"):
        script = Script(student, deal, 2, 10, 20)
        script.expect("game.can_split", False, mistakes.PAIR_BY_POINTS)
    script.expect_refused("split()", "`split` must refuse whenever `can_split` is False.")


@round_check("split")
def test_split_makes_two_hands(student: Student) -> None:
    """A split puts a new hand, with the same player and bet, right after the current one."""
    script = Script(student, PAIR, 2, 10, 20).then("split()")
    names = "[hand.player.name for hand in game.hands]"
    hint = "A split adds one hand to `hands`, for the same player."
    script.expect(
        names, ["Ann", "Ann", "Bob"], hint, [(["Ann", "Bob", "Ann"], mistakes.SPLIT_PLACE)]
    )
    script.expect(BETS, [10, 10, 20], "The new hand needs the same bet as the first.")
    script.expect_turn(0, "The first of the two hands stays current.")
    script = Script(student, PAIR, 2, 35, 20).then("split()")
    script.expect(BETS, [35, 35, 20], "The new hand needs the same bet as the first.")


@round_check("split")
def test_split_cards(student: Student) -> None:
    """Each of the two hands gets its second card when its turn starts."""
    script = Script(student, "8s 10d 8h 8d 9c 7c 10c 10s", 1, 10).then("split()")
    script.expect(CARDS, [cards("8s 9c"), cards("8h")], mistakes.SPLIT_CARDS)
    script.then("stand()").expect(CARDS, [cards("8s 9c"), cards("8h 7c")], mistakes.SPLIT_CARDS)


@round_check("split")
def test_split_limits(student: Student) -> None:
    """A split needs the chips for two bets, and comes once a round: in the next, it may again."""
    Script(student, PAIR, 2, 51, 20).expect("game.can_split", False, mistakes.SPLIT_CHIPS)
    Script(student, PAIR, 2, 50, 20).expect("game.can_split", True, mistakes.SPLIT_CHIPS)
    script = Script(student, "8s 10d 8h 9d 8c 7c 10c", 1, 10).then("split()")
    script.expect("game.can_split", False, mistakes.SPLITS_AGAIN)
    next_round = 'game = Round([ann], Deck("9s 10d 9h 8d 2c"))\ngame.bet(10)\ngame.can_split'
    script.then("stand()", "stand()").expect(next_round, True, _OUTLIVES_THE_ROUND)


@round_check("split")
def test_round_is_silent(student: Student) -> None:
    """A whole round prints nothing."""
    tried = Script(student, PAIR, 2, 10, 20).then("split()", "stand()", "hit()").ask("game.stand()")
    if printed := tried.printed.strip():
        fail(f"printed {printed.splitlines()[0]!r}", mistakes.ROUND_PRINTS, tried=tried.code)
