"""The hall of fame beside the House of Cards table."""

import json
from pathlib import Path

import pytest

from cardclass.assignments.house_of_cards import HOUSE_OF_CARDS
from cardclass.checking.transcripts.library import sample_runs
from tests.tables.support import mendable, play, shown
from tests.tables.wrong_rules import NO_SAVING, WRONG_SCORE

HALL, DEALS = Path("hall_of_fame.json"), Path("hall_of_fame.deals.json")
WIN = sample_runs(HOUSE_OF_CARDS)["first-win"]


def won_and_mendable(*edits):
    table, mend = mendable("house-of-cards", *edits, deal=str(WIN.deal), jokers=WIN.deal.jokers)
    assert "You win!" in play(table, *WIN.answers[:-1])
    return table, mend


def won_table(*edits):
    return won_and_mendable(*edits)[0]


def names_in_the_hall():
    return [entry["name"] for entry in json.loads(HALL.read_text(encoding="utf-8"))["entries"]]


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
        (NO_SAVING, "Your win is not saved"),
        (("entries = self._load()\n        entries.append", "entries.append"), "entries"),
        (
            ("        self._save()\n", "        raise NotImplementedError()\n"),
            "raise NotImplementedError()",
        ),
        (("self.entries = entries[:10]", "self.entries = []"), "Your win is not saved"),
        (('return data["entries"]', "return []"), "Your win is not saved"),
    ],
    ids=["does not save", "raises", "unwritten", "saves nobody", "does not load"],
)
def test_a_win_that_was_not_saved_is_said_to_be_and_waits_for_a_mend(edit, says):
    table, mend = won_and_mendable(edit)
    text = play(table, ("sign", "Al"))
    assert says in text and "has been entered" not in text and table.screen.is_stuck
    mend()
    table.try_again()
    assert "1. Al" in shown(table) and not table.screen.fault
    assert names_in_the_hall() == ["Al"]


def test_a_hall_that_cannot_be_opened_waits_for_a_mend():
    table, mend = won_and_mendable(("self.path = Path(path)", "self.path = Pth(path)"))
    assert table.screen.is_stuck
    mend()
    table.try_again()
    assert "1. Al" in play(table, ("sign", "Al"))


def test_another_kernel_knows_that_the_deal_is_entered_until_the_hall_is_gone():
    play(won_table(), ("sign", "Al"))
    again = won_table()
    assert "This deal has been entered." in shown(again) and not again.screen.offered
    HALL.unlink()
    play(won_table(), ("sign", "Bo"))
    assert names_in_the_hall() == ["Bo"]


def test_two_tables_on_one_deal_enter_it_once():
    first, second = won_table(), won_table()
    play(first, ("sign", "Al"))
    assert "This deal has been entered." in play(second, ("sign", "Bo"))
    assert names_in_the_hall() == ["Al"]


def write_hall(*scores):
    entries = [{"name": "Cy", "score": score} for score in scores]
    HALL.write_text(json.dumps({"format": 1, "entries": entries}), encoding="utf-8")


def test_an_equal_score_of_another_game_is_not_taken_for_this_one():
    play(won_table(), ("sign", "Al"))
    write_hall(json.loads(HALL.read_bytes())["entries"][0]["score"])
    DEALS.unlink()
    assert "Your win is not saved" in play(won_table(NO_SAVING), ("sign", "Al"))


def test_a_score_below_the_ten_best_is_no_fault():
    write_hall(*[9999] * 10)
    table = won_table()
    assert "not among the ten best" in play(table, ("sign", "Al")) and not table.screen.fault


@pytest.mark.parametrize("content", ["", "[]", '{"format": 2, "deals": {}}', '{"format": 1}'])
def test_a_list_of_deals_that_cannot_be_read_is_named_and_left_alone(content):
    DEALS.write_text(content, encoding="utf-8")
    table = won_table()
    assert f"{DEALS} is damaged" in shown(table) and DEALS.read_text(encoding="utf-8") == content
    DEALS.unlink()
    table.try_again()
    assert "1. Al" in play(table, ("sign", "Al"))


@pytest.mark.parametrize("scores", [(), (7,)], ids=["no hall yet", "an earlier entry"])
def test_a_wrong_score_is_not_left_in_the_hall(scores):
    if scores:
        write_hall(*scores)
    table, mend = won_and_mendable(WRONG_SCORE)
    play(table, ("sign", "Al"))
    table.try_again()
    assert shown(table).count("Al 0") == 1 and "not entered yet" in shown(table)
    mend()
    table.try_again()
    assert names_in_the_hall() == ["Al", *["Cy"] * len(scores)]
