"""One table: a deal, the moves made on it, and the screen that they lead to.

When the student's code changes, the moves are made again on it, one by one. They are kept up to
the first that no longer fits, and the student is told which were dropped.
"""

import random
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

from cardclass.assignment import Program
from cardclass.cards import JOKER, Deal
from cardclass.checking.student import Student
from cardclass.checking.transcripts.library import phrasebook, sample_runs
from cardclass.errors import CardclassError
from cardclass.limits import Limits
from cardclass.runtime.console import Line
from cardclass.runtime.namespaces import is_defined_in
from cardclass.runtime.own_files import with_own_modules
from cardclass.tables.game import Game, Move, Refused, Screen

#: How alike two prompts must be: "From whom?" and "To whom?" are less so, a mended typo more.
_SAME_QUESTION = 0.85
_MOST_NAMED = 6

_STEPS_A_MOVE = 2_000
_OUTPUT_KB_A_MOVE = 2


@dataclass
class _Replay:
    """What became of some moves."""

    kept: list[Move]
    screen: Screen
    #: The moves that did not fit, and why the first of them did not.
    dropped: list[Move] = field(default_factory=list)
    why: str = ""
    #: Set if the student's code turned the very last move down.
    refusal: Refused | None = None


class _CodeVersion:
    """Equal to an earlier one as long as no global and no member of a class has been set since.

    IPython adds a global for each cell that is run, so in a notebook any cell makes a new version.
    """

    def __init__(self, names: dict[str, Any]) -> None:
        classes = (value for value in list(names.values()) if isinstance(value, type))
        scopes = [names, *(vars(kind) for kind in classes if is_defined_in(kind, names))]
        # The values are kept, so that no other object can get one of their ids.
        self._values = [value for scope in scopes for value in list(scope.values())]
        self._ids = sorted(map(id, self._values))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _CodeVersion) and self._ids == other._ids


