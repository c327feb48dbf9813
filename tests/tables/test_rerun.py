"""A rule is mended, or broken, in the middle of a game."""

import sys

import pytest

from cardclass.checking import Assignment, Program, Step
from cardclass.tables.console import ConsoleGame
from cardclass.tables.table import Table
from tests.tables.support import drawer, mendable, play, run_cell, shown, source_of, table_on
from tests.tables.wrong_rules import (
    ANY_DURATION,
    ASKS_FOR_A_PIN,
    NEVER_BUST,
    NEVER_CLOSED,
    NO_BUST_AT_BLACKJOKER,
    TIES_WIN,
)

KINGS = "Ks Kh Kd Kc Qs Qh Qd 2c 3c"


def answers(*texts):
    return [("answer", text) for text in texts]


def test_play_goes_on_from_the_last_legal_move():
    table, mend = mendable("house-of-cards", NEVER_CLOSED, deal=KINGS)
    play(table, *"sssssh")
    mend()
    text = play(table, "h")
    assert "Dropped: Spades, Hearts, Hearts. Your code now says: That house is closed." in text
    assert "[Queen of Spades] In hand" in text and table.screen.fault is None
    text = play(table, "h")
    assert "Hearts 10 [Queen of Spades]" in text and "Dropped" not in text


def test_a_move_is_never_handed_to_the_next_player_at_twentyone():
    table, mend = mendable("twentyone", NEVER_BUST, deal="10s 2s 3s 10h 2h 3h 10d 10c")
    play(table, ("seat", "Ann, Bob"), ("bet", "5"), ("bet", "5"), "hit", "hit")
    mend()
    text = play(table, "stand")
    assert "Bob to play" in text and "Bob 4 [2 of Spades] [2 of Hearts] Bet" in text
    assert "Dropped: Hit, Stand." in text and table.screen.fault is None


def test_a_move_is_never_handed_to_the_next_player_at_blackjoker():
    deal = "2s 3s 10s 9s 2h 3h 10d 10c"
    table, mend = mendable("blackjoker-multi", NO_BUST_AT_BLACKJOKER, deal=deal)
    play(table, *answers("2", "Al", "Al"), "hit", "hit")
    mend()
    text = play(table, "stand")
    assert "Al busts! Al 5 [2 of Hearts] [3 of Hearts] The game" in text
    assert "Dropped: Hit, Stand." in text


def test_chips_that_a_wrong_rule_paid_are_taken_back():
    table, mend = mendable("twentyone", TIES_WIN, deal="10h 10c 8d 8c")
    assert "140 chips" in play(table, ("seat", "Ann"), ("bet", "40"), "stand")
    mend()
    text = play(table, "next round")
    assert "Round 2" in text and "60 chips" in text and not table.screen.notice


def test_a_bet_of_chips_that_were_never_won_is_dropped():
    table, mend = mendable("twentyone", TIES_WIN, deal="10h 10c 8d 8c / 2s 3s 4s 5s")
    play(table, ("seat", "Ann"), ("bet", "40"), "stand", "next round", ("bet", "140"))
    mend()
    assert "Bet “140”, Hit. Your code now says: A bet is from 1 to 60 chips." in play(table, "hit")


@pytest.mark.parametrize(
    "step_9",
    [
        [],
        [('print("Please enter a whole number of seconds.")', "pass")],
        [('print("Please enter a whole number of seconds.")', 'return int(input("Again: "))')],
    ],
    ids=["complains", "asks again in silence", "asks in other words"],
)
def test_a_song_that_is_now_refused_goes_and_the_others_stay(step_9):
    table, mend = mendable("playlist", ANY_DURATION)
    play(table, ("add", "Hush", "Nobody", "0"), ("add", "Hello", "Adele", "295"))
    mend(*step_9)
    text = play(table, ("add", "Closer", "Chainsmokers", "240"))
    assert "535 1 Hello Adele 4:55 2 Closer Chainsmokers 4:00 The game" in text
    assert "Dropped: Add song “Hush, Nobody, 0”." in text


def test_undo_takes_back_a_move_that_shows():
    table, mend = mendable("blackjoker", NO_BUST_AT_BLACKJOKER, deal="2s 3s 10s 9s 10d 10c 10h")
    play(table, ("answer", "Al"), "hit", "hit", "hit")
    mend()
    table.undo()
    assert "Al busts!" in shown(table) and "Dropped: Hit. It now ends sooner." in shown(table)
    table.undo()
    assert "Al 19" in shown(table)


