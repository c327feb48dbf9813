"""The checker: the process that runs the checks, and alone decides the grade.

It is confined too, since it reads files that the student's code has written.
"""

import json
import os
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import IO, NoReturn

from cardclass.checking.suite import Suite
from cardclass.errors import Unreadable
from cardclass.limits import Limits
from cardclass.marking.runner import Runner
from cardclass.runtime import source
from cardclass.runtime.loader import Watch
from cardclass.runtime.reader import read_submission
from cardclass.runtime.submission import Submission
from cardclass_grader.course.files import files_in
from cardclass_grader.sandbox.child import Walls
from cardclass_grader.sandbox.journal import JournalWriter
from cardclass_grader.sandbox.launch import Orders
from cardclass_grader.sandbox.remote_student import CheckersEnd
from cardclass_grader.sandbox.scratch import MB
from cardclass_grader.sandbox.stops import Stop, finding_for
from cardclass_grader.sandbox.validation import as_json


@dataclass(frozen=True)
class Job:
    """One try at marking one file."""

    file: Path
    #: Empty, and the only place where the student's code may write.
    folder: Path
    journal: Path
    #: For the checker's last word. The runner cannot open it.
    ending: Path
    stops: dict[str, Stop]


def check_and_exit(
    reader: IO[bytes], writer: IO[bytes], suite: Suite, orders: Orders, walls: Walls, job: Job
) -> NoReturn:
    ending = job.ending.open("w", encoding="utf-8")

    def end(**last_word: object) -> NoReturn:
        ending.write(json.dumps(last_word))
        ending.close()
        os._exit(0)

    try:
        walls.bound()
        limits, examine = orders.limits, resolve_name(orders.examiner)
        journal = JournalWriter(job.journal)
        connection = CheckersEnd(reader, writer, suite, lambda garbled: end(garbled=garbled))
        # A hidden check's id says something of its answer, and a stack may hold anything.
        hidden = {f"check:{c.id}" for c in (*suite.checks, *suite.turned_off) if c.hidden}
        stops = {task: stop.excess.name for task, stop in job.stops.items() if task not in hidden}
        submission = read_submission(job.file, limits)
        _bring_data_files(submission, job.folder, limits)
        runner = connection.expect(
            connection.request("start", job.folder, job.journal, stops), Runner
        )
        walls.enter(job.folder, journal.flag)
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
