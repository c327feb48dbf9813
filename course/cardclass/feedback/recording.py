"""What a student's code did during one try of a check, line by line."""

from dataclasses import dataclass, field
from types import FrameType
from typing import Any, NamedTuple

from cardclass.feedback.errors import ran_away
from cardclass.results import Failure
from cardclass.runtime.console import Console
from cardclass.runtime.guard import Guard
from cardclass.runtime.source import Spot, spots

#: A file's name and a line's number.
Position = tuple[str, int]

_RECENT_LINES = 1_000


class Printed(NamedTuple):
    #: The line that printed, after the lines that led to it.
    stack: list[Spot]
    #: How many lines of the guarded call had run, and how much it had printed, afterwards.
    lines_run: int
    size: int


class Returned(NamedTuple):
    #: The line that returned, after the lines that led to it.
    stack: list[Spot]
    #: The text or number that it gave, and how many lines of the guarded call had run by then.
    text: str
    lines_run: int


@dataclass
class GuardedCall:
    """One guarded call, such as a `student.run` or a game."""

    console: Console
    lines: list[Spot] = field(default_factory=list)
    prints: list[Printed] = field(default_factory=list)
    returned: list[Returned] = field(default_factory=list)
    #: The texts and numbers that each function was given, by where in `lines` it began.
    given: dict[int, list[str]] = field(default_factory=dict)
    #: Where in `lines` the last function began that the check itself called.
    last_entry: int = 0


class Recording:
    """What to give to `Guard.observed`, to learn where a wrong text or value came from."""

    def __init__(self, guard: Guard) -> None:
        self.calls: list[GuardedCall] = []
        #: The variables as they were when each line last began.
        self.variables: dict[Position, dict[str, Any]] = {}
        #: By a function's name: where it last returned, and its last result that was not None.
        self.returns: dict[str, Spot] = {}
        self.results: dict[str, Any] = {}
        self._guard = guard
        self._stack: list[Spot] = []

    def __call__(self, frame: FrameType, event: str, result: Any) -> None:
        console, code = self._guard.console, frame.f_code
        if not self.calls or self.calls[-1].console is not console:
            self.calls.append(GuardedCall(console))
        call, spot = self.calls[-1], (code, frame.f_lineno or code.co_firstlineno)
        if self._stack and console.size > (call.prints[-1].size if call.prints else 0):
            call.prints.append(Printed(self._stack[-3:], len(call.lines), console.size))
        if event == "return":
            del self._stack[-1:]
            self.returns[code.co_name] = spot
            if result is not None:
                self.results[code.co_name] = result
            if type(result) in (str, int):
                call.returned.append(Returned([*self._stack, spot], str(result), len(call.lines)))
        elif event in ("call", "line"):
            call.last_entry = call.last_entry if self._stack else len(call.lines)
            self._stack[len(self._stack) - (event == "line") :] = [spot]
            if event == "call":
                plain = (value for value in frame.f_locals.values() if type(value) in (str, int))
                call.given[len(call.lines)] = list(map(str, plain))
            call.lines.append(spot)
            self.variables.setdefault((code.co_filename, spot[1]), {}).update(frame.f_locals)

    def traceback_of(self, failure: Failure) -> list[Spot]:
        """The student's lines that the failure was raised through, if an error caused it."""
        stack = spots(failure.__cause__, self._guard.namespace) if failure.__cause__ else []
        if not ran_away(failure.finding):
            return stack
        # An endless loop may be stopped in a function that it calls, which does end each time.
        recent = self.calls[-1].lines[-_RECENT_LINES:] if self.calls else []
        lasting = [spot for spot in stack if recent.count((spot[0], spot[0].co_firstlineno)) < 2]
        return lasting or stack

    @property
    def lines(self) -> list[Spot]:
        return [spot for call in self.calls for spot in call.lines]


def position(spot: Spot) -> Position:
    return spot[0].co_filename, spot[1]
