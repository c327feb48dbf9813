"""The decorator that makes a test function a check."""

import inspect
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from cardclass.assignment import Program
from cardclass.checking.student import Student
from cardclass.checking.transcripts.runs import Run
from cardclass.errors import CardclassError
from cardclass.results import Finding, Mistake, Result, Status
from cardclass.runtime.console import Line

#: Replacements by name, or a function that puts them in.
StandIns = Mapping[str, object] | Callable[[Student], None]
#: Is given a conversation up to a prompt, and gives what to type there, or None to leave.
Player = Callable[[list[Line], Random], str | None]


@dataclass(frozen=True)
class Games:
    """What a check of whole games plays. See `whole_games`."""

    program: Program
    player: Player
    about: Sequence[str]
    count: int
    decks: Sequence[int]
    #: Empty until they are recorded.
    runs: Sequence[Run] = ()


@dataclass(frozen=True, eq=False)
class Check:
    """A test function with its claim and points, as `check` makes it."""

    id: str
    step: str
    claim: str
    points: float
    function: Callable[..., None]
    #: The ids of the checks that must pass first.
    needs: tuple[str, ...] = ()
    hint: Mistake | str | None = None
    veto: bool = False
    hidden: bool = False
    subject: tuple[str, ...] = ()
    stand_ins: tuple[StandIns, ...] = ()
    games: Games | None = None

    @property
    def task(self) -> str:
        """Its name for a supervisor. See `Watch`."""
        return f"check:{self.id}"

    def result(
        self, status: Status, finding: Finding | None = None, second_try: bool = False
    ) -> Result:
        return Result(
            self.id, self.step, self.claim, self.points, status, self.hidden, finding, second_try
        )

    def is_about(self, name: str) -> bool:
        """Whether `name` is a subject, or a member of one."""
        return name in self.subject or name.partition(".")[0] in self.subject


def check(
    step: str,
    *,
    points: float = 1,
    needs: Check | str | Sequence[Check | str] = (),
    hint: Mistake | str | None = None,
    veto: bool = False,
    subject: str | Sequence[str] = (),
    stand_ins: StandIns | Sequence[StandIns] = (),
) -> Callable[[Callable[..., Any]], Check]:
    """Make `test_name(student)` a check of `step`, whose claim is its docstring.

        @check("total", points=2, subject="Playlist.total", stand_ins={"Song": PlainSong})

    `hint` is given when nothing more exact explains a failure. If a `veto` check calls `fail`,
    the whole assignment scores 0 and is flagged for review. A check that fails gets a second try
    with `stand_ins`, or with each of a list in turn. Its `subject` is never replaced.
    """

    def declare(function: Callable[..., Any]) -> Check:
        name, claim = function.__name__, inspect.getdoc(function)
        if not claim:
            raise CardclassError(f"The check {name} needs a docstring that states its claim.")
        if not isinstance(points, int | float) or not 0 <= points < math.inf:
            raise CardclassError(f"The check {name} must be worth 0 points or more.")
        ids = tuple(need if isinstance(need, str) else need.id for need in _several(needs))
        claim = " ".join(claim.partition("\n\n")[0].split())
        made = Check(name.removeprefix("test_"), step, claim, points, function, ids, hint, veto)
        return replace(made, subject=_several(subject), stand_ins=_several(stand_ins))

    return declare


def _several(given: Any) -> tuple[Any, ...]:
    is_one = isinstance(given, str | Mapping) or not isinstance(given, Iterable)
    return (given,) if is_one else tuple(given)
