"""Marks one file, trying again without each statement or check that had to be killed."""

import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from cardclass.errors import CardclassError, Unreadable
from cardclass.limits import Limits
from cardclass.marking.search import SEARCH
from cardclass.marking.suite import Suite
from cardclass.results import Report
from cardclass_grader.sandbox.child import ChildJob
from cardclass_grader.sandbox.journal import Journal
from cardclass_grader.sandbox.launch import last_line
from cardclass_grader.sandbox.meter import Meter
from cardclass_grader.sandbox.scratch import empty_folder, require_room
from cardclass_grader.sandbox.stops import Excess, Stop
from cardclass_grader.sandbox.vetting import NotAReport, plain_text, vet

_SECONDS_BETWEEN_LOOKS = 0.05
_HANGS = (Excess.TIME, Excess.WAITING)


class Child(Protocol):
    pid: int

    def ends_within(self, seconds: float) -> bool: ...

    def end(self) -> None:
        """Kill it and all that it started, if they are still there, and wait for that."""


@dataclass
class _Ending:
    journal: Journal
    #: Why the child was killed, if it was.
    excess: Excess | None
    seconds: float


@dataclass
class Supervisor:
    suite: Suite
    limits: Limits
    start_child: Callable[[ChildJob], Child]
    #: Where the children's folders are made, and beside which their journal is kept.
    folders: Path
    #: Called at every look. It raises if nobody wants the marks any more.
    on_look: Callable[[], None]

    def mark(self, file: Path) -> Report:
        """Raises Unreadable for a file that cannot be marked."""
        stops: dict[str, Stop] = {}
        flags: list[str] = []
        seconds_left = self.limits.submission_seconds
        is_last_try = False
        while True:
            outcome = self._try(file, stops, seconds_left)
            tasks = outcome.journal.tasks
            flags += map(plain_text, outcome.journal.flags)
            if report := self._report_in(outcome.journal):
                report.flags = list(dict.fromkeys([*report.flags, *flags]))
                return report
            stop = Stop(outcome.excess or _cause_of_death(outcome.journal), outcome.journal.stack)
            if not tasks or tasks[-1] in stops or is_last_try:
                self._require_sound_children()
                raise self._refusal(outcome.journal, stop)
            stops[tasks[-1]] = stop
            seconds_left -= outcome.seconds
            if seconds_left <= 0:
                # The checks that were finished keep their marks, which takes one more run.
                unreached = {f"check:{check.id}" for check in self.suite.checks} - set(tasks)
                stops = dict.fromkeys([*unreached, SEARCH], Stop(Excess.TOTAL_TIME)) | stops
                words = Excess.TOTAL_TIME.words(self.limits)
                flags.append(f"The code {words} before every check was tried.")
                seconds_left, is_last_try = 2 * self.limits.submission_seconds, True

    def _try(self, file: Path, stops: dict[str, Stop], seconds_left: float) -> _Ending:
        journal = Journal(self.folders.with_name("journal"))
        journal.path.unlink(missing_ok=True)
        journal.path.touch()
        folder = Path(tempfile.mkdtemp(dir=self.folders))
        child = self.start_child(ChildJob(file, folder, journal.path, stops))
        hung_at = [stop.stack[0] for stop in stops.values() if stop.stack and stop.excess in _HANGS]
        meter = Meter(child.pid, journal, folder, self.limits, hung_at)
        excess = None
        try:
            while not excess and not child.ends_within(_SECONDS_BETWEEN_LOOKS):
                self.on_look()
                excess = meter.look() or (
                    Excess.TOTAL_TIME if meter.seconds > seconds_left else None
                )
            if excess:
                _learn_where(child, meter, journal)
        finally:
            child.end()
            # If something resists, the next child has a folder of its own all the same.
            with suppress(OSError):
                empty_folder(self.folders)
        if not excess:
            journal.catch_up()
        require_room(self.folders)
        return _Ending(journal, excess, max(meter.seconds, _SECONDS_BETWEEN_LOOKS))

    def _report_in(self, journal: Journal) -> Report | None:
        match journal.ending:
            case {"unreadable": str(reason)} if not journal.tasks:
                raise Unreadable(plain_text(reason))
            case {"report": sent}:
                with suppress(NotAReport):
                    return vet(sent, self.suite)
        return None

    def _require_sound_children(self) -> None:
        """Before a file is blamed, see that a child can mark one that does nothing."""
        harmless = self.folders.with_name("harmless.py")
        harmless.write_bytes(b"pass")
        journal = self._try(harmless, {}, self.limits.submission_seconds).journal
        if "report" not in journal.ending:
            reason = journal.ending.get("error") or last_line(journal.path.read_bytes())
            raise CardclassError(
                f"A confined process cannot run here: {reason or 'it ended without a word'}. "
                "Check the free memory and disk space, then grade again."
            )

    def _refusal(self, journal: Journal, stop: Stop) -> Unreadable:
        if journal.tasks:
            return Unreadable(
                f"The code {stop.excess.words(self.limits)}, and could not be marked even without "
                "the parts that were stopped. Look at the file by hand."
            )
        reason = journal.ending.get("error", "it is too large or too tangled")
        return Unreadable(f"The file could not be read: {plain_text(str(reason))}.")


def _cause_of_death(journal: Journal) -> Excess:
    return Excess.MEMORY if "out_of_memory" in journal.ending else Excess.CRASH


def _learn_where(child: Child, meter: Meter, journal: Journal) -> None:
    """Get the stack of the task that went too far, without letting a later one take the blame."""
    tasks, dumps = list(journal.tasks), journal.dumps
    deadline = time.monotonic() + 2
    if tasks and meter.ask_for_stack():
        while time.monotonic() < deadline:
            had_begun = journal.dumps > dumps
            has_ended = child.ends_within(_SECONDS_BETWEEN_LOOKS / 2)
            journal.catch_up()
            # One look more than it took to appear, since a dump is written a line at a time.
            if had_begun or has_ended:
                break
    if journal.tasks != tasks:
        journal.tasks, journal.stack = tasks, []