def test_a_typing_mistake_in_the_mend_costs_no_move():
    table, mend = mendable("house-of-cards", deal=KINGS)
    play(table, *"shdc")
    mend(("house.cards.append(self.card)", "house.cards.apend(self.card)"))
    text = play(table, "s")
    assert "apend" in text and "until you press Try again: Hearts, Diamonds, Clubs, Spades" in text
    table.try_again()
    mend()
    table.try_again()
    assert [move.kind for move in table.moves] == [*"shdcs"] and not table.screen.notice


def test_a_hit_is_never_typed_at_a_new_question():
    table, mend = mendable("blackjoker", deal="2s 3s 2h 3h 4h")
    play(table, ("answer", "Al"), "hit")
    mend(("    while not is_bust(player):", '    input("Ready? ")\n    while not is_bust(player):'))
    assert "Dropped: Hit, Stand. Your program now asks “Ready?”" in play(table, "stand")


def test_an_answer_is_never_given_to_another_question():
    table, mend = mendable("bank")
    play(table, *answers("l", "d", "Ann", "20"))
    mend(ASKS_FOR_A_PIN)
    text = play(table, ("answer", "l"))
    assert "Dropped: “20”, “l”. Your program now asks “Your PIN?” at that point." in text
    assert table.screen.question == "Your PIN?"


@pytest.mark.parametrize(
    "misspelt", [("Whose account? ", "whos acount: "), ("or quit (q)?", "or Quit(q)")]
)
def test_a_question_whose_spelling_is_mended_keeps_its_answer(misspelt):
    table, mend = mendable("bank", misspelt)
    play(table, *answers("d", "Ann", "20"))
    mend()
    assert "Ann has 20.00" in play(table, ("answer", "l"))


def test_two_questions_that_change_places_do_not_keep_their_answers():
    asking = 'payer = input("From whom? ")', 'payee = input("To whom? ")'
    table, mend = mendable("bank")
    play(table, *answers("t", "Ann", "Bob"))
    mend(("\n            ".join(asking), "\n            ".join(reversed(asking))))
    assert "Dropped: “Ann”, “Bob”, “5”." in play(table, ("answer", "5"))


def test_a_method_that_is_set_from_another_cell_counts_as_new_code():
    table, mend = mendable("twentyone", TIES_WIN, deal="10h 10c 8d 8c")
    names = mend(TIES_WIN)
    play(table, ("seat", "Ann"), ("bet", "40"), "stand")
    run_cell("Round.winnings = lambda self, hand: -hand.bet", names)
    assert "60 chips" in play(table, "next round")


def test_counters_in_globals_and_in_classes_start_afresh_with_every_replay():
    names = run_cell(
        "last = None\n"
        "class Account:\n    opened = 0\n"
        "def run_bank():\n    global last\n    while True:\n"
        "        Account.opened += 1\n        print(Account.opened, last)\n"
        "        last = input('Whose account? ')"
    )
    table = table_on("bank", names)
    play(table, *answers("Ann", "Bob"))
    assert drawer(table)[::2] == ["1 None", "2 Ann", "3 Bob"]
    assert (names["last"], names["Account"].opened) == (None, 0)


def test_code_in_a_file_of_the_students_own_is_followed_too(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    file = tmp_path / "my_houses.py"
    file.write_text(source_of("house-of-cards", NEVER_CLOSED), encoding="utf-8")
    names = run_cell("import importlib, my_houses\nfrom my_houses import *")
    table = table_on("house-of-cards", names, KINGS)
    play(table, *"sssss")
    file.write_text(source_of("house-of-cards"), encoding="utf-8")
    run_cell("importlib.reload(my_houses)\nfrom my_houses import *", names)
    del sys.modules["my_houses"]
    assert "Dropped: Spades, Hearts. Your code now says: That house is closed." in play(table, "h")


def test_a_program_that_keeps_a_file_does_not_add_to_it_on_every_replay(tmp_path):
    program = Program("diary", "run", [], files={"diary": "diary.txt"})
    game = ConsoleGame(Assignment("diary", "Diary", [Step("run", "Run", ["run"])]), program)
    names = run_cell(
        "def run():\n    while True:\n        entry = input('Entry? ')\n"
        "        with open('diary.txt', 'a') as file:\n            file.write(entry)\n"
        "        with open('diary.txt') as file:\n            print(file.read())"
    )
    assert "Entry? b ab Entry?" in play(Table(game, names), *answers("a", "b"))
    assert not list(tmp_path.iterdir())
    (tmp_path / "diary.txt").write_text("old")
    assert "Entry? b oldab Entry?" in play(Table(game, names), *answers("a", "b"))
    assert (tmp_path / "diary.txt").read_text() == "old"
