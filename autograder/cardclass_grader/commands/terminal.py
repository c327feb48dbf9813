"""Printing what a command has to say."""

from collections.abc import Iterable

import click


def echo_lines(lines: Iterable[str]) -> None:
    for line in lines:
        # Names and notes come from students, and must not steer the terminal.
        click.echo("".join(char if char.isprintable() else "?" for char in line))
