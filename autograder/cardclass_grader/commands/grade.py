"""`cardclass grade`."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from cardclass.catalog import LESSONS
from cardclass.feedback.display.commands import command_line
from cardclass_grader.commands.common import (
    assignment_argument,
    echo_lines,
    new_course_option,
    way_to_formgrader,
)

if TYPE_CHECKING:
    from cardclass_grader.grading.pipeline import Progress
    from cardclass_grader.grading.publish import Published
    from cardclass_grader.similarity.quick_scan import QuickScan

_MOST_LINES = 10
_STATUSES = {
    "graded": "graded",
    "review": "to review",
    "unreadable": "unreadable",
    "ungraded": "not graded yet",
    "missing": "missing",
    "excused": "excused",
}


@click.command()
@assignment_argument
@click.argument("submissions", required=False, type=click.Path(path_type=Path))
@new_course_option
@click.option(
    "--jobs",
    metavar="N",
    type=click.IntRange(min=1),
    help="How many submissions to mark at once. Default: one for each core.",
)
@click.option("--force", is_flag=True, help="Also mark again what has not changed.")
def grade(
    assignment: str, submissions: Path | None, course_dir: Path, jobs: int | None, force: bool
) -> None:
    """Grade a class's work on ASSIGNMENT.

    SUBMISSIONS is a Canvas, Moodle, Blackboard or Brightspace download, GitHub Classroom's clones,
    a folder or zip of <student>.ipynb, <student>.py or <student>/ folders, or one such file.
    Without it, what is in DIR/submitted is graded. A rerun marks only what has changed, keeps what
    was entered by hand, and says whose mark rose or fell.
    """
    if submissions and str(submissions) in LESSONS and assignment not in LESSONS:
        raise click.UsageError(f"The assignment comes first: grade {submissions} {assignment}")
    grade_and_tell(assignment, submissions, course_dir, jobs, force)


def grade_and_tell(
    assignment_id: str,
    submissions: Path | None,
    course_dir: Path,
    jobs: int | None = None,
    force: bool = False,
) -> "Published":
    from cardclass_grader.course.settings import SETTINGS_FILE
    from cardclass_grader.grading import pipeline
    from cardclass_grader.sandbox.system import confinement
    from cardclass_grader.similarity.quick_scan import QuickScan

    is_new = not any((course_dir / name).exists() for name in (SETTINGS_FILE, "gradebook.db"))
    scan = QuickScan()
    with _progress_bar(assignment_id) as progress:
        outcome = pipeline.grade(
            course_dir,
            assignment_id,
            submissions,
            jobs=jobs,
            force=force,
            progress=progress,
            reader=scan.see,
        )
    if is_new:
        click.echo(f"Made a new course in {course_dir}, with the default settings.")
    if outcome.marked and not confinement().complete:
        click.echo(confinement().description, err=True)
    echo_lines(_summary(outcome, course_dir, scan))
    return outcome


@contextmanager
def _progress_bar(assignment_id: str) -> Iterator["Progress"]:
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich import progress
    from rich.console import Console

    bar = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        refresh_per_second=4,
    )
    with bar:
        task = bar.add_task(f"Grading {assignment_id}", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def _summary(outcome: "Published", course_dir: Path, scan: "QuickScan") -> Iterator[str]:
    from cardclass_grader.course.student_grade import listed
    from cardclass_grader.grading.policies import NOT_ON_ROSTER

    grades, context = outcome.grades, outcome.context
    course, assignment_id = context.course, context.id
    counts: Counter[str] = Counter(grade.status for grade in grades)
    tally = ", ".join(f"{counts[key]} {word}" for key, word in _STATUSES.items() if counts[key])
    unchanged = sum(bool(grade.file) for grade in grades) - outcome.marked
    if unchanged and not context.is_plain:
        tally += f". {outcome.marked} marked now, {unchanged} unchanged"
    yield f"{assignment_id}: {tally}."
    yield from _some(
        f"{listed([grade])}, {grade.status}: {' '.join(grade.reasons) or grade.notes[0]}"
        for grade in grades
        if grade.status in ("review", "unreadable")
    )
    unlisted = (g for g in grades if NOT_ON_ROSTER in g.notes and NOT_ON_ROSTER not in g.reasons)
    yield from _some(f"Not on the roster: {listed([grade])}" for grade in unlisted)
    yield from _some(f"Belongs to nobody: {stray}" for stray in outcome.strays)
    yield from _some(outcome.warnings)
    if outcome.changes:
        yield f"Marks changed since the last run: {len(outcome.changes)}."
        # Those that fell come first, since they are the ones that students ask about.
        by_change = sorted(outcome.changes, key=lambda c: (c.after or 0) - (c.before or 0))
        yield from _some(by_change)
    yield from outcome.lateness()
    if counts["ungraded"] and context.is_plain:
        yield f"nbgrader marks this one. In {course_dir}, run: nbgrader autograde {assignment_id}"
    if not context.is_plain and (seen := scan.sentence(context)):
        yield f"{seen} To look: {command_line('compare', assignment_id, '--course', course_dir)}"
    if waiting := sum(grade.needs_hand_marking for grade in grades):
        yield f"{waiting} still to be marked by hand. Formgrader: {way_to_formgrader(course_dir)}"
    if zeros := sum(grade.hold == "zero" for grade in grades):
        yield f"{zeros} with 0, which nobody has seen. `export` leaves them out until you confirm."
    for label, path in (
        ("Report:", course.class_report(assignment_id)),
        ("Sheet:", course.grade_sheet(assignment_id)),
        ("History:", course.history_sheet(assignment_id)),
        ("Feedback:", course.feedback_page(assignment_id, "<student>")),
    ):
        shown = course_dir / path.relative_to(course.root) if course.root in path.parents else path
        yield f"{label:<10}{shown}"


def _some(things: Iterable[object]) -> list[str]:
    lines = [f"  {each}" for each in things]
    if len(lines) <= _MOST_LINES:
        return lines
    return [*lines[:_MOST_LINES], f"  and {len(lines) - _MOST_LINES} more, in the report"]
