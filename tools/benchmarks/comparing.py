"""Times `cardclass compare` against `cardclass grade` on the same class.

Run it as `python -m tools.benchmarks.comparing`. docs/performance.md explains the method.
"""

import tempfile
from pathlib import Path

import click

from cardclass import catalog
from tools.benchmarks.measure import run
from tools.benchmarks.sample_class import write_class


@click.command()
@click.option("--assignment", default="blackjoker", type=click.Choice(catalog.ASSIGNMENTS))
@click.option("--students", default=200, type=click.IntRange(min=1), show_default=True)
@click.option(
    "--large",
    metavar="N",
    type=click.IntRange(min=1),
    help="Also compare a class of N, such as 2000.",
)
def main(assignment, students, large):
    """Time `cardclass compare` against `cardclass grade` on the same class."""
    with tempfile.TemporaryDirectory() as name:
        usual = time_class(assignment, students, Path(name, "usual"))
        if large:
            ratio = time_class(assignment, large, Path(name, "large")) / usual
            click.echo(f"{large} take {ratio:.1f} times as long to compare as {students}")


def time_class(assignment, size, folder):
    course, handed_in = folder / "course", write_class(folder / "class", assignment, size)
    run("cardclass", "init", course, assignment)
    grading = run(
        "cardclass", "grade", assignment, handed_in, "--course", course, watch_memory=True
    )
    comparing = run("cardclass", "compare", assignment, "--course", course, watch_memory=True)
    click.echo(
        f"{size} students: grade {grading.seconds:.1f} s, {grading.peak_mb:.0f} MB; "
        f"compare {comparing.seconds:.1f} s "
        f"({comparing.seconds / grading.seconds:.2f} times as long), {comparing.peak_mb:.0f} MB"
    )
    return comparing.seconds


if __name__ == "__main__":
    main()
