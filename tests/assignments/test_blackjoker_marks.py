"""What is special about BlackJoker's marks: the Blackjack rule, the stand-ins and the steps."""

from itertools import combinations

import pytest

from cardclass.assignments.blackjoker import stand_ins
from cardclass.assignments.blackjoker import test_game as visible
from cardclass_grader.hidden.blackjoker import test_program as hidden
from cardclass_solutions.blackjoker import Card, Player
from tests import samples
from tests.support import lost, lost_besides_games, mark, suite_of

WRONG = samples.wrong_answers("blackjoker")
SIGNS = ["ace-is-eleven", "bust-above-21", "nobody-wins-a-tie"]
RESULT = "    if is_bust(dealer) or player"
ON_A_TIE = "    if player.hand_value() == dealer.hand_value():\n        return {!r}\n" + RESULT
SOFT_ACE = (
    "        return total",
    '        if "A" in [card.rank for card in self.cards]:\n'
    "            total += 1 if total < 21 else -9\n"
    "        return total",
)


def marked(*mistakes, suite="blackjoker"):
    """The report on the worked answer with some catalogued mistakes, or edits (old, new)."""
    edits = [
        edit
        for mistake in mistakes
        for edit in (WRONG[mistake].edits if isinstance(mistake, str) else [mistake])
    ]
    wrong = samples.WrongAnswer("mixed", edits, says="")
    return mark(suite, samples.worked_notebook("blackjoker", wrong))


@pytest.mark.parametrize(
    "mistakes",
    [
        *combinations(SIGNS, 2),
        (SOFT_ACE, "bust-above-21"),
        ("bust-above-21", (RESULT, ON_A_TIE.format("Push. Nobody wins."))),
        ("bust-above-21", (RESULT, ON_A_TIE.format(""))),
        ("ace-is-eleven", "bust-above-21", ("{player.name} busts!", "Too many. You lose.")),
        ("bust-above-21", "nobody-wins-a-tie", "dealt-in-turns", "init-misspelt"),
    ],
)
def test_two_of_blackjacks_rules_earn_nothing(mistakes):
    report = marked(*mistakes)
    assert report.score() == 0 < report.earned()
    assert "plays Blackjack" in report.flags[0]


@pytest.mark.parametrize(
    "other",
    [
        "dealer-wins-a-tie",
        "bust-at-20",
        "h-or-H",
        "draw-misspelt-in-deal",
        (RESULT, ON_A_TIE.format("A tie, so Peter wins")),
        ("hand_value() > 20", "hand_value() > 22"),
        ("hand_value() > 20", "hand_value() > 99"),
    ],
)
def test_one_of_blackjacks_rules_and_another_slip_keep_their_marks(other):
    report = marked("ace-is-eleven", other)
    assert report.score() == report.earned() > 60
    assert not report.flags


def test_a_course_can_turn_off_the_blackjack_rule_and_several_players():
    suite = suite_of("blackjoker").adjusted({}, ["not_blackjack", "several-players"])
    report = marked("plays-blackjack", ("def play_blackjoker_multi", "def unused"), suite=suite)
    assert report.score() > 0
    blackjack = {"ace_counts_ten", "player_busts", "21_is_a_bust", "player_wins_a_tie"}
    assert {r.id for r in lost(report)} == {*blackjack, "whole_games"}


def test_a_slip_in_the_game_for_several_alone_costs_its_own_mark():
    shared = "        print(result_line(player, dealer))"
    own = "        print(result_line(player, dealer) if ahead else 'Dealer wins!')"
    ahead = "        ahead = player.has_blackjoker() or player.hand_value() != dealer.hand_value()"
    last_loop = "        player.display_all_cards()\n"
    report = marked((last_loop + shared, f"{last_loop}{ahead}\n{own}"))
    [result] = lost_besides_games(report)
    assert result.id == "same_rules_for_several" and "wins a tie" in result.finding.hint


def test_a_right_game_keeps_the_marks_of_its_rules_without_any_class():
    report = marked(*[(f"class {name}:", f"class Old{name}s:") for name in ("Card", "Player")])
    steps = ("opening", "turn", "ending", "several-players")
    assert [r.id for r in lost_besides_games(report) if r.step in steps] == ["each_member_is_used"]


@pytest.mark.parametrize(
    ("step", "last_line"),
    [
        ("opening", "    show_opening(player, dealer)\n"),
        ("turn", "    play_turn(player, dealer, deck)\n"),
    ],
)
def test_a_game_that_is_written_up_to_a_step_passes_that_step(step, last_line):
    report = marked((f"\n{last_line}", f"\n{last_line}    return\n"))
    assert report.score(step) == report.max_score(step)
    passed = [result for result in report.of_step("ending") if result.status == "passed"]
    assert sum(result.points for result in passed) < report.max_score("ending") / 2


def test_stand_ins_agree_with_the_reference_on_every_recorded_deal():
    player = Player("Ann")
    for runs in (visible.ONE, visible.SEVERAL, hidden.ONE, hidden.SEVERAL):
        for run in runs.values():
            top = [Card(card.rank, card.suit) for card in run.deal.tops[0]]
            assert [stand_ins.POINTS[card.rank] for card in top] == [card.points() for card in top]
            names = sum("name?" in line.text and bool(line.answer.strip()) for line in run.lines)
            for seat in range(1 + names):
                player.cards = top[2 * seat : 2 * seat + 2]
                listed = stand_ins.text_of(player.cards) in stand_ins.WINNING_HANDS
                assert listed == player.has_blackjoker(), run.name
