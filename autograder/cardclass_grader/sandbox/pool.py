"""Starts the workers, keeps them fed, and gathers what they find."""

import json
import queue
import subprocess
import sys
import tempfile
import threading
from collections import deque
from collections.abc import Generator, Iterable, Sized
from contextlib import suppress
from pathlib import Path

import psutil

from cardclass.errors import CardclassError, Unreadable
from cardclass.limits import Limits
from cardclass.results import Report
from cardclass_grader.sandbox.launch import Orders, as_worker_spells, end_descendants, launch
from cardclass_grader.sandbox.scratch import remove_folder

Job = tuple[str, Path]
Answer = tuple[str, Report | Unreadable]

#: A worker holds its next file already, so that it never waits for a caller who is busy.
_FILES_IN_HAND = 2


def mark_each(
    assignment_id: str,
    course_dir: Path | None,
    files: Iterable[Job],
    *,
    limits: Limits,
    jobs: int,
) -> Generator[Answer, None, None]:
    """Mark each (name, file), and yield (name, its report or why it has none) as they finish.

    Marking starts at this call and goes on in the background, so the caller can do slow things
    before it asks for the first report. Closing the iterator ends every process. A fault that is
    no student's, such as a full disk or a broken check file, raises CardclassError.
    """
    orders = Orders(assignment_id, course_dir.resolve() if course_dir else None, limits)
    marking = _mark(orders, files, min(jobs, len(files)) if isinstance(files, Sized) else jobs)
    next(marking)
    return marking  # type: ignore[return-value]


def _mark(orders: Orders, files: Iterable[Job], jobs: int) -> Generator[Answer | None, None, None]:
    """Yields None once all is under way, and then the reports."""
    waiting: queue.Queue[Job | None] = queue.Queue()
    answers: queue.Queue[tuple[str, bytes] | Exception] = queue.Queue()
    feeders: list[_Feeder] = []
    try:
        for _ in range(jobs):
            feeders.append(_Feeder(orders, waiting, answers))
        count = 0
        for name, path in files:
            waiting.put((name, path.absolute()))
            count += 1
        for _ in feeders:
            waiting.put(None)
        yield None
        for _ in range(count):
            answer = answers.get()
            if isinstance(answer, Exception):
                raise answer
            yield answer[0], _outcome(answer[1])
    finally:
        # While Python exits the feeders no longer run. The workers then clear up by themselves.
        if not sys.is_finalizing():
            for feeder in feeders:
                waiting.put(None)
                feeder.stop()
            for feeder in feeders:
                feeder.join()


def _outcome(line: bytes) -> Report | Unreadable:
    answer = json.loads(line)
    if "fault" in answer:
        raise CardclassError(answer["fault"])
    if "unreadable" in answer:
        return Unreadable(answer["unreadable"])
    return Report.from_json(answer["report"])


class _Feeder(threading.Thread):
    """Looks after one worker process, and replaces it if it dies."""

    def __init__(
        self,
        orders: Orders,
        waiting: "queue.Queue[Job | None]",
        answers: "queue.Queue[tuple[str, bytes] | Exception]",
    ) -> None:
        super().__init__(daemon=True)
        self._orders = orders
        self._waiting = waiting
        self._answers = answers
        self._in_hand: deque[Job] = deque()
        self._no_more = False
        self._stopped = False
        self._starting = threading.Lock()
        self._start_worker()
        self.start()

    def stop(self) -> None:
        with self._starting:
            self._stopped = True
            if self._worker.poll() is None:
                if self._in_hand:
                    # Suspended first, or it would answer its child's death with a new child.
                    with suppress(psutil.Error):
                        psutil.Process(self._worker.pid).suspend()
                    end_descendants(self._worker.pid)
                self._worker.kill()

    def run(self) -> None:
        try:
            self._keep_marking()
        except Exception as error:
            self._answers.put(error)

    def _keep_marking(self) -> None:
        deaths: dict[Job, int] = {}
        while True:
            try:
                self._feed()
            finally:
                last_words = self._clear_up()
            with self._starting:
                if self._stopped or not self._in_hand:
                    return
                job = self._in_hand[0]
                deaths[job] = deaths.get(job, 0) + 1
                if deaths[job] > 1:
                    self._give_up(last_words)
                self._start_worker()

    def _give_up(self, last_words: str) -> None:
        """Two workers died over the same file. It is to blame only if it got them killed."""
        if not self._was_ready or last_words:
            raise CardclassError(
                f"A grading process failed: {last_words or 'it gave no reason'}. "
                "Check the installation and the free memory, then grade again."
            )
        reason = "The process that graded this file died, twice. Look at the file by hand."
        self._answers.put((self._in_hand.popleft()[0], json.dumps({"unreadable": reason}).encode()))

    def _start_worker(self) -> None:
        try:
            self._scratch = Path(tempfile.mkdtemp(prefix="cardclass-")).resolve()
            self._errors = tempfile.TemporaryFile()  # noqa: SIM115
            self._worker = launch(
                "worker", self._orders, self._scratch, stdout=subprocess.PIPE, stderr=self._errors
            )
        except OSError as error:
            raise CardclassError(
                f"A grading process could not start: {error}. Mend that, then grade again."
            ) from error
        self._was_ready = False

    def _feed(self) -> None:
        """Pass files to the worker and its answers on, until either runs out."""
        assert self._worker.stdout
        for job in self._in_hand:
            self._send(job)
        while self._take_more():
            line = self._worker.stdout.readline()
            if line == b"\n":
                self._was_ready = True
            elif line.endswith(b"\n"):
                self._answers.put((self._in_hand.popleft()[0], line))
            else:
                return

    def _take_more(self) -> bool:
        # Until it is ready a worker takes one file, so that a small class is shared out evenly.
        wanted = _FILES_IN_HAND if self._was_ready else 1
        while len(self._in_hand) < wanted and not self._no_more:
            try:
                job = self._waiting.get(block=not self._in_hand)
            except queue.Empty:
                break
            if job is None:
                self._no_more = True
            else:
                self._in_hand.append(job)
                self._send(job)
        return bool(self._in_hand)

    def _send(self, job: Job) -> None:
        assert self._worker.stdin
        # A dead worker is noticed when its answer is read.
        with suppress(OSError):
            self._worker.stdin.write(json.dumps(as_worker_spells(job[1])).encode() + b"\n")
            self._worker.stdin.flush()

    def _clear_up(self) -> str:
        """End the worker and remove its files. Returns the last line of its errors."""
        with suppress(OSError), self._worker:
            self._worker.kill()
        self._worker.wait()
        remove_folder(self._scratch)
        with self._errors:
            self._errors.seek(0)
            return self._errors.read().decode(errors="replace").strip().rpartition("\n")[2]
