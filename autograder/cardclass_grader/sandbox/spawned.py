"""The way to a checker and a runner where there is no fork: two fresh interpreters."""

import os
import pickle
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from pkgutil import resolve_name

from cardclass_grader.sandbox.audit import Sandbox
from cardclass_grader.sandbox.checker import Job, check_and_exit
from cardclass_grader.sandbox.launch import (
    WorkerConfig,
    end_descendants,
    launch,
    take_standard_streams,
)
from cardclass_grader.sandbox.path_policy import PathPolicy
from cardclass_grader.sandbox.runner import RunnersEnd

#: The worker writes it, beside the journal, before the runner has any code to run.
_JOB = "job"


class SpawnedPair:
    def __init__(self, config: WorkerConfig, job: Job) -> None:
        scratch = job.journal.parent
        (scratch / _JOB).write_bytes(pickle.dumps(job))
        # Until they have started, their errors go to the journal, to say why if they cannot.
        with job.journal.open("ab") as errors:
            runner = launch("spawned", config, scratch, "runner", stderr=errors)
            assert runner.stdin and runner.stdout
            with runner.stdin as stdout, runner.stdout as stdin:
                checker = launch(
                    "spawned", config, scratch, "checker", stdin=stdin, stdout=stdout, stderr=errors
                )
        self._processes = checker, runner
        self.checker, self.runner = checker.pid, runner.pid

    def ends_within(self, seconds: float) -> bool:
        with suppress(subprocess.TimeoutExpired):
            self._processes[0].wait(seconds)
        return self._processes[0].returncode is not None

    def end(self) -> None:
        for process in self._processes:
            if process.poll() is None:
                end_descendants(process.pid)
            process.kill()
            process.wait()


def main(config: WorkerConfig, role: str) -> None:
    reader, writer = take_standard_streams()
    sandbox = Sandbox(PathPolicy.survey(config.course_dir))
    resolve_name(config.examiner)
    suite = config.suite() if role == "checker" else config.visible_suite()
    os.dup2(1, 2)
    if role == "runner":
        RunnersEnd(reader, writer, suite, config.limits, sandbox).wait()
    else:
        job = pickle.loads(Path(_JOB).read_bytes())
        check_and_exit(reader, writer, suite, config, sandbox, job)


if __name__ == "__main__":
    main(WorkerConfig.from_text(sys.argv[1]), role=sys.argv[3])
