"""Starts the workers, hands each a file at a time, and gathers what they find."""

import json
import queue
import subprocess
import sys
import tempfile
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import psutil

from cardclass.errors import CardclassError, Unreadable
from cardclass.limits import Limits
from cardclass.results import Report
from cardclass_grader.course.database import from_json
from cardclass_grader.course.settings import load_settings
from cardclass_grader.course.suites import Weights
from cardclass_grader.sandbox.launch import (
    MARK,
    THIS_PYTHON,
    Interpreter,
    WorkerConfig,
    as_worker_spells,
    end_descendants,
    find_interpreter,
    interpreter_for,
    last_line,
    launch,
)
from cardclass_grader.sandbox.recorder import record
from cardclass_grader.sandbox.scratch import remove_folder

_Waiting = deque[tuple[str, Path, Interpreter]]
#: A name and what a worker answered for it, or what ended a thread.
_Answers = queue.Queue[tuple[str, dict[str, Any]] | Exception]
Found = TypeVar("Found")


def examine_each(
    examiner: str,
    read: Callable[[Any, list[str]], Found],
    assignment_id: str,
    course_dir: Path | None,
    files: Iterable[tuple[str, Path]],
    *,
    limits: Limits,
    jobs: int,
    released: Path | None = None,
    cohort: str = "",
) -> Generator[tuple[str, Found | Unreadable], None, None]:
    """Examine each (name, file), and yield (name, its result or why it has none) as they finish.

    A checker calls the function that `examiner` names. `read` makes the result of what that
    returns, as JSON data, and of the reasons for a person to look at the file.
    Marking starts at this call and goes on in the background, so the caller can do slow things
    before it asks for the first report. Closing the iterator ends every process. A fault that is
    no student's, such as a full disk or a broken check file, raises CardclassError.
    """
    course, settings = course_dir.resolve() if course_dir else None, load_settings(course_dir)
    weights = Weights.of(settings, assignment_id, cohort)
    config = WorkerConfig(
        settings.lesson_of(assignment_id), course, limits, weights, examiner, released
    )
    others = [find_interpreter(command) for command in settings.python]
    waiting = [
        (name, path.absolute(), interpreter_for(path, others, limits)) for name, path in files
    ]
    # Those for one Python stand together, since a change of Python takes a new worker.
    marking = _mark(config, deque(sorted(waiting, key=lambda job: job[2].version)), jobs, read)
    next(marking)
    return marking


def _report(data: Any, flags: list[str]) -> Report:
    report = from_json(Report, data)
    report.flags = list(dict.fromkeys([*report.flags, *flags]))
    return report


mark_each = partial(examine_each, MARK, _report)


def _mark(
    config: WorkerConfig, waiting: _Waiting, jobs: int, read: Callable[..., Any]
) -> Generator[Any, None, None]:
    """Yields None once all is under way, and then the reports."""
    answers, count = _Answers(), len(waiting)
    games = record(config) if count else ""
    threads = [_WorkerThread(n, config, games, waiting, answers) for n in range(min(jobs, count))]
    try:
        yield None
        for _ in range(count):
            match answers.get():
                case Exception() as error:
                    raise error
                case _, {"fault": message}:
                    raise CardclassError(message)
                case name, {"unreadable": reason}:
                    yield name, Unreadable(reason)
                case name, answer:
                    yield name, read(answer["result"], answer["flags"])
    finally:
        # While Python exits the threads no longer run. The workers then clear up by themselves.
        if not sys.is_finalizing():
            for thread in threads:
                thread.stop()
            for thread in threads:
                thread.join()


class _WorkerThread(threading.Thread):
    """Looks after one worker process, and replaces it if it dies."""

    def __init__(
        self, number: int, config: WorkerConfig, games: str, waiting: _Waiting, answers: _Answers
    ) -> None:
        super().__init__(daemon=True)
        self._config, self._waiting, self._answers = config, waiting, answers
        self._number, self._games = number, games
        self._worker: subprocess.Popen[bytes] | None = None
        self._python = THIS_PYTHON
        self._stopped = False
        self._starting = threading.Lock()
        self.start()

    def stop(self) -> None:
        with self._starting:
            self._stopped = True
            if (worker := self._worker) and worker.poll() is None:
                # Suspended first, or it would answer its child's death with a new child.
                with suppress(psutil.Error):
                    psutil.Process(worker.pid).suspend()
                end_descendants(worker.pid)
                worker.kill()

    def run(self) -> None:
        try:
            with suppress(IndexError):  # none is waiting
                while not self._stopped:
                    name, path, python = self._waiting.popleft()
                    if python != self._python:
                        self._clear_up()
                        self._python = python
                    self._answers.put((name, self._ask(path)))
        except Exception as error:
            self._answers.put(error)
        finally:
            self._clear_up()

    def _ask(self, path: Path) -> dict[str, Any]:
        """If two workers die, the file is blamed only if the last was ready and left no error."""
        for _ in range(2):
            with self._starting:
                if self._stopped:
                    return {}
                was_ready = self._worker is not None
                worker = self._worker = self._worker or self._start_worker()
            assert worker.stdin and worker.stdout
            with suppress(OSError):  # A dead worker is noticed when its answer is read.
                worker.stdin.write(json.dumps(as_worker_spells(path)).encode() + b"\n")
                worker.stdin.flush()
            while (line := worker.stdout.readline()).endswith(b"\n"):
                answer: dict[str, Any] = json.loads(line)
                if "ready" not in answer:
                    return answer
                was_ready = True
            last_error = self._clear_up()
        if not was_ready or last_error:
            reason = last_error or f"it ended with status {worker.returncode}"
            raise CardclassError(
                f"A grading process failed: {reason}. "
                "Check the installation and the free memory, then grade again."
            )
        reason = "The process that graded this file died, twice. Look at the file by hand."
        return {"unreadable": reason}

    def _start_worker(self) -> "subprocess.Popen[bytes]":
        try:
            self._scratch = Path(tempfile.mkdtemp(prefix="cardclass-")).resolve()
            self._errors = tempfile.TemporaryFile()  # noqa: SIM115
            (games := self._scratch / "games.json").write_text(self._games, encoding="utf-8")
            return launch(
                "worker",
                replace(self._config, games=games),
                self._scratch,
                str(self._number),
                stderr=self._errors,
                python=self._python,
            )
        except OSError as error:
            raise CardclassError(
                f"A grading process could not start: {error}. Mend that, then grade again."
            ) from error

    def _clear_up(self) -> str:
        """End the worker and remove its files. Returns the last line of its errors."""
        worker, self._worker = self._worker, None
        if worker is None:
            return ""
        with suppress(OSError), worker:
            worker.kill()
        worker.wait()
        remove_folder(self._scratch)
        with self._errors:
            self._errors.seek(0)
            return last_line(self._errors.read())
