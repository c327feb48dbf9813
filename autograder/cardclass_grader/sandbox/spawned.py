"""The way to a child where there is no fork: a fresh interpreter that loads the checks anew."""

import os
import pickle
import subprocess
import sys
from contextlib import suppress

from cardclass_grader.sandbox.child import ChildJob, mark_and_exit
from cardclass_grader.sandbox.launch import Orders, end_descendants, launch
from cardclass_grader.sandbox.territory import Territory


class SpawnedChild:
    def __init__(self, orders: Orders, territory: Territory, job: ChildJob) -> None:
        # Until the child has started, its errors go to the journal, to say why if it cannot.
        with job.journal.open("ab") as errors:
            silence = subprocess.DEVNULL
            self._process = launch("spawned", orders, job.folder, stdout=silence, stderr=errors)
        self.pid = self._process.pid
        assert self._process.stdin
        # Pickle goes only this way, from the worker to the child. What comes back is JSON.
        with suppress(OSError), self._process.stdin as to_child:
            pickle.dump((territory, job), to_child)

    def ends_within(self, seconds: float) -> bool:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(seconds)
        return self._process.returncode is not None

    def end(self) -> None:
        if self._process.poll() is None:
            end_descendants(self.pid)
        self._process.kill()
        self._process.wait()


def main() -> None:
    orders = Orders.from_text(sys.argv[1])
    suite = orders.suite()
    territory, job = pickle.load(sys.stdin.buffer)
    os.dup2(1, 2)
    mark_and_exit(suite, orders, territory, job)


if __name__ == "__main__":
    main()
