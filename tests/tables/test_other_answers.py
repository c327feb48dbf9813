"""The tables with code other than the reference: unlike right answers, and untouched lessons."""

import ast
import random
from pathlib import Path

import pytest

from cardclass import catalog
from cardclass.limits import Limits
from cardclass.runtime.guard import Guard
from cardclass.runtime.source import SkipPlaceholders, register
from tests.samples import answer_code, untouched_notebook
from tests.support import ROOT
from tests.tables.support import GAMES, run_cell, shown, table_of, table_on

ANSWERS = [
    (program, path)
    for program in GAMES
    for path in sorted((ROOT / "tests/answers" / catalog.find_program(program)[0].id).glob("*.py"))
]
TYPED = {
    "add": ["Closer", "Chainsmokers", "240"],
    "answer": ["3"],
    "seat": ["Ann, Bob, Cy, Dee"],
    "bet": ["5"],
}


@pytest.mark.parametrize(("program", "path"), ANSWERS, ids=lambda part: Path(part).stem)
def test_a_right_answer_looks_just_as_the_reference_does(program, path):
    names = {"__name__": "__main__"}
    # Guarded, since some of the answers end by starting their program.
    Guard(names, Limits()).call(lambda: run_cell(path.read_text(encoding="utf-8"), names))
    theirs = table_on(program, names, seed=0)
    # Each BlackJoker answer shuffles in its own way, so the reference is given its cards.
    shuffles = program.startswith("blackjoker")
    reference, chance = table_of(program, deal=shuffles and theirs.deal_text), random.Random(0)
    for _ in range(30):
        if kind := chance.choice(reference.screen.offered or [None]):
            for table in (theirs, reference):
                table.move(kind, *TYPED.get(kind, []))
        else:
            theirs.deal()
            reference.deal(theirs.deal_text if shuffles else "")
        assert theirs.screen.offered == reference.screen.offered, shown(theirs)
        # A refusal is in the student's own words.
        assert bool(theirs.screen.fault) == bool(reference.screen.fault), shown(theirs)
        assert theirs.screen.picture == reference.screen.picture


@pytest.mark.parametrize("program", GAMES)
def test_an_untouched_lesson_is_told_which_step_to_finish(program):
    source = answer_code(untouched_notebook(catalog.find_game(program).assignment.id))
    names = {"__name__": "__main__"}
    tree = SkipPlaceholders().visit(ast.parse(source))
    exec(compile(tree, register(program, source), "exec"), names)
    table = table_on(program, names)
    assert "Finish step 1 first." in shown(table)
    assert not table.screen.offered
