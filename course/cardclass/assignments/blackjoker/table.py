"""The BlackJoker tables: the student's console program, with its printed hands drawn as cards."""

from collections.abc import Sequence

from cardclass.checking import Line, Setup, Student, sample_runs
from cardclass.tables import Control, Field, Game, Move, Screen, Talk, talk

from . import ONE_PLAYER, SEVERAL_PLAYERS
from .seats import Seat, Seats

_LETTERS = {"hit": "h", "stand": "s"}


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
        "Player.draw_a_card": "player",
        "Player.hand_value": "player",
        "Player.display_all_cards": "player",
        "Player.has_blackjoker": "has-blackjoker",
        "is_bust": "turn",
        "play_turn": "turn",
        "play_dealer": "ending",
        "result_line": "ending",
    }
    several = False

    def play(self, student: Student, setup: Setup, moves: Sequence[Move]) -> Screen:
        answers = [_LETTERS.get(move.kind) or move.typed[0] for move in moves]
        said = talk(self, student, setup, ("Card", "CardDeck", "Player"), answers)
        seats, messages, seating_moves = self._lay_out(said, moves)
        picture = self.draw(
            "blackjoker",
            dealer=seats.dealer,
            players=seats.players,
            turn=seats.latest if said.waiting else None,
            messages=messages,
        )
        return Screen(
            picture,
            offered=self._offered(said.waiting, seats) if said.waiting else (),
            question=said.waiting.text if said.waiting else "",
            conversation=said.lines,
            fault=said.fault,
            seating_moves=seating_moves,
        )

    def _lay_out(self, said: Talk, moves: Sequence[Move]) -> tuple[Seats, list[str], int]:
        """The seats, what was said since the last answer, and how many answers seated people."""
        seats, answered, seating_moves = Seats(), 0, 0
        messages: list[str] = []
        for line in said.lines:
            if line.answer is not None:
                messages = []
                if seats.latest is None and moves[answered].kind == "answer":
                    seating_moves = answered + 1
                    is_count = self.several and line.text == said.prompts[0].text
                    if line.answer.strip() and not is_count:
                        seats.players.append(Seat(line.answer.strip()))
                answered += 1
            elif not line.asked and not seats.read(line.text):
                remarks = seats.latest.remarks if self.several and seats.latest else messages
                remarks.append(line.text)
        return seats, messages, seating_moves

    def _offered(self, prompt: Line, seats: Seats) -> Sequence[str]:
        wording = sample_runs(self.program).wording_of(prompt)
        if wording and "Hit(" in wording:
            return ("hit", "stand")
        # A question in the student's own words may want anything.
        unknown_in_play = wording is None and seats.latest
        return ("hit", "stand", "answer") if unknown_in_play else ("answer",)


class BlackJokerForSeveral(BlackJokerGame):
    program = SEVERAL_PLAYERS
    several = True
