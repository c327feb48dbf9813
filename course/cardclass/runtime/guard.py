"""Stops a student's code when it loops, floods the screen or asks for too many answers.

The guard counts steps through `sys.settrace`: each line of a function that holds a loop, and each
call of any other. That needs no thread, signal or second process, so it works in a notebook on any
system, and a busy machine changes nothing. Code that counts for itself (`step_counter`) runs
untraced for a start.
"""

import dis
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from types import CodeType, FrameType
from typing import Any, Literal, NoReturn

from cardclass.limits import Limits
from cardclass.runtime.console import Console
from cardclass.runtime.namespaces import JoinedNames, is_own
from cardclass.runtime.stdio import Streams, redirected

Reason = Literal["steps", "time", "output", "input"]
#: Is called as a function for `sys.settrace` is, with a frame, an event and its argument.
Observer = Callable[[FrameType, str, Any], None]

_STEPS_BETWEEN_POLLS = 64
# Code that counts for itself is also polled by the clock: a text may be doubling in a loop.
_COUNTS_BETWEEN_CLOCKS, _SECONDS_BETWEEN_POLLS = 4, 0.002
_CHARACTERS_BETWEEN_POLLS = 256
# Once a function has gone past a limit, it is a runaway, and gets only this share of each.
_SHARE_OF_A_RUNAWAY = 0.04
# `while True: pass` is this one instruction in Python 3.11, and never starts a new line.
_JUMP_TO_ITSELF = bytes([dis.opmap["JUMP_BACKWARD"], 1])
_JUMPS_BACK = {opcode for name, opcode in dis.opmap.items() if "BACKWARD" in name}
# A click on a table runs in a thread of its own, and may come while a check cell runs.
_ONE_AT_A_TIME = threading.RLock()
# Asking the system for the CPU time is slow, and it is wanted some thousand times a student.
_FRESH_SECONDS = 0.02
_asked_at, _last = float("-inf"), 0.0


class Stopped(BaseException):
    """Raised inside the student's code. Not an Exception, so `except Exception` lets it out."""

    def __init__(self, reason: Reason) -> None:
        super().__init__(reason)
        self.reason = reason


@dataclass
class Outcome:
    """What became of one guarded call."""

    console: Console
    value: Any = None
    error: BaseException | None = None
    #: Whether the code was stopped at a prompt, for want of an answer.
    waiting: bool = False

    @property
    def crash(self) -> BaseException | None:
        """The error, unless the program only exited or waits at a prompt."""
        return None if self.waiting or isinstance(self.error, SystemExit) else self.error


@dataclass
class _Budget:
    console: Console
    steps: int
    deadline: float
    #: The calls and turns of loops that have counted themselves since the last answer.
    counts: int = 0
    stopped: Stopped | None = None
    #: How much had been printed when the last answer was typed.
    size_at_answer: int = 0


