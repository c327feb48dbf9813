"""Finds a program's runs, and keeps the phrasebook that they teach."""

from functools import cache
from pathlib import Path

from cardclass.assignment import Program
from cardclass.checking.transcripts.phrasebook import Phrasebook
from cardclass.checking.transcripts.runs import SAMPLE_IO, Run, read_run
from cardclass.errors import CardclassError
from cardclass.runtime.console import Line


class Runs(dict[str, Run]):
    """The runs of one program, by name."""

    def named(self, *names: str) -> list[Run]:
        return [self[name] for name in names]

    def wording_of(self, line: Line) -> str | None:
        """How these runs spell a student's line, or None if they have none like it."""
        return phrasebook(next(iter(self.values())).program).read(line).wording

    def __missing__(self, name: str) -> Run:
        raise CardclassError(f"There is no run {name!r}. The runs are: {', '.join(self)}.")


def sample_runs(program: Program) -> Runs:
    """The sample runs that come with the kit."""
    return Runs(_kits_runs(program))


def runs_in(sample_io: Path, program: Program) -> Runs:
    """The runs in `sample_io/<program>/<run>/`."""
    folders = sorted(path for path in (sample_io / program.name).glob("[!.]*") if path.is_dir())
    runs = Runs({folder.name: read_run(folder, program) for folder in folders})
    phrasebook(program).learn_all(run for run in runs.values() if run.lines)
    return runs


@cache
def phrasebook(program: Program) -> Phrasebook:
    return Phrasebook(program)


@cache
def _kits_runs(program: Program) -> Runs:
    return runs_in(SAMPLE_IO, program)
