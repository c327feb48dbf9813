"""`cardclass report`."""

from pathlib import Path

import click

from cardclass_grader.commands.common import course_option, echo_lines


@click.command()
@course_option
def report(course_dir: Path) -> None:
    """Write one page and one sheet for the whole term, with a row for each student.

    They have every assignment that has been graded, in the order of the due dates.
    """
    from cardclass_grader.grading.term import write_term_report

    echo_lines(write_term_report(course_dir))
