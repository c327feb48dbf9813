"""Deals a suite's whole games from a seed, and records how the right answers play them."""

import json
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from cardclass.assignment import Assignment
from cardclass.cards import Deal
from cardclass.checking.declare import Check, Games
from cardclass.checking.games import with_runs
from cardclass.checking.programs import setup_with_files
from cardclass.checking.student import Student, load_student
from cardclass.checking.suite import Suite
from cardclass.checking.transcripts.editions import course_program
from cardclass.checking.transcripts.library import phrasebook
from cardclass.checking.transcripts.runs import Run
from cardclass.runtime.console import Console, Line
from cardclass.runtime.slice import slice_answers
from cardclass.runtime.statements import parse_code
from cardclass.runtime.submission import Submission
from cardclass.runtime.write_guard import in_a_scratch_folder

_MOST_ANSWERS = 500
#: Is given a conversation up to a prompt, and gives what to type there, or None to leave.
_Typist = Callable[[list[Line]], str | None]


def answers_of(submission: Submission, assignment: Assignment) -> Student:
    """Only what the assignment's classes and functions need is run."""
    needed = slice_answers(submission, parse_code(submission), assignment.names)
    return load_student(needed, assignment)[0]


def converse(student: Student, run: Run, player: _Typist) -> list[Line] | None:
    """The program's lines on the run's deal and files. None if it crashes."""
    with student.isolated(seed=0):
        start = partial(run.program.start, student, setup_with_files(student, run))
        outcome = student.call(start, _PlayedConsole(player))
    return None if outcome.crash else outcome.console.lines()


def as_in(lines: Iterable[Line]) -> _Typist:
    """A player who types the answers of this conversation."""
    answers = (line.answer for line in lines if line.asked)
    return lambda lines: next(answers, None)


def record_games(suite: Suite, answers: Sequence[Submission], seed: str) -> str:
    """As JSON. Each check's games come from the first of `answers` that can play them all.

    The players read the kit's words. So if those are changed, they play with the last of `answers`.
    """
    recorded: dict[str, object] = {}
    with in_a_scratch_folder():
        guide = (
            answers_of(answers[-1], suite.assignment) if suite.assignment.edition.wording else None
        )
        for submission in answers:
            if not (waiting := [c for c in suite.checks if c.games and c.id not in recorded]):
                break
            student = answers_of(submission, suite.assignment)
            for check in waiting:
                assert check.games
                played = list(_play(check.games, student, guide, f"{seed} {check.id}"))
                if len(played) == check.games.count:
                    recorded[check.id] = played
    return json.dumps(recorded)


def with_games(suite: Suite, recording: str) -> Suite:
    """The suite whose checks of whole games play those of `record_games`."""
    recorded = json.loads(recording)

    def completed(check: Check) -> Check:
        if check.games is None:
            return check
        program, runs = course_program(check.games.program, suite.assignment.edition), []
        for number, (deal, lines) in enumerate(recorded.get(check.id, ()), start=1):
            setup = program.setup(deal, off=(), seed=0)
            runs.append(Run(f"game {number}", program, tuple(map(Line._make, lines)), setup, {}))
            phrasebook(program).learn(runs[-1])
        return with_runs(check, runs)

    return replace(suite, checks=tuple(map(completed, suite.checks)))


def _play(
    games: Games, student: Student, guide: Student | None, seed: str
) -> Iterator[tuple[str, list[Line]]]:
    for number in range(games.count):
        chance = random.Random(f"{seed} {number}")
        orders = Deal(seed=chance.getrandbits(64), jokers=games.program.jokers).orders()
        deal = " / ".join(" ".join(map(str, next(orders)[:size])) for size in games.decks)
        run = Run("", games.program, (), games.program.setup(deal, off=(), seed=0), {})
        lines = converse(guide or student, run, lambda lines: games.player(lines, chance))  # noqa: B023
        if guide and lines:
            lines = converse(student, run, as_in(lines))
        if lines is None:
            return
        yield deal, lines


class _PlayedConsole(Console):
    def __init__(self, player: _Typist) -> None:
        super().__init__()
        self._player = player

    def answer(self) -> str | None:
        typed = None if len(self._turns) >= _MOST_ANSWERS else self._player(self.lines())
        self.unused = [] if typed is None else [typed]
        return super().answer()
