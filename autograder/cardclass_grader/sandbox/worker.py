"""A worker: loads the checks once, then answers each file's path with a line of JSON.

It is a fresh interpreter, and never loads the reference, a source notebook or a student's code.
"""

import json
import os
import signal
import sys
import tempfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import psutil

from cardclass.errors import CardclassError, Unreadable
from cardclass.repair.verifier import SEARCH
from cardclass_grader.sandbox.checker import Job
from cardclass_grader.sandbox.copies import plain_text
from cardclass_grader.sandbox.journal import Journal, Stop, StopReason
from cardclass_grader.sandbox.launch import WorkerConfig, last_line, take_standard_streams
from cardclass_grader.sandbox.meter import SECONDS_BETWEEN_POLLS, Meter, Pair
from cardclass_grader.sandbox.scratch import empty_folder, remove_folder, require_room
from cardclass_grader.sandbox.spawned import SpawnedPair
from cardclass_grader.sandbox.system import can_fork


@dataclass
class _Try:
    journal: Journal
    #: The checker's: a result, or why it has none.
    ending: dict[str, Any]
    #: Why the pair was killed, if it was.
    stop_reason: StopReason | None
    seconds: float

    @property
    def stop(self) -> Stop:
        is_memory = self.journal.is_out_of_memory or "out_of_memory" in self.ending
        death = StopReason.GARBLED if self.ending.get("garbled") else StopReason.CRASH
        return Stop(
            self.stop_reason or (StopReason.MEMORY if is_memory else death), self.journal.stack
        )


class Supervisor:
    """Marks a file at a time, and again without each statement or check that had to be killed."""

    def __init__(
        self, config: WorkerConfig, scratch: Path, pool: int, pipes: Iterable[int]
    ) -> None:
        """`pool` is that process's id, and `pipes` lead to it. No child may inherit them."""
        self._limits, self._scratch, self._pool = config.limits, scratch, pool
        #: Where the jobs' folders are made. The student's code can reach nothing beside it.
        self._folders = scratch / "work"
        self._folders.mkdir()
        if can_fork():
            from cardclass_grader.sandbox.forked import Forker

            forker = Forker(config, self._folders, pipes)
            self._suite = forker.suite
            self._start_pair: Callable[[Job], Pair] = forker.start
        else:
            self._suite, self._start_pair = config.suite(), partial(SpawnedPair, config)

    def examine(self, file: Path) -> tuple[Any, list[str]]:
        """The checker's result as JSON data, and the reasons for a person to look at the file.

        Raises Unreadable for a file that cannot be marked.
        """
        stops: dict[str, Stop] = {}
        flags: list[str] = []
        seconds_left = self._limits.submission_seconds
        is_last_try = False
        while True:
            outcome = self._try(file, stops, seconds_left)
            tasks = outcome.journal.tasks
            flags += map(plain_text, outcome.journal.flags)
            if "result" in outcome.ending:
                return outcome.ending["result"], flags
            if "unreadable" in outcome.ending:
                raise Unreadable(outcome.ending["unreadable"])
            if not tasks or tasks[-1] in stops or is_last_try:
                self._require_working_sandbox()
                raise self._refusal(outcome)
            stops[tasks[-1]] = outcome.stop
            seconds_left -= outcome.seconds
            if seconds_left <= 0:
                # The checks that were finished keep their marks, which takes one more run.
                unreached = {check.task for check in self._suite.checks} - set(tasks)
                stops = dict.fromkeys([*unreached, SEARCH], Stop(StopReason.TOTAL_TIME)) | stops
                words = StopReason.TOTAL_TIME.words(self._limits)
                flags.append(f"The code {words} before every check was tried.")
                seconds_left, is_last_try = 2 * self._limits.submission_seconds, True

    def _try(self, file: Path, stops: dict[str, Stop], seconds_left: float) -> _Try:
        journal, ending = self._scratch / "journal", self._scratch / "end"
        for path in (journal, ending):
            path.unlink(missing_ok=True)
            path.touch()
        job = Job(file, Path(tempfile.mkdtemp(dir=self._folders)), journal, ending, stops)
        pair = self._start_pair(job)
        meter = Meter(pair, job, self._limits)
        try:
            stop_reason = meter.wait(seconds_left, self._exit_if_abandoned)
        finally:
            pair.end()
            # If something resists, the next job has a folder of its own all the same.
            with suppress(OSError):
                empty_folder(self._folders)
        if not stop_reason:
            meter.journal.catch_up()
        require_room(self._folders)
        written = {}
        with suppress(ValueError):  # It was killed before or while it wrote.
            written = json.loads(ending.read_bytes())
        return _Try(meter.journal, written, stop_reason, max(meter.seconds, SECONDS_BETWEEN_POLLS))

    def _exit_if_abandoned(self) -> None:
        # Windows does not give an orphan a new parent.
        if not (psutil.pid_exists(self._pool) if psutil.WINDOWS else os.getppid() == self._pool):
            sys.exit(1)

    def _require_working_sandbox(self) -> None:
        """Before a file is blamed, see that a pair can mark one that does nothing."""
        harmless = self._scratch / "harmless.py"
        harmless.write_bytes(b"pass")
        outcome = self._try(harmless, {}, self._limits.submission_seconds)
        if "result" not in outcome.ending:
            reason = outcome.ending.get("error") or last_line(outcome.journal.path.read_bytes())
            raise CardclassError(
                f"A confined process cannot run here: {reason or 'it ended without a word'}. "
                "Check the free memory and disk space, then grade again."
            )

    def _refusal(self, outcome: _Try) -> Unreadable:
        if outcome.journal.tasks:
            return Unreadable(
                f"The code {outcome.stop.reason.words(self._limits)}, and could not be marked even "
                "without the parts that were stopped. Look at the file by hand."
            )
        reason = outcome.ending.get("error", "it is too large or too tangled")
        return Unreadable(f"The file could not be read: {reason}.")


def serve(config: WorkerConfig, pool: int) -> None:
    """Answer the pool until it closes the pipe."""
    scratch, (paths, answers) = Path.cwd(), take_standard_streams()

    def send(**answer: object) -> None:
        try:
            answers.write(json.dumps(answer).encode() + b"\n")
            answers.flush()
        except OSError:
            sys.exit(1)  # the pool is gone

    try:
        supervisor = Supervisor(config, scratch, pool, (paths.fileno(), answers.fileno()))
        send(ready=True)
        for line in paths:
            try:
                result, flags = supervisor.examine(Path(json.loads(line)))
                send(result=result, flags=flags)
            except Unreadable as error:
                send(unreadable=str(error))
    except CardclassError as error:
        send(fault=str(error))
    except OSError as error:
        send(fault=f"Grading could not go on: {error}. Mend that, then grade again.")
    finally:
        # The pool does this too, unless it was killed.
        os.chdir(scratch.parent)
        remove_folder(scratch)


def _keep_to_one_core(number: int) -> None:
    """A checker and its runner take turns, and waking another core costs more than a message."""
    if sys.platform == "linux":
        cores = sorted(os.sched_getaffinity(0))
        os.sched_setaffinity(0, [cores[number % len(cores)]])


if __name__ == "__main__":
    # With the pool's id, so that two pools do not both start at the first core.
    _keep_to_one_core(int(sys.argv[2]) + int(sys.argv[3]))
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    serve(WorkerConfig.from_text(sys.argv[1]), pool=int(sys.argv[2]))
