"""A worker: loads the checks once, then answers each file's path with a line of JSON.

It is a fresh interpreter, and never loads the reference, a source notebook or a student's code.
"""

import json
import os
import signal
import sys
from functools import partial
from pathlib import Path

import psutil

from cardclass.errors import CardclassError, Unreadable
from cardclass_grader.sandbox.launch import Orders, take_standard_streams
from cardclass_grader.sandbox.scratch import remove_folder
from cardclass_grader.sandbox.spawned import SpawnedPair
from cardclass_grader.sandbox.supervisor import Supervisor
from cardclass_grader.sandbox.system import can_fork


class Worker:
    def __init__(self, orders: Orders, pool: int) -> None:
        self._orders = orders
        self._pool = pool
        self._scratch = Path.cwd()
        self._paths, self._answers = take_standard_streams()

    def serve(self) -> None:
        try:
            self._mark(self._supervisor())
        except CardclassError as error:
            self._answer(fault=str(error))
        except OSError as error:
            self._answer(fault=f"Grading could not go on: {error}. Mend that, then grade again.")
        finally:
            # The pool does this too, unless it was killed.
            os.chdir(self._scratch.parent)
            remove_folder(self._scratch)

    def _mark(self, supervisor: Supervisor) -> None:
        self._send(b"")  # ready
        for line in self._paths:
            try:
                result, flags = supervisor.examine(Path(json.loads(line)))
                self._answer(result=result, flags=flags)
            except Unreadable as error:
                self._answer(unreadable=str(error))

    def _supervisor(self) -> Supervisor:
        orders, folders = self._orders, self._scratch / "work"
        folders.mkdir()
        supervisor = partial(Supervisor, orders.limits, folders, self._exit_if_abandoned)
        if not can_fork():
            return supervisor(orders.suite(), partial(SpawnedPair, orders))
        from cardclass_grader.sandbox.forked import Forker

        forker = Forker(orders, folders, (self._paths.fileno(), self._answers.fileno()))
        return supervisor(forker.suite, forker.start)

    def _exit_if_abandoned(self) -> None:
        # Windows does not give an orphan a new parent.
        if not (psutil.pid_exists(self._pool) if psutil.WINDOWS else os.getppid() == self._pool):
            sys.exit(1)

    def _answer(self, **answer: object) -> None:
        self._send(json.dumps(answer).encode())

    def _send(self, line: bytes) -> None:
        try:
            self._answers.write(line + b"\n")
            self._answers.flush()
        except OSError:
            sys.exit(1)  # the pool is gone


def _keep_to_one_core(number: int) -> None:
    """A checker and its runner take turns, and waking another core costs more than a message."""
    if sys.platform == "linux":
        cores = sorted(os.sched_getaffinity(0))
        os.sched_setaffinity(0, [cores[number % len(cores)]])


if __name__ == "__main__":
    # With the pool's id, so that two pools do not both start at the first core.
    _keep_to_one_core(int(sys.argv[2]) + int(sys.argv[3]))
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    Worker(Orders.from_text(sys.argv[1]), pool=int(sys.argv[2])).serve()
