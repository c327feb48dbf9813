import pytest

from cardclass.assignments.blackjoker import ONE_PLAYER, SEVERAL_PLAYERS
from cardclass.transcripts.library import sample_runs
from tests.tables.support import play, shown, table_of

DEAL = "10d Ks Ah 4c 5d"
PETER = ("answer", "Peter")
RUNS = [run for program in (ONE_PLAYER, SEVERAL_PLAYERS) for run in sample_runs(program).values()]


def test_the_dealers_second_card_stays_hidden_until_the_end():
    table = table_of("blackjoker", deal=DEAL)
    during = play(table, PETER, "hit")
    assert "Dealer 10 [10 of Diamonds] [Face-down card]" in during
    assert "Peter 19 [Ace of Hearts] [4 of Clubs] [5 of Diamonds]" in during
    assert "King" not in during
    assert "Dealer 20 [10 of Diamonds] [King of Spades] Dealer wins!" in play(table, "stand")
    assert not table.screen.offered


@pytest.mark.parametrize("run", RUNS, ids=lambda run: f"{run.program.name}/{run.name}")
def test_every_sample_run_can_be_clicked_to_its_last_line(run):
    table = table_of(run.program.name, deal=str(run.deal))
    for answer in run.answers:
        if "answer" in table.screen.offered:
            play(table, ("answer", answer))
        elif button := {"h": "hit", "s": "stand"}.get(answer.strip().lower()):
            play(table, button)
    assert not table.screen.offered
    assert run.lines[-1].text in shown(table)


def test_a_wrong_rule_shows():
    ace_is_eleven = (
        '["J", "Q", "K", "A"]:',
        '["J", "Q", "K"]:\n            return 10\n'
        '        if self.rank == "A":\n            return 11\n        if False:',
    )
    assert "Peter 15 [Ace of Hearts]" in play(
        table_of("blackjoker", ace_is_eleven, deal=DEAL), PETER
    )


@pytest.mark.parametrize(
    "edit",
    [
        ("Hit(H or h) or Stand(S or s):", "hit (H or h) or stand (S or s)? "),
        ("Hit(H or h) or Stand(S or s):", "Another card? "),
        ("What's your name? ", "Name: "),
        ("{self.name}'s hand: {hand} Total: ", "{self.name}’s hands: {hand}, total = "),
        ("{self.name}'s hand: {hand} Total: ", "Hand: {hand} makes "),
        ('" ".join([str(card) for card in self.cards])', "[str(card) for card in self.cards]"),
        (
            "player.draw_a_card(deck)\n            player.display",
            "player.draw_a_card(deck)\n"
            '            import sys; print("debug", file=sys.stderr)\n            player.display',
        ),
    ],
)
def test_wording_that_is_a_little_off_is_still_playable(edit):
    table = table_of("blackjoker", edit, deal=DEAL)
    assert "Peter 19 [Ace of Hearts] [4 of Clubs] [5 of Diamonds]" in play(table, PETER, "hit")
    assert "Dealer 20 [10 of Diamonds] [King of Spades]" in play(table, "stand")


@pytest.mark.parametrize("name", ["Al", "Dealer", "Qh", "Mr 10s", "<b>Al</b>", "2", "a(", "Zoë"])
def test_namesakes_keep_their_own_hands_whatever_they_are_called(name):
    table = table_of("blackjoker-multi", deal="9s 9h Qh Jd 2d Qc")
    text = play(table, ("answer", "2"), ("answer", name), ("answer", name), "stand")
    assert "Dealer 18 [9 of Spades] [9 of Hearts]" in text
    assert f"{name} 20 [Queen of Hearts] [Jack of Diamonds] {name} has BlackJoker!" in text
    assert f"{name} 12 [2 of Diamonds] [Queen of Clubs] Dealer wins!" in text


def test_a_bad_answer_gets_the_students_own_complaint():
    table = table_of("blackjoker-multi", deal=DEAL)
    assert "Please enter a number from 1 to 11." in play(table, ("answer", "12"))
    assert "Please type something." in play(table, ("answer", "1"), ("answer", " "))
    assert table.screen.question == "Player 1's your name?"
    play(table, PETER)
    assert table.screen.picture.count("cc-seat") == 2


def test_undo_replay_and_a_new_deal_keep_the_player():
    table = table_of("blackjoker", deal=DEAL)
    opening, after_hit = play(table, PETER), play(table, "hit")
    play(table, "stand")
    table.undo()
    assert shown(table) == after_hit
    table.replay()
    assert shown(table) == opening
    table.deal()
    assert "Peter" in shown(table) and shown(table) != opening
    table.deal(DEAL)
    assert shown(table) == opening
    table.clear_seats()
    assert "Peter" not in shown(table)


def test_the_text_of_a_shuffled_deal_plays_it_again():
    table = table_of("blackjoker", seed=5)
    assert play(table_of("blackjoker", deal=table.deal_text), PETER) == play(table, PETER)


def test_a_mistyped_deal_is_named_and_the_game_goes_on():
    table = table_of("blackjoker", deal=DEAL)
    play(table, PETER)
    table.deal("10d 1x")
    assert "'1x' is not a card" in shown(table)
    assert "Peter 19" in play(table, "hit")
