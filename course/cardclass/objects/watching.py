"""Records a piece of code, or the call on which a check failed."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from types import FrameType
from typing import Any

from cardclass.checking.declare import Check
from cardclass.checking.student import Student
from cardclass.limits import Limits
from cardclass.marking.trying import try_check
from cardclass.objects.recording import CallRecording, ShownConsole, View, variables_named
from cardclass.objects.snapshot import Snapshot, snapshot
from cardclass.results import Failure, Finding
from cardclass.runtime import source
from cardclass.runtime.console import Console
from cardclass.runtime.guard import Guard, Outcome
from cardclass.runtime.namespaces import Namespace, parts_of
from cardclass.transcripts.runs import Run

#: How many moments can be stepped through: of a piece of code, and around a check's fault.
MOST_VIEWS, _BEFORE_THE_FAULT, _AFTER_THE_FAULT = 400, 70, 30
_CHECKS_FILE = "<check>"


@dataclass
class HowItEnded:
    """How a piece of code ended, and what its variables then referred to."""

    error: BaseException | None
    message: str
    objects: Snapshot


@dataclass
class Watched:
    """A call that can be stepped through."""

    recording: CallRecording
    #: The lines that began the call. Empty if a function was called directly.
    snippet: str
    #: The view to open at.
    opening: int = 0
    ending: HowItEnded | None = None

    @property
    def views(self) -> list[View]:
        return self.recording.views


def watch_code(code: str, everything: Namespace, answers: Iterable[str]) -> Watched:
    """Run `code` as a cell of the student's would, but put back the variables that it sets."""
    names = parts_of(everything)[0]
    file = source.register("watch", code)
    compiled = compile(code, file, "exec", dont_inherit=True)
    guard, screen = Guard(everything, Limits()), ShownConsole(answers)
    recording = CallRecording(everything, file, screen, range(MOST_VIEWS))
    before = dict(names)
    try:
        with guard.observed(recording.observe):
            error = guard.call(lambda: exec(compiled, names), screen).error
        # The student may have written this exception's __str__.
        message = guard.call(lambda: str(error)[:300]).value or ""
        variables = variables_named(compiled, names)
        left = snapshot([("", variables)]) if variables else ()
    finally:
        for name in names.keys() - before.keys():
            del names[name]
        names.update(before)
    # Code that did not get to its end opens there, so that this is not missed.
    opening = len(recording.views) if error else 0
    return Watched(recording, code, opening, HowItEnded(error, message, left))


def watch_check(check: Check, student: Student, finding: Finding) -> Watched | None:
    """Run a failed check again: once to find the call and the moment, and once to look.

    None if no line of the student's ran in the call that `finding` tells of.
    """
    calls = _calls_of(check, student, {})
    number = _call_told_of(calls, finding)
    if number is None or (fault := _fault_in(calls[number].recording, finding)) is None:
        return None
    wanted = range(max(0, fault - _BEFORE_THE_FAULT), fault + _AFTER_THE_FAULT)
    for call in _calls_of(check, student, {number: wanted})[number : number + 1]:
        # Code that keeps something from one try to the next may go another way the second time.
        if call.recording.moments[: fault + 1] == calls[number].recording.moments[: fault + 1]:
            return Watched(call.recording, call.code, fault - wanted.start)
    return None


@dataclass
class _Call:
    recording: CallRecording
    code: str
    run: Run | None = None

    def is_told_of(self, finding: Finding) -> bool:
        if self.run and (difference := finding.difference):
            typed = self.run.answers[: len(difference.answers)]
            return (str(self.run.deal), typed) == (difference.deal, difference.answers)
        if finding.tried:
            return _without_comments(self.code) == _without_comments(finding.tried)
        return bool(self.recording.moments) and not finding.difference


@dataclass(eq=False)
class _FollowedStudent(Student):
    """Records the check's own call, and then each one that it makes."""

    #: For the number of a call, the moments of which to take views.
    wanted: dict[int, range] = field(default_factory=dict)
    calls: list[_Call] = field(default_factory=list)
    _under_way: list[_Call] = field(default_factory=list)
    _code: str = ""

    def try_code(self, code: str, answers: Iterable[str] = (), /, **given: object) -> Outcome:
        self._code = code
        return super().try_code(code, answers, **given)

    def call(self, function: Callable[[], Any], answers: Iterable[str] | Console = ()) -> Outcome:
        if isinstance(answers, Console):
            return super().call(function, answers)
        screen, wanted = ShownConsole(answers), self.wanted.get(len(self.calls), range(0))
        call = _Call(CallRecording(self.names, _CHECKS_FILE, screen, wanted), self._code)
        self._code = ""
        self.calls.append(call)
        self.before_each_run.append(note_run := lambda run: setattr(call, "run", run))
        self._under_way.append(call)
        outcome = super().call(function, screen)
        self._under_way.pop()
        self.before_each_run.remove(note_run)
        return outcome

    def observe(self, frame: FrameType, event: str, arg: object) -> None:
        if self._under_way:
            self._under_way[-1].recording.observe(frame, event, arg)


def _calls_of(check: Check, student: Student, wanted: dict[int, range]) -> list[_Call]:
    followed = _FollowedStudent(student.assignment, student.names, student.limits, wanted)
    with followed.guard.observed(followed.observe):
        return followed.calls if isinstance(try_check(check, followed), Failure) else []


def _call_told_of(calls: list[_Call], finding: Finding) -> int | None:
    return max((at for at, call in enumerate(calls) if call.is_told_of(finding)), default=None)


def _fault_in(recording: CallRecording, finding: Finding) -> int | None:
    """The moment that matters: at the finding's line, or else the last before things went wrong."""
    typed = len(finding.difference.answers) if finding.difference else recording.screen.answered
    own = [(at, moment) for at, moment in enumerate(recording.moments) if moment.answered <= typed]
    places = {spot for spot in {(m.code, m.line) for _, m in own} if _is_named(spot, finding)}
    at_the_line = [at for at, moment in own if (moment.code, moment.line) in places]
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