class Guard:
    """Guards the code whose globals are `namespace`. Calls may be nested."""

    #: How many guarded calls are under way in this process.
    depth = 0

    def __init__(self, namespace: dict[str, Any], limits: Limits) -> None:
        self.namespace = namespace
        self.limits = limits
        #: The qualified names of the student's functions that have run since this was cleared.
        self.ran: set[str] = set()
        #: Whether all of the code calls `count`.
        self.counts_itself = False
        #: For the search, to stop edited code early. This is told now and then of the new counts,
        #: and of all counts since the call began or was last answered.
        self.is_exhausted: Callable[[int, int], bool] = lambda new, in_call: False
        #: The same, but it is given the frame, and only while the code is slow.
        self.is_too_large: Callable[[FrameType], bool] = lambda frame: False
        #: Context managers, which are entered for as long as an outermost call lasts.
        self.around: list[Callable[[], AbstractContextManager[object]]] = []
        self._budgets: list[_Budget] = []
        self._runaways: set[CodeType] = set()
        self.streams = Streams(self.write, self.input)
        self._on_call, self._on_line, self._poll_now = self._make_tracers()
        #: What code that counts for itself calls. Always True, so that it fits into an `if`.
        self.count = self._make_counter()

    def call(self, function: Callable[[], Any], answers: Iterable[str] | Console = ()) -> Outcome:
        """Call `function` with a fresh budget and console. Only Ctrl-C gets out as an exception."""
        with _ONE_AT_A_TIME:
            if self._budgets:
                return self._call(function, answers)
            with redirected(self.namespace, self.streams), ExitStack() as entered:
                for context in self.around:
                    entered.enter_context(context())
                return self._call(function, answers)

    def _call(self, function: Callable[[], Any], answers: Iterable[str] | Console) -> Outcome:
        outcome = Outcome(answers if isinstance(answers, Console) else Console(answers))
        deadline = _cpu_seconds() + self.limits.check_seconds
        budget = _Budget(outcome.console, self.limits.steps, deadline)
        self._budgets.append(budget)
        Guard.depth += 1
        tracer = sys.gettrace()
        self._poll_now()
        _trace_with(None if self.counts_itself else self._on_call)
        try:
            outcome.value = function()
        except KeyboardInterrupt as error:
            if not raised_on_purpose(error):
                raise
            outcome.error = error
        except BaseException as error:
            outcome.error = error
        finally:
            _trace_with(tracer)
            Guard.depth -= 1
            self._budgets.pop()
        outcome.error = budget.stopped or outcome.error
        outcome.waiting = isinstance(outcome.error, Stopped) and outcome.error.reason == "input"
        return outcome

    @property
    def console(self) -> Console:
        """That of the innermost guarded call that is under way."""
        return self._budgets[-1].console

    @contextmanager
    def observed(self, observer: Observer) -> Iterator[None]:
        """Tell `observer` of each call, line and return in the guarded calls that begin now.

        This is the kit's only tracer. Whatever records the student's code is such an observer.
        """
        before = guard_call, guard_line, _ = self._on_call, self._on_line, self.counts_itself

        def on_call(frame: FrameType, event: str, arg: object) -> Any:
            if not is_own(frame.f_globals, self.namespace):
                return None
            guard_call(frame, event, arg)
            observer(frame, event, arg)
            return on_line

        def on_line(frame: FrameType, event: str, arg: object) -> Any:
            guard_line(frame, event, arg)
            observer(frame, event, arg)
            return on_line

        self._on_call, self._on_line, self.counts_itself = on_call, on_line, False
        try:
            yield
        finally:
            self._on_call, self._on_line, self.counts_itself = before

    def _make_counter(self) -> Callable[[str], bool]:
        ran, now, until_poll, next_poll = self.ran, time.monotonic, _STEPS_BETWEEN_POLLS, 0.0

        def count(function: str) -> bool:
            nonlocal until_poll, next_poll
            ran.add(function)
            until_poll -= 1
            if until_poll % _COUNTS_BETWEEN_CLOCKS:
                return True
            if not until_poll:
                until_poll = _STEPS_BETWEEN_POLLS
                self._poll_counts(_STEPS_BETWEEN_POLLS)
            elif now() > next_poll:
                next_poll = now() + _SECONDS_BETWEEN_POLLS
                self._poll_counts(0, sys._getframe(1))
            return True

        return count

    def _poll_counts(self, counts: int, slow: FrameType | None = None) -> None:
        if not self._budgets or self.streams.is_bystander():
            return
        budget = self._budgets[-1]
        budget.counts += counts
        if self.is_too_large(slow) if slow else self.is_exhausted(counts, budget.counts):
            self.stop("steps")
        is_long = budget.counts >= self.limits.steps // 100 or _cpu_seconds() > budget.deadline
        if is_long and sys.gettrace() is not self._on_call:
            self._trace_from_here()

    def _trace_from_here(self) -> None:
        for frame in self._frames(sys._getframe()):
            frame.f_trace = frame.f_trace or self._on_line
        sys.settrace(self._on_call)

    def spend(self, steps: int) -> None:
        """Count steps for slow work that the student's code has had done elsewhere."""
        budget = self._budgets[-1]
        budget.steps -= steps
        if self._is_spent(budget, sys._getframe()):
            self.stop("steps")

    def stop(self, reason: Reason) -> NoReturn:
        """Stop the current guarded call. Every further line of the student's is stopped as well."""
        budget = self._budgets[-1]
        self._poll_now()
        self._trace_from_here()
        if budget.stopped:
            raise Stopped(reason)
        budget.stopped = Stopped(reason)
        raise budget.stopped

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        if not self._budgets or self.streams.is_aside():
            return len(text)
        console = self._budgets[-1].console
        if self._runaways or console.size + len(text) > self.limits.output_kb * 1000:
            self._stop_a_flood(len(text))
        console.write(text)
        return len(text)

    def _stop_a_flood(self, length: int) -> None:
        budget = self._budgets[-1]
        size, most = budget.console.size + length, self.limits.output_kb * 1000
        # A long game prints more than a runaway's share, but not between two answers.
        much = self._runaways and size - budget.size_at_answer > most * _SHARE_OF_A_RUNAWAY
        # Finding out whether this is that runaway is slow, so it is not done for every write.
        much = much and size % _CHARACTERS_BETWEEN_POLLS < length
        if (much or size > most) and self._has_run_away(size > most, sys._getframe()):
            self.stop("output")

    def input(self, prompt: object = "") -> str:
        if not self._budgets or self.streams.is_aside():
            raise EOFError
        self.write(str(prompt))
        budget = self._budgets[-1]
        answer = budget.console.answer()
        if answer is None:
            self.stop("input")
        # A game may go on for as long as somebody answers.
        budget.steps, budget.counts = self.limits.steps, 0
        budget.size_at_answer = budget.console.size
        budget.deadline = _cpu_seconds() + self.limits.check_seconds
        return answer

    def _make_tracers(self) -> tuple[Any, Any, Callable[[], None]]:
        # Closures, since these run for every line and attribute look-ups would double the cost.
        namespace, ran, until_poll = self.namespace, self.ran, 0
        is_joined = isinstance(namespace, JoinedNames)
        # By name: hashing code is slow, and the sandbox audits each id().
        known: dict[str, tuple[CodeType, bool, bool]] = {}

        def on_call(frame: FrameType, event: str, arg: object) -> Any:
            nonlocal until_poll
            found = frame.f_globals
            if found is not namespace and not (is_joined and is_own(found, namespace)):
                return None
            code = frame.f_code
            ran.add(name := code.co_qualname)
            if name not in known or known[name][0] is not code:
                loops = not _JUMPS_BACK.isdisjoint(code.co_code[::2])
                known[name] = code, loops, _JUMP_TO_ITSELF in code.co_code
            _, loops, spins = known[name]
            if spins:
                frame.f_trace_opcodes = True
            until_poll -= 1
            return on_line if loops or until_poll < 0 else None

        def on_line(frame: FrameType, event: str, arg: object) -> Any:
            nonlocal until_poll
            until_poll -= 1
            if until_poll < 0 and event in ("line", "opcode"):
                until_poll = _STEPS_BETWEEN_POLLS
                self._poll(frame)
            return on_line

        def poll_now() -> None:
            nonlocal until_poll
            until_poll = 0

        return on_call, on_line, poll_now

    def _poll(self, frame: FrameType) -> None:
        if not self._budgets:
            return
        budget = self._budgets[-1]
        budget.steps -= _STEPS_BETWEEN_POLLS
        spent = self._is_spent(budget, frame)
        if spent or budget.stopped or _cpu_seconds() > budget.deadline:
            frame.f_trace = _TraceAgain(frame, self._on_call, self._on_line)
            self.stop("steps" if spent else "time")

    def _is_spent(self, budget: _Budget, frame: FrameType) -> bool:
        many = budget.steps < self.limits.steps * (1 - _SHARE_OF_A_RUNAWAY)
        return many and self._has_run_away(budget.steps < 0, frame)

    def _has_run_away(self, past_limit: bool, frame: FrameType) -> bool:
        """Whether to stop a call that has used more than a known runaway's share."""
        if past_limit:
            self._runaways.add(self._entry(frame))
        return past_limit or (bool(self._runaways) and self._entry(frame) in self._runaways)

    def _entry(self, frame: FrameType) -> CodeType:
        """The function of the student's that this guarded call began with."""
        return [frame, *self._frames(frame)][-1].f_code

    def _frames(self, frame: FrameType | None) -> Iterator[FrameType]:
        """The student's, from `frame` out to the guarded call."""
        while frame and frame.f_code is not _GUARDED_CALL:
            if is_own(frame.f_globals, self.namespace):
                yield frame
            frame = frame.f_back


