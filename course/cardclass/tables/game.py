"""What a table needs from a game, and what a game needs to read a student's objects."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from inspect import ismethod
from itertools import islice
from pathlib import Path
from traceback import walk_tb
from typing import Any

from cardclass.assignment import Assignment, Program, Setup, Step
from cardclass.checking.student import Student
from cardclass.feedback.errors import message_of
from cardclass.feedback.names import not_started
from cardclass.results import Failure, Finding
from cardclass.runtime.console import Line
from cardclass.runtime.guard import raised_on_purpose
from cardclass.runtime.namespaces import is_own
from cardclass.runtime.source import function_of, is_unwritten
from cardclass.tables.drawing import draw

_UNUSABLE = "Compare your classes with the lesson's class diagram, and run their checks."

#: More than a deck holds, so only a fault is ever cut short.
_MOST_CARDS = 60


@dataclass(frozen=True)
class Field:
    """A text field: `Field("Chips", "10")`."""

    label: str
    #: What an empty field sends, shown in grey. The last text that it sent then takes its place.
    default: str = ""


@dataclass(frozen=True)
class Control:
    """A button, with the fields that it sends: `Control("bet", "Bet", [Field("Chips")])`."""

    kind: str
    label: str
    fields: Sequence[Field] = ()
    #: Whether it lies unseen over a part of the picture, instead of standing under it.
    on_felt: bool = False
    #: Whether later moves do not build on this one, and so stay when it no longer fits.
    stands_alone: bool = False


@dataclass(frozen=True)
class Move:
    """A click: `Move("bet", ["25"])`. The rest is copied from the screen that it was made on."""

    kind: str
    typed: Sequence[str] = ()
    question: str = ""
    turn: object = None
    checkpoint: Any = None


@dataclass(frozen=True)
class Screen:
    """All that a table shows after some moves: `Screen("<b>17</b>", offered=["hit"])`."""

    #: The felt and what goes under the controls, as HTML.
    picture: str
    aside: str = ""
    #: The kinds of the controls that can be used now.
    offered: Sequence[str] = ()
    #: The program's own question, which labels the field that answers it.
    question: str = ""
    #: Whose move it is. Newer code never gets a move that was meant for another turn.
    turn: object = None
    conversation: Sequence[Line] = ()
    #: Why the student's code could not go on, or turned the last move down.
    fault: Finding | None = None
    #: Whether the last move is part of the game, to be replayed from now on.
    keeps_move: bool = True
    #: How many of the first moves say who plays. A new deal keeps them.
    seating_moves: int = 0
    #: The deck, top card first, where the student's code has put it in order.
    deal: str = ""
    #: Lets a long game be replayed from here instead of from its start, until the code changes.
    checkpoint: Any = None
    #: Which moves no longer fit. The table fills this in.
    notice: str = ""

    @property
    def is_stuck(self) -> bool:
        """Whether nothing can be done until the student's code is mended."""
        return bool(self.fault and not self.offered)


class Refused(Exception):
    """The last move was turned down, and is forgotten: `raise Refused("Too much.", lines)`."""

    def __init__(self, reason: Finding | str, conversation: Sequence[Line] = ()) -> None:
        self.finding = Finding(reason) if isinstance(reason, str) else reason
        self.conversation = conversation


class Game(ABC):
    """The table of one `program`. Its templates lie beside the module that defines it."""

    program: Program
    controls: Sequence[Control]
    #: The step in which each method or helper is written, where the assignment does not say.
    steps: Mapping[str, str] = {}
    has_cards = True
    #: The label of the button that starts afresh.
    restart = "New deal"

    def __init__(self, assignment: Assignment, program: Program) -> None:
        self.assignment, self.program = assignment, program

    @abstractmethod
    def play(self, student: Student, setup: Setup, moves: Sequence[Move]) -> Screen:
        """Run the student's code from the start, through `moves`. Raises only Refused.

        The table has seen to it that all but the last of them fit the code as it is now.
        """

    def draw(self, template: str, **values: object) -> str:
        """Fill in `<template>.html`, with every value escaped."""
        home = Path(self.play.__code__.co_filename).parent
        return draw(template, home, **values)

    def require(self, student: Student, names: Iterable[str]) -> None:
        """Raise Failure for the first of these classes and functions that is not written."""
        for name in names:
            init = getattr(student[name].__init__, "__code__", None)
            if init and (function := function_of(init)) and is_unwritten(function):
                raise not_started(name, self.assignment)

    def fault(self, student: Student, error: BaseException) -> Finding:
        """Why the student's code could not go on. It is `missing` if a step is unfinished."""
        failure = student.failure(error)
        finding, absent = failure.finding, failure.finding.missing
        if absent and (failure.not_started or "." not in absent or absent in self.steps):
            step = self._step_of(absent)
            advice = "" if failure.not_started else finding.hint
            hint = f"The step is called “{step.title}”. {finding.summary} {advice}".strip()
            summary = f"Finish step {self.assignment.number(step.id)} first."
            return Finding(summary, hint=hint, lines=finding.lines, missing=absent)
        if not (finding.lines or isinstance(error, Failure)):
            # No line of the student's failed: the table met an object that it cannot use.
            finding.hint = f"{_UNUSABLE} {finding.hint}".strip()
        return replace(failure.advised(), missing="")

    def refusal(self, student: Student, error: BaseException | None) -> str:
        """The message of a ValueError that the student raised to turn a move down, or ""."""
        if not (isinstance(error, ValueError) and raised_on_purpose(error)):
            return ""
        frame, _ = list(walk_tb(error.__traceback__))[-1]
        if not is_own(frame.f_globals, student.names):
            return ""
        return message_of(student, error) or "Your code turned that move down."

    def _step_of(self, name: str) -> Step:
        if name in self.steps:
            return self.assignment.step(self.steps[name])
        steps = map(self.assignment.step_of, (name.partition(".")[0], self.program.function))
        return next(filter(None, steps), self.assignment.steps[-1])


def attribute(owner: object, name: str) -> Any:
    """As `getattr`, but a method where a value should be is the student's fault, and says so.

    This and the next two run the student's code, so call them inside `student.call`.
    """
    found = getattr(owner, name)
    if ismethod(found):
        summary = f"`{type(owner).__name__}.{name}` is a method, and the table needs a value."
        raise Failure(Finding(summary, hint="A method becomes a property with `@property`."))
    return found


def attribute_text(owner: object, name: str) -> str:
    """The attribute as text that is short enough to draw."""
    return str(attribute(owner, name))[:80]


def cards_of(owner: object) -> list[str]:
    """The text of each of `owner.cards`."""
    return [str(card)[:12] for card in islice(attribute(owner, "cards"), _MOST_CARDS)]
