"""Misconceptions, and several faults at once: what they cost, and what the student is told."""

from cardclass.feedback.display.parts import overall
from cardclass.feedback.display.text import report_text, result_text
from tests.samples import wrong_answers
from tests.support import answer, lost, mark

IF_FOR_WHILE = ("while dealer.hand_value() < 17", "if dealer.hand_value() < 17")
PLAYS_ON_AFTER_A_BUST = ("    if is_bust(player):\n        return\n", "")
A_TIE = (
    "    if is_bust(dealer) or player",
    '    if player.hand_value() == dealer.hand_value():\n        return "It\'s a tie!"\n'
    "    if is_bust(dealer) or player",
)


def marked(assignment, *edits):
    return mark(assignment, answer(assignment, *edits))


def catalogued(assignment, name):
    return marked(assignment, *wrong_answers(assignment)[name].edits)


def finding_of(report, check_id):
    return next(result.finding for result in report.results if result.id == check_id)


def test_a_total_that_grows_with_each_call_fails_its_own_step_and_no_later_one_is_green():
    report = catalogued("blackjoker", "running-total")
    first = report.first_to_fix()
    assert first.id == "hand_value" and "4 the first time, and 8 the second" in result_text(first)
    assert first.finding.lines[-1].place.endswith("Player.hand_value")
    assert "passed" not in {
        overall(report.of_step(s)) for s in ("turn", "ending", "several-players")
    }


def test_a_deck_of_its_own_is_blamed_on_the_line_that_makes_it():
    finding = catalogued("blackjoker", "own-deck").first_to_fix().finding
    assert [line.text for line in finding.lines] == ["deck = CardDeck()"]
    assert finding.mistake == "Ignores its argument"


def test_winnings_that_also_pay_fail_their_own_step():
    first = catalogued("twentyone", "winnings-pay").first_to_fix()
    assert (first.step, first.hidden) == ("bank", False)
    assert first.finding.lines[-1].place.endswith("Round.winnings")


def test_a_parameter_that_is_given_a_new_value_is_named():
    report = marked(
        "house-of-cards",
        ("self.score += bonus\n        house.cards = []", "score += bonus\n        cards = []"),
        ("def _pay(self, house", "def _pay(self, score, cards"),
        *[("self._pay(house, ", "self._pay(self.score, house.cards, ")] * 3,
    )
    finding = report.first_to_fix().finding
    assert finding.lines[0].text == "score += bonus" and "parameter `score`" in finding.about_lines
    assert "reached" not in report_text(report)


def test_an_attribute_that_hides_a_method_is_explained_once_among_other_faults():
    hides = ("self.bank = Hand()", "self.bank = Hand()\n        self.bet = 0")
    report = marked("twentyone", hides, ('"K": 3', '"K": 10'), ("<= 16", "<= 17"))
    assert report_text(report).count("TypeError") == 1
    assert finding_of(report, "bets_in_turn").mistake == "An attribute hides a method"
    assert "<= 17" in finding_of(report, "bank_draws").lines[0].text and report.score() >= 70


def test_a_slip_beside_a_fault_that_no_edit_mends_has_its_line_and_cause():
    report = marked("blackjoker", IF_FOR_WHILE, PLAYS_ON_AFTER_A_BUST)
    slip = finding_of(report, "dealer_draws_below_17")
    assert slip.mistake == "Mixed up `if` and `while`" and "< 17" in slip.lines[0].text
    # On the code as it is, this check meets the slip first.
    later = finding_of(report, "dealers_final_hand")
    assert later.difference.expected is None and later.lines[-1].place.endswith("finish_game")


def test_a_line_of_its_own_for_a_tie_is_not_called_a_missing_print():
    finding = marked("blackjoker", A_TIE).first_to_fix().finding
    assert finding.mistake == "A tie does not go to the player" and "print" not in finding.hint
    printed = (A_TIE[0], A_TIE[1].replace('return "It\'s a tie!"', 'print("It\'s a tie!")'))
    assert "player_wins_a_tie" in [result.id for result in lost(marked("blackjoker", printed))]


def test_a_helper_that_only_prints_what_it_is_told_is_not_blamed():
    report = marked("twentyone", ('players? ", 30)', 'players? ", len("eleven") + len("seven"))'))
    assert report.first_to_fix().finding.lines[-1].place.endswith("ask_players")


def test_a_wrong_hand_is_traced_to_the_function_that_drew_it():
    report = marked("blackjoker", (IF_FOR_WHILE[0], "for _ in [dealer]"))
    assert report.first_to_fix().finding.lines[0].place.endswith("play_dealer")


def test_two_errors_in_one_check_are_found_one_after_the_other():
    report = marked(
        "playlist",
        ("self.title = title", "self.titel = title"),
        ("self.artist = artist", "self.artist = artsit"),
    )
    hint = report.first_to_fix().finding.hint
    assert "`artsit`" in hint and "`titel`" in hint and report.score() >= 80
