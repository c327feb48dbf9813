"""Finds and records the call on which a check failed."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from types import FrameType
from typing import Any

from cardclass.checking.checker import try_check
from cardclass.checking.declare import Check
from cardclass.checking.student import Student
from cardclass.checking.transcripts.runs import Run
from cardclass.objects.watching import Watched, only_variables
from cardclass.results import Failure, Finding
from cardclass.runtime import source
from cardclass.runtime.console import Console
from cardclass.runtime.guard import Outcome

#: How many moments can be stepped through.
_BEFORE_THE_FAULT, _AFTER_THE_FAULT = 70, 30
_CHECKS_FILE = "<check>"
#: Each call that a check made, with the run that it played, if any.
_Calls = list[tuple[Watched, Run | None]]


def watch_check(check: Check, student: Student, finding: Finding) -> Watched | None:
    """Run a failed check again: once to find the call and the moment, and once to look.

    None if the call that `finding` tells of has neither a line of the student's nor an object.
    """
    calls = _calls_of(check, student, {})
    numbers = [number for number, call in enumerate(calls) if _is_about(finding, *call)]
    if not numbers:
        return None
    number = numbers[-1]
    first, _ = calls[number]
    fault = _fault_in(first, finding)
    if fault is None:
        return first if any(len(page.objects) > 1 for page in first.pages) else None
    wanted = range(max(0, fault - _BEFORE_THE_FAULT), fault + _AFTER_THE_FAULT)
    for again, _ in _calls_of(check, student, {number: wanted})[number : number + 1]:
        # Code that keeps something from one try to the next may go another way the second time.
        if again.moments[: fault + 1] == first.moments[: fault + 1]:
            again.opening = fault - wanted.start
            return again
    return None


def _is_about(finding: Finding, call: Watched, run: Run | None) -> bool:
    """Whether this is the call, or the game, that the finding shows."""
    if run and (difference := finding.difference):
        typed = run.answers[: len(difference.answers)]
        return (str(run.deal), typed) == (difference.deal, difference.answers)
    if finding.tried:
        shown = _without_comments(finding.tried)
        return _without_comments(call.snippet)[: len(shown)] == shown
    return bool(call.moments) and not finding.difference


@dataclass(eq=False)
class _WatchedStudent(Student):
    """Records the check's own call, and then each one that it makes."""

    #: For the number of a call, the moments that get a page.
    wanted: dict[int, range] = field(default_factory=dict)
    calls: _Calls = field(default_factory=list)
    _under_way: list[Watched] = field(default_factory=list)
    _code: str = ""
    #: The one that the next call plays.
    _run: Run | None = None

    def try_code(self, code: str, answers: Iterable[str] = (), /, **given: object) -> Outcome:
        self._code, number = code, len(self.calls)
        outcome = super().try_code(code, answers, **given)
        result = {} if outcome.value is None else {"gives": outcome.value}
        watched, _ = self.calls[number]
        watched.add_last_page(self.guard, outcome.error, only_variables(self._scope) | result)
        return outcome

    def call(self, function: Callable[[], Any], answers: Iterable[str] | Console = ()) -> Outcome:
        if isinstance(answers, Console):
            return super().call(function, answers)
        wanted = self.wanted.get(len(self.calls), range(0))
        watched = Watched(self.names, self._code, _CHECKS_FILE, Console(answers), wanted)
        self.calls.append((watched, self._run))
        self._run, self._code = None, ""
        self._under_way.append(watched)
        outcome = super().call(function, watched.console)
        self._under_way.pop()
        return outcome

    def will_play(self, run: Run) -> None:
        self._run = run

    def observe(self, frame: FrameType, event: str, arg: object) -> None:
        if self._under_way:
            self._under_way[-1].observe(frame, event, arg)


def _calls_of(check: Check, student: Student, wanted: dict[int, range]) -> _Calls:
    watched = _WatchedStudent(student.assignment, student.names, student.limits, wanted)
    with watched.guard.observed(watched.observe):
        return watched.calls if isinstance(try_check(check, watched), Failure) else []


def _fault_in(watched: Watched, finding: Finding) -> int | None:
    """The moment that matters: at the finding's line, or else the last before things went wrong."""
    typed = len(finding.difference.answers) if finding.difference else watched.answered
    own = [(at, moment) for at, moment in enumerate(watched.moments) if moment.answered <= typed]
    places = {spot for spot in {(m.code, m.line) for _, m in own} if _is_named(spot, finding)}
    # A slip is best seen just before it runs; a wrong result, as it is returned.
    at_the_line = [
        at
        for at, moment in own
        if (moment.code, moment.line) in places and not (finding.slip and moment.event == "return")
    ]
    candidates = at_the_line or [at for at, _ in own]
    if not candidates:
        return None
    # A loop without end has no last turn.
    return candidates[0] if watched.is_cut_short else candidates[-1]


def _is_named(spot: source.Spot, finding: Finding) -> bool:
    """By its number and text: a finding may come from a copy of the cell, under another name."""
    text = source.line_at(*spot).text
    return any(
        line.text == text and re.search(rf"\bline {spot[1]}\b", line.place)
        for line in (finding.lines[:1] if finding.slip else finding.lines[-1:])
    )


def _without_comments(code: str) -> list[str]:
    return [line.partition("  #")[0] for line in code.strip().split("\n") if line[:1] != "#"]
