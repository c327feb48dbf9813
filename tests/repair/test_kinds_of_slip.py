"""Each kind of slip is found on its line, and named."""

import re
from itertools import product

import pytest

from cardclass.checking import Assignment, Step, check, expect
from cardclass.checking.suite import Suite
from cardclass.feedback.display.text import report_text
from tests.support import answer, mark

NAME = 'ask_text("What\'s your name? ")'
PARTS, NO_RESULT = "Passed the parts for an object", "Used a result that is None"
HIT, METHOD_OR_FUNCTION = '"h":\n            ', "Mixed up a method and a function"
NO_BRACES = "Forgot the braces in an f-string"
#: By assignment: a piece of the worked answer, what stands there instead, and the cause.
SLIPS = {
    "playlist": [
        ("+= song.duration", "+= Song.duration", "Used the class for an object"),
        ("append(song)", "append(Song)", "Used the class for an object"),
        ('f"Title: {self.title} ', '"Title:", self.title, f"', "A comma makes a tuple"),
        ('if choice == "1":', 'if choice = "1":', "A syntax error"),
        ('if choice == "1":', 'if choice = "1" or choice = "one":', "A syntax error"),
        ("(Song(title, artist, duration))", "(title, artist, duration)", PARTS),
        ("song in self.songs:", "song in range(len(self.songs)):", "Looped over positions"),
        ("song in self.songs:", "song in range(0, len( self.songs )):", "Looped over positions"),
        ("self.songs.append(song)", "self.songs += song", "Used one item as a list"),
        ("self.songs.append(song)", "self.songs = [song]", "Replaced instead of adding"),
        ("+= song.duration", "+= song..duration", "A syntax error"),
        ("duration = ask_duration()", "ask_duration()", "Threw a result away"),
        ("Title: {self.title}", "Title: self.title", NO_BRACES),
        ("Title: {self.title}", "Title: (self.title)", NO_BRACES),
        ("{self.title} Artist: {self.artist}", "self.title Artist: self.artist", NO_BRACES),
    ],
    "twentyone": [("game = Round(players, deck)", "game = Round", "Used the class for an object")],
    "house-of-cards": [
        ('entry["score"]', "entry.score", "Mixed up an attribute and a key"),
        ("class HallOfFame:", "class HallOfFame", "A syntax error"),
        ('self.ending = "wrong joker"', 'ending = "wrong joker"', "Forgot self"),
        (f"add({NAME}, game.score)", f"add(game.score, {NAME})", "Arguments in the wrong order"),
    ],
    "blackjoker": [
        ('"s":\n            return', '"s":\n            break', "Left the wrong way"),
        ("hand_value() < 17:", "hand_value() < 17", "A syntax error"),
        (f"{HIT}player.draw_a_card(deck)", f"{HIT}player.draw_a_card()", "An argument is missing"),
        ("player.display_all_cards()", "display_all_cards(player)", METHOD_OR_FUNCTION),
        ("random.shuffle(self.cards)", "self.cards.shuffle()", METHOD_OR_FUNCTION),
        ("random.shuffle(self.cards)", "self.cards = random.shuffle(self.cards)", NO_RESULT),
        ('rank in ["J"', 'rank == ["J"', "Compared an item with a whole list"),
        (
            "is_bust(player):\n        return",
            "is_bust(player):\n        break",
            "Left the wrong way",
        ),
        ("  play_dealer(dealer, deck)", "  play_dealer(player, deck)", "Used the wrong name"),
        ("[dealer, player], deck)", "dealer, player, deck)", "Passed the items for a list"),
        ("  dealer.display_all_cards()", "  print(dealer.display_all_cards())", NO_RESULT),
        ('Player("Dealer")', '"Dealer"', "Used a plain value for an object"),
        ("class Card:", "def Card:", "A syntax error"),
        ("    def hand_value(self)", "def hand_value(self)", "Wrong indentation"),
        ("len(self.cards) != 2", "self.cards != 2", "Used the whole for a part"),
        ("import random\n", "", "Forgot an import"),
        ("dealer.cards[0]", "dealer.cards(0)", "The wrong kind of brackets"),
        ("len(self.cards) != 2", "len(self.cards) ~= 2", "A syntax error"),
        ("Total: {self.hand_value()}", "Total: self.hand_value()", NO_BRACES),
    ],
}


@pytest.mark.parametrize(
    ("assignment", "right", "wrong", "cause"), [(a, *slip) for a in SLIPS for slip in SLIPS[a]]
)
def test_a_slip_is_found_named_once_and_costs_1_to_10_points(assignment, right, wrong, cause):
    report = mark(assignment, answer(assignment, (right, wrong)))
    finding, text = report.first_to_fix().finding, report_text(report)
    assert finding.mistake == cause
    assert (wrong.split("\n")[-1].strip() or "random.shuffle") in finding.lines[0].text
    assert 90 <= report.score() <= 99 and not report.flags
    assert text.count(finding.about_lines) == 1
    assert right.strip() not in finding.hint


