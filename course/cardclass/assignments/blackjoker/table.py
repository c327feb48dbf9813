"""The BlackJoker tables: the student's console program, with its printed hands drawn as cards."""

import random
from collections.abc import Sequence
from itertools import islice
from typing import Any

from cardclass.checking import Line, Setup, Student, sample_runs
from cardclass.tables import Control, Field, Game, Move, Screen, talk

from . import ONE_PLAYER, SEVERAL_PLAYERS
from .layout import Layout

_LETTERS = {"hit": "h", "stand": "s"}
_MOST_CARDS = 60


class BlackJokerGame(Game):
    program = ONE_PLAYER
    controls = (
        Control("hit", "Hit"),
        Control("stand", "Stand"),
        Control("answer", "OK", [Field("Your answer")]),
    )
    steps = {
        "Card.points": "card",
        "CardDeck.draw_next_card": "draw",
        "CardDeck.shuffle": "draw",
        "Player.draw_a_card": "player",
        "Player.hand_value": "player",
        "Player.display_all_cards": "player",
        "Player.has_blackjoker": "has-blackjoker",
        "is_bust": "turn",
        "play_turn": "turn",
        "play_dealer": "ending",
        "result_line": "ending",
    }

    def play(self, student: Student, setup: Setup, moves: Sequence[Move]) -> Screen:
        answers = [_LETTERS.get(move.kind) or move.typed[0] for move in moves]
        shuffled: list[str] = []

        def start() -> None:
            if setup.deal.tops or not _shuffles_by_seed(student, setup):
                self.program.start(student, setup)
            else:
                deck = _shuffled_deck(student, setup)
                shuffled.extend(student.call(lambda: _order(deck)).value or ())
                student[self.program.function](deck)

        said = talk(self, student, setup, ("Card", "CardDeck", "Player"), answers, start=start)
        wording_of = sample_runs(self.program).wording_of
        several = self.program is SEVERAL_PLAYERS
        layout = Layout(said, moves, wording_of, student.in_usual_words, several=several)
        seats = layout.seats
        turn = seats.latest if said.waiting else None
        question = said.waiting.text if said.waiting else ""
        offered = self._offered(student.in_usual_words(question), is_dealt=bool(turn))
        return Screen(
            self.draw("blackjoker", seats=seats, turn=turn, messages=layout.messages),
            offered=offered if said.waiting else (),
            question=question,
            turn=seats.number_of(turn) if several else None,
            conversation=said.lines,
            fault=said.fault,
            seating_moves=layout.seating_moves,
            deal=" ".join(shuffled),
        )

    def _offered(self, prompt: str, is_dealt: bool) -> Sequence[str]:
        wording = sample_runs(self.program).wording_of(Line(prompt, asked=True))
        if wording and "Hit(" in wording:
            return ("hit", "stand")
        # A question in the student's own words may want anything.
        return ("hit", "stand", "answer") if wording is None and is_dealt else ("answer",)


class BlackJokerForSeveral(BlackJokerGame):
    program = SEVERAL_PLAYERS


def _shuffled_deck(student: Student, setup: Setup) -> Any:
    random.seed(setup.deal.seed)
    deck = student["CardDeck"]()
    deck.shuffle()
    return deck


def _shuffles_by_seed(student: Student, setup: Setup) -> bool:
    """A shuffle with a source of chance of its own would change the cards on every click."""
    # In calls of their own, so that what they print and raise shows once, in the real run.
    first, second = (
        student.call(lambda: _order(_shuffled_deck(student, setup))).value for _ in range(2)
    )
    return bool(first == second)


def _order(deck: Any) -> list[str]:
    return [f"{card.rank}{card.suit}" for card in islice(deck.cards, _MOST_CARDS)]
