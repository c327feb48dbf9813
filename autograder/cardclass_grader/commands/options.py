"""The argument and the option that the commands on one assignment share."""

from functools import partial
from pathlib import Path

import click

_course = partial(
    click.option, "--course", "course_dir", metavar="DIR", type=click.Path(path_type=Path)
)

assignment_argument = click.argument("assignment")
course_option = _course(default=".", help="The course's folder.  [default: this one]")
#: It has no default, so that no course is made by accident in the folder where one happens to be.
new_course_option = _course(required=True, help="The course's folder. It is made if it is new.")
