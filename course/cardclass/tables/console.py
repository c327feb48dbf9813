"""The table of a program that has none of its own: its conversation, and a field to answer in."""

from collections.abc import Sequence

from cardclass.assignment import Setup
from cardclass.checking.student import Student
from cardclass.tables.console_run import talk
from cardclass.tables.game import Control, Field, Game, Move, Screen


class ConsoleGame(Game):
    controls = (Control("answer", "OK", [Field("Your answer")]),)
    has_cards = False
    restart = "Start again"

    def play(self, student: Student, setup: Setup, moves: Sequence[Move]) -> Screen:
        said = talk(self, student, setup, (), [move.typed[0] for move in moves])
        has_ended = not (said.waiting or said.fault)
        return Screen(
            self.draw("console", title=self.assignment.title, lines=said.lines, ended=has_ended),
            offered=("answer",) if said.waiting else (),
            question=said.waiting.text if said.waiting else "",
            conversation=said.lines,
            fault=said.fault,
        )
