"""`cardclass import`."""

import sys
from pathlib import Path

import click

from cardclass_grader.commands.options import assignment_argument, course_option
from cardclass_grader.commands.terminal import echo_lines


@click.command("import")
@assignment_argument
@click.argument("sheets", metavar="SHEET...", nargs=-1, required=True, type=Path)
@course_option
def import_marks(assignment: str, sheets: tuple[Path, ...], course_dir: Path) -> None:
    """Enter the marks and comments in sheets from `export --to marking`.

    What conflicts with a newer mark or with newer work is named and left out, and the exit status
    is then 1. All else is entered.
    """
    from cardclass_grader.team.collecting import read_sheets

    collected = read_sheets(assignment, course_dir, sheets)
    echo_lines(collected.lines)
    if collected.refused:
        echo_lines(["Not entered:", *(f"  {line}" for line in collected.refused)])
        click.echo("Mend the row and import again. After a conflict, export a new sheet.")
        sys.exit(1)
