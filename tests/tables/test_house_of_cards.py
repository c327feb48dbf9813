import pytest

from tests.tables.support import play, shown, table_of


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


def test_jokers_that_are_ticked_again_come_back_to_their_places():
    table = table_of("house-of-cards", deal="2s *h 3s")
    table.switch(["jokers"])
    assert table.deal_text == "2s 3s"
    table.switch([])
    assert table.deal_text == "2s *h 3s"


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
