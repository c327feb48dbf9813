"""`cardclass init`."""

from pathlib import Path

import click

from cardclass.feedback.display.commands import command_line
from cardclass_grader.commands.common import way_to_formgrader


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.argument("assignments", metavar="[ASSIGNMENT]...", nargs=-1)
def init(folder: Path, assignments: tuple[str, ...]) -> None:
    """Make an nbgrader course in DIR, or add the lessons to one.

    It gets the four assignments, or only those named. Run it again after changing a lesson, a
    check or a weight: it brings release/ and the gradebook up to date, and keeps your edits.
    It names each check that a source notebook fails.
    """
    from cardclass_grader.course.access import describe_access
    from cardclass_grader.course.context import AssignmentContext
    from cardclass_grader.course.layout import open_course
    from cardclass_grader.grading import prepare

    ready = prepare.init(folder, assignments)
    click.echo(f"The course in {folder} is ready, with {', '.join(ready)}.")
    opened = open_course(folder)
    for name, warnings in ready.items():
        context = AssignmentContext.load(opened, name)
        cohorts = (f"; {cohort}: {each.max_score:g}" for cohort, each in context.cohorts.items())
        click.echo(f"  {name} is worth {context.max_score:g}{''.join(cohorts)}")
        for warning in warnings:
            click.echo(f"  ! {warning}")
    if lines := prepare.missing_config(folder):
        click.echo(
            "Your nbgrader_config.py names another exporter, which was left. For nbgrader's own "
            "commands to repair notebooks and confine students' code, it needs:"
        )
        click.echo("\n".join(f"  {line}" for line in lines))
    for line in describe_access(opened, ready):
        click.echo(line)
    grade = command_line("grade", "ASSIGNMENT", "SUBMISSIONS", "--course", folder)
    click.echo(f"To grade:           {grade}")
    click.echo(f"To open Formgrader: {way_to_formgrader(folder)}")
