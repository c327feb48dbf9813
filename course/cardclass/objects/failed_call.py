"""Finds and records the call on which a check failed."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from types import FrameType
from typing import Any

from cardclass.checking.declare import Check
from cardclass.checking.one_try import try_check
from cardclass.checking.student import Student
from cardclass.checking.transcripts.runs import Run
from cardclass.objects.recording import CallRecording, ShownConsole, only_variables
from cardclass.objects.watching import HowItEnded, Watched, how_it_ended
from cardclass.results import Failure, Finding
from cardclass.runtime import source
from cardclass.runtime.console import Console
from cardclass.runtime.guard import Outcome

#: How many moments can be stepped through.
_BEFORE_THE_FAULT, _AFTER_THE_FAULT = 70, 30
_CHECKS_FILE = "<check>"


def watch_check(check: Check, student: Student, finding: Finding) -> Watched | None:
    """Run a failed check again: once to find the call and the moment, and once to look.

    None if the call that `finding` tells of has neither a line of the student's nor an object.
    """
    calls = _calls_of(check, student, {})
    number = max((at for at, call in enumerate(calls) if call.is_told_of(finding)), default=None)
    if number is None:
        return None
    first = calls[number]
    fault = _fault_in(first.recording, finding)
    if fault is None:
        has_objects = first.ending is not None and len(first.ending.objects) > 1
        return Watched(first.recording, first.code, 0, first.ending) if has_objects else None
    wanted = range(max(0, fault - _BEFORE_THE_FAULT), fault + _AFTER_THE_FAULT)
    for call in _calls_of(check, student, {number: wanted})[number : number + 1]:
        # Code that keeps something from one try to the next may go another way the second time.
        if call.recording.moments[: fault + 1] == first.recording.moments[: fault + 1]:
            return Watched(call.recording, call.code, fault - wanted.start, call.ending)
    return None


@dataclass
class _FollowedCall:
    recording: CallRecording
    code: str
    run: Run | None = None
    ending: HowItEnded | None = None

    def is_told_of(self, finding: Finding) -> bool:
        if self.run and (difference := finding.difference):
            typed = self.run.answers[: len(difference.answers)]
            return (str(self.run.deal), typed) == (difference.deal, difference.answers)
        if finding.tried:
            shown = _without_comments(finding.tried)
            return _without_comments(self.code)[: len(shown)] == shown
        return bool(self.recording.moments) and not finding.difference


@dataclass(eq=False)
class _FollowedStudent(Student):
    """Records the check's own call, and then each one that it makes."""

    #: For the number of a call, the moments of which to take views.
    wanted: dict[int, range] = field(default_factory=dict)
    calls: list[_FollowedCall] = field(default_factory=list)
    _under_way: list[_FollowedCall] = field(default_factory=list)
    _code: str = ""
    #: The one that the next call plays.
    _run: Run | None = None

    def try_code(self, code: str, answers: Iterable[str] = (), /, **given: object) -> Outcome:
        self._code, number = code, len(self.calls)
        outcome = super().try_code(code, answers, **given)
        result = {} if outcome.value is None else {"gives": outcome.value}
        variables = only_variables(self._scope) | result
        self.calls[number].ending = how_it_ended(self.guard, outcome.error, variables)
        return outcome

    def call(self, function: Callable[[], Any], answers: Iterable[str] | Console = ()) -> Outcome:
        if isinstance(answers, Console):
            return super().call(function, answers)
        screen, wanted = ShownConsole(answers), self.wanted.get(len(self.calls), range(0))
        call = _FollowedCall(CallRecording(self.names, _CHECKS_FILE, screen, wanted), self._code)
        call.run, self._run, self._code = self._run, None, ""
        self.calls.append(call)
        self._under_way.append(call)
        outcome = super().call(function, screen)
        self._under_way.pop()
        return outcome

    def will_play(self, run: Run) -> None:
        self._run = run

    def observe(self, frame: FrameType, event: str, arg: object) -> None:
        if self._under_way:
            self._under_way[-1].recording.observe(frame, event, arg)


def _calls_of(check: Check, student: Student, wanted: dict[int, range]) -> list[_FollowedCall]:
    followed = _FollowedStudent(student.assignment, student.names, student.limits, wanted)
    with followed.guard.observed(followed.observe):
        return followed.calls if isinstance(try_check(check, followed), Failure) else []


def _fault_in(recording: CallRecording, finding: Finding) -> int | None:
    """The moment that matters: at the finding's line, or else the last before things went wrong."""
    typed = len(finding.difference.answers) if finding.difference else recording.screen.answered
    own = [(at, moment) for at, moment in enumerate(recording.moments) if moment.answered <= typed]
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
    return candidates[0] if recording.is_cut_short else candidates[-1]


def _is_named(spot: source.Spot, finding: Finding) -> bool:
    """By its number and text: a finding may come from a copy of the cell, under another name."""
    text = source.line_at(*spot).text
    return any(
        line.text == text and re.search(rf"\bline {spot[1]}\b", line.place)
        for line in (finding.lines[:1] if finding.slip else finding.lines[-1:])
    )


def _without_comments(code: str) -> list[str]:
    return [line.partition("  #")[0] for line in code.strip().split("\n") if line[:1] != "#"]
