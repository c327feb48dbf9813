import json
from pathlib import Path

import pytest

from cardclass.assignments.house_of_cards import HOUSE_OF_CARDS
from cardclass.transcripts.library import sample_runs
from tests.tables.support import play, shown, table_of

HALL = Path("hall_of_fame.json")
WIN = sample_runs(HOUSE_OF_CARDS)["first-win"]


def won_table(*edits):
    table = table_of("house-of-cards", *edits, deal=str(WIN.deal), jokers=WIN.deal.jokers)
    assert "You win!" in play(table, *WIN.answers[:-1])
    return table


def names_in_the_hall():
    return [entry["name"] for entry in json.loads(HALL.read_text(encoding="utf-8"))["entries"]]


def test_a_bonus_empties_the_house_and_scores():
    table = table_of("house-of-cards", deal="Ks Qs Ah 2c")
    assert "Hearts 20 [King of Spades] [Queen of Spades]" in play(table, "h", "h")
    assert "52 left [2 of Clubs] In hand 31 in Hearts! +40 Score 40" in play(table, "h")


def test_it_is_the_students_code_that_refuses_a_closed_house():
    moves, deal = ["s"] * 5, "Ks Qs Js 10s 2c"
    table = table_of("house-of-cards", deal=deal)
    text = play(table, *moves)
    assert "Spades 40 ✕ Closed" in text and "That house is closed." in text
    assert len(table.moves) == 4
    careless = table_of("house-of-cards", ("        self._check_move(suit)\n", ""), deal=deal)
    assert "Spades 42 ✕ Closed" in play(careless, *moves)


def test_a_value_error_that_was_not_meant_is_shown_with_its_line():
    table = table_of("house-of-cards", ('("J", "Q", "K")', '("J", "Q")'), deal="Ks")
    text = play(table, "s")
    assert "ValueError" in text and "total += int(card.rank)" in text


def test_the_switches_reach_the_students_code():
    table = table_of("house-of-cards", deal="*h 2s 2h 2d 2c 3s 3h")
    assert "Wrong house for the Joker. You lose." in play(table, "s")
    table.switch(["jokers"])
    assert "51 left" in shown(table)
    assert "Six cards in Clubs! +50" in play(table, *"cccccc")
    table.switch(["jokers", "six_cards"])
    assert "Score 0" in play(table, *"cccccc")


def test_a_win_is_written_once_whatever_undo_and_replay_do():
    table = won_table()
    assert "Type a name first." in play(table, ("sign", " "))
    assert "1. <b>Al</b>" in play(table, ("sign", "<b>Al</b>"))
    assert not table.move("sign", "Twice")
    table.undo()
    assert "This deal has been entered." in play(table, WIN.answers[-2])
    table.replay()
    play(table, *WIN.answers[:-1])
    table.try_again()
    assert not table.move("sign", "Again")
    assert names_in_the_hall() == ["<b>Al</b>"]


def test_an_add_that_fails_after_saving_is_not_repeated():
    table = won_table(("        self._save()\n", "        self._save()\n        1 / 0\n"))
    assert "ZeroDivisionError" in play(table, ("sign", "Al"))
    table.move("sign", "Al")
    assert names_in_the_hall() == ["Al"]


def test_a_damaged_hall_is_reported_and_left_alone():
    HALL.write_text("{", encoding="utf-8")
    table = won_table()
    assert "hall_of_fame.json is damaged" in shown(table)
    assert not table.screen.offered
    assert HALL.read_text(encoding="utf-8") == "{"


def test_the_game_can_be_won_before_the_hall_is_written():
    table = won_table(
        ("class HallOfFame:", "class Later:"),
        ("hall: HallOfFame)", "hall)"),
        ("hall: HallOfFame,", "hall,"),
    )
    assert "Hall of fame Finish step 8 first." in shown(table)


@pytest.mark.parametrize(
    ("edit", "says"),
    [
        (("    @property\n    def cards_left", "    def cards_left"), "is a method"),
        (
            ("            self.houses[suit] = House(suit)", "            self.houses = []"),
            "diagram",
        ),
    ],
)
def test_objects_of_the_wrong_shape_are_explained(edit, says):
    assert says in shown(table_of("house-of-cards", edit))
