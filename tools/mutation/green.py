"""List the wrong programs that pass every visible check: `python -m tools.mutation.green`.

They are of two kinds that a changed operator does not make. In one, an expression of the reference
always gives what it gave first, as if the lesson's example were typed in. In the other, one of the
reference's lines is also printed somewhere else. Those that no sample run and no hidden check can
tell from the reference are left out.
"""

import ast
import copy

import click

from cardclass import catalog
from cardclass.checking import expect_run, sample_runs
from cardclass.checking.checker import try_check
from cardclass.checking.student import load_student
from cardclass.runtime.reader import parse_submission
from tests import samples
from tests.support import suite_of

#: Not a plain dict, which would be put back after each check. A typed-in value is the same in all.
MEMORY = "FIRST = {}.setdefault"


def typed_in(function):
    for number, node in enumerate(ast.walk(function)):
        is_stored = isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Attribute)
        is_wanted = is_stored or isinstance(node, ast.Return | ast.FormattedValue)
        if is_wanted and node.value and not isinstance(node.value, ast.Constant):
            twin = copy.deepcopy(function)
            text = ast.unparse(node.value)
            first = ast.parse(f"FIRST(0, {text})", mode="eval").body
            list(ast.walk(twin))[number].value = first
            yield f"typed in: {text}", twin


def stray_lines(function):
    prints = {
        ast.unparse(node): node
        for node in ast.walk(function)
        if isinstance(node, ast.Expr) and ast.unparse(node).startswith("print(")
    }
    for number, node in enumerate(ast.walk(function)):
        for part in ("body", "orelse"):
            if isinstance(node, ast.stmt) and getattr(node, part, None):
                for text, line in prints.items():
                    twin = copy.deepcopy(function)
                    getattr(list(ast.walk(twin))[number], part).insert(0, line)
                    yield f"{text} in the {part} of {ast.unparse(node).splitlines()[0]}", twin


def mutants_of(assignment):
    tree = ast.parse(samples.answer_code(samples.worked_notebook(assignment)))
    for owner in [tree, *(node for node in tree.body if isinstance(node, ast.ClassDef))]:
        for at, function in enumerate(owner.body):
            if isinstance(function, ast.FunctionDef):
                for name, twin in [*typed_in(function), *stray_lines(function)]:
                    owner.body[at] = twin
                    yield f"{function.name}: {name}", f"{MEMORY}\n{ast.unparse(tree)}"
                owner.body[at] = function


def verdict(assignment, code):
    suite = suite_of(assignment)
    student, _ = load_student(parse_submission(code.encode(), "mutant.py"), suite.assignment)
    if any(try_check(check, student) for check in suite.checks if not check.hidden):
        return "caught"
    if any(try_check(check, student) for check in suite.checks if check.hidden):
        return "green"
    runs = [run for each in suite.assignment.programs for run in sample_runs(each).values()]
    with student.isolated(seed=0):
        return "green" if student.call(lambda: expect_run(student, runs)).error else "alike"


@click.command(help=__doc__)
@click.argument("assignments", nargs=-1, type=click.Choice(catalog.ASSIGNMENTS))
def main(assignments):
    for assignment in assignments or catalog.ASSIGNMENTS:
        verdicts = [(name, verdict(assignment, code)) for name, code in mutants_of(assignment)]
        green = [name for name, found in verdicts if found == "green"]
        wrong = sum(found != "alike" for _, found in verdicts)
        for name in green:
            click.echo(f"  {name}")
        click.echo(f"{assignment}: {len(green)} of {wrong} wrong programs pass every visible check")


if __name__ == "__main__":
    main()
