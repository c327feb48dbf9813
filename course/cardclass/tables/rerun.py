"""The one rule of every table.

The moves are made again, one by one, on the student's newest code. They are kept up to the first
that no longer fits, and the student is told which were dropped.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher

from cardclass.assignment import Program
from cardclass.checking.transcripts.library import phrasebook, sample_runs
from cardclass.runtime.console import Line
from cardclass.tables.game import Control, Game, Move, Refused, Screen

#: Above "From whom?" and "To whom?", and below a question with a typing mistake mended.
_SAME_QUESTION = 0.85
_MOST_NAMED = 6


@dataclass
class Followed:
    """What became of some moves."""

    kept: list[Move]
    screen: Screen
    #: The moves that did not fit, and why the first of them did not.
    dropped: list[Move] = field(default_factory=list)
    why: str = ""
    #: Set if the student's code turned the very last move down.
    refusal: Refused | None = None


def follow(
    game: Game, play: Callable[[Sequence[Move]], Screen], start: Followed, moves: Sequence[Move]
) -> Followed:
    """Make `moves` after those that `start` has kept. `play` runs the student's code."""
    now = Followed(list(start.kept), start.screen)
    for at, move in enumerate(moves):
        why = _misfit(game.program, move, now.screen)
        if not why:
            made = move_on(now.screen, move.kind, move.typed)
            try:
                now.screen = play([*now.kept, made])
            except Refused as refusal:
                why = f"Your code now says: {refusal.finding.summary}"
                now.refusal = refusal if at == len(moves) - 1 else None
            else:
                now.kept += [made] * now.screen.keeps_move
                continue
        now.why = now.why or why
        if now.screen.is_stuck or not _control(game, move).stands_alone:
            now.dropped += moves[at:]
            break
        now.dropped.append(move)
    return now


def move_on(screen: Screen, kind: str, typed: Sequence[str]) -> Move:
    return Move(kind, typed, screen.question, screen.turn, screen.checkpoint)


def with_notice(game: Game, followed: Followed) -> Screen:
    """The screen, saying which moves were dropped."""
    dropped = followed.dropped
    if not dropped:
        return followed.screen
    names = [_name(game, move) for move in dropped[:_MOST_NAMED]]
    more = f" and {len(dropped) - len(names)} more" if len(dropped) > len(names) else ""
    listed = f"{', '.join(names)}{more}"
    if followed.screen.is_stuck:
        notice = f"Your newest code stops here. Set aside until you press Try again: {listed}."
    else:
        notice = f"The game was replayed on your newest code. Dropped: {listed}. {followed.why}"
    return replace(followed.screen, notice=notice)


def _misfit(program: Program, move: Move, screen: Screen) -> str:
    """Why `move` cannot be handed to the student's code on `screen`, or ""."""
    if not screen.offered:
        return "It now ends sooner."
    is_answer = move.typed or move.question
    if is_answer and screen.question and not _same(program, move.question, screen.question):
        return f"Your program now asks “{screen.question[:200]}” at that point."
    if move.kind not in screen.offered or move.turn != screen.turn:
        return "At that point it is now another turn, or another kind of move."
    return ""


def _same(program: Program, before: str, now: str) -> bool:
    """Whether two prompts ask the same thing, though their spelling or their numbers differ."""
    if before == now:
        return True
    sample_runs(program)  # They teach the phrasebook.
    book, prompts = phrasebook(program), (before[:300], now[:300])
    first, second = (book.read(Line(prompt, asked=True)).wording for prompt in prompts)
    if first and second:
        return first == second
    first, second = (book.split(prompt, ())[0].casefold() for prompt in prompts)
    return SequenceMatcher(None, first, second).ratio() >= _SAME_QUESTION


def _control(game: Game, move: Move) -> Control:
    return next(control for control in game.controls if control.kind == move.kind)


def _name(game: Game, move: Move) -> str:
    typed = f"“{', '.join(move.typed)[:60]}”" if move.typed else ""
    # A plain answer's button says only "OK".
    label = "" if move.kind == "answer" and typed else _control(game, move).label
    return f"{label} {typed}".strip()
