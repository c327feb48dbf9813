"""`cardclass check`: the checks on a file, with a warning for each accident."""

import sys
from contextlib import chdir
from pathlib import Path

import click

from cardclass import catalog
from cardclass.errors import CardclassError, Unreadable


@click.command()
@click.argument("assignment")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--junit",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the results to this file as JUnit XML too.",
)
@click.option(
    "--course",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="For instructors: run the hidden checks and this course's own as well.",
)
@click.option("--ids", is_flag=True, help="Show the ids by which settings name steps and checks.")
def check(assignment: str, file: Path, junit: Path | None, course: Path | None, ids: bool) -> None:
    """Run the visible checks on a notebook or .py file.

    The exit status is 0 only if all of them pass, but for a step that is only for some cohorts
    and is not started.
    """
    from cardclass.feedback.display.commands import offer_replays
    from cardclass.feedback.display.text import report_text
    from cardclass.marking.files import mark_submission
    from cardclass.runtime.reader import read_submission

    suite = catalog.suite_for(assignment, file, course)
    try:
        submission = read_submission(file)
    except Unreadable as error:
        raise CardclassError(f"{file}: {error}") from None
    click.echo(f"Running {file} unconfined: its code can do whatever you can.\n", err=True)
    # A kernel runs in its notebook's folder. The student's code may change it, too.
    with chdir(submission.home if submission.is_notebook else Path.cwd()):
        report = mark_submission(suite, submission)
    offer_replays(report, file, course)
    if junit:
        from cardclass.pytest_plugin.items import write_junit

        write_junit(report, junit)
    if ids:
        report.steps = {step: f"{heading} [{step}]" for step, heading in report.steps.items()}
        for result in report.results:
            result.claim += f" [{result.id}]"
    # The total stays the last line of the marks, where scripts look for it.
    steps, _, total = report_text(report).rpartition("\n")
    blank = [
        f"The written question in cell {c.number} has no answer.\n" for c in submission.unanswered
    ]
    click.echo("\n".join([steps, *blank, total]))
    if submission.is_notebook and file.name != f"{assignment}.ipynb":
        report.notes.append(f"The file is renamed; nbgrader looks for {assignment}.ipynb.")
    if warnings := [*report.flags, *report.notes]:
        click.echo("\nBefore you hand in:")
        for warning in warnings:
            click.echo(f"  ! {warning}")
    optional = catalog.find_scheme(assignment, file.parent).only_for
    left = [r for r in report.results if r.step not in optional or r.status != "not started"]
    sys.exit(0 if all(result.status == "passed" for result in left) else 1)
