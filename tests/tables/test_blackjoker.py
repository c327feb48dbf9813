import pytest

from cardclass.assignments.blackjoker import ONE_PLAYER, SEVERAL_PLAYERS
from cardclass.checking.transcripts.library import sample_runs
from tests.tables.support import drawer, play, shown, table_of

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


@pytest.mark.parametrize("program", ["blackjoker", "blackjoker-multi"])
@pytest.mark.parametrize(
    ("line", "printing"),
    [
        ("self.cards.append(deck.draw_next_card())", '"drew", self.cards[-1]'),
        ("self.cards.append(deck.draw_next_card())", 'self.name, "drew", self.cards[-1]'),
        ("self.cards.append(deck.draw_next_card())", '"hand:", *self.cards, "Total:", 3'),
        ("total += card.points()", '"so far", total'),
        ("        dealer.draw_a_card(deck)", '"Dealer has", *dealer.cards'),
        ("            player.draw_a_card(deck)", 'player.name, "drew", player.cards[-1]'),
        ("            player.draw_a_card(deck)", '"next is", deck.cards[0]'),
        ("            player.draw_a_card(deck)", '"the answer was", answer'),
        ('hand = " ".join([str(card) for card in self.cards])', '"cards are", hand'),
        ("    face_up = dealer.cards[0]", '"face up", face_up'),
    ],
)
def test_a_debugging_line_shows_in_the_drawer_only(program, line, printing):
    moves = [*[("answer", "1")] * program.endswith("multi"), PETER, "hit", "stand"]
    deal = "10d 2s Ah 4c 5d 6d"
    table = table_of(program, (line, f"{line}; print({printing})"), deal=deal)
    reference = table_of(program, deal=deal)
    for move in moves:
        assert play(table, move) == play(reference, move)
    assert len(drawer(table)) > len(drawer(reference))


def test_a_result_in_the_students_own_words_shows():
    table = table_of("blackjoker", ('"Dealer wins!"', '"Bad luck, try once more"'), deal=DEAL)
    assert "Bad luck, try once more" in play(table, PETER, "stand")


def test_results_and_complaints_in_the_students_own_words_show_for_several():
    edits = ('"Dealer wins!"', '"Bad luck"'), ("Please type something.", "Come on!")
    table = table_of("blackjoker-multi", *edits, deal="10s 10h 2s 3s 4s 5s")
    assert "Come on!" in play(table, ("answer", "2"), ("answer", ""))
    assert play(table, PETER, PETER, "stand", "stand").count("Bad luck") == 2


def test_a_shuffle_that_does_nothing_shows():
    table = table_of("blackjoker", ("random.shuffle(self.cards)", "pass"))
    opening = play(table, PETER)
    table.deal()
    assert shown(table) == opening and "Peter 9 [4 of Spades] [5 of Spades]" in opening


def test_a_shuffle_that_crashes_shows_its_line_unless_the_deal_is_chosen():
    slip = ("random.shuffle(self.cards)", "random.shuffle(cards)")
    assert "random.shuffle(cards)" in shown(table_of("blackjoker", slip))
    assert "Peter 14" in play(table_of("blackjoker", slip, deal=DEAL), PETER)


def test_a_shuffle_that_no_seed_repeats_keeps_its_cards_between_clicks():
    table = table_of("blackjoker", ("random.shuffle(", "random.SystemRandom().shuffle("))
    opening = play(table, PETER)
    table.replay()
    assert shown(table) == opening
