"""Compares the part of the program's conversation that one step has built."""

import re
from collections.abc import Callable, Sequence
from functools import partial

from cardclass.checking import Advice, Difference, Mistake, Run, Student, check, expect_run, play

from . import mistakes
from .recording import recorded_rounds, recorded_totals

#: Patterns for the sample's line and the student's, and what such a pair shows.
_SIGNS = [
    (r"(Player|Table) 1|.*hand 1", r"(Player|Table) 0|.*hand 0", mistakes.SEATS_FROM_ZERO),
    (r".* loses \d", r".* loses -", mistakes.LOSES_MINUS),
    (r"Bank's hand: \w+ Total", r"(?!Bank)", mistakes.BANK_SHOWN_EARLY),
    (r".* loses ", r"Bank's hand", mistakes.BANK_SHOWN_ALONE),
    (r"(?!Bank).* busts!|(?!Bank).* Total: 2[2-9]", r"", mistakes.BUST_NOT_SHOWN),
]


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


program_check = partial(check, stand_ins=[recorded_totals, recorded_rounds])

#: Cuts a run short where a step's work ends.
Cut = Callable[[Run], Run]


def _to_the_last(prompt: str) -> Cut:
    """Stop, without an answer, at the first table's last prompt that holds this text."""

    def cut(run: Run) -> Run:
        prompts = [line.text for line in run.lines[: _first_chips(run)] if line.asked]
        return run.first(max(at for at, text in enumerate(prompts) if prompt in text))

    return cut


TO_THE_BETS = _to_the_last("your bet")
TO_THE_MOVES = _to_the_last("Hit (h)")


def expect_part(
    student: Student,
    runs: Sequence[Run],
    about: Sequence[str],
    hint: Advice,
    cut: Cut = lambda run: run,
) -> None:
    """Expect the lines that hold any of `about` to mean what they do in the runs."""

    expect_run(student, [*map(cut, runs)], about=about, diagnose=diagnose, hint=hint)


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
