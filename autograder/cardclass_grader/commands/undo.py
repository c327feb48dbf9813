"""`cardclass undo`."""

from pathlib import Path

import click

from cardclass_grader.commands.common import assignment_argument, course_option, echo_lines


@click.command()
@assignment_argument
@course_option
def undo(assignment: str, course_dir: Path) -> None:
    """Take back the last download that `grade` was given, with the grades as they were.

    Run it again for the one before. To have a download after all, give it to `grade` again.
    """
    from cardclass_grader.course.layout import existing_course
    from cardclass_grader.grading.pipeline import open_pipeline

    with open_pipeline(existing_course(course_dir), assignment) as pipeline:
        name = pipeline.submissions.undo()
        pipeline.update()
        published = pipeline.publish(cause=f"{name} was taken back")
    echo_lines([f"Took {name} back. Grades changed: {len(published.changes)}."])
    echo_lines(f"  {line}" for line in (*published.changes, *published.warnings))
    echo_lines(published.not_final(course_dir, ["ungraded"]))
