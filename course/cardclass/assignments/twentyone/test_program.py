"""The console program. Each check reads only the lines that it is about."""

import re
from collections.abc import Sequence
from functools import partial

from cardclass.checking import (
    Advice,
    Difference,
    Mistake,
    Run,
    Student,
    check,
    expect_no_extra_lines,
    expect_run,
    expect_wording,
    play,
    sample_runs,
)

from . import PROGRAM, mistakes
from .stand_ins import recorded_rounds, recorded_totals

#: Patterns for the sample's line and the student's, and what such a pair shows.
_SIGNS = [
    (r"(Player|Table) 1|.*hand 1", r"(Player|Table) 0|.*hand 0", mistakes.SEATS_FROM_ZERO),
    (r".* loses \d", r".* loses -", mistakes.LOSES_MINUS),
    (r"Bank's hand: \w+ Total", r"(?!Bank)", mistakes.BANK_SHOWN_EARLY),
    (r".* loses ", r"Bank's hand", mistakes.BANK_SHOWN_ALONE),
    (r"(?!Bank).* busts!|(?!Bank).* Total: 2[2-9]", r"", mistakes.BUST_NOT_SHOWN),
]

program_check = partial(check, stand_ins=[recorded_totals, recorded_rounds])

#: The prompts at which a step's work ends.
TO_THE_BETS, TO_THE_MOVES = "your bet", "Hit (h)"

RUNS = sample_runs(PROGRAM)


def diagnose(difference: Difference) -> Mistake | None:
    expected, got = difference.expected or "", difference.got or ""
    for ours, theirs, mistake in _SIGNS:
        if re.match(ours, expected) and re.match(theirs, got):
            return mistake
    last = difference.before[-1][0] if difference.before else ""
    later_table = any(text.startswith("Chips") for text, _ in difference.before)
    if later_table and last.startswith("Table") and expected[:4] == got[:4] == "Bank":
        return mistakes.ONE_DECK
    return None


def _cut(run: Run, until: str) -> Run:
    """Stop, without an answer, at the first table's last prompt that holds the text `until`."""
    prompts = [line.text for line in run.lines[: _first_chips(run)] if line.asked]
    return run.first(max(at for at, text in enumerate(prompts) if until in text))


def expect_part(
    student: Student, runs: Sequence[Run], about: Sequence[str], hint: Advice, until: str = ""
) -> None:
    """Expect the lines that hold any of `about` to mean what they do in the runs."""
    parts = [_cut(run, until) for run in runs] if until else runs
    expect_run(student, parts, about=about, diagnose=diagnose, hint=hint)


def expect_results(
    student: Student, runs: Sequence[Run], about: Sequence[str], hint: Advice
) -> None:
    """As `expect_part`, for one round. The question about another may not be written yet."""
    for run in sorted(runs, key=lambda run: len(run.lines)):
        part = run.cut_to(run.lines[: _first_chips(run) + 1])
        if sum(line.asked for line in play(student, part).lines) > len(part.answers):
            part = run.first(len(part.answers))
        expect_run(student, part, about=about, diagnose=diagnose, hint=hint)


def _first_chips(run: Run) -> int:
    return next(at for at, line in enumerate(run.lines) if line.text.startswith("Chips:"))


@program_check("opening", points=2)
def test_asks_for_players(student: Student) -> None:
    """The program asks for the players, and says who sits at table 1."""
    hint = "Ask for a name for every seat from 1 to the last. Then list the names in one line."
    runs = RUNS.named("player-wins", "three-players")
    expect_part(student, runs, ["How many", "name?", "Table"], hint, TO_THE_BETS)


@program_check("opening", points=2)
def test_asks_for_bets(student: Student) -> None:
    """It shows the bank's card, and then each player's card before that player's bet."""
    hint = (
        "Follow the listing in {step:opening}: the bank once, and then a hand and a bet for each "
        "player."
    )
    runs = RUNS.named("player-wins", "three-players")
    expect_part(student, runs, ["'s hand", "your bet"], hint, TO_THE_BETS)


@program_check("opening")
def test_bad_opening_answers(student: Student) -> None:
    """A bad number of players, name or bet gets its line, and the same question again."""
    hint = (
        "Look at the table of bad answers in {step:opening}, and at the highest number that you "
        "allow."
    )
    about = ["Please enter a number", "Please type"]
    expect_part(student, RUNS.named("bad-opening"), about, hint, TO_THE_BETS)


