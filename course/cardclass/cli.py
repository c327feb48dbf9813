"""The `cardclass` command. The instructor's commands join it through entry points."""

import errno
import os
import sys
import threading
from typing import NoReturn

import click

from cardclass.commands.check import check
from cardclass.commands.lab import lab
from cardclass.commands.play import play
from cardclass.errors import CardclassError
from cardclass.extensions import extension, offered
from cardclass.text_files import forgive_encoding

_INTERRUPTED = 130


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*self.commands, *offered("commands")]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return self.commands.get(cmd_name) or extension("commands", cmd_name)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            new_line = "\n" if sys.stderr.isatty() else ""
            _leave(f"{new_line}Stopped by Ctrl-C.", _INTERRUPTED)


@click.group(cls=_Commands, commands=[lab, check, play])
@click.help_option("-h", "--help")
def cardclass() -> None:
    """Learn classes and objects through card games, and grade a class's work."""


def main() -> NoReturn:
    if sys.getfilesystemencoding() == "ascii":
        # There Python 3.13 cannot load a compiled library from a folder with an accent.
        again = [sys.executable, "-X", "utf8", *sys.orig_argv[1:]]
        os.execve(sys.executable, again, {**os.environ, "PYTHONUTF8": "1"})
    for stream in (sys.stdout, sys.stderr):
        forgive_encoding(stream)
    try:
        _run()
    except SystemExit as leaving:
        if isinstance(leaving.code, int) and _has_waiting_threads():
            sys.stdout.flush()
            sys.stderr.flush()
            os._exit(leaving.code)
        raise


def _has_waiting_threads() -> bool:
    """Python would wait for them before it exits, be they a student's timer or an endless loop."""
    return sum(not thread.daemon for thread in threading.enumerate()) > 1


def _run() -> NoReturn:
    try:
        sys.exit(cardclass.main(prog_name="cardclass", standalone_mode=False) or 0)
    except click.exceptions.NoArgsIsHelpError as error:
        _leave(error.format_message(), 2)
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "cardclass"
        _leave(f"{' '.join(error.format_message().split())}\nSee: {command} --help", 2)
    except (click.ClickException, CardclassError) as error:
        _leave(str(error), 2)
    except click.Abort:
        _leave("Stopped.", 1)
    except OSError as error:
        where = (
            f"{os.fsdecode(error.filename)}: " if isinstance(error.filename, str | bytes) else ""
        )
        next_step = " Free some space and run this again." if error.errno == errno.ENOSPC else ""
        _leave(f"{where}{error.strerror or error}.{next_step}", 2)


def _leave(message: str, status: int) -> NoReturn:
    click.echo(message, err=True)
    sys.exit(status)
