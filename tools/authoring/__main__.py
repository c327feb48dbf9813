"""Writes the lessons' answer cells from the reference, and their check cells from the checks."""

import click
import nbformat

from cardclass import catalog
from cardclass_grader.course.lessons import read_source, source_notebook
from tools.authoring.sync import synced


@click.command(help=__doc__)
@click.argument("lessons", nargs=-1, type=click.Choice(catalog.LESSONS))
def main(lessons: tuple[str, ...]) -> None:
    for lesson in lessons or catalog.LESSONS:
        notebook = synced(lesson)
        if notebook != read_source(lesson):
            nbformat.write(notebook, source_notebook(lesson))
            click.echo(f"Updated {source_notebook(lesson).name}")


if __name__ == "__main__":
    main()
