"""What an assignment is made of: steps, predictions and console programs."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol

from cardclass.cards import Deal
from cardclass.errors import CardclassError


class Names(Protocol):
    """The classes and functions of a student's code, or of the reference, by name."""

    def __getitem__(self, name: str, /) -> Any: ...


@dataclass(frozen=True)
class Step:
    """One step of a lesson, which ends in one check cell."""

    id: str
    title: str
    #: The classes and functions that the student writes in this step.
    names: Sequence[str] = ()


@dataclass(frozen=True)
class Prediction:
    """An unmarked question about the rules, to be answered before the code is written."""

    answer: object
    #: Shown once the guess is right.
    why: str
    #: Shown for a wrong guess, unless `nudges` has something for that very guess.
    hint: str
    nudges: Mapping[object, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Setup:
    """All that decides how a program runs, apart from the typed answers."""

    deal: Deal
    #: Whether each of the program's switches is on.
    switches: Mapping[str, bool]
    #: Where each of the program's files is kept.
    files: Mapping[str, Path]


@dataclass(frozen=True, eq=False)
class Program:
    """A console program, and how to read its conversation.

    Program("tally", function="run_tally", prompts=[r"How many clicks\\? "])
    """

    name: str
    #: The function that the student writes.
    function: str
    #: A regular expression for each prompt. A sample's output is cut into lines by them.
    prompts: Sequence[str]
    #: Makes the function's arguments. Without it, the function takes none.
    arguments: Callable[[Names, Setup], Sequence[object]] | None = None
    #: A regular expression for words that are facts of the game, like numbers, and not wording.
    facts: str = ""
    #: Whether its decks hold Jokers. A switch called "jokers" can take them out.
    jokers: bool = False
    #: Rules that are on unless they are switched off, each with its label.
    switches: Mapping[str, str] = field(default_factory=dict)
    #: Files that it keeps between runs, each with its usual name.
    files: Mapping[str, str] = field(default_factory=dict)

    def setup(
        self, deal: str, off: Collection[str], seed: int | None, source: str = "The deal"
    ) -> Setup:
        """`deal` is a deck file's text, and `off` names the switches that are off."""
        jokers = self.jokers and "jokers" not in off
        return Setup(
            Deal.parse(deal, source=source, seed=seed, jokers=jokers),
            {name: name not in off for name in self.switches},
            {name: Path(usual) for name, usual in self.files.items()},
        )

    def start(self, names: Names, setup: Setup) -> None:
        function = names[self.function]
        function(*(self.arguments(names, setup) if self.arguments else ()))


@dataclass(frozen=True)
class Rule:
    """A number of a game that a course may change: `Rule(20, range(20, 24), "a bust is above")`."""

    usual: int
    #: Any other would spoil the game, or a check.
    allowed: range
    #: What stands before the number in a sentence.
    label: str
    #: A regular expression for the lines of the lesson that may state it.
    stated_near: str = ""


@dataclass(frozen=True, eq=False)
class Edition:
    """What a course has changed in one of the kit's lessons. `cardclass init` records it."""

    rules: Mapping[str, int] = field(default_factory=dict)
    #: Pairs such as ("{0} wins", "{0} gagne"). Empty if the words are the kit's.
    wording: Sequence[Sequence[str]] = ()
    prompts: Mapping[str, Sequence[str]] = field(default_factory=dict)
    #: For each of the kit's runs, a deal and the fields of each `Line`, with the kit's text last.
    runs: Mapping[str, Any] = field(default_factory=dict)


_AS_IN_THE_KIT = Edition()


@dataclass(frozen=True)
class Assignment:
    """A lesson's steps and programs. Its checks stand beside it, and name their steps.

    Assignment("tally", "A tally counter", [Step("counter", "The counter", ["Tally"])])
    """

    id: str
    title: str
    steps: Sequence[Step]
    programs: Sequence[Program] = ()
    #: Or a function that makes them of the `numbers`.
    predictions: Mapping[str, Prediction] | Callable[..., Mapping[str, Prediction]] = field(
        default_factory=dict
    )
    #: Unmarked parts. Their checks run in their own check cells, and nowhere else.
    further: Sequence[Step] = ()
    rules: Mapping[str, Rule] = field(default_factory=dict)
    edition: Edition = _AS_IN_THE_KIT

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {name: self.edition.rules.get(name, rule.usual) for name, rule in self.rules.items()}

    def prediction(self, name: str) -> Prediction:
        given = self.predictions
        predictions = given(**self.numbers) if callable(given) else given
        if name not in predictions:
            raise CardclassError(f"{self.id} has no prediction {name!r}.")
        return predictions[name]

    @cached_property
    def names(self) -> list[str]:
        return list(dict.fromkeys(name for step in self.steps for name in step.names))

    @property
    def module_name(self) -> str:
        return python_name(self.id)

    def step(self, step_id: str) -> Step:
        for step in self.steps:
            if step.id == step_id:
                return step
        known = ", ".join(step.id for step in self.steps)
        raise CardclassError(f"{self.id} has no step {step_id!r}. Its steps are: {known}.")

    def number(self, step_id: str) -> int:
        return self.steps.index(self.step(step_id)) + 1

    def heading(self, step_id: str) -> str:
        return f"Step {self.number(step_id)}: {self.step(step_id).title}"

    def filled_in(self, text: str) -> str:
        """`text` with "step 4" for "{step:total}", and "21" for "{rule:bust_above+1}"."""
        for field_, name, more in re.findall(r"(\{rule:(\w+)([-+]\d+)?\})", text):
            if name in self.numbers:
                text = text.replace(field_, str(self.numbers[name] + int(more or 0)))
        for number, step in enumerate(self.steps if "{" in text else (), start=1):
            for word in ("step", "Step"):
                text = text.replace(f"{{{word}:{step.id}}}", f"{word} {number}")
        return text

    def step_of(self, name: str) -> Step | None:
        """The first step in which the student writes `name`."""
        return next((step for step in self.steps if name in step.names), None)

    def check_cell_source(self, step_id: str) -> str:
        # The import makes the cell run alone, whatever the cells above did to the name.
        return f'import cardclass\n\ncardclass.check("{self.id}", "{step_id}")'


def python_name(assignment_id: str) -> str:
    return assignment_id.replace("-", "_")


def check_cell_id(step_id: str) -> str:
    return f"check-{step_id}"


def flag_of(switch: str) -> str:
    """The option of `cardclass play` that turns a switch off."""
    return f"--no-{switch.replace('_', '-')}"
