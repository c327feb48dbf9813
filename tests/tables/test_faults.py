"""Unfinished and wrong code, on every table."""

import random
import re
from functools import reduce

import pytest

from cardclass import catalog
from cardclass.errors import CardclassError
from tests.tables.support import GAMES, play, run_cell, shown, source_of, table_of, table_on

DEAL = "2s 3s 4s 5s 2h 3h"
#: For each table: the moves that reach a line of the reference, and that line.
LINES = {
    "playlist": ([("add", "A", "B", "1")], "self.songs.append(song)"),
    "blackjoker": ([("answer", "Al"), "stand"], "while dealer.hand_value() < 17:"),
    "blackjoker-multi": ([("answer", "1"), ("answer", "Al")], "face_up = dealer.cards[0]"),
    "house-of-cards": (["s"], "house.cards.append(self.card)"),
    "twentyone": ([("seat", "Al"), ("bet", "1")], "hand.bet = amount"),
}


def broken(program, statement):
    """The reference with `statement` before the line that the moves of LINES reach."""
    line = LINES[program][1]
    indent = re.search(rf"( +){re.escape(line)}", source_of(program))[1]
    return source_of(program, (line, f"{statement}\n{line}".replace("\n", f"\n{indent}")))


@pytest.mark.parametrize("program", GAMES)
def test_with_no_code_a_table_names_the_first_step(program):
    table = table_on(program, {"__name__": "__main__"})
    assert "Finish step 1 first." in shown(table)
    assert not table.screen.offered


@pytest.mark.parametrize(
    ("program", "edit", "step"),
    [
        ("playlist", ("def display", "def later"), 5),
        ("blackjoker", ("def has_blackjoker", "def later"), 5),
        (
            "blackjoker",
            (
                "    while dealer.hand_value() < 17:\n        dealer.draw_a_card(deck)",
                "    raise NotImplementedError()",
            ),
            9,
        ),
        ("blackjoker-multi", ("def play_blackjoker_multi", "def later"), 10),
        ("house-of-cards", ("def place", "def later"), 3),
        ("twentyone", ("def bet", "def later"), 4),
        ("twentyone", ("def can_split", "def later"), 7),
    ],
)
def test_what_is_not_written_names_its_step(program, edit, step):
    table = table_of(program, edit, deal=DEAL)
    for move in LINES[program][0]:
        if table.screen.offered:
            play(table, move)
    assert f"Finish step {step} first." in shown(table)


@pytest.mark.parametrize("program", GAMES)
def test_the_steps_that_a_table_names_are_the_lessons(program):
    game, names = catalog.find_game(program), run_cell(source_of(program))
    for name, step in game.steps.items():
        owner, *member = name.split(".")
        assert reduce(getattr, member, names[owner])
        assert game.assignment.step(step)


@pytest.mark.parametrize("program", GAMES)
def test_an_exception_shows_the_students_line_and_a_mend_takes_effect(program):
    names = run_cell(broken(program, "share = 1 / 0"))
    table = table_on(program, names, DEAL)
    text = play(table, *LINES[program][0])
    assert "ZeroDivisionError: division by zero" in text and "share = 1 / 0" in text
    assert "tables" not in text
    run_cell(source_of(program), names)
    table.try_again()
    assert table.screen.fault is None


@pytest.mark.parametrize("program", GAMES)
@pytest.mark.parametrize(
    "loop",
    ["while True: pass", "while True: print('again')", "while True:\n  try: 1 / 0\n  except: pass"],
)
def test_a_loop_without_end_is_stopped_and_said_to_be(program, loop):
    table = table_on(program, run_cell(broken(program, loop)), DEAL)
    text = play(table, *LINES[program][0])
    assert "so it was stopped" in text and "while True" in text


def test_a_program_that_swallows_every_error_still_waits_at_its_prompt():
    asking = 'answer = input("Hit(H or h) or Stand(S or s):").strip().lower()'
    careless = f"try: {asking}\n        except: continue"
    table = table_of("blackjoker", (asking, careless), deal=DEAL)
    assert "Al 11" in play(table, ("answer", "Al"), "hit")


def test_a_program_that_shuffles_keeps_its_cards_between_clicks():
    chance = random.getstate()
    table = table_of(
        "blackjoker",
        ("    deal_cards([dealer, player]", "    deck.shuffle()\n    deal_cards([dealer, player]"),
    )
    opening = play(table, ("answer", "Al"))
    table.replay()
    assert shown(table) == opening
    assert random.getstate() == chance


def test_a_list_that_objects_share_does_not_grow_with_every_replay():
    shared = (
        "    def __init__(self) -> None:\n        self.songs: list[Song] = []",
        "    songs = []",
    )
    assert "Total play time: 3" in play(
        table_of("playlist", shared), ("add", "A", "B", "1"), ("add", "A", "B", "2")
    )


def test_a_wrong_call_names_the_cause():
    with pytest.raises(CardclassError, match="The programs are: playlist, blackjoker"):
        table_on("poker", {})
    with pytest.raises(CardclassError, match="'11s' is not a card"):
        table_on("blackjoker", {}, "11s")
