"""Mark every mutant of the reference, and list those that keep full marks.

A survivor must be explained in equivalent/<assignment>.toml, or the exit status is 1.
"""

import sys
import tomllib
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import click

from cardclass.catalog import ASSIGNMENTS
from cardclass.checking.checker import Checker
from cardclass.checking.student import load_student
from cardclass.runtime.reader import parse_submission
from tests import samples
from tests.support import suite_of
from tools.mutation.mutants import mutants_of


def survives(assignment, code):
    suite = suite_of(assignment)
    student, _ = load_student(parse_submission(code.encode(), "mutant.py"), suite.assignment)
    checker = Checker(suite, student)
    return all(checker.report([check]).all_passed for check in suite.checks)


def explanations(assignment):
    path = Path(__file__).with_name("equivalent") / f"{assignment}.toml"
    groups = tomllib.loads(path.read_text(encoding="utf-8"))["equivalent"] if path.exists() else []
    return {name: group["why"] for group in groups for name in group["mutants"]}


@click.command(help=__doc__)
@click.argument("assignments", nargs=-1, type=click.Choice(ASSIGNMENTS))
@click.option("--only", default="", help="Try only the mutants whose name holds this text.")
@click.option("--jobs", default=1, show_default=True)
def main(assignments, only, jobs):
    faults = 0
    for assignment in assignments or ASSIGNMENTS:
        if not survives(assignment, samples.answer_code(samples.worked_notebook(assignment))):
            raise click.ClickException(f"The reference of {assignment} does not pass its checks.")
        mutants = [mutant for mutant in mutants_of(assignment) if only in mutant.name]
        with ProcessPoolExecutor(jobs) as pool:
            alive = pool.map(partial(survives, assignment), [m.code for m in mutants], chunksize=8)
            survivors = [m.name for m, lives in zip(mutants, alive, strict=True) if lives]
        why = {name: text for name, text in explanations(assignment).items() if only in name}
        for name in survivors:
            click.echo(f"  {name}\n      {why.get(name, 'NOT EXPLAINED')}")
        for name in sorted(set(why) - set(survivors)):
            click.echo(f"  {name}\n      EXPLAINED, BUT NOT A SURVIVOR")
        faults += len(set(why) ^ set(survivors))
        click.echo(
            f"{assignment}: {len(mutants)} mutants, {len(mutants) - len(survivors)} lose marks, "
            f"{len(survivors)} survive ({len(set(survivors) - set(why))} not explained)"
        )
    sys.exit(faults > 0)


if __name__ == "__main__":
    main()
