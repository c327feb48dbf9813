"""The program on deals and answers that the student has not seen."""

import re
from pathlib import Path
from random import Random

from cardclass.assignments.twentyone import PROGRAM
from cardclass.assignments.twentyone.test_program import (
    TO_THE_BETS,
    TO_THE_MOVES,
    expect_part,
    expect_results,
    program_check,
)
from cardclass.checking import Line, Student, runs_in, whole_games

RUNS = runs_in(Path(__file__).parent / "sample_io", PROGRAM)
_NAMES = ["Ida", "Omar", "Lena", "Ravi", "Tess"]
_RESULTS = [" wins ", " loses ", "Chips:"]


@program_check("opening", points=0.5)
def test_any_opening(student: Student) -> None:
    """Every seat's card and bet are shown, whatever the cards are."""
    hint = "Show what the round dealt: each hand's cards and its `total`."
    runs = RUNS.named("opening-pictures")
    expect_part(student, runs, ["'s hand", "your bet"], hint, TO_THE_BETS)


@program_check("opening", points=0.5)
def test_odd_opening_answers(student: Student) -> None:
    """Negative numbers, fractions and answers of only spaces are refused."""
    hint = "Only a whole number in the range is good. Trim every answer before you judge it."
    about = ["Please enter a number", "Please type"]
    expect_part(student, RUNS.named("odd-answers"), about, hint, TO_THE_BETS)


@program_check("moves", points=0.5)
def test_prompt_fits_the_hand(student: Student) -> None:
    """Every hand is asked, even at 21, and is offered a split only if it can make one."""
    hint = "Ask as long as the round has a current hand, and let `can_split` choose the prompt."
    runs = RUNS.named("asked-at-21", "split-not-offered")
    expect_part(student, runs, ["Hit (h)"], hint, TO_THE_MOVES)


@program_check("moves", points=0.5)
def test_hand_numbers(student: Student) -> None:
    """Split hands keep their numbers in a bust, and a namesake's hand has none."""
    hint = (
        "A hand's number is its place among its own player's hands, in a bust too. Tell players "
        "apart with `is`, since two may have the same name."
    )
    runs = RUNS.named("split-hands-bust", "namesakes-part")
    expect_part(student, runs, ["hand 1", "Max busts"], hint, TO_THE_MOVES)


@program_check("moves", points=0.5)
def test_odd_moves(student: Student) -> None:
    """Only a single letter on offer is a move, and only the prompt is repeated."""
    hint = (
        "The whole answer must be one of the letters on offer: `hs` and an empty answer are not. "
        "After the complaint, only the prompt comes again."
    )
    expect_part(student, RUNS.named("odd-moves"), ["Please enter h", "hand"], hint, TO_THE_MOVES)


@program_check("results", points=0.5)
def test_one_standing_hand(student: Student) -> None:
    """One standing hand is enough for the bank to be shown, and 21 is not its bust."""
    hint = "Show the bank if any hand is standing, wherever it sits. Ask it whether it `is_bust`."
    runs = RUNS.named("first-hand-stands", "last-hand-stands", "bank-makes-21")
    expect_results(student, runs, ["Bank"], hint)


@program_check("results", points=0.5)
def test_every_hand_has_a_result(student: Student) -> None:
    """Both hands of a split get their line, and so do the smallest bets."""
    hint = "Each hand gets its own line, in playing order. Any winnings above 0 are a win."
    runs = RUNS.named("split-wins-and-loses", "smallest-bets")
    expect_results(student, runs, [" wins ", " loses "], hint)


@program_check("rounds", points=0.5)
def test_crowds(student: Student) -> None:
    """Up to 30 players are seated, and each table lists its own chips."""
    hint = "Number the tables from 1. Each Chips line lists only the players of its own table."
    expect_part(student, RUNS.named("thirty-players"), ["Table", "Chips:"], hint)


@program_check("rounds", points=0.5)
def test_leaving(student: Student) -> None:
    """Those with no chips leave after the last table, and the rest are seated afresh."""
    hint = (
        "After the last table, name everyone who has just run out, once. One chip is enough to "
        "stay. Then seat the others afresh."
    )
    runs = RUNS.named("all-leave-in-turn", "two-leave-together", "seated-afresh", "namesakes-part")
    expect_part(student, runs, ["out of chips", "Table", "Bye"], hint)


@program_check("rounds", points=0.5)
def test_later_rounds(student: Student) -> None:
    """In later rounds a bet is limited by the chips as they are, and only y or n will do."""
    hint = "A bet's limit is that player's `chips` now. Only `y` and `n` answer the last question."
    runs = RUNS.named("bets-follow-chips", "odd-another-round")
    expect_part(student, runs, ["your bet", "Please enter a number", "Please enter y"], hint)


def _answer(lines: list[Line], chance: Random, players: range, rounds: int) -> str | None:
    prompt = lines[-1].text
    numbers = [int(number) for number in re.findall(r"\d+", prompt)]
    if "How many" in prompt:
        return str(chance.choice(players))
    if "name?" in prompt:
        return _NAMES[numbers[0] - 1]
    if "your bet" in prompt:
        return str(chance.randint(1, min(40, numbers[-1])))
    if "Another" in prompt:
        return "y" if sum("Another" in line.text for line in lines) < rounds else None
    if "split" in prompt:
        return "p"
    total = int(lines[-2].text.split()[-1])
    return "h" if total < chance.randint(12, 18) else "s"


@whole_games("results", PROGRAM, points=14, about=_RESULTS, decks=[20])
def test_whole_rounds(lines: list[Line], chance: Random) -> str | None:
    """Whole rounds pay as the rules say, on your own code alone."""
    return _answer(lines, chance, players=range(1, 4), rounds=1)


@whole_games("rounds", PROGRAM, points=5.5, about=_RESULTS, count=6, decks=[20] * 4)
def test_whole_games(lines: list[Line], chance: Random) -> str | None:
    """Games of two rounds, at one table or two, pay as the rules say, on your own code alone."""
    return _answer(lines, chance, players=range(2, 6), rounds=2)
