"""Checks that play whole games, which are dealt for each course and recorded from its answers."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import wraps

from cardclass.assignment import Program
from cardclass.checking.declare import Check, Games, Player, check
from cardclass.checking.programs import expect_run
from cardclass.checking.student import Student
from cardclass.checking.transcripts.compare import meaning_mismatch
from cardclass.checking.transcripts.runs import Run
from cardclass.runtime.console import Line


def whole_games(
    step: str,
    program: Program,
    *,
    points: float,
    about: Sequence[str],
    count: int = 20,
    decks: Sequence[int] = (),
) -> Callable[[Player], Check]:
    """Make a hidden check of `count` games, from a function that types each answer.

        @whole_games("menu", PROGRAM, points=10, about=[" has "])
        def test_whole_visits(lines, chance):
            \"\"\"Whole visits to the bank end with the right balances.\"\"\"
            return chance.choice("dl") if len(lines) < 30 else None

    The prompt is the last of `lines`, and None leaves the game there. `decks` says how many cards
    are dealt by chance to the top of each deck. The lines `about` are compared by meaning.
    """

    def declare(player: Player) -> Check:
        games = Games(program, player, about, count, decks)
        return with_runs(replace(check(step, points=points)(player), games=games), [])

    return declare


def with_runs(declared: Check, runs: Sequence[Run]) -> Check:
    """The check of whole games that plays just these."""
    assert declared.games
    about = declared.games.about

    def ends_at_the_last_prompt(run: Run, lines: list[Line]) -> bool:
        """The question at which a game was left may belong to a later step."""
        was_left = run.lines[-1].asked and run.lines[-1].answer is None
        return was_left and meaning_mismatch(run, [*lines, run.lines[-1]], about) is None

    @wraps(declared.function)
    def play_all(student: Student) -> None:
        if not runs:
            raise LookupError("no game could be recorded from the source notebook's answers")
        expect_run(student, runs, about=about, unless=ends_at_the_last_prompt)

    return replace(declared, function=play_all, games=replace(declared.games, runs=tuple(runs)))