_GUARDED_CALL = Guard._call.__code__


class _TraceAgain:
    """Turns tracing back on at the moment when Python turns it off.

    Python stops tracing when a tracer raises, so a bare `except:` in an endless loop would
    swallow `Stopped` and run on unguarded. It also drops the frame's tracer, which is this.
    """

    def __init__(self, frame: FrameType, on_call: Any, on_line: Any) -> None:
        self._frame, self._on_call, self._on_line = frame, on_call, on_line

    def __call__(self, frame: FrameType, event: str, arg: object) -> Any:
        return self._on_line(frame, event, arg)

    def __del__(self) -> None:
        sys.settrace(self._on_call)
        self._frame.f_trace = self._on_line


def _trace_with(tracer: Any) -> None:
    if sys.gettrace() is not tracer:  # Setting it is slow, since the sandbox audits that.
        sys.settrace(tracer)


def raised_on_purpose(error: BaseException) -> bool:
    """Whether a `raise` statement made the error, and not Python itself or a person."""
    traceback = error.__traceback__
    while traceback and traceback.tb_next:
        traceback = traceback.tb_next
    if traceback is None:
        return False
    return traceback.tb_frame.f_code.co_code[traceback.tb_lasti] == dis.opmap["RAISE_VARARGS"]


def _cpu_seconds() -> float:
    """The process's CPU time. It may lag by a few hundredths of a second."""
    global _asked_at, _last
    if (now := time.monotonic()) - _asked_at > _FRESH_SECONDS:
        _asked_at, _last = now, time.process_time()
    return _last
