"""The veto: a game that shows two of the three signs of Blackjack's rules earns 0.

Each needs positive evidence: a game that is unfinished, crashes or is merely wrong shows none.
"""

import re

from cardclass.checking import CARD, Student, check, fail, play, rule

from . import mistakes
from .stand_ins import POINTS, classes_and_opening
from .test_game import ONE, facts

_HITS, _STANDS = ONE["player-busts-at-21"], ONE["stands"]
_SOMEONE_WINS = re.compile(r"\b(peter|dealer|player|you|house)\W+(\w+\W+)?(wins?|won|los[et])")


@check("ending", points=0, veto=True)
def test_not_blackjack(student: Student) -> None:
    """The game is BlackJoker, not Blackjack."""
    signs = []
    if _ace_is_eleven_or_one(student):
        signs.append("an ace worth 11 or 1")
    # The other two rules belong to the game, and must show even if a class is broken.
    classes_and_opening(student)
    if rule("bust_above") != 21 and _busts_only_above_21(student):
        signs.append("a bust only above 21")
    if signs and _nobody_wins_a_tie(student):
        signs.append("a tie that nobody wins")
    if len(signs) >= 2:
        listed = f"{', '.join(signs[:-1])} and {signs[-1]}"
        fail(f"The game plays Blackjack: it has {listed}.", mistakes.PLAYS_BLACKJACK)


def _ace_is_eleven_or_one(student: Student) -> bool:
    said = play(student, _STANDS.with_deal("As 7h Ad 4c"))
    if said.error and (failure := student.failure(said.error)).not_started:
        raise failure
    points = student.call(lambda: student["Card"]("A", "h").points()).value
    if type(points) is int and points in (1, 11):
        return True
    for line in said.lines:
        *cards, total = facts(line) or [""]
        ranks = [card[:-1] for card in cards if re.fullmatch(CARD, card)]
        if ranks.count("A") == 1 and total.isdecimal():
            others = sum(POINTS.get(rank, 0) for rank in ranks if rank != "A")
            if int(total) - others in (1, 11):
                return True
    return False


def _busts_only_above_21(student: Student) -> bool:
    """Whether, for the player or for the dealer, 21 goes otherwise than 22 and 23 do."""
    for opening, hits in [("9c 9h Kh 5s", True), ("9c 6h Kh 9s", False)]:
        at_21 = _words(student, f"{opening} 6d", hits)
        if at_21 is not None and "bust" not in at_21:
            at_22, at_23 = (_words(student, f"{opening} {card}", hits) for card in ("7d", "8d"))
            if at_22 is not None and at_21 != at_22 == at_23:
                return True
    return False


def _nobody_wins_a_tie(student: Student) -> bool:
    """Whether a tie ends unlike a win and unlike a loss, and names no winner."""
    won, tied, lost = (_words(student, f"9s 9d Kh {card}") for card in ("9c", "8c", "7c"))
    if won is None or tied is None or lost is None:
        return False
    return len({won, tied, lost}) == 3 and not _SOMEONE_WINS.search(tied)


def _words(student: Student, deal: str, hits: bool = False) -> str | None:
    """All that the game says on a deal, without cards and numbers. None if it crashes."""
    said = play(student, (_HITS if hits else _STANDS).with_deal(deal))
    text = "\n".join(line.text for line in said.lines)
    return None if said.error else re.sub(rf"{CARD}|\d+", "", text).casefold()
