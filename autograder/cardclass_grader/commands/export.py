"""`cardclass export`: marks and feedback in the form that an LMS takes."""

from pathlib import Path

import click

from cardclass_grader.commands.common import assignment_argument, course_option, echo_lines

# Those of lms/systems.py are spelt out, since importing it would slow every command's start.
FORMATS = ["canvas", "moodle", "blackboard", "brightspace", "gradescope", "feedback", "marking"]
_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command()
@assignment_argument
@course_option
@click.option("--to", required=True, type=click.Choice(FORMATS, case_sensitive=False))
@click.option("--out", required=True, type=_FILE, help="The file to write.")
@click.option("--sheet", type=_FILE, help="The LMS's own sheet.  [default: the course's roster]")
@click.option("--column", help="The column to fill, if the assignment's name does not find it.")
@click.option(
    "--out-of",
    type=click.FloatRange(0, 1e6, min_open=True),
    help="Scale the marks to this maximum, and not to the sheet's.",
)
@click.option(
    "--markers", metavar="A,B", help="With --to marking: who is to share what is not marked yet."
)
@click.option("--provisional", is_flag=True, help="Also include the grades that are not final.")
def export(
    assignment: str,
    course_dir: Path,
    to: str,
    out: Path,
    sheet: Path | None,
    column: str | None,
    out_of: float | None,
    markers: str | None,
    provisional: bool,
) -> None:
    """Write marks and feedback for an LMS, sheets for markers, or a Gradescope autograder.

    canvas, moodle, blackboard and brightspace fill in that system's own sheet, and put a zip of
    the feedback beside it. feedback writes the zip alone. gradescope writes the autograder's zip.
    marking writes the written answers and the reviews to a workbook, which `import` reads back.

    Only final grades and their feedback go out. Everyone else is named, with what to do.
    """
    from cardclass_grader.grading import export
    from cardclass_grader.integrations.gradescope.archive import write_autograder

    if markers and to != "marking":
        raise click.UsageError("--markers goes with --to marking.")
    if to in ("gradescope", "feedback", "marking") and (sheet or column or out_of):
        raise click.UsageError(f"--to {to} fills no sheet. Leave out --sheet, --column, --out-of.")
    if provisional and to in ("gradescope", "marking"):
        raise click.UsageError(f"--to {to} uploads no grades. Leave out --provisional.")
    if to == "gradescope":
        warnings = write_autograder(assignment, course_dir, out)
        lines = [f"Wrote {out}. Upload it in Gradescope under Configure Autograder.", *warnings]
    elif to == "marking":
        from cardclass_grader.manual.export_sheets import export_sheets

        names = [name.strip() for name in (markers or "").split(",") if name.strip()]
        lines = export_sheets(assignment, course_dir, out, names)
    elif to == "feedback":
        lines = export.export_feedback(assignment, course_dir, out, provisional)
    else:
        lines = export.export_marks(
            assignment, course_dir, to, out, sheet, column, out_of, provisional
        )
    echo_lines(lines)
