"""The process in which a student's code runs: it reads the file, confines itself, and marks."""

import faulthandler
import gc
import mmap
import os
import signal
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import NoReturn

from cardclass.errors import Unreadable
from cardclass.limits import Limits
from cardclass.marking.search import SEARCH
from cardclass.marking.suite import Suite
from cardclass.runtime.loading import Watch
from cardclass.runtime.reading import Handin, read_handin
from cardclass_grader.course.files import files_in
from cardclass_grader.sandbox.audit import Auditor
from cardclass_grader.sandbox.harmless import skip_harmless_commands
from cardclass_grader.sandbox.journal import JournalWriter
from cardclass_grader.sandbox.launch import Orders, own_folder_variables
from cardclass_grader.sandbox.scratch import MB
from cardclass_grader.sandbox.stops import Stop, finding_for
from cardclass_grader.sandbox.territory import Territory

#: What must be left of the memory after a task, for the next one to have a fair chance.
_HEADROOM = 16 * MB
#: The search makes hundreds of short tries, and the supervisor looks no more often than this.
_SECONDS_BETWEEN_TRIES_TOLD = 0.02


@dataclass(frozen=True)
class ChildJob:
    """One try at marking one file."""

    file: Path
    #: Empty, and the only place where the student's code may write.
    folder: Path
    journal: Path
    stops: dict[str, Stop]


def mark_and_exit(
    suite: Suite,
    orders: Orders,
    territory: Territory,
    job: ChildJob,
    confine: Callable[[], None] = lambda: None,
) -> NoReturn:
    """Mark the file and write the report to the journal. `confine` adds the kernel's guards."""
    limits, examine = orders.limits, resolve_name(orders.examiner)
    exit_now, clock, now = os._exit, time.process_time, time.monotonic
    journal = JournalWriter(job.journal)

    is_searching, told_at = False, 0.0

    def flag(reason: str) -> None:
        # What an edit of the search does is refused too, but the student did not write it.
        if not is_searching:
            journal.flag(reason)

    def progress(task: str) -> None:
        nonlocal is_searching, told_at
        if is_searching and task == SEARCH and now() - told_at < _SECONDS_BETWEEN_TRIES_TOLD:
            return
        is_searching, told_at = task == SEARCH, now()
        if not _has_headroom():
            journal.write(out_of_memory=True)
            exit_now(0)
        journal.write(task=task, cpu=clock())

    try:
        _dump_stacks_to(journal.descriptor)
        handin = read_handin(job.file, limits)
        _bring_data_files(handin, job.folder, limits)
        _move_into(job.folder)
        confine()
        skip_harmless_commands()
        Auditor(territory, job.folder, flag).install()
        watch = Watch(progress, partial(finding_for, job.stops, limits))
        journal.write(report=examine(suite, handin, limits, watch))
    except Unreadable as error:
        journal.write(unreadable=str(error))
    except MemoryError:
        journal.write(out_of_memory=True)
    except BaseException as error:
        journal.write(error=f"{type(error).__name__}: {error}")
    finally:
        # Not an ordinary exit, which would wait for the student's threads and run their `atexit`.
        exit_now(0)


def _dump_stacks_to(descriptor: int) -> None:
    faulthandler.enable(descriptor, all_threads=False)
    if sys.platform != "win32":
        faulthandler.register(signal.SIGUSR1, descriptor, all_threads=False)
        # An alarm that a spare cell sets would otherwise end some innocent check.
        signal.signal(signal.SIGALRM, signal.SIG_IGN)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _bring_data_files(handin: Handin, folder: Path, limits: Limits) -> None:
    """Copy the files that were handed in beside the code, and that it names."""
    code, room = handin.all_code, limits.file_mb * MB // 2
    for name, path in files_in(handin.home).items():
        is_named = f'{path.name}"' in code or f"{path.name}'" in code
        if is_named and path.suffix != ".ipynb" and (size := path.stat().st_size) <= room:
            room -= size
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(path.read_bytes())
    handin.home = folder


def _move_into(folder: Path) -> None:
    os.chdir(folder)
    os.environ.update(own_folder_variables(folder))
    tempfile.tempdir = str(folder)
    sys.argv[:] = [""]
    sys.dont_write_bytecode = True


def _has_headroom() -> bool:
    """Whether the last task left memory for the next. Only Linux refuses to give more."""
    if sys.platform != "linux" or _can_reserve():
        return True
    gc.collect()
    return _can_reserve()


def _can_reserve() -> bool:
    try:
        mmap.mmap(-1, _HEADROOM, access=mmap.ACCESS_COPY).close()
    except (OSError, MemoryError):
        return False
    return True
