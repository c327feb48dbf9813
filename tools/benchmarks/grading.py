"""Times `cardclass grade` against nbgrader on the same class, and compares their marks.

Run it as `python -m tools.benchmarks.grading`. docs/performance.md explains the method.
"""

import csv
import platform
import shutil
import statistics
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

import click
import psutil
from jupyter_client.manager import start_new_kernel

from cardclass import catalog
from cardclass_grader.course.lessons import source_notebook
from tests import samples
from tests.support import ROOT
from tools.benchmarks.measure import median_seconds, run
from tools.benchmarks.sample_class import write_class


@click.command()
@click.option("--assignment", default="blackjoker", type=click.Choice(catalog.ASSIGNMENTS))
@click.option("--students", default=200, type=click.IntRange(min=1), show_default=True)
@click.option(
    "--baseline",
    metavar="N",
    type=click.IntRange(min=0),
    help="Give nbgrader only the first N students, and estimate the rest. 0 leaves it out.",
)
@click.option(
    "--large",
    metavar="N",
    type=click.IntRange(min=1),
    help="Also grade a class of N, such as 2000, and watch the memory.",
)
@click.option("--latency/--no-latency", default=True, help="Time start-up and the check cells.")
def main(assignment, students, baseline, large, latency):
    """Time `cardclass grade` against nbgrader on the same class."""
    cores = len(psutil.Process().cpu_affinity()) if psutil.LINUX else psutil.cpu_count()
    show("machine", f"{platform.platform()}, {cores} cores, Python {platform.python_version()}")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if latency:
            time_start_up()
            time_check_cells(assignment, folder)
        handed_in = write_class(folder / "class", assignment, students)
        seconds, marks = time_cardclass(assignment, handed_in, folder)
        if large:
            time_large_class(assignment, large, handed_in, folder)
        if baseline != 0:
            notebooks = sorted(handed_in.iterdir())
            theirs, their_marks = time_nbgrader(assignment, notebooks, baseline, folder)
            # A machine's speed drifts, so nbgrader has a run of ours on each side.
            after = time_in_a_new_course(assignment, handed_in, folder / "after")
            show_time("cardclass grade, afterwards", after, students)
            show("speed-up", f"{theirs / statistics.mean([seconds, after]):.1f} times")
            compare(marks, their_marks)


def show(label, figure):
    click.echo(f"{label:<42}{figure}")


def show_time(label, seconds, students):
    show(label, f"{seconds:.1f} s, {1000 * seconds / students:.0f} ms a student")


def time_start_up():
    show("cardclass --help", f"{median_seconds(lambda: run('cardclass', '--help')):.2f} s")
    sample = min((ROOT / "sample_io" / "blackjoker").iterdir())

    def play():
        with (sample / "stdin.txt").open("rb") as answers:
            run("cardclass", "play", "blackjoker", "--deck", sample / "deck.txt", stdin=answers)

    show("cardclass play, a whole game", f"{median_seconds(play):.2f} s")


def time_check_cells(assignment, folder):
    """Run a worked notebook in a real kernel, and time each check cell's first run."""
    manager, kernel = start_new_kernel(cwd=str(folder))
    times = {}

    def execute(cell):
        reply = kernel.execute_interactive(cell["source"], output_hook=lambda message: None)
        if reply["content"]["status"] != "ok":
            sys.exit(f"The cell {cell['id']} failed: {reply['content'].get('evalue')}")

    try:
        for cell in samples.worked_notebook(assignment)["cells"]:
            if cell["cell_type"] == "code":
                times[cell["id"]] = median_seconds(lambda cell=cell: execute(cell), repeats=1)
    finally:
        kernel.stop_channels()
        manager.shutdown_kernel(now=True)
    slowest = max((cell for cell in times if cell.startswith("check-")), key=times.get)
    show("slowest check cell", f"{times[slowest]:.2f} s ({slowest})")


def grade(assignment, handed_in, course, watch_memory=False):
    command = ("cardclass", "grade", assignment, handed_in, "--course", course)
    return run(*command, watch_memory=watch_memory)


