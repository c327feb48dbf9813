"""What the commands share: an argument, an option, and how they print."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

import click

from cardclass.feedback.display.commands import command_line
from cardclass.hub import on_a_hub

_course = partial(
    click.option, "--course", "course_dir", metavar="DIR", type=click.Path(path_type=Path)
)

assignment_argument = click.argument("assignment")
course_option = _course(default=".", help="The course's folder.  [default: this one]")
#: It has no default, so that no course is made by accident in the folder where one happens to be.
new_course_option = _course(required=True, help="The course's folder. It is made if it is new.")


def echo_lines(lines: Iterable[str]) -> None:
    for line in lines:
        # Names and notes come from students, and must not steer the terminal.
        click.echo("".join(char if char.isprintable() else "?" for char in line))


def way_to_formgrader(course_dir: Path) -> str:
    if on_a_hub():
        return "Nbgrader > Formgrader, in the menu"
    return command_line("lab", course_dir)
