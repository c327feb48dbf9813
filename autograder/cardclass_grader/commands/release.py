"""`cardclass release`: the lessons for students, as a bundle or as a site."""

import sys
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import click

from cardclass.errors import CardclassError


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--course",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Publish this course's lessons, own assignments and weights, in place of the kit's.",
)
@click.option("--site", is_flag=True, help="Write a static site, which needs only a browser.")
@click.option(
    "--pyodide",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Take the site's Pyodide from this archive, and not from the network.",
)
def release(folder: Path, course: Path | None, site: bool, pyodide: Path | None) -> None:
    """Publish the lessons, as a bundle or a site, with no answer and no hidden check.

    DIR is new, empty, or holds an earlier release.
    """
    from cardclass_grader.integrations.bundle import bundle_files
    from cardclass_grader.integrations.bundle.folder import require_replaceable, write_release
    from cardclass_grader.integrations.bundle.lessons import course_lessons, kit_lessons

    if pyodide and not site:
        raise click.UsageError("--pyodide is for a site. Add --site.")
    if site:
        if find_spec("jupyterlite_pyodide_kernel") is None:
            raise CardclassError(
                "A site needs JupyterLite. In cardclass's checkout, run:\n"
                f'{sys.executable} -m pip install ".[site]"'
            )
        require_replaceable(folder)  # before the long build
    lessons = course_lessons(course) if course else kit_lessons()
    if site:
        from cardclass_grader.integrations.site import site_files

        files = site_files(lessons, pyodide, partial(click.echo, err=True))
        said = (
            f"The site is in {folder} ({sum(map(len, files.values())) / 1e6:.0f} MB). Put that "
            "folder on a web host with https, and give your class its address."
        )
    else:
        files = bundle_files(lessons)
        said = f"The students' bundle is in {folder}. Its README.md tells them how to start."
    write_release(folder, files)
    click.echo(f"{said}\nIt hands out: {', '.join(lessons.listed())}.")
    if not course:
        click.echo("These are the kit's lessons and weights. For your own, add --course.")
    for warning in lessons.warnings:
        click.echo(f"  ! {warning}")
