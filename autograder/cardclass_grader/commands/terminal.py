"""Printing what a command has to say."""

import shlex
from collections.abc import Iterable
from pathlib import Path

import click

from cardclass.hub import on_a_hub


def echo_lines(lines: Iterable[str]) -> None:
    for line in lines:
        # Names and notes come from students, and must not steer the terminal.
        click.echo("".join(char if char.isprintable() else "?" for char in line))


def way_to_formgrader(course_dir: Path) -> str:
    if on_a_hub():
        return "Nbgrader > Formgrader, in the menu"
    return f"cardclass lab {shlex.quote(str(course_dir))}"