class Table:
    screen: Screen
    #: The screen of the kept moves alone, without a word on any that were not.
    _played: Screen

    def __init__(
        self,
        game: Game,
        names: dict[str, Any],
        deal: str = "",
        off: Collection[str] = (),
        seed: int | None = None,
    ) -> None:
        """`names` are the student's globals. They are looked at again for every move."""
        self.game = game
        self._controls = {control.kind: control for control in game.controls}
        self.moves: list[Move] = []
        self._notebook = self._names = names
        self._chance = random.Random(seed)
        self.setup = game.program.setup(deal, off, self._chance.getrandbits(48))
        #: The stacked cards as they were chosen, with any Jokers that are now switched off.
        self._chosen = self.setup.deal.tops
        #: The code and the setup that `moves` are known to fit.
        self._fitted: object = None
        #: The moves after an error, which Try again brings back.
        self._set_aside: list[Move] = []
        self._go_to([])

    @property
    def deal_text(self) -> str:
        """The stacked cards, or else the whole of the first deck, as `deal` takes them."""
        deal = self.setup.deal
        return str(deal) or self.screen.deal or " ".join(map(str, next(deal.orders())))

    def move(self, kind: str, *typed: str) -> bool:
        """Returns whether the move was made, or set aside for Try again. A late click is not."""
        if kind not in self.screen.offered:
            return False
        click = _move_on(self.screen, kind, typed)
        replay = self._replay_to([*self.moves, click])
        if refusal := replay.refusal:
            self._show(replace(replay, dropped=replay.dropped[:-1]))
            conversation = refusal.conversation or self.screen.conversation
            self.screen = replace(self.screen, fault=refusal.finding, conversation=conversation)
            return False
        self._show(replay)
        return bool(self._set_aside) or not any(move is click for move in replay.dropped)

    def undo(self) -> None:
        self._go_to(self.moves[:-1])

    def try_again(self) -> None:
        """Make the same moves with the code as it is now."""
        self._fitted = None
        self._go_to([*self.moves, *self._set_aside])

    def replay(self) -> None:
        """Start the same deal again, with the same players."""
        self._go_to(self.moves[: self.screen.seating_moves])

    def deal(self, text: str = "") -> None:
        """Start on a new deal, whose top cards are `text`. The rest is as a deck file has it."""
        try:
            cards = Deal.parse(
                text, seed=self._chance.getrandbits(48), jokers=self.setup.deal.jokers
            )
        except CardclassError as error:
            self.screen = replace(self.screen, notice=str(error))
            return
        self.setup, self._chosen = replace(self.setup, deal=cards), cards.tops
        self.replay()

    def clear_seats(self) -> None:
        self._go_to([])

    def switch(self, off: Collection[str]) -> None:
        """Start again with just these of the program's switches off."""
        setup = self.game.program.setup("", off, self.setup.deal.seed)
        tops = tuple(
            tuple(card for card in top if setup.deal.jokers or card.rank != JOKER)
            for top in self._chosen
        )
        self.setup = replace(setup, deal=replace(setup.deal, tops=tops))
        self.replay()

    def _go_to(self, moves: Sequence[Move]) -> None:
        self._show(self._replay_to(moves))

    def _replay_to(self, moves: Sequence[Move]) -> _Replay:
        """`moves` begin as the table's own do. Those known to fit are not tried one by one."""
        self._names = with_own_modules(self._notebook, Path.cwd())
        basis = _CodeVersion(self._names), self.setup
        if basis != self._fitted:
            replay = self._start([])
        elif len(moves) > len(self.moves):
            replay = _Replay(list(self.moves), self._played)
        else:
            replay = self._start(list(moves))
        self._make(moves[len(replay.kept) :], replay)
        self._fitted = basis
        return replay

    def _start(self, moves: list[Move]) -> _Replay:
        try:
            return _Replay(moves, self._play(moves))
        except Refused as refusal:
            # The same code can change its mind, if it goes by the clock or by a file.
            return self._start([]) if moves else _Replay([], Screen("", fault=refusal.finding))

    def _make(self, moves: Sequence[Move], replay: _Replay) -> None:
        """Add each move to `replay`, as kept or as dropped."""
        for at, move in enumerate(moves):
            why = _misfit(self.game.program, move, replay.screen)
            if not why:
                made = _move_on(replay.screen, move.kind, move.typed)
                try:
                    replay.screen = self._play([*replay.kept, made])
                except Refused as refusal:
                    why = f"Your code now says: {refusal.finding.summary}"
                    replay.refusal = refusal if at == len(moves) - 1 else None
                else:
                    if replay.screen.keeps_move:
                        replay.kept.append(made)
                    continue
            replay.why = replay.why or why
            if replay.screen.is_stuck or not self._controls[move.kind].stands_alone:
                replay.dropped += moves[at:]
                break
            replay.dropped.append(move)

    def _play(self, moves: Sequence[Move]) -> Screen:
        """Run the student's code through `moves`, leaving no trace for the next run."""
        # The limits grow with the game, or a long one would be taken for a loop without end.
        limits = Limits(
            steps=Limits.steps + len(moves) * _STEPS_A_MOVE,
            output_kb=Limits.output_kb + len(moves) * _OUTPUT_KB_A_MOVE,
        )
        student = Student(self.game.assignment, self._names, limits)
        with student.isolated(self.setup.deal.seed):
            return self.game.play(student, self.setup, moves)

    def _show(self, replay: _Replay) -> None:
        self.moves, self._played, self.screen = replay.kept, replay.screen, replay.screen
        self._set_aside = replay.dropped if replay.screen.is_stuck else []
        if not replay.dropped:
            return
        listed = ", ".join(map(self._name_of, replay.dropped[:_MOST_NAMED]))
        if len(replay.dropped) > _MOST_NAMED:
            listed += f" and {len(replay.dropped) - _MOST_NAMED} more"
        if self._set_aside:
            notice = f"Your newest code stops here. Set aside until you press Try again: {listed}."
        else:
            notice = f"The game was replayed on your newest code. Dropped: {listed}. {replay.why}"
        self.screen = replace(self.screen, notice=notice)

    def _name_of(self, move: Move) -> str:
        typed = f"“{', '.join(move.typed)[:60]}”" if move.typed else ""
        # A plain answer's button says only "OK".
        label = "" if move.kind == "answer" and typed else self._controls[move.kind].label
        return f"{label} {typed}".strip()


def _move_on(screen: Screen, kind: str, typed: Sequence[str]) -> Move:
    return Move(kind, typed, screen.question, screen.turn, screen.checkpoint)


def _misfit(program: Program, move: Move, screen: Screen) -> str:
    """Why `move` cannot be handed to the student's code on `screen`, or ""."""
    if not screen.offered:
        return "It now ends sooner."
    is_answer = move.typed or move.question
    if (
        is_answer
        and screen.question
        and not _same_question(program, move.question, screen.question)
    ):
        return f"Your program now asks “{screen.question[:200]}” at that point."
    if move.kind not in screen.offered or move.turn != screen.turn:
        return "At that point it is now another turn, or another kind of move."
    return ""


def _same_question(program: Program, before: str, now: str) -> bool:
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
