"""The checker: the process that runs the checks, and alone decides the grade.

Its checks are given stubs of the runner's `Student` and `Runner`. It is confined too, since it
reads files that the student's code has written.
"""

import builtins
import inspect
import io
import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from types import FunctionType, MethodType
from typing import IO, Any, NoReturn

from cardclass.checking.student import Student
from cardclass.checking.suite import Suite
from cardclass.checking.transcripts.editions import following
from cardclass.errors import CardclassError, Unreadable
from cardclass.limits import Limits
from cardclass.marking.runner import Runner
from cardclass.runtime import source
from cardclass.runtime.console import Console
from cardclass.runtime.guard import Outcome
from cardclass.runtime.loader import Watch
from cardclass.runtime.reader import read_submission
from cardclass.runtime.remote import Remote, is_remote
from cardclass.runtime.seeding import seeded
from cardclass.runtime.stdio import swapped
from cardclass.runtime.submission import Submission
from cardclass.runtime.work import Work
from cardclass_grader.course.files import files_in
from cardclass_grader.sandbox.audit import Sandbox
from cardclass_grader.sandbox.copies import as_json
from cardclass_grader.sandbox.handles import Link
from cardclass_grader.sandbox.journal import JournalWriter, Stop, finding_for
from cardclass_grader.sandbox.launch import WorkerConfig
from cardclass_grader.sandbox.protocol import OPERATIONS, Connection
from cardclass_grader.sandbox.scratch import MB


@dataclass(frozen=True)
class Job:
    """One try at marking one file."""

    file: Path
    #: Empty, and the only place where the student's code may write.
    folder: Path
    journal: Path
    #: For the checker's result, or why it has none. The runner cannot open it.
    ending: Path
    stops: dict[str, Stop]


def check_and_exit(
    reader: IO[bytes],
    writer: IO[bytes],
    suite: Suite,
    config: WorkerConfig,
    sandbox: Sandbox,
    job: Job,
) -> NoReturn:
    """Mark the job's file with the runner at the other end, and write the outcome to `ending`."""
    ending = job.ending.open("w", encoding="utf-8")

    def end(**outcome: object) -> NoReturn:
        ending.write(json.dumps(outcome))
        ending.close()
        os._exit(0)

    try:
        sandbox.limit_resources()
        limits, examine = config.limits, resolve_name(config.examiner)
        journal = JournalWriter(job.journal)
        connection = CheckersEnd(reader, writer, suite, lambda garbled: end(garbled=garbled))
        # A hidden check's id says something of its answer, and a stack may hold anything.
        hidden = {check.task for check in (*suite.checks, *suite.turned_off) if check.hidden}
        stops = {task: stop.reason.name for task, stop in job.stops.items() if task not in hidden}
        submission = read_submission(job.file, limits)
        _bring_data_files(submission, job.folder, limits)
        runner = connection.expect(
            connection.request("start", job.folder, job.journal, stops), Runner
        )
        sandbox.enter(job.folder, journal.flag)
        for cell in submission.code_cells if job.stops else ():
            source.register(submission.label(cell), cell.source)
        given_up = partial(finding_for, job.stops, limits)
        watch = Watch(lambda task: journal.write(task=task), given_up)
        end(result=as_json(examine(suite, submission, runner, watch)))
    except Unreadable as error:
        end(unreadable=as_json(str(error)))
    except MemoryError:
        end(out_of_memory=True)
    except BaseException as error:
        end(error=as_json(f"{type(error).__name__}: {error}"))


def _bring_data_files(submission: Submission, folder: Path, limits: Limits) -> None:
    """Copy the files that were handed in beside the code, and that it names."""
    code, room = submission.all_code, limits.file_mb * MB // 2
    for name, path in files_in(submission.home).items():
        is_named = f'{path.name}"' in code or f"{path.name}'" in code
        if is_named and path.suffix != ".ipynb" and (size := path.stat().st_size) <= room:
            room -= size
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(path.read_bytes())
    submission.home = folder


