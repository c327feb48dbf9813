"""Marks one file, trying again without each statement or check that had to be killed."""

import json
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from cardclass.checking.suite import Suite
from cardclass.errors import CardclassError, Unreadable
from cardclass.limits import Limits
from cardclass.repair.verifier import SEARCH
from cardclass_grader.sandbox.checker import Job
from cardclass_grader.sandbox.journal import Journal
from cardclass_grader.sandbox.launch import last_line
from cardclass_grader.sandbox.meter import Meter
from cardclass_grader.sandbox.scratch import empty_folder, require_room
from cardclass_grader.sandbox.stops import Excess, Stop
from cardclass_grader.sandbox.validation import plain_text

_SECONDS_BETWEEN_LOOKS = 0.05
_HANGS = (Excess.TIME, Excess.WAITING)


class Pair(Protocol):
    #: The ids of the two processes.
    checker: int
    runner: int

    def ends_within(self, seconds: float) -> bool:
        """Whether the checker does."""

    def end(self) -> None:
        """Kill both and all that they started, if they are still there, and wait for that."""


@dataclass
class _Try:
    journal: Journal
    #: The checker's: a result, or why it has none.
    last_word: dict[str, Any]
    #: Why the pair was killed, if it was.
    excess: Excess | None
    seconds: float

    @property
    def stop(self) -> Stop:
        is_memory = self.journal.is_out_of_memory or "out_of_memory" in self.last_word
        death = Excess.GARBLED if self.last_word.get("garbled") else Excess.CRASH
        return Stop(self.excess or (Excess.MEMORY if is_memory else death), self.journal.stack)


@dataclass
class Supervisor:
    limits: Limits
    #: Where the jobs' folders are made, and beside which their journal is kept.
    folders: Path
    #: Called at every look. It raises if nobody wants the marks any more.
    on_look: Callable[[], None]
    suite: Suite
    start_pair: Callable[[Job], Pair]

    def examine(self, file: Path) -> tuple[Any, list[str]]:
        """The checker's result as JSON data, and the reasons for a person to look at the file.

        Raises Unreadable for a file that cannot be marked.
        """
        stops: dict[str, Stop] = {}
        flags: list[str] = []
        seconds_left = self.limits.submission_seconds
        is_last_try = False
        while True:
            outcome = self._try(file, stops, seconds_left)
            tasks = outcome.journal.tasks
            flags += map(plain_text, outcome.journal.flags)
            if "result" in outcome.last_word:
                return outcome.last_word["result"], flags
            if "unreadable" in outcome.last_word:
                raise Unreadable(outcome.last_word["unreadable"])
            if not tasks or tasks[-1] in stops or is_last_try:
                self._require_sound_children()
                raise self._refusal(outcome)
            stops[tasks[-1]] = outcome.stop
            seconds_left -= outcome.seconds
            if seconds_left <= 0:
                # The checks that were finished keep their marks, which takes one more run.
                unreached = {f"check:{check.id}" for check in self.suite.checks} - set(tasks)
                stops = dict.fromkeys([*unreached, SEARCH], Stop(Excess.TOTAL_TIME)) | stops
                words = Excess.TOTAL_TIME.words(self.limits)
                flags.append(f"The code {words} before every check was tried.")
                seconds_left, is_last_try = 2 * self.limits.submission_seconds, True

    def _try(self, file: Path, stops: dict[str, Stop], seconds_left: float) -> _Try:
        journal, ending = Journal(self.folders.with_name("journal")), self.folders.with_name("end")
        for path in (journal.path, ending):
            path.unlink(missing_ok=True)
            path.touch()
        folder = Path(tempfile.mkdtemp(dir=self.folders))
        pair = self.start_pair(Job(file, folder, journal.path, ending, stops))
        hung_at = [stop.stack[0] for stop in stops.values() if stop.stack and stop.excess in _HANGS]
        meter = Meter(pair.checker, pair.runner, journal, folder, self.limits, hung_at)
        excess = None
        try:
            while not excess and not pair.ends_within(_SECONDS_BETWEEN_LOOKS):
                self.on_look()
                excess = meter.look() or (
                    Excess.TOTAL_TIME if meter.seconds > seconds_left else None
                )
            if excess:
                _learn_where(pair, meter, journal)
        finally:
            pair.end()
            # If something resists, the next job has a folder of its own all the same.
            with suppress(OSError):
                empty_folder(self.folders)
        if not excess:
            journal.catch_up()
        require_room(self.folders)
        last_word = {}
        with suppress(ValueError):  # It was killed before or while it wrote.
            last_word = json.loads(ending.read_bytes())
        return _Try(journal, last_word, excess, max(meter.seconds, _SECONDS_BETWEEN_LOOKS))

    def _require_sound_children(self) -> None:
        """Before a file is blamed, see that a pair can mark one that does nothing."""
        harmless = self.folders.with_name("harmless.py")
        harmless.write_bytes(b"pass")
        outcome = self._try(harmless, {}, self.limits.submission_seconds)
        if "result" not in outcome.last_word:
            reason = outcome.last_word.get("error") or last_line(outcome.journal.path.read_bytes())
            raise CardclassError(
                f"A confined process cannot run here: {reason or 'it ended without a word'}. "
                "Check the free memory and disk space, then grade again."
            )

    def _refusal(self, outcome: _Try) -> Unreadable:
        if outcome.journal.tasks:
            return Unreadable(
                f"The code {outcome.stop.excess.words(self.limits)}, and could not be marked even "
                "without the parts that were stopped. Look at the file by hand."
            )
        reason = outcome.last_word.get("error", "it is too large or too tangled")
        return Unreadable(f"The file could not be read: {reason}.")


def _learn_where(pair: Pair, meter: Meter, journal: Journal) -> None:
    """Get the stack of the task that went too far, without letting a later one take the blame."""
    tasks, dumps = list(journal.tasks), journal.dumps
    deadline = time.monotonic() + 2
    if tasks and meter.ask_for_stack():
        while time.monotonic() < deadline:
            had_begun = journal.dumps > dumps
            has_ended = pair.ends_within(_SECONDS_BETWEEN_LOOKS / 2)
            journal.catch_up()
            # One look more than it took to appear, since a dump is written a line at a time.
            if had_begun or has_ended:
                break
    if journal.tasks != tasks:
        journal.tasks, journal.stack = tasks, []
