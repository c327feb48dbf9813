"""`cardclass release`: the students' bundle."""

from pathlib import Path

import click


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--course",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Publish this course's lessons, own assignments and weights, in place of the kit's.",
)
def release(folder: Path, course: Path | None) -> None:
    """Write the students' bundle, which holds no answer and no hidden check.

    DIR is new, empty, or holds an earlier release.
    """
    from cardclass_grader.integrations.bundle import bundle_files
    from cardclass_grader.integrations.bundle.folder import write_release
    from cardclass_grader.integrations.bundle.lessons import course_lessons, kit_lessons

    lessons = course_lessons(course) if course else kit_lessons()
    write_release(folder, bundle_files(lessons))
    click.echo(f"The students' bundle is in {folder}. Its README.md tells them how to start.")
    click.echo(f"It hands out: {', '.join(lessons.listed())}.")
    for warning in lessons.warnings:
        click.echo(f"  ! {warning}")
