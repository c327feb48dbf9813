"""The fast way to a child: a fork of the worker, which has the checks loaded already."""

import gc
import os
import select
import signal
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from pkgutil import resolve_name

from cardclass.errors import Unreadable
from cardclass.marking.files import mark_handin
from cardclass.marking.suite import Suite
from cardclass.results import Finding
from cardclass.runtime.loading import Watch
from cardclass.runtime.reading import parse_handin, read_handin
from cardclass.runtime.statements import Code, compiled_ahead
from cardclass_grader.sandbox.child import ChildJob, mark_and_exit
from cardclass_grader.sandbox.journal import JournalWriter
from cardclass_grader.sandbox.launch import Orders, end_descendants
from cardclass_grader.sandbox.os_limits import OsLimits
from cardclass_grader.sandbox.territory import Territory

#: A child is short-lived, and Python's own threshold would cost it a twentieth of its time.
_OBJECTS_BETWEEN_COLLECTIONS = 50_000
#: Importing the first would cost each child a sixth of its time.
_USED_IN_LESSONS = ("unittest.mock", "json", "tempfile")


class Forker:
    def __init__(
        self,
        suite: Suite,
        orders: Orders,
        territory: Territory,
        folders: Path,
        private_descriptors: Iterable[int],
    ) -> None:
        self._suite = replace(suite, lesson=_compiled(orders.released))
        self._orders = orders
        self._territory = territory
        self._kernel = OsLimits(territory, folders, orders.limits)
        self._private_descriptors = private_descriptors
        _rehearse(suite)
        resolve_name(orders.examiner)  # Imported once, and not by each child.
        # A child's collector then leaves the worker's objects alone, and copies fewer pages.
        gc.freeze()
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)

    def start(self, job: ChildJob) -> "ForkedChild":
        # The child holds the pipe open and never writes to it, so its end shows the child's.
        lifeline, childs_end = os.pipe()
        pid = os.fork()
        if pid:
            os.close(childs_end)
            return ForkedChild(pid, lifeline)
        try:
            for descriptor in (lifeline, *self._private_descriptors):
                os.close(descriptor)
            os.dup2(1, 2)
            self._kernel.bound()
            mark_and_exit(self._suite, self._orders, self._territory, job, self._kernel.confine)
        except BaseException as error:
            JournalWriter(job.journal).write(error=f"{type(error).__name__}: {error}")
        finally:
            os._exit(1)


def _compiled(released: Path | None) -> Code | None:
    """Most of a notebook's cells are as they were released."""
    try:
        return compiled_ahead(read_handin(released)) if released else None
    except Unreadable:  # It may be in the making.
        return None


def _rehearse(suite: Suite) -> None:
    """Mark an empty file without running a check, so that no child pays for being the first."""
    for module in _USED_IN_LESSONS:
        import_module(module)
    mark_handin(
        suite, parse_handin(b"pass", "empty.py"), watch=Watch(given_up=lambda _: Finding(""))
    )


class ForkedChild:
    def __init__(self, pid: int, lifeline: int) -> None:
        self.pid = pid
        self._lifeline = lifeline
        self._is_reaped = False

    def ends_within(self, seconds: float) -> bool:
        if self._is_reaped or select.select([self._lifeline], [], [], seconds)[0]:
            return True
        # A process that the child left behind may be holding the pipe.
        self._is_reaped = os.waitpid(self.pid, os.WNOHANG)[0] != 0
        return self._is_reaped

    def end(self) -> None:
        os.close(self._lifeline)
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.pid, signal.SIGKILL)
        if not self._is_reaped:
            os.kill(self.pid, signal.SIGKILL)
            os.waitpid(self.pid, 0)
        with suppress(ChildProcessError):
            # Any child that the worker still has was left behind by this one.
            while True:
                if os.waitpid(-1, os.WNOHANG)[0] == 0:
                    end_descendants(os.getpid())