def test_a_method_at_the_left_edge_is_not_called_unwritten():
    code = answer("playlist")
    start, end = code.index("    def __init__"), code.index("class Playlist")
    report = mark("playlist", code[:start] + re.sub("(?m)^    ", "", code[start:end]) + code[end:])
    finding = report.first_to_fix().finding
    assert finding.mistake == "Wrong indentation" and "def __init__" in finding.lines[0].text
    assert report.score() == 90 and "not written yet" not in report_text(report)


def test_a_method_whose_head_alone_is_at_the_left_edge_is_not_called_unwritten():
    report = mark("twentyone", answer("twentyone", ("    def hit(self)", "def hit(self)")))
    assert "def hit(self)" in report.first_to_fix().finding.lines[0].text and report.score() == 90


def test_a_call_and_its_function_are_both_shown_where_their_orders_differ():
    swapped = ("finish_game(player, dealer, deck)", "finish_game(deck, dealer, player)")
    lines = mark("blackjoker", answer("blackjoker", swapped)).first_to_fix().finding.lines
    assert [line.text[:16] for line in lines] == ["finish_game(deck", "def finish_game("]


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ("a and (b or c)", "a and b or c", "`and` goes before `or`"),
        ("(a or b) and c", "a or b and c", "`and` goes before `or`"),
        ("len([a, *pair])", "len([a, pair])", "Used a list as one item"),
        ('(f"{a}"\n f"{b}")', '(f"{a}"\n "{b}")', "Forgot the f of an f-string"),
        ("pair + [a]", "[a] + pair", "Parts in the wrong order"),
        ("not (a and b)", "not a and b", "`not` goes before `and` and `or`"),
        ("{'a': a}['a']", "{a: a}['a']", "Mixed up a name and a text"),
        ("type(a) == int", "a == int", "Compared a value with a type"),
        ("ages.get(a)", "ages[a]", "A key is not there"),
    ],
)
def test_slips_in_one_expression(right, wrong, cause):
    def program(expression):
        return f"def f(a, b, c):\n    pair, ages = [b, c], {{1: 5}}\n    return {expression}\n"

    @check("f")
    def test_all(student):
        """It gives the right values."""
        exec(program(right), names := {})
        for values in product((0, 1), repeat=3):
            expect(student.run(f"f{values}"), names["f"](*values))

    suite = Suite(Assignment("own", "Own", [Step("f", "f", ["f"])])).with_checks([test_all])
    assert mark(suite, program(wrong)).first_to_fix().finding.mistake == cause


LONGEST = """import math

def longer(first, second):
    return len(first) > second

def longest(words):
    total = 0
    for at in range(len(words)):
        if longer(words[at], 2) or longer(words[at] * 2, 9):
            total += math.floor(len(words[at]) / 2)
    return total
"""


@pytest.mark.parametrize(
    ("right", "wrong", "shown", "cause"),
    [
        ("    total = 0\n", "", "total +=", "Used a variable before setting it"),
        ("range(len(words))", "len(words)", "for at in", "Looped over a number"),
        ("longer(words[at], 2)", "longer(at, 2)", "longer(at", "Used a key for its item"),
        ("math.floor", "floor", "floor(", "Forgot a module's name"),
        ("(first, second)", "(second, first)", "def longer", "Arguments in the wrong order"),
        ("total = 0", "totl = 0", "totl = 0", "Used a variable before setting it"),
        ("def longer", "def longr", "def longr", "Misspelt a name"),
        ("longest(words)", "longest(word)", "def longest", "Misspelt a name"),
    ],
)
def test_slips_between_the_lines_of_a_program(right, wrong, shown, cause):
    @check("longest")
    def test_longest(student):
        """It adds up halves."""
        expect(student.run("longest(['a', 'four', 'eleven'])"), 5)

    suite = Suite(Assignment("own", "Own", [Step("longest", "Longest", ["longest"])]))
    finding = (
        mark(suite.with_checks([test_longest]), LONGEST.replace(right, wrong)).results[0].finding
    )
    assert finding.slip and finding.mistake == cause
    assert any(shown in line.text for line in finding.lines)


TANK = """
class Tank:
    def __init__(self, litres):
        self.litres = litres

    @property
    def litres(self):
        return self._litres

    @litres.setter
    def litres(self, value):
        self._litres = max(value, 0)
"""


@pytest.mark.parametrize("stored", ["_litres", "__litres"])
@pytest.mark.parametrize("line", ["return self._litres", "self._litres = max"])
def test_a_property_that_calls_itself_is_found_on_its_line(line, stored):
    @check("tank")
    def test_tank(student):
        """A tank is never less than empty."""
        expect(student.run("Tank(-3).litres"), 0)

    suite = Suite(Assignment("own", "Own", [Step("tank", "Tank", ["Tank"])]))
    wrong = line.replace("_litres", "litres")
    code = TANK.replace(line, wrong).replace("_litres", stored)
    finding = mark(suite.with_checks([test_tank]), code).results[0].finding
    assert finding.slip and finding.mistake == "A property calls itself"
    assert any(wrong in shown.text for shown in finding.lines)


def test_a_failing_assert_is_not_mended_by_weakening_it():
    report = mark(
        "blackjoker", answer("blackjoker", ('coach(15) == "stand"', 'coach(15) == "hit"'))
    )
    assert report.first_to_fix().finding.mistake == "A wrong value"