def time_in_a_new_course(assignment, handed_in, course):
    run("cardclass", "init", course)
    return grade(assignment, handed_in, course).seconds


def time_cardclass(assignment, handed_in, folder):
    """The time in a course that is set up already, as nbgrader's is, and the marks."""
    students = len(list(handed_in.iterdir()))
    course = folder / "course"
    seconds = time_in_a_new_course(assignment, handed_in, course)
    require_feedback(course, assignment, students)
    show_time(f"cardclass grade, {students} students", seconds, students)
    show("  again, with nothing changed", f"{grade(assignment, handed_in, course).seconds:.1f} s")
    new = grade(assignment, handed_in, folder / "new", watch_memory=True)
    show("  making the course too", f"{new.seconds:.1f} s")
    show("  peak memory of all processes", f"{new.peak_mb:.0f} MB")
    return seconds, read_marks(course / "grades" / f"{assignment}.csv", "student")


def time_large_class(assignment, students, usual_class, folder):
    """A machine's speed drifts, so the usual class is timed twice before and twice after."""

    def time_usual(number):
        seconds = time_in_a_new_course(assignment, usual_class, folder / f"usual-{number}")
        return seconds / len(list(usual_class.iterdir()))

    handed_in = write_class(folder / "large-class", assignment, students)
    course = folder / "large-course"
    run("cardclass", "init", course)
    usual = [time_usual(1), time_usual(2)]
    cost = grade(assignment, handed_in, course, watch_memory=True)
    usual += [time_usual(3), time_usual(4)]
    usual_seconds = statistics.mean(usual)
    require_feedback(course, assignment, students)
    show_time(f"cardclass grade, {students} students", cost.seconds, students)
    show("  the usual class around it", ", ".join(f"{1000 * each:.0f} ms" for each in usual))
    show("  change in the time a student", f"{cost.seconds / students / usual_seconds - 1:+.0%}")
    show("  peak memory of all processes", f"{cost.peak_mb:.0f} MB")


def time_nbgrader(assignment, notebooks, baseline, folder):
    """nbgrader's time for all of `notebooks`, and the marks of those that it was given."""
    course = folder / "nbgrader"
    shutil.copytree(source_notebook(assignment).parent, course / "source" / assignment)
    shutil.copy(folder / "course" / "cardclass.db", course)  # For the seed of the whole games.
    run("nbgrader", "generate_assignment", assignment, cwd=course)
    given = notebooks[:baseline]
    for notebook in given:
        place = course / "submitted" / notebook.stem / assignment
        place.mkdir(parents=True)
        shutil.copy(notebook, place / f"{assignment}.ipynb")
    seconds = 0
    for command in ("autograde", "generate_feedback"):
        taken = run("nbgrader", command, assignment, cwd=course).seconds
        show_time(f"nbgrader {version('nbgrader')} {command}, {len(given)}", taken, len(given))
        seconds += taken
    require_feedback(course, assignment, len(given))
    if len(given) < len(notebooks):
        start_up = 2 * median_seconds(lambda: run("nbgrader", "--version"), repeats=3)
        seconds = start_up + (seconds - start_up) * len(notebooks) / len(given)
        show(f"  both, estimated for {len(notebooks)}", f"{seconds:.0f} s")
    run("nbgrader", "export", cwd=course)
    return seconds, read_marks(course / "grades.csv", "student_id")


def require_feedback(course, assignment, students):
    pages = len(list(course.glob(f"feedback/*/{assignment}/{assignment}.html")))
    if pages != students:
        sys.exit(f"{course} has {pages} feedback pages for {students} students.")


def read_marks(sheet, student_column):
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        return {row[student_column]: round(float(row["score"]), 6) for row in csv.DictReader(file)}


def compare(ours, theirs):
    differing = {name: (ours[name], mark) for name, mark in theirs.items() if ours[name] != mark}
    if differing:
        sys.exit(f"The marks differ, as (cardclass, nbgrader): {differing}")
    show("marks", f"the same for all {len(theirs)} ({len(set(theirs.values()))} different scores)")


if __name__ == "__main__":
    main()
