"""`cardclass confirm`."""

from collections.abc import Sequence
from pathlib import Path

import click

from cardclass.errors import CardclassError
from cardclass_grader.commands.common import assignment_argument, course_option, echo_lines


@click.command()
@assignment_argument
@click.argument("students", metavar="[STUDENT]...", nargs=-1)
@course_option
@click.option("--zeros", is_flag=True, help="Every 0 that has no other reason for a look.")
@click.option("--all", "everyone", is_flag=True, help="Every review and every 0.")
def confirm(
    assignment: str, students: Sequence[str], course_dir: Path, zeros: bool, everyone: bool
) -> None:
    """Let grades stand that are in review or are 0, so that `export` uploads them.

    A STUDENT is any id of theirs. It does what "Mark as seen" does in Formgrader.
    """
    from cardclass_grader.course.student_grade import listed
    from cardclass_grader.grading.pipeline import open_graded

    if not (students or zeros or everyone):
        raise click.UsageError("Name the students, or add --zeros or --all.")
    with open_graded(course_dir, assignment) as pipeline:
        if pipeline.update():
            echo_lines(f"Changed: {change}" for change in pipeline.publish().changes)
            raise CardclassError("Some work was marked anew, so nothing was confirmed. Look first.")
        with pipeline.grades() as grades:
            named = {grades.find(student) for student in students}
            confirmed = [
                grade
                for grade in grades.everyone()
                if grade.file
                and grade.needs_attention
                and (everyone or grade.student in named or (zeros and grade.hold == "zero"))
            ]
            for grade in confirmed:
                grades.confirm(grade.student)
        after = pipeline.publish()
    click.echo(f"Confirmed: {len(confirmed)}.")
    for grade in confirmed:
        score = "no score" if grade.score is None else f"{grade.score:g} of {grade.max_score:g}"
        echo_lines([f"  {listed([grade])}, {score}. {' '.join(grade.reasons)}".rstrip()])
    if held := after.not_final(course_dir):
        echo_lines(["Not final yet:", *held])
