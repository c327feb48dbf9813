"""`cardclass compare`."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from cardclass_grader.commands.common import assignment_argument, course_option, echo_lines

if TYPE_CHECKING:
    from cardclass_grader.course.context import AssignmentContext


@click.command()
@assignment_argument
@course_option
@click.option(
    "--with",
    "terms",
    metavar="OLD",
    multiple=True,
    type=click.Path(path_type=Path),
    help="An earlier term's course folder or download. May be repeated.",
)
@click.option(
    "--ask",
    "students",
    metavar="STUDENT",
    multiple=True,
    help="Only print questions about this student's own code. May be repeated.",
)
def compare(
    assignment: str, course_dir: Path, terms: Sequence[Path], students: Sequence[str]
) -> None:
    """Show which work is alike in ways that are rare in the class.

    Each submission for ASSIGNMENT is compared with the others, with the reference and with earlier
    terms. Likeness is a reason to ask, not proof. No mark changes, and no student sees any of it.
    """
    if terms and students:
        raise click.UsageError("--ask compares nothing. Leave out --with.")
    compare_and_tell(assignment, course_dir, terms, students)


def compare_and_tell(
    assignment_id: str, course_dir: Path, terms: Sequence[Path] = (), students: Sequence[str] = ()
) -> None:
    from cardclass_grader.course.context import AssignmentContext
    from cardclass_grader.course.layout import existing_course

    context = AssignmentContext.load(existing_course(course_dir), assignment_id).require_checks()
    echo_lines(_questions(context, students) if students else _summary(context, terms, course_dir))


def _summary(
    context: "AssignmentContext", terms: Sequence[Path], course_dir: Path
) -> Iterator[str]:
    from cardclass_grader.similarity import run

    compared = run.compare(context, terms)
    earlier = f", {compared.earlier} from earlier terms" if terms else ""
    left_out = f", {len(compared.left_out)} blank or unreadable" if compared.left_out else ""
    pairs = {0: "No pair is", 1: "1 pair is"}.get(compared.pairs, f"{compared.pairs} pairs are")
    yield f"{context.id}: {compared.current} compared{earlier}{left_out}. {pairs} worth a look."
    if compared.too_plain:
        yield f"Too plain for a disguised copy to be noticed: {len(compared.too_plain)}."
    if compared.pairs:
        yield "Likeness is a reason to ask, not proof. No mark has changed."
    for label, path in (("Page:", compared.page), ("Sheet:", compared.sheet)):
        yield f"{label:<10}{course_dir / path.relative_to(context.course.root)}"


def _questions(context: "AssignmentContext", students: Sequence[str]) -> Iterator[str]:
    from cardclass_grader.similarity import run
    from cardclass_grader.similarity.questions import NO_QUESTION

    for entry, questions in run.ask(context, students):
        yield f"To ask {entry.label}:"
        if not questions:
            yield f"  {NO_QUESTION}"
        for number, each in enumerate(questions, start=1):
            yield from ("", f"{number}. {each.place}:", f"       {each.line}")
            if each.given:
                yield "   Say that it is called with"
                yield from (f"       {line}" for line in each.given.split("\n"))
            yield from (f"   {each.question}", f"   Answer: {each.answer}")
        yield ""
