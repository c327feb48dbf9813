"""`cardclass play`: a console program on standard input and output."""

import io
import signal
import sys
from collections.abc import Iterable
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any, NoReturn

import click

from cardclass import catalog
from cardclass.assignment import Assignment, Program, Setup, flag_of, python_name
from cardclass.errors import CardclassError, Unreadable
from cardclass.extensions import extension
from cardclass.runtime import seeding
from cardclass.runtime.console import Terminal
from cardclass.text_files import decode, read_text

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


class _PlayCommand(click.Command):
    """Shows, and takes, the options that the kit's programs declare."""

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        *own, help_option = super().get_params(ctx)
        return [*own, *_options_of(catalog.kit_programs()), help_option]


def _options_of(programs: Iterable[Program]) -> list[click.Parameter]:
    options: list[click.Parameter] = []
    for program in programs:
        for name, label in program.switches.items():
            text = f"{program.name}: play without the rule “{label}”."
            options.append(click.Option([flag_of(name), name], is_flag=True, help=text))
        for name, usual in program.files.items():
            kind, text = click.Path(dir_okay=False, path_type=Path), f"{program.name}: for {usual}."
            options.append(
                click.Option([f"--{name.replace('_', '-')}", name], type=kind, help=text)
            )
    return options


@click.command(cls=_PlayCommand, context_settings={"ignore_unknown_options": True})
@click.argument("name", metavar="PROGRAM")
@click.argument("more", metavar="[ITS OPTIONS]", nargs=-1, type=click.UNPROCESSED)
@click.option("--from", "source", type=_FILE, help="Play the code in this .ipynb or .py file.")
@click.option("--deck", type=_FILE, help="A deck file: cards top first, a line for each deck.")
@click.option("--deal", help='The same without a file, as in "10d Ks Ah 4c". A / starts a deck.')
@click.option("--seed", type=int, help="Shuffle in the same way every time.")
@click.option(
    "--course",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    default=".",
    help="The course whose answers are played.  [default: this folder]",
)
def play(
    name: str,
    more: tuple[str, ...],
    source: Path | None,
    deck: Path | None,
    deal: str | None,
    seed: int | None,
    course: Path,
    **chosen: Any,
) -> None:
    """Play a program in the terminal.

    PROGRAM is playlist, blackjoker, blackjoker-multi, house-of-cards, twentyone, or a course's own.
    """
    folders = [*([source.parent] if source else []), course, *sorted(course.glob("source/*/"))]
    assignment, program, folder = catalog.find_program(name, folders)
    own = click.Command(name, params=_options_of([program]))
    given = own.make_context(name, [*more], click.get_current_context()).params
    chosen |= {option: value for option, value in given.items() if value}
    off = [option for option, value in chosen.items() if value is True]
    if deck and deal:
        raise click.UsageError("Give --deck or --deal, not both.")
    if unknown := set(off) - set(program.switches):
        raise click.UsageError(f"{name} has no {flag_of(min(unknown))}.")
    text, label = (read_text(deck), str(deck)) if deck else (deal or "", "--deal")
    setup = program.setup(text, off, seed, source=label)
    setup = replace(setup, files={n: chosen.get(n) or usual for n, usual in setup.files.items()})
    # A course's reference is its source notebook.
    lesson = course / "source" / assignment.id / f"{assignment.id}.ipynb"
    if not source and lesson.is_file():
        source = lesson
    if folder and not source:
        source = (course if folder.parent == catalog.BUNDLED else folder) / f"{assignment.id}.ipynb"
        if not source.is_file():
            raise _whose_code(assignment)
    _forgive_redirected_files()
    try:
        if source:
            _play_file(source, assignment, program, setup)
        else:
            _play_reference(assignment, program, setup)
    except EOFError:
        _stop("The input ended before the program did.")


def _whose_code(assignment: Assignment) -> CardclassError:
    return CardclassError(f"Say whose code to play, as in: --from {assignment.id}.ipynb")


def _play_reference(assignment: Assignment, program: Program, setup: Setup) -> None:
    if (answers := extension("grader", "answers")) is None:
        raise _whose_code(assignment)
    reference = import_module(f"{answers.__name__}.{python_name(assignment.id)}")
    try:
        program.start(vars(reference), setup)
    except ValueError as error:  # how the reference refuses a damaged file
        raise CardclassError(str(error)) from None


def _play_file(path: Path, assignment: Assignment, program: Program, setup: Setup) -> None:
    from cardclass.checking.student import load_student
    from cardclass.feedback.display.text import finding_text
    from cardclass.runtime.reader import read_submission

    try:
        student, _ = load_student(read_submission(path), assignment)
    except Unreadable as error:
        raise CardclassError(f"{path}: {error}") from None
    seeding.restart(setup.deal.seed)
    terminal = Terminal(sys.stdin, sys.stdout)
    signal.signal(signal.SIGINT, terminal.interrupt)
    outcome = student.call(lambda: program.start(student, setup), terminal)
    if terminal.interrupted:
        raise KeyboardInterrupt
    if outcome.waiting:
        raise EOFError
    if isinstance(outcome.error, CardclassError | BrokenPipeError):
        raise outcome.error
    if outcome.error and not isinstance(outcome.error, SystemExit):
        _stop(finding_text(student.failure(outcome.error).advised()))


def _forgive_redirected_files() -> None:
    """Take a file of answers as Windows saves it, and a number of any length."""
    sys.set_int_max_str_digits(0)
    if isinstance(sys.stdin, io.TextIOWrapper) and not sys.stdin.isatty():
        sys.stdin = _Answers(sys.stdin.buffer)


class _Answers(io.TextIOWrapper):
    """Standard input whose encoding is settled at the first prompt, when its start can be seen."""

    _settled = False

    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        if not self._settled and isinstance(self.buffer, io.BufferedReader):
            self._settled = True
            encoding = decode(self.buffer.peek(), "The input").encoding
            self.reconfigure(encoding=encoding.replace("utf_8", "utf_8_sig"), errors="replace")
        return super().readline(size)


def _stop(message: str) -> NoReturn:
    sys.stdout.flush()
    click.echo(f"\n{message}" if sys.stderr.isatty() else message, err=True)
    sys.exit(1)
