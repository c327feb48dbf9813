"""A worker: loads the checks once, then answers each file's path with a line of JSON.

It is a fresh interpreter, and never loads the reference, a source notebook or a student's code.
"""

import json
import os
import signal
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import psutil

from cardclass.errors import CardclassError, Unreadable
from cardclass.marking.suite import Suite
from cardclass_grader.sandbox.child import ChildJob
from cardclass_grader.sandbox.launch import Orders
from cardclass_grader.sandbox.scratch import remove_folder
from cardclass_grader.sandbox.spawned import SpawnedChild
from cardclass_grader.sandbox.supervisor import Child, Supervisor
from cardclass_grader.sandbox.system import can_fork
from cardclass_grader.sandbox.territory import Territory


class Worker:
    def __init__(self, orders: Orders, pool: int) -> None:
        self._orders = orders
        self._pool = pool
        self._scratch = Path.cwd()
        # The pool's pipes are moved aside, where no print() or input() can reach them.
        self._paths = os.fdopen(os.dup(0), "rb")
        self._answers = os.fdopen(os.dup(1), "wb")
        nothing = os.open(os.devnull, os.O_RDWR)
        os.dup2(nothing, 0)
        os.dup2(nothing, 1)

    def serve(self) -> None:
        try:
            orders = self._orders
            self._mark(orders.suite())
        except CardclassError as error:
            self._answer(fault=str(error))
        except OSError as error:
            self._answer(fault=f"Grading could not go on: {error}. Mend that, then grade again.")
        finally:
            # The pool does this too, unless it was killed.
            os.chdir(self._scratch.parent)
            remove_folder(self._scratch)

    def _mark(self, suite: Suite) -> None:
        folders = self._scratch / "work"
        folders.mkdir()
        start_child = self._child_starter(suite, folders)
        supervisor = Supervisor(
            suite, self._orders.limits, start_child, folders, self._exit_if_abandoned
        )
        self._send(b"")  # ready
        for line in self._paths:
            try:
                self._answer(report=supervisor.mark(Path(json.loads(line))))
            except Unreadable as error:
                self._answer(unreadable=str(error))

    def _child_starter(self, suite: Suite, folders: Path) -> Callable[[ChildJob], Child]:
        territory = Territory.survey(self._orders.course_dir)
        if not can_fork():
            return partial(SpawnedChild, self._orders, territory)
        from cardclass_grader.sandbox.forked import Forker

        pipes = (self._paths.fileno(), self._answers.fileno())
        return Forker(suite, self._orders, territory, folders, pipes).start

    def _exit_if_abandoned(self) -> None:
        # Windows does not give an orphan a new parent.
        if not (psutil.pid_exists(self._pool) if psutil.WINDOWS else os.getppid() == self._pool):
            sys.exit(1)

    def _answer(self, **answer: object) -> None:
        self._send(json.dumps(answer, default=vars).encode())

    def _send(self, line: bytes) -> None:
        try:
            self._answers.write(line + b"\n")
            self._answers.flush()
        except OSError:
            sys.exit(1)  # the pool is gone


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    Worker(Orders.from_text(sys.argv[1]), pool=int(sys.argv[2])).serve()
