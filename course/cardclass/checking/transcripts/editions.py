"""Lets the kit's checks follow a course that has changed a lesson's numbers or its wording.

The checks are written with the kit's own runs and words. While one runs, these give the course's.
"""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cache, partial

from cardclass.assignment import Assignment, Edition, Program
from cardclass.cards import Deal
from cardclass.checking.transcripts.library import phrasebook
from cardclass.checking.transcripts.runs import Run
from cardclass.runtime.console import Line
from cardclass.runtime.stdio import swapped

_FIELD = re.compile(r"\{(\d+)\}")
_current = {"assignment": Assignment("", "", [])}


def following(assignment: Assignment) -> swapped:
    """For a while, the functions below go by this assignment."""
    return swapped([(_current, "assignment", assignment)])


def rule(name: str) -> int:
    """A number of the game, as this course has it: `rule("bust_above")`."""
    return _current["assignment"].numbers[name]


def worded(text: str) -> str:
    """Lines in the kit's words, as this course words them."""
    wording = _current["assignment"].edition.wording
    return "\n".join(reworded(line, wording) for line in text.split("\n")) if wording else text


def in_usual_words(text: str, assignment: Assignment) -> str:
    """A line in the course's words, as the kit words it. Any other is left as it is."""
    return reworded(text, ((own, usual) for usual, own in assignment.edition.wording))


def reworded(text: str, templates: Iterable[Iterable[str]]) -> str:
    """By the first of the pairs, such as "{0} wins" and "{0} gagne", whose first half fits."""
    for before, after in templates:
        if found := _pattern(before).fullmatch(text):
            facts = dict(zip(_FIELD.findall(before), found.groups(), strict=True))
            return _FIELD.sub(lambda field: facts.get(field[1], "0"), after)  # noqa: B023
    return text


@cache
def _pattern(template: str) -> re.Pattern[str]:
    return re.compile("(.+?)".join(map(re.escape, _FIELD.split(template)[::2])))


def key_of(run: Run) -> str:
    return f"{run.program.name}/{run.name}/{run.deal}"


def course_run(run: Run) -> Run:
    """One of the kit's runs, or the start of one, with this course's cards and words."""
    return _course_run(run, edition) if (edition := _current["assignment"].edition).runs else run


@cache
def _course_run(run: Run, edition: Edition) -> Run:
    if run.usual_texts or key_of(run) not in edition.runs:
        return run
    if run is run.uncut:
        return _recorded(run, edition, course_program(run.program, edition))
    whole = _course_run(run.uncut, edition)
    if run.lines[-1].asked and run.lines[-1].answer is None:
        return whole.first(len(run.answers))
    return whole.cut_to(whole.lines[: len(run.lines)])


def _recorded(run: Run, edition: Edition, program: Program) -> Run:
    deal, rows = edition.runs[key_of(run)]
    return replace(
        run,
        program=program,
        setup=replace(run.setup, deal=Deal.parse(deal, seed=0, jokers=run.deal.jokers)),
        lines=tuple(Line(text, asked, answer) for text, asked, answer, _ in rows),
        usual_texts=tuple(usual or text for text, _, _, usual in rows),
    )


@cache
def course_program(program: Program, edition: Edition) -> Program:
    """With other words it is another program, whose phrasebook has none of the kit's."""
    if program.name not in edition.prompts:
        return program
    own = replace(program, prompts=edition.prompts[program.name])
    phrasebook(own).reword = partial(reworded, templates=edition.wording)
    runs = {key_of(run): run for run in phrasebook(program).runs if run is run.uncut}
    phrasebook(own).learn_all(
        _recorded(runs[key], edition, own) for key in edition.runs if key in runs
    )
    return own
