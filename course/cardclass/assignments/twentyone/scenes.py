"""Sets up hands and rounds, as lines that a student can copy into a cell."""

from collections.abc import Sequence

from cardclass.checking import (
    Advice,
    Deck,
    Failure,
    Finding,
    Hints,
    Student,
    Tried,
    expect,
    expect_method,
    expect_raises,
    expect_unchanged,
    fail,
    rule,
    shown,
)

from . import mistakes

BETS = "[hand.bet for hand in game.hands]"
CARDS = "[hand.cards for hand in game.hands]"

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


def cards(text: str) -> list[object]:
    return list(Deck(text).cards)


def bank_card(short_by: int, suit: str = "d") -> str:
    """The card that leaves a bank with a 10 so far short of standing."""
    return f"{rule('bank_stands_on') - short_by - 10}{suit}"


def try_hand(student: Student, held: str, question: str) -> Tried:
    """Ask something of a hand that holds these cards."""
    code = f'hand = Hand()\nhand.cards.extend(Deck("{held}").cards)\n{question}'
    return student.run(code, Deck=Deck)


class Scene:
    """A round with a stacked deck. Each question replays it from the start."""

    def __init__(
        self, student: Student, deal: str, players: int | Sequence[str] = 1, *bets: int
    ) -> None:
        """`players` is their number, or the arguments of each one's Gambler."""
        if isinstance(players, int):
            players = ['"Ann"', '"Bob"', '"Cy"'][:players]
        seats = [arguments.split('"')[1].lower() for arguments in players]
        if len(set(seats)) < len(seats):
            seats = [f"{name}{number}" for number, name in enumerate(seats, start=1)]
        if rule("starting_chips") != 100:  # The scenes' bets are made for 100 chips.
            players = [who if "," in who else f"{who}, 100" for who in players]
        self._student = student
        self._lines = [f"{seat} = Gambler({who})" for seat, who in zip(seats, players, strict=True)]
        self._lines += [f'deck = Deck("{deal}")', f"game = Round([{', '.join(seats)}], deck)"]
        self.then(*(f"bet({amount})" for amount in bets))
        if len(bets) == len(seats):
            self._lines.append(_who_holds_what([*seats, "bank"], deal.split()))

    def then(self, *moves: str) -> "Scene":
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
    ) -> "Scene":
        expect(self.ask(question), value, hint=hint, hints=hints)
        return self

    def expect_unchanged(self, question: str, watched: str, hint: Advice) -> None:
        expect_unchanged(self._student, self._code(question), watched, hint, Deck=Deck)

    def expect_turn(self, index: int, hint: Advice = None) -> "Scene":
        return self.expect(f"game.current is game.hands[{index}]", True, hint)

    def expect_phase(self, name: str, hint: Advice) -> "Scene":
        if self.ask(f"game.phase == Phase.{name}").value is not True:
            tried = self.ask("game.phase")
            summary = f"gave {shown(tried.value)}, expected Phase.{name}"
            raise Failure(Finding(summary, tried.code), hint)
        return self

    def expect_allowed(self, move: str, hint: Advice) -> "Scene":
        """Make the move, and expect no ValueError."""
        code = self._code(f"game.{move}")
        if isinstance(self._student.try_code(code, Deck=Deck).error, ValueError):
            fail("raised ValueError, but this move is allowed", hint, tried=code)
        return self.then(move)

    def expect_refused(self, move: str, hint: Advice) -> "Scene":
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
