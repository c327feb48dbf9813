"""The runner: the process in which a student's code runs, as the checker asks.

It has never held a hidden check, a recorded game or another student's report.
"""

import builtins
import faulthandler
import gc
import mmap
import os
import signal
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import IO, Any, NoReturn

from cardclass.checking.student import Student
from cardclass.checking.suite import Suite
from cardclass.limits import Limits
from cardclass.marking.runner import Runner
from cardclass.repair.verifier import SEARCH
from cardclass.runtime.guard import Outcome
from cardclass.runtime.loader import Watch
from cardclass.runtime.remote import IN_RUNNER
from cardclass.runtime.stdio import Streams
from cardclass_grader.sandbox.audit import Sandbox, skip_harmless_commands
from cardclass_grader.sandbox.journal import JournalWriter, Stop, StopReason, finding_for
from cardclass_grader.sandbox.protocol import OPERATIONS, Connection
from cardclass_grader.sandbox.scratch import MB

#: What must be left of the memory after a task, for the next one to have a fair chance.
_HEADROOM = 16 * MB
#: The search makes hundreds of short tries, and the supervisor looks no more often than this.
_SECONDS_BETWEEN_TRIES_TOLD = 0.02
#: A request takes as long as some hundred steps. This still lets a student's test make thousands.
_STEPS_OF_A_REQUEST = 25
#: A student's endless recursion must end before a message, and not half way through one.
_SPARE_FRAMES = 80


class RunnersEnd(Connection):
    """The runner's end of the protocol. `wait` serves the checker until that has gone."""

    is_checker = False

    def __init__(
        self, reader: IO[bytes], writer: IO[bytes], suite: Suite, limits: Limits, sandbox: Sandbox
    ) -> None:
        super().__init__(reader, writer, dict.fromkeys(("Student", "Runner"), lambda link: None))
        self._suite, self._limits, self._sandbox = suite, limits, sandbox
        # Held here, since a student's code may rebind anything in `os` and `time`.
        self._exit, self._now = os._exit, time.monotonic
        #: Those whose guarded calls are under way.
        self._students: list[Student] = []
        self._is_searching, self._told_at = False, 0.0
        self._operations: dict[str, Callable[..., Any]] = OPERATIONS | {
            "start": self._start,
            "in runner": lambda name, given, keywords: IN_RUNNER[name](*given, **dict(keywords)),
            "isolated": self._isolated,
            "guarded": self._guarded,
            "within": self._within,
            "redirect": self._redirect,
            "print": lambda text: self._students[-1].guard.write(text),
            "input": lambda prompt: self._students[-1].guard.input(prompt),
        }

    def perform(self, operation: str, *arguments: Any) -> Any:
        return self._operations[operation](*arguments)

    def give_up(self, is_garbled: bool) -> NoReturn:
        # Not an ordinary exit, which would wait for the student's threads and run their `atexit`.
        self._exit(0)

    def request(self, operation: str, *arguments: Any) -> Any:
        _require_stack_room(_SPARE_FRAMES)
        if self._students:
            self._students[-1].guard.spend(_STEPS_OF_A_REQUEST)
        return super().request(operation, *arguments)

    def _start(self, folder: Path, journal: Path, stopped: dict[str, str]) -> Runner:
        self._journal = JournalWriter(journal)
        _dump_stacks_to(self._journal.descriptor)
        self._sandbox.enter(folder, self._flag)
        skip_harmless_commands()
        stops = {task: Stop(StopReason[reason]) for task, reason in stopped.items()}
        watch = Watch(self._progress, partial(finding_for, stops, self._limits))
        self._runner = Runner(self._suite, self._limits, watch)
        return self._runner

    def _isolated(self, student: Student, seed: int) -> tuple[str, ...]:
        self._is_searching = student is not self._runner.student
        with student.isolated(seed):
            self.wait()
        self._require_headroom()
        return tuple(student.ran)

    def _guarded(self, student: Student, answers: tuple[str, ...]) -> Outcome:
        self._students.append(student)
        outcome = student.call(self.wait, answers)
        self._students.pop()
        return outcome

    def _redirect(self, write: Any, ask: Any, folder: str) -> None:
        """The guard puts its own back when the check ends."""
        os.chdir(folder)
        if self._students:
            guard = self._students[-1].guard
            sys.stdout = Streams(write, ask) if write else guard.streams
            builtins.input = ask or guard.input

    def _within(self, method: str, *arguments: Any) -> None:
        with getattr(self._runner, method)(*arguments):
            self.wait()

    def _flag(self, reason: str) -> None:
        # What an edit of the search does is refused too, but the student did not write it.
        if not self._is_searching:
            self._journal.flag(reason)

    def _progress(self, task: str) -> None:
        is_too_soon = self._now() - self._told_at < _SECONDS_BETWEEN_TRIES_TOLD
        if not (self._is_searching and task == SEARCH and is_too_soon):
            self._is_searching, self._told_at = task == SEARCH, self._now()
            self._require_headroom()
            self._journal.write(task=task)

    def _require_headroom(self) -> None:
        """The last task must leave memory for the next. Only Linux refuses to give more."""
        if sys.platform == "linux" and not _can_reserve():
            gc.collect()
            if not _can_reserve():
                self._journal.write(out_of_memory=True)
                self._exit(0)


def _require_stack_room(frames: int) -> None:
    """Raises RecursionError now, if fewer frames than this are left."""
    if frames:
        _require_stack_room(frames - 1)


def _dump_stacks_to(descriptor: int) -> None:
    faulthandler.enable(descriptor, all_threads=False)
    if sys.platform != "win32":
        faulthandler.register(signal.SIGUSR1, descriptor, all_threads=False)
        # An alarm that a spare cell sets would otherwise end some innocent check.
        signal.signal(signal.SIGALRM, signal.SIG_IGN)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _can_reserve() -> bool:
    try:
        mmap.mmap(-1, _HEADROOM, access=mmap.ACCESS_COPY).close()
    except (OSError, MemoryError):
        return False
    return True
