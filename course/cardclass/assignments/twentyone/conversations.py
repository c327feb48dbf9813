"""Compares the part of the program's conversation that one step has built."""

from collections.abc import Callable, Sequence
from functools import partial

from cardclass.assignments.twentyone.diagnoses import diagnose
from cardclass.assignments.twentyone.recording import recorded_rounds, recorded_totals
from cardclass.checking import Advice, Run, Student, check, expect_run, play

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
