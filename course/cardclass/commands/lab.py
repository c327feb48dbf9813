"""`cardclass lab`: JupyterLab on a student's workbook, or on an instructor's course."""

import os
import subprocess
import sys
import sysconfig
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import quote

import click

from cardclass.commands import workbook
from cardclass.errors import CardclassError
from cardclass.hub import on_a_hub


@click.command(context_settings={"ignore_unknown_options": True})
@click.option("--fresh", metavar="LESSON", help="Add an untouched copy of a lesson, and open it.")
@click.argument("words", metavar="[DIR] [JUPYTERLAB OPTIONS]", nargs=-1, type=click.UNPROCESSED)
def lab(fresh: str | None, words: tuple[str, ...]) -> None:
    """Open the lessons in JupyterLab.

    They are put in DIR ("workbook", or the workbook that you are in), never over your work. If
    DIR is a course folder, Formgrader opens instead. On a JupyterHub, no server is started.
    """
    asked, options = _folder_and_options(words)
    folder = workbook.find(asked)
    if on_a_hub() and _is_course(folder):
        raise CardclassError("On a JupyterHub, choose Nbgrader > Formgrader in the menu.")
    if on_a_hub() and not asked:
        raise CardclassError(
            "On a JupyterHub, get the lessons from Nbgrader > Assignment List, since Submit sends "
            "no other copy. If your course has no such list, name a folder for them."
        )
    if _is_course(folder):
        if fresh:
            raise click.UsageError("--fresh is for a workbook, and this is a course folder.")
        page = "/formgrader"
    else:
        for added in workbook.fill(folder) if fresh in (None, *workbook.lessons()) else ():
            click.echo(f"Added {added}")
        first = workbook.fresh_copy(folder, fresh) if fresh else folder / workbook.FIRST_LESSON
        page = f"/lab/tree/{quote(first.relative_to(folder).as_posix())}"
        if on_a_hub():
            click.echo(f"Open {first} from the list of files.")
            return
    _run_jupyterlab(folder, [f"--LabApp.default_url={page}", *options])


def _is_course(folder: Path) -> bool:
    """A config alone shows nothing: a student has one for the exchange, and a hub's course none."""
    has_source = (folder / "nbgrader_config.py").is_file() and (folder / "source").is_dir()
    return has_source or (folder / "cardclass.toml").is_file()


def _folder_and_options(words: tuple[str, ...]) -> tuple[Path | None, list[str]]:
    if words and not words[0].startswith("-"):
        return Path(words[0]), list(words[1:])
    # The last word is the folder too, unless it may be the value of the option before it.
    if len(words) > 1 and not words[-1].startswith("-"):
        before = words[-2]
        if "=" in before or before in ("--no-browser", "--allow-root") or before[0] != "-":
            return Path(words[-1]), list(words[:-1])
    return None, list(words)


def _run_jupyterlab(folder: Path, options: list[str]) -> None:
    if find_spec("jupyterlab") is None:
        raise CardclassError(
            "JupyterLab is not installed. In the folder that you were given, run:\n"
            f'{sys.executable} -m pip install ".[lab]"'
        )
    # Under pipx, or in an environment that is not activated, Jupyter's helpers are not on PATH.
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", os.defpath)])
    # This environment's kernel must win over one of the same name that the user has installed.
    environment = {"JUPYTER_PREFER_ENV_PATH": "1", **os.environ, "PATH": path}
    # -P keeps a student's own random.py or json.py from breaking the server.
    command = [sys.executable, "-P", "-m", "jupyterlab", *options]
    os.chdir(folder)
    if sys.platform == "win32":
        sys.exit(subprocess.call(command, env=environment))
    sys.stdout.flush()
    os.execve(sys.executable, command, environment)
