"""However clicks and changes of code are mixed, a table shows what a fresh one would."""

import random
from collections import Counter
from dataclasses import replace

import ipywidgets
import pytest

from cardclass.tables.widget import TableWidget
from tests.tables.support import GAMES, press, run_cell, source_of, table_on, usable
from tests.tables.wrong_rules import WRONG_RULES

pytestmark = pytest.mark.slow

#: What is typed into a field, by a word of its label.
TYPED = {
    "Seconds": ["0", "3", "240", "240"],
    "Players": ["Ann", "Ann, Bo", "Ann, Bo, Ann, Di"],
    "bets": ["1", "5", "40", "0", "150"],
    "How many": ["2", "3", "0"],
    "Deposit": ["d", "d", "t", "l", "x"],
    "Amount": ["5", "20"],
    "Cards": ["2s 3s 4s 5s 2h 3h 4h 5h", "Ks Kh Kd Kc Qs Qh Qd", "10h 10c 8d 8c"],
    "": ["Ann", "Bo", "1", "Con Artist"],
}


def click(view, chance):
    """Fill in every field, and press a control: mostly a move, and sometimes a tool."""
    controls = usable(view.box)
    for field in [control for control in controls if isinstance(control, ipywidgets.Text)]:
        field.value = chance.choice(next(TYPED[w] for w in TYPED if w in field.description))
        controls.remove(field)
    playing = {"Try again", *(control.label for control in view.table.game.controls)}
    controls = [control for control in controls if control.description[0] not in "▸▾"]
    [control] = chance.choices(controls, [25 if c.description in playing else 1 for c in controls])
    press(control)
    return control.description


def fresh_table(program, source, table):
    """The table's moves, clicked on a new table, in a kernel that has run only `source`."""
    fresh = table_on(program, run_cell(source))
    fresh.setup = table.setup
    fresh.clear_seats()
    for move in table.moves:
        assert fresh.move(move.kind, *move.typed), move
    return fresh


def fits(fresh, move):
    same_place = (move.question, move.turn) == (fresh.screen.question, fresh.screen.turn)
    return same_place and fresh.move(move.kind, *move.typed)


def clicked(moves):
    return [(move.kind, move.turn, *move.typed) for move in moves]


@pytest.mark.parametrize("program", [*GAMES, "bank"])
def test_a_table_shows_what_a_fresh_one_shows_for_the_moves_that_it_kept(program):
    chance, seen = random.Random(18), Counter()
    right = source = source_of(program)
    wrong = [source_of(program, edit) for edit in WRONG_RULES[program]]
    names = run_cell(source)
    table = table_on(program, names, seed=0)
    view = TableWidget(table)
    # Some games are short, so it takes longer to meet a change that matters.
    while seen["clicks"] < 100 or min(seen["dropped"], seen["kept"]) < 3:
        seen["clicks"] += 1
        assert seen["clicks"] < 1500, seen
        if is_swapped := chance.random() < 0.3:
            source = chance.choice([right, chance.choice(wrong)])
            run_cell(source, names)
        before = list(table.moves)
        label = click(view, chance)
        fresh = fresh_table(program, source, table)

        expected, screen = fresh.screen, replace(table.screen, notice="")
        if screen.fault and not screen.is_stuck:
            # The click was turned down, which the table says, with that run in the drawer.
            expected = replace(expected, fault=screen.fault, conversation=screen.conversation)
        assert screen == expected

        is_move = label in [control.label for control in table.game.controls]
        lost = clicked(table.moves[: len(before)]) != clicked(before)
        if is_move and lost:
            assert is_swapped and table.screen.notice
            seen["dropped"] += 1
            if program != "playlist":  # Its songs stand alone.
                assert clicked(table.moves) == clicked(before[: len(table.moves)])
                assert not fits(fresh, before[len(table.moves)])
        seen["kept"] += is_move and is_swapped and len(before) > 1 and not lost
        if len(table.moves) > 16:
            table.replay()