@program_check("moves", points=2)
def test_asks_for_moves(student: Student) -> None:
    """It shows the current hand before every move, and makes the move that is typed."""
    hint = "Show the current hand before each question. Then `h` hits and `s` stands."
    runs = RUNS.named("bank-wins", "three-players", "ace-changes-value")
    expect_part(student, runs, ["Ann's hand:", "Hit (h) or"], hint, TO_THE_MOVES)


@program_check("moves")
def test_says_who_busts(student: Student) -> None:
    """A bust shows the hand once more, and says who busts."""
    hint = "The line about a bust comes right after the bust hand is shown."
    runs = RUNS.named("everyone-busts", "first-player-busts")
    expect_part(student, runs, ["Ann's hand:", "Ann busts"], hint, TO_THE_MOVES)


@program_check("moves")
def test_offers_split(student: Student) -> None:
    """A pair gets the longer prompt, and a split gives hand 1 and hand 2."""
    hint = "Offer `p` only when the round `can_split`. After a split, both hands have a number."
    runs = RUNS.named("split-and-bust", "namesakes")
    expect_part(student, runs, ["split (p)", "hand 1"], hint, TO_THE_MOVES)


@program_check("moves")
def test_bad_moves(student: Student) -> None:
    """Letters count in either case. A bad one gets its line, and the same question again."""
    hint = (
        "Trim the answer and ignore its case. Only the letters in the prompt are good, and the "
        "complaint names just those."
    )
    expect_part(student, RUNS.named("bad-moves"), ["Please enter h"], hint, TO_THE_MOVES)


@program_check("moves", points=0)
def test_no_extra_lines_in_the_play(student: Student) -> None:
    """No line is printed where it does not belong."""
    runs = RUNS.named("split-and-bust", "three-players")
    expect_no_extra_lines(student, [_cut(run, TO_THE_MOVES) for run in runs])


@program_check("results", points=2)
def test_shows_bank(student: Student) -> None:
    """The bank's last hand is shown if some hand is standing, and a bust is announced."""
    hint = (
        "Look at point 1 in {step:results}. The bank's hand comes first, and then its bust, if any."
    )
    runs = RUNS.named("player-wins", "bank-busts", "everyone-busts")
    expect_results(student, runs, ["Bank"], hint)


@program_check("results", points=2)
def test_shows_wins_and_losses(student: Student) -> None:
    """Every hand gets a line that says what it wins or loses."""
    hint = "Go through all of the round's hands, bust ones too, and ask it for their `winnings`."
    runs = RUNS.named("player-wins", "tie", "bank-busts", "three-players")
    expect_results(student, runs, [" wins ", " loses "], hint)


@program_check("results")
def test_shows_chips(student: Student) -> None:
    """The Chips line lists each player once."""
    hint = "List each player once, not each hand. The round has paid them already."
    expect_results(student, RUNS.named("three-players", "split-and-bust"), ["Chips:"], hint)


@program_check("rounds")
def test_several_tables(student: Student) -> None:
    """A fourth player sits at table 2, which has a deck of its own."""
    hint = "Seat the players, then play every table in turn, each with a new deck."
    expect_part(student, RUNS.named("two-tables"), ["Table", "Bank's hand"], hint)


@program_check("rounds", points=2)
def test_another_round(student: Student) -> None:
    """After `y` comes another round with the chips as they are, and after `n` the goodbye."""
    hint = (
        "Ask once after the last table. `y` goes on with the same gamblers and a new deck, and "
        "`n` leads to the last line. Trim the answer and ignore its case."
    )
    about = ["Bank's hand", "your bet", "y or n", "Bye"]
    expect_part(student, RUNS.named("two-rounds", "bad-another-round"), about, hint)


@program_check("rounds", points=2)
def test_out_of_chips(student: Student) -> None:
    """A player with no chips is told so and leaves. With nobody left, the program ends."""
    hint = (
        "Look at points 2 and 3 in {step:rounds}: say who is out of chips, go on without them, and "
        "don't ask about another round if nobody is left."
    )
    expect_part(student, RUNS.named("nobody-left", "out-of-chips"), ["out of chips", "Bye"], hint)


@program_check("rounds", points=2)
def test_wording(student: Student) -> None:
    """Every line is worded as in the listings."""
    names = ["split-and-bust", "bank-busts", "bad-opening", "bad-moves", "bad-another-round"]
    expect_wording(student, RUNS.named(*names, "out-of-chips"))


@program_check("rounds", points=0)
def test_no_extra_lines_in_the_rounds(student: Student) -> None:
    """No line is printed where it does not belong."""
    expect_no_extra_lines(
        student, RUNS.named("bank-busts", "two-rounds", "out-of-chips", "nobody-left")
    )
