"""`cardclass release`: the students' bundle."""

from pathlib import Path

import click


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
def release(folder: Path) -> None:
    """Write the students' bundle, which holds no answer and no hidden check."""
    from cardclass_grader.integrations.bundle import write_bundle

    write_bundle(folder)
    click.echo(f"The students' bundle is in {folder}. Its README.md tells them how to start.")