class CheckersEnd(Connection):
    """The checker's end of the protocol. It serves only what a check has lent to the runner."""

    is_checker = True

    def __init__(
        self, reader: IO[bytes], writer: IO[bytes], suite: Suite, end: Callable[[bool], NoReturn]
    ) -> None:
        """`end` is called if the runner has gone, or else with True for a garbled reply."""
        stubs: dict[str, Callable[[Link], Any]] = {
            "Student": lambda link: RemoteStudent(self, link, suite),
            "Runner": lambda link: RemoteRunner(self, link),
        }
        super().__init__(reader, writer, stubs)
        self._end, self._screen = end, _Screen(self)
        self._usual = {"stdout": sys.stdout, "input": builtins.input}
        #: Whether each of those is replaced, and the current folder, as the runner knows them.
        self._told: tuple[object, ...] | None = None

    def give_up(self, is_garbled: bool) -> NoReturn:
        self._end(is_garbled)

    def request(self, operation: str, *arguments: Any) -> Any:
        self._tell_of_changes()
        return super().request(operation, *arguments)

    def _tell_of_changes(self) -> None:
        """So that `capsys`, a patched `input` and a change of folder reach the student's code."""
        screen = None if sys.stdout in (self._usual["stdout"], self._screen) else _write
        keyboard = None if builtins.input in (self._usual["input"], self._screen.input) else _input
        before, self._told = self._told, (screen, keyboard, os.getcwd())  # noqa: PTH109
        if before not in (None, self._told):
            super().request("redirect", *self._told)

    def call_there(self, name: str, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        if name.startswith("private checks"):
            raise CardclassError(
                f"{name.partition(':')[2]} is `in_runner`, so it must stand with the visible checks"
            )
        return super().call_there(name, arguments, keywords)

    def perform(self, operation: str, *arguments: Any) -> Any:
        """The student's code may use what it was lent as its maker meant, and look no deeper."""
        target, *others = arguments
        if not self.codec.has_lent(target) or (operation == "format" and others != [""]):
            raise TypeError("This cannot be asked while the work is graded")
        if operation in ("get", "set", "delete"):
            if (operation, *others) == ("get", "__signature__"):
                return inspect.signature(target)
            _require_open(target, others[0], is_read=operation == "get")
        with self.on_the_students_screen():
            return OPERATIONS[operation](target, *others)

    def on_the_students_screen(self) -> AbstractContextManager[None]:
        """For code that stands in for theirs. What a check itself prints is not for a runner."""
        swaps = [(vars(sys), "stdout", self._screen), (vars(builtins), "input", self._screen.input)]
        return swapped([swap for swap in swaps if swap[0][swap[1]] is self._usual[swap[1]]])


def _write(text: str) -> None:
    sys.stdout.write(text)


def _input(*prompt: object) -> str:
    return builtins.input(*prompt)


def _require_open(target: Any, name: Any, is_read: bool) -> None:
    is_code = isinstance(target, FunctionType | MethodType) or hasattr(type(target), "func")
    if is_read and name == "__name__":
        return
    if type(name) is not str or name.startswith("_") or is_code:
        raise AttributeError(f"'{type(target).__name__}' object has no attribute {name!r}")
    if isinstance(target, type) and not is_read:
        raise AttributeError(f"{target.__name__} cannot be changed while the work is graded")


class _Screen(io.TextIOBase):
    """Passes what a stand-in prints or asks on to the student's console."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def write(self, text: str) -> int:
        self._connection.request("print", text)
        return len(text)

    def input(self, prompt: object = "") -> Any:
        return self._connection.request("input", str(prompt))


class _Stub(Remote):
    """Its methods that are `in_runner` become requests."""

    def __init__(self, connection: CheckersEnd, link: Link) -> None:
        self._connection, self._link, self._call_there = connection, link, connection.call_there


class RemoteRunner(_Stub, Runner):
    def running_copies(self, is_confined: bool = True) -> Any:
        return self._connection.during("within", "running_copies", is_confined)

    def recording(self) -> Any:
        return self._connection.during("within", "recording")


class RemoteStudent(_Stub, Student):
    """What a check is given in the checker."""

    def __init__(self, connection: CheckersEnd, link: Link, suite: Suite) -> None:
        super().__init__(connection, link)
        self.assignment, self.before_each_run = suite.assignment, []
        self.names = _Names(self)  # type: ignore[assignment]
        self._ran: tuple[str, ...] = ()
        self._calls = 0

    @property
    def ran(self) -> Iterable[str]:
        return self._ran

    def call(self, function: Callable[[], Any], answers: Iterable[str] | Console = ()) -> Outcome:
        """`function` runs here, while the runner guards all that it asks for."""
        assert not isinstance(answers, Console)
        connection, value, raised = self._connection, None, None
        # The outermost call is the check itself.
        screen = connection.on_the_students_screen() if self._calls else nullcontext()
        with connection.during("guarded", self, tuple(answers)) as reply, screen:
            self._calls += 1
            try:
                value = function()
            except BaseException as error:
                raised = error
            self._calls -= 1
            reply.is_wanted = bool(self._calls) or raised is not None
        if not reply.is_wanted:  # The check has passed.
            return Outcome(Console(), value)
        # The runner can add that it stopped the code, but cannot take an error away.
        outcome: Outcome = connection.expect(reply.value, Outcome)
        return replace(
            outcome, value=value, error=raised if outcome.error is None else outcome.error
        )

    @contextmanager
    def isolated(self, seed: int | None) -> Iterator[None]:
        there = self._connection.during("isolated", self, seed)
        with there as reply, seeded(seed), following(self.assignment):
            yield
        self._ran, self.before_each_run = self._connection.expect(reply.value, tuple[str, ...]), []

    def examine(self, question: Callable[[Work, BaseException], Any], error: BaseException) -> Any:
        """An error of the check's own, such as a failed `assert`, is kept from the runner."""
        if is_remote(error):
            return question(self, error)
        answer = inspect.unwrap(question)(self, error)
        may_ask = not answer and self._connection.codec.has_lent(error)
        return question(self, error) if may_ask else answer


class _Names(Mapping[str, Any]):
    def __init__(self, student: Student) -> None:
        self._student = student

    def __getitem__(self, name: str) -> Any:
        return self._student.global_named(name)

    def __iter__(self) -> Iterator[str]:
        return iter(self._student.global_names())

    def __len__(self) -> int:
        return len(self._student.global_names())
