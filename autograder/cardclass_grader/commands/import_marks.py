"""`cardclass import`."""

import sys
from pathlib import Path

import click

from cardclass_grader.commands.common import assignment_argument, course_option, echo_lines


@click.command("import")
@assignment_argument
@click.argument("sheets", metavar="SHEET...", nargs=-1, required=True, type=Path)
@course_option
@click.option("--replace", is_flag=True, help="Overrule what was entered since the sheet was made.")
def import_marks(
    assignment: str, sheets: tuple[Path, ...], course_dir: Path, replace: bool
) -> None:
    """Enter the marks and comments in sheets from `export --to marking`.

    To correct one, change the file and import it again. What conflicts with somebody else's mark
    or with newer work is named and left out, and the exit status is then 1. All else is entered.
    """
    from cardclass_grader.manual.import_sheets import import_sheets

    lines, refused = import_sheets(assignment, course_dir, sheets, replace)
    echo_lines(lines)
    if refused:
        echo_lines(["Not entered:", *(f"  {line}" for line in refused)])
        sys.exit(1)
