"""`cardclass demo`: an instructor's week on a sample class."""

from pathlib import Path

import click

from cardclass.feedback.display.commands import command_line
from cardclass.hub import on_a_hub


@click.command()
@click.argument(
    "folder", metavar="[DIR]", default="cardclass-demo", type=click.Path(path_type=Path)
)
def demo(folder: Path) -> None:
    """Grade a small sample class, and say where its report is.

    The class becomes a course in DIR ("cardclass-demo" unless given), which must be new, empty,
    or from an earlier demo.
    """
    from cardclass_grader.commands.compare import compare_and_tell
    from cardclass_grader.commands.grade import grade_and_tell
    from cardclass_grader.demo import sample_class as sample
    from cardclass_grader.grading.export import export_marks

    lesson, download = sample.ASSIGNMENT, folder / sample.DOWNLOAD
    sheet, upload = folder / sample.SHEET, folder / sample.UPLOAD
    sample.claim(folder)
    click.echo(
        f"Making up a class of {sample.SIZE} in two cohorts, who hand in {lesson} on Canvas."
    )
    sample.make_class(folder)

    _step("1. Grade the download", "grade", lesson, download, "--course", folder)
    outcome = grade_and_tell(lesson, download, folder)

    click.echo(f"\n{sample.mark_some(folder)} written answers now get sample marks. The rest wait.")

    export: tuple[str | Path, ...] = ("export", lesson, "--course", folder)
    title = "2. Fill in Canvas's sheet with the grades that are final"
    _step(title, *export, "--to", "canvas", "--sheet", sheet, "--out", upload)
    for line in export_marks(lesson, folder, "canvas", upload, sheet):
        click.echo(line)

    _step("3. See which work is alike", "compare", lesson, "--course", folder)
    compare_and_tell(lesson, folder)

    by_hand = f"Mark the other written answers, which are worth {sample.QUESTION_POINTS} here"
    marks = folder / sample.MARKING_SHEET
    _step(f"{by_hand}, in a spreadsheet", *export, "--to", "marking", "--out", marks)
    if not on_a_hub():
        _step("Or mark them in Formgrader; then repeat step 2", "lab", folder)
        _step("Open the lessons, as a student would", "lab")
    click.secho("\nSee the class report in your browser:", bold=True)
    click.echo(f"  {outcome.context.course.class_report(lesson)}")


def _step(title: str, *arguments: str | Path) -> None:
    click.secho(f"\n{title}:", bold=True)
    click.secho(f"  {command_line(*arguments)}", fg="cyan")
