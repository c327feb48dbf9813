"""Deals a suite's whole games from a seed, and records how the right answers play them."""

import json
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from cardclass.cards import Deal
from cardclass.checking.declare import Check, Games, Player
from cardclass.checking.games import with_runs
from cardclass.checking.student import Student
from cardclass.marking.students import load_student
from cardclass.marking.suite import Suite
from cardclass.runtime.console import Console, Line
from cardclass.runtime.excerpt import excerpt
from cardclass.runtime.handin import Handin
from cardclass.runtime.statements import parse_code
from cardclass.runtime.writing import in_a_scratch_folder
from cardclass.transcripts.library import phrasebook
from cardclass.transcripts.runs import Run

_MOST_ANSWERS = 500


def record_games(suite: Suite, answers: Sequence[Handin], seed: str) -> str:
    """As JSON. Each check's games come from the first of `answers` that can play them all."""
    recorded: dict[str, object] = {}
    with in_a_scratch_folder():
        for handin in answers:
            if not (waiting := [c for c in suite.checks if c.games and c.id not in recorded]):
                break
            needed = excerpt(handin, parse_code(handin), suite.assignment.names)
            student, _ = load_student(needed, suite.assignment)
            for check in waiting:
                assert check.games
                played = list(_play(check.games, student, f"{seed} {check.id}"))
                if len(played) == check.games.count:
                    recorded[check.id] = played
    return json.dumps(recorded)


def with_games(suite: Suite, recording: str) -> Suite:
    """The suite whose checks of whole games play those of `record_games`."""
    recorded = json.loads(recording)

    def completed(check: Check) -> Check:
        if check.games is None:
            return check
        program, runs = check.games.program, []
        for number, (deal, lines) in enumerate(recorded.get(check.id, ()), start=1):
            setup = program.setup(deal, off=(), seed=0)
            runs.append(Run(f"game {number}", program, tuple(map(Line._make, lines)), setup, {}))
            phrasebook(program).learn(runs[-1])
        return with_runs(check, runs)

    return replace(suite, checks=tuple(map(completed, suite.checks)))


def _play(games: Games, student: Student, seed: str) -> Iterator[tuple[str, list[Line]]]:
    for number in range(games.count):
        chance = random.Random(f"{seed} {number}")
        orders = Deal(seed=chance.getrandbits(64), jokers=games.program.jokers).orders()
        deal = " / ".join(" ".join(map(str, next(orders)[:size])) for size in games.decks)
        setup = games.program.setup(deal, off=(), seed=0)
        with student.isolated(seed=0):
            files = {name: student.new_path(path.name) for name, path in setup.files.items()}
            start = partial(games.program.start, student, replace(setup, files=files))
            outcome = student.call(start, _PlayedConsole(games.player, chance))
        if outcome.error and not (outcome.waiting or isinstance(outcome.error, SystemExit)):
            return
        yield deal, outcome.console.lines()


class _PlayedConsole(Console):
    def __init__(self, player: Player, chance: random.Random) -> None:
        super().__init__()
        self._player, self._chance = player, chance

    def answer(self) -> str | None:
        is_over = len(self._turns) >= _MOST_ANSWERS
        typed = None if is_over else self._player(self.lines(), self._chance)
        self.unused = [] if typed is None else [typed]
        return super().answer()
