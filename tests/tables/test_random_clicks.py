"""Whatever is clicked and typed, with right code or wrong, a table neither raises nor goes dead."""

import random
import re

import ipywidgets
import pytest

from cardclass.tables.widget import TableWidget
from tests.tables.support import GAMES, press, run_cell, source_of, table_on, usable

TYPED = [
    "1",
    "2",
    "3",
    "10",
    "100",
    "-1",
    "",
    " ",
    "Ann, Bo, Cy, Di",
    "<script>x</script>",
    "Ks",
    "*h 2s",
    "9" * 30,
]
SLIPS = [" None", " []", " 'text'", " self", " -1.5", " 1 / 0", " input()", " exit()"]


def click_about(program, source, chance, clicks):
    """Yields the table after each click."""
    table = table_on(program, run_cell(source), seed=chance.random())
    view = TableWidget(table)
    playing = [control.label for control in table.game.controls]
    for _ in range(clicks):
        controls = usable(view.box)
        for field in controls:
            if isinstance(field, ipywidgets.Text):
                field.value = chance.choice(TYPED)
        controls = [control for control in controls if not isinstance(control, ipywidgets.Text)]
        weights = [12 if control.description in playing else 1 for control in controls]
        [control] = chance.choices(controls, weights)
        press(control)
        assert "<script" not in table.screen.picture + table.screen.aside
        assert "cc-felt" in table.screen.picture
        yield table


@pytest.mark.parametrize("program", GAMES)
def test_random_clicks_find_no_fault_in_right_code(program):
    longest = 0
    for table in click_about(program, source_of(program), random.Random(1), 250):
        assert not (table.screen.fault and table.screen.fault.lines)
        longest = max(longest, len(table.moves))
    assert longest >= 3


@pytest.mark.parametrize("program", GAMES)
def test_random_clicks_on_wrong_code_never_raise(program):
    chance, source, faults = random.Random(2), source_of(program), 0
    values = list(re.finditer(r"(?m)^ +(?:return|self\.\w+ =)( .*[^(\[])$", source))
    for value in chance.sample(values, min(len(values), 15)):
        wrong = source[: value.start(1)] + chance.choice(SLIPS) + source[value.end(1) :]
        faults += sum(bool(table.screen.fault) for table in click_about(program, wrong, chance, 12))
    assert faults
