"""The fast way to a checker and a runner: forks of processes that have all loaded already.

A checker is a fork of the worker. A runner must not be, since the worker holds the hidden checks
and reads every report. It comes from a fork server, which was forked before those were loaded.
"""

import gc
import os
import select
import signal
import socket
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from pkgutil import resolve_name
from typing import IO

from cardclass.checking.suite import Suite
from cardclass.errors import Unreadable
from cardclass.marking.files import mark_submission
from cardclass.results import Finding
from cardclass.runtime.loader import Watch
from cardclass.runtime.reader import parse_submission, read_submission
from cardclass.runtime.remote import IN_RUNNER
from cardclass.runtime.statements import Code, compiled_ahead
from cardclass_grader.sandbox.audit import Sandbox
from cardclass_grader.sandbox.checker import Job, check_and_exit
from cardclass_grader.sandbox.copies import result_type, test_for
from cardclass_grader.sandbox.launch import WorkerConfig, end_descendants
from cardclass_grader.sandbox.os_limits import OsLimits
from cardclass_grader.sandbox.path_policy import PathPolicy
from cardclass_grader.sandbox.runner import RunnersEnd

#: A child is short-lived, and Python's own threshold would cost it a twentieth of its time.
_OBJECTS_BETWEEN_COLLECTIONS = 50_000
#: Importing the first would cost each runner a sixth of its time.
_USED_IN_LESSONS = ("unittest.mock", "json", "tempfile")


class Forker:
    """Make it before any hidden check is imported. `suite` has them afterwards."""

    def __init__(
        self, config: WorkerConfig, folders: Path, private_descriptors: Iterable[int]
    ) -> None:
        self._config, self._folders = config, folders
        visible = config.visible_suite()
        _warm_up(visible)
        resolve_name(config.examiner)  # Imported once, and not by each child.
        self._path_policy = PathPolicy.survey(config.course_dir)
        self._server, servers_end = socket.socketpair()
        self._private = [*private_descriptors, self._server.fileno()]
        _fork(self._private, lambda: self._serve_forks(servers_end, visible))
        servers_end.close()
        self.suite = config.suite()
        for function in IN_RUNNER.values():
            test_for(result_type(function))
        self._prepare_to_fork()

    def _prepare_to_fork(self) -> None:
        kernel = OsLimits(self._path_policy, self._folders, self._config.limits)
        self._sandbox = Sandbox(self._path_policy, kernel.limit_resources, kernel.confine)
        # A child's collector then leaves these objects alone, and copies fewer pages.
        gc.freeze()
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)

    def _serve_forks(self, worker: socket.socket, suite: Suite) -> None:
        """For each channel that the worker sends, start a runner, and end it when told to."""
        suite = replace(suite, lesson=_compiled(self._config.released))
        self._prepare_to_fork()

        def run() -> None:
            self._sandbox.limit_resources()
            reader, writer = _both_ways(channel)
            RunnersEnd(reader, writer, suite, self._config.limits, self._sandbox).wait()

        while channels := socket.recv_fds(worker, 1, 1)[1]:
            channel = channels[0]
            pid = _fork([worker.fileno()], run)
            os.close(channel)
            try:
                worker.sendall(pid.to_bytes(8))
                worker.recv(1)
            finally:
                _end_with_descendants(pid)
            worker.sendall(b".")

    def start(self, job: Job) -> "ForkedPair":
        checkers_end, runners_end = socket.socketpair()
        with runners_end:
            socket.send_fds(self._server, [b"."], [runners_end.fileno()])
        # The checker holds the pipe open and never writes to it, so its end shows the checker's.
        lifeline, held = os.pipe()

        def check() -> None:
            check_and_exit(
                *_both_ways(checkers_end.fileno()), self.suite, self._config, self._sandbox, job
            )

        with checkers_end:
            checker = _fork([lifeline, *self._private], check)
        os.close(held)
        return ForkedPair(checker, lifeline, self._server)


def _both_ways(descriptor: int) -> tuple[IO[bytes], IO[bytes]]:
    return os.fdopen(descriptor, "rb"), os.fdopen(os.dup(descriptor), "wb")


def _fork(to_close: Iterable[int], target: Callable[[], None]) -> int:
    """Run `target` in a new process that does not have these descriptors. Returns its id."""
    if pid := os.fork():
        return pid
    try:
        for descriptor in to_close:
            os.close(descriptor)
        os.dup2(1, 2)
        target()
    finally:
        os._exit(1)


def _end_with_descendants(pid: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(pid, signal.SIGKILL)
    os.kill(pid, signal.SIGKILL)
    os.waitpid(pid, 0)
    with suppress(ChildProcessError):
        # Any child that the fork server still has was left behind by this runner.
        while True:
            if os.waitpid(-1, os.WNOHANG)[0] == 0:
                end_descendants(os.getpid())


def _compiled(released: Path | None) -> Code | None:
    """Most of a notebook's cells are as they were released."""
    try:
        return compiled_ahead(read_submission(released)) if released else None
    except Unreadable:  # It may be in the making.
        return None


def _warm_up(suite: Suite) -> None:
    """Mark an empty file without running a check, so that no child pays for being the first."""
    for module in _USED_IN_LESSONS:
        import_module(module)
    mark_submission(
        suite, parse_submission(b"pass", "empty.py"), watch=Watch(given_up=lambda _: Finding(""))
    )


class ForkedPair:
    def __init__(self, checker: int, lifeline: int, server: socket.socket) -> None:
        self._lifeline, self._server = lifeline, server
        self.checker = checker
        self.runner = int.from_bytes(self._receive(8))

    def ends_within(self, seconds: float) -> bool:
        return bool(select.select([self._lifeline], [], [], seconds)[0])

    def end(self) -> None:
        os.close(self._lifeline)
        os.kill(self.checker, signal.SIGKILL)
        with suppress(OSError):
            self._server.sendall(b".")
        os.waitpid(self.checker, 0)
        self._receive(1)

    def _receive(self, size: int) -> bytes:
        with suppress(OSError):
            if data := self._server.recv(size, socket.MSG_WAITALL):
                return data
        raise SystemExit(1)  # The fork server was killed. The pool starts a new worker.
