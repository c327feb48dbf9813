"""Measures a checker and its runner from outside, and says when they have gone past a limit."""

import os
import signal
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Protocol

import psutil

from cardclass.limits import Limits
from cardclass_grader.sandbox.checker import Job
from cardclass_grader.sandbox.journal import Journal, StopReason
from cardclass_grader.sandbox.scratch import MB, holds_more_than
from cardclass_grader.sandbox.system import can_fork

SECONDS_BETWEEN_POLLS = 0.05
_ASLEEP = (psutil.STATUS_SLEEPING, psutil.STATUS_STOPPED, psutil.STATUS_IDLE, psutil.STATUS_ZOMBIE)
#: Windows and macOS call a blocked process "running". There it is taken to be asleep once it has
#: stood still for longer than a busy machine would keep it waiting.
_STILL_SECONDS = 1
#: The runner stops a loop in Python by itself, with a better message. This gives it time to.
_GRACE_SECONDS = 0.3
#: Wall time ends a task only when it is this many times its allowance.
_BACKSTOP = 40
#: The share of its allowance that a task may spend at a line where another has hung. Without it,
#: a method that hangs in every check that calls it would use up the time of all the others.
_SHARE_AFTER_A_HANG = 0.1


class Pair(Protocol):
    """A checker and its runner, forked or spawned."""

    #: The ids of the two processes.
    checker: int
    runner: int

    def ends_within(self, seconds: float) -> bool:
        """Whether the checker does."""

    def end(self) -> None:
        """Kill both and all that they started, if they are still there, and wait for that."""


class Meter:
    """Counts CPU time and time asleep, neither of which grows when the machine is busy."""

    def __init__(self, pair: Pair, job: Job, limits: Limits) -> None:
        self._pair, self._folder, self._limits = pair, job.folder, limits
        self.journal = Journal(job.journal)
        #: The CPU time of each, when it was last seen.
        self._times = {pair.checker: 0.0, pair.runner: 0.0}
        hangs = (
            stop
            for stop in job.stops.values()
            if stop.reason in (StopReason.TIME, StopReason.WAITING)
        )
        self._hung_at = [stop.stack[0] for stop in hangs if stop.stack]
        self._polled = time.monotonic()
        self._cpu = self._asleep = self._cpu_before_tasks = 0.0
        #: For how long neither has used CPU time.
        self._still = 0.0
        self._trusts_status = psutil.LINUX and can_fork()
        self._begin_task(0)

    def _begin_task(self, cpu: float) -> None:
        self._task_count, self._task_began = len(self.journal.tasks), cpu
        self._task_asleep = self._task_wall = self._elsewhere_until = 0.0

    @property
    def seconds(self) -> float:
        """The time that the student's code has taken."""
        return self._cpu - self._cpu_before_tasks + self._asleep if self.journal.tasks else 0

    def wait(self, seconds_left: float, on_poll: Callable[[], None]) -> StopReason | None:
        """Wait until the checker ends, or until there is a reason to kill the pair."""
        while not self._pair.ends_within(SECONDS_BETWEEN_POLLS):
            on_poll()
            reason = self._poll() or (
                StopReason.TOTAL_TIME if self.seconds > seconds_left else None
            )
            if reason:
                self._read_stack()
                return reason
        return None

    def _poll(self) -> StopReason | None:
        asleep, memory = True, 0
        for pid in self._times:
            with suppress(psutil.NoSuchProcess), (process := psutil.Process(pid)).oneshot():
                self._times[pid] = sum(process.cpu_times()[:2])
                asleep = asleep and process.status() in _ASLEEP
                memory = max(memory, process.memory_info().rss)
        # Read after the measurement, so that an earlier task never pays for a later one.
        self.journal.catch_up()
        self._count_time(sum(self._times.values()), asleep)
        most = self._limits.memory_mb * MB
        if memory > most and memory - psutil.Process().memory_info().rss > most:
            return StopReason.MEMORY
        if holds_more_than(self._folder, self._limits.file_mb * MB):
            return StopReason.DISK
        return self._poll_time()

    def _count_time(self, cpu: float, asleep: bool) -> None:
        now = time.monotonic()
        # A longer gap means that this process was suspended, and perhaps the whole machine.
        passed = min(now - self._polled, 1)
        self._still = self._still + passed if cpu == self._cpu else 0
        if not self.journal.tasks:
            self._cpu_before_tasks = cpu
        if self._task_count != len(self.journal.tasks):
            self._begin_task(cpu)
        elif self._still and (asleep if self._trusts_status else self._still > _STILL_SECONDS):
            self._task_asleep += passed
            self._asleep += passed
        self._task_wall += passed
        self._cpu, self._polled = cpu, now

    def _poll_time(self) -> StopReason | None:
        busy = self._cpu - self._task_began
        used = busy + self._task_asleep
        # Before its first task, the pair is starting up and reading the file.
        started = bool(self.journal.tasks)
        allowed = self._limits.check_seconds if started else self._limits.submission_seconds
        if used > allowed + _GRACE_SECONDS or self._hangs_again(used):
            return StopReason.TIME if busy > self._task_asleep else StopReason.WAITING
        return StopReason.WAITING if self._task_wall > max(allowed, 1) * _BACKSTOP else None

    def _hangs_again(self, used: float) -> bool:
        stack = self.journal.stack
        if not (stack and stack[0] in self._hung_at):
            self._elsewhere_until = used
        if self._hung_at and self.journal.tasks:
            self._ask_for_stack()
        return used - self._elsewhere_until > self._limits.check_seconds * _SHARE_AFTER_A_HANG

    def _read_stack(self) -> None:
        """Get the stack of the task that went too far. A later task must not take the blame."""
        journal, deadline = self.journal, time.monotonic() + 2
        tasks, dumps = list(journal.tasks), journal.dumps
        if tasks and self._ask_for_stack():
            while time.monotonic() < deadline:
                had_begun = journal.dumps > dumps
                has_ended = self._pair.ends_within(SECONDS_BETWEEN_POLLS / 2)
                journal.catch_up()
                # One poll more than it took to appear, since a dump is written a line at a time.
                if had_begun or has_ended:
                    break
        if journal.tasks != tasks:
            journal.tasks, journal.stack = tasks, []

    def _ask_for_stack(self) -> bool:
        """Have the runner dump its stack. It can even inside a loop in C, but not on Windows."""
        if not hasattr(signal, "SIGUSR1"):
            return False
        with suppress(ProcessLookupError):
            os.kill(self._pair.runner, signal.SIGUSR1)
        return True
